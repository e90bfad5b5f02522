// Starts `combsim view`. BUILD names the folder that has the program.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

export const program = resolve(process.env.BUILD ?? "build", "combsim");

/**
 * @param {...string} words what follows `combsim view`
 * @returns {Promise<{address: string, stop: () => Promise<void>}>}
 */
export async function startWorkbench(...words) {
    const child = spawn(program, ["view", ...words], { stdio: ["ignore", "pipe", "pipe"] });
    const exit = once(child, "exit");
    let said = "";
    child.stderr.on("data", (bytes) => (said += bytes));
    process.on("exit", () => child.kill());
    const [address] = await Promise.race([
        once(createInterface({ input: child.stdout }), "line"),
        exit.then(() => []),
    ]);
    if (!address) throw new Error(`combsim view did not start:\n${said}`);
    return {
        address,
        async stop() {
            child.kill("SIGINT");
            const [status] = await exit;
            if (status !== 0) throw new Error(`combsim view ended with ${status}:\n${said}`);
        },
    };
}
