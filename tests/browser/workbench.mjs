// Starts `combsim view`, and asks it things as its page would. BUILD names the folder that has the program.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const program = resolve(process.env.BUILD ?? "build", "combsim");

const scratch = mkdtempSync(join(tmpdir(), "combsim-view-"));
const children = new Set();

process.on("exit", () => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

export function newFolder() {
    return mkdtempSync(join(scratch, "folder-"));
}

/** Workbenches started from now on know nothing of earlier work. */
export function forgetWork() {
    process.env.XDG_STATE_HOME = newFolder();
}

forgetWork();

/** @param {...string} words what follows `combsim view` */
export async function startWorkbench(...words) {
    const child = spawn(program, ["view", ...words], { stdio: ["ignore", "pipe", "pipe"] });
    const exit = once(child, "close");
    let said = "";
    child.stderr.on("data", (bytes) => (said += bytes));
    children.add(child);
    const [address] = await Promise.race([
        once(createInterface({ input: child.stdout }), "line"),
        exit.then(() => []),
    ]);
    if (!address) throw new Error(`combsim view did not start:\n${said}`);
    return {
        address,
        /** The answer has what follows it as `bytes`, and a failure as `error`. */
        async ask(name, request = {}, upload = undefined) {
            const text = typeof request === "string" ? request : JSON.stringify(request);
            const body = new Blob([text, ...(upload === undefined ? [] : ["\0", upload])]);
            const response = await fetch(`${address}api/${name}`, { method: "POST", body });
            const bytes = Buffer.from(await response.arrayBuffer());
            const end = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
            return { ...JSON.parse(bytes.subarray(0, end)), bytes: bytes.subarray(end + 1) };
        },
        async stop(signal = "SIGINT") {
            if (!children.delete(child)) return;
            child.kill(signal);
            const [status] = await exit;
            if (signal === "SIGINT" && status !== 0)
                throw new Error(`combsim view ended with ${status}:\n${said}`);
        },
    };
}
