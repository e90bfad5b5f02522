// Starts `combsim view` and a headless Chromium, which it drives through the DevTools protocol on a pipe.
// CHROMIUM names the browser, and BUILD the folder that has the program.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60000;
const KEY_CODES = { Enter: 13, Escape: 27, End: 35, Home: 36 };

export const program = resolve(process.env.BUILD ?? "build", "combsim");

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

export class Browser {
    errors = [];
    #waiting = new Map();
    #sent = 0;
    #session;

    static async start(width = 1360, height = 820) {
        const browser = new Browser();
        const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
        browser.#session = (
            await browser.send("Target.attachToTarget", { targetId, flatten: true })
        ).sessionId;
        for (const domain of ["Runtime", "Log", "Page"]) await browser.send(`${domain}.enable`);
        await browser.send("Emulation.setDeviceMetricsOverride", {
            width,
            height,
            deviceScaleFactor: 1,
            mobile: false,
        });
        return browser;
    }

    constructor() {
        this.profile = mkdtempSync(join(tmpdir(), "combsim-browser-"));
        const flags = [
            "--headless",
            "--remote-debugging-pipe",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            `--user-data-dir=${this.profile}`,
            ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
        ];
        this.child = spawn(process.env.CHROMIUM ?? "chromium", flags, {
            stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
        });
        this.exit = once(this.child, "exit");
        let unread = "";
        this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
            const messages = (unread + text).split("\0");
            unread = messages.pop();
            for (const message of messages) this.#receive(JSON.parse(message));
        });
    }

    #receive({ id, result, error, method, params }) {
        this.#waiting.get(id)?.(result, error);
        this.#waiting.delete(id);
        if (method === "Runtime.exceptionThrown") this.errors.push(JSON.stringify(params.exceptionDetails));
        if (method === "Runtime.consoleAPICalled" && params.type === "error")
            this.errors.push(JSON.stringify(params.args));
        if (method === "Log.entryAdded" && params.entry.level === "error")
            this.errors.push(params.entry.text);
        if (method === "Page.javascriptDialogOpening")
            this.errors.push(`a script opened a dialog: ${params.message}`);
    }

    send(method, params = {}) {
        const id = ++this.#sent;
        this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
        return new Promise((done, fail) => {
            this.#waiting.set(id, (result, error) =>
                error ? fail(new Error(`${method}: ${error.message}`)) : done(result),
            );
        });
    }

    // Runs a function in the page.
    async evaluate(job, ...values) {
        const expression = `(${job})(...${JSON.stringify(values)})`;
        const answer = await this.send("Runtime.evaluate", {
            expression,
            returnByValue: true,
            awaitPromise: true,
        });
        if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception.description);
        return answer.result.value;
    }

    // Waits until a function gives something true in the page, and returns that.
    async until(job, ...values) {
        for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(20)) {
            const value = await this.evaluate(job, ...values);
            if (value) return value;
        }
        const page = await this.evaluate(() => document.body.innerText);
        throw new Error(
            `waited in vain for ${JSON.stringify(values)} in ${job}\n${this.errors.join("\n")}\n${page}`,
        );
    }

    expect(selector, text) {
        return this.until(
            (where, what) =>
                [...document.querySelectorAll(where)].some(
                    (element) =>
                        element.getClientRects().length &&
                        (element.value ?? "").toString().concat(element.textContent).includes(what),
                ),
            selector,
            text,
        );
    }

    async open(address) {
        await this.send("Page.navigate", { url: address });
        if (address !== "about:blank") await this.expect("#moment", "tick");
    }

    mouse(type, { x, y }, clickCount = 1) {
        return this.send("Input.dispatchMouseEvent", {
            type,
            x,
            y,
            button: "left",
            buttons: type === "mouseReleased" ? 0 : 1,
            clickCount,
        });
    }

    async clickAt(point, times = 1) {
        for (let count = 1; count <= times; count++) {
            await this.mouse("mousePressed", point, count);
            await this.mouse("mouseReleased", point, count);
        }
    }

    async click(selector) {
        await this.clickAt(
            await this.until((where) => {
                const box = document.querySelector(where)?.getBoundingClientRect();
                return box?.width && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
            }, selector),
        );
    }

    // Where on the screen a cell of the board, or a tile of the floor plan, is.
    placeOf(column, row) {
        return this.evaluate(
            async (x, y) => {
                const { camera } = await import("./stage.js");
                const [box, view] = [camera.element.getBoundingClientRect(), camera.visible()];
                return {
                    x: box.x + (x + 0.5 - view.x) * camera.scale,
                    y: box.y + (y + 0.5 - view.y) * camera.scale,
                };
            },
            column,
            row,
        );
    }

    // Waits until the stage has that colour, as [red, green, blue], there.
    async expectColor(column, row, color) {
        await this.until(
            ({ x, y }, wanted) => {
                const canvas = document.getElementById("picture");
                const box = canvas.getBoundingClientRect();
                const { data } = canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1);
                return wanted.every((value, i) => value === data[i]);
            },
            await this.placeOf(column, row),
            color,
        );
    }

    async press(...keys) {
        for (const key of keys) {
            const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
            await this.send("Input.dispatchKeyEvent", {
                type: "keyDown",
                key,
                text,
                windowsVirtualKeyCode: KEY_CODES[key],
            });
            await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
        }
    }

    async fill(selector, text) {
        await this.click(selector);
        await this.evaluate((where) => document.querySelector(where).select(), selector);
        await this.send("Input.insertText", { text });
    }

    async screenshot(path) {
        await this.evaluate(
            () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
        );
        writeFileSync(path, Buffer.from((await this.send("Page.captureScreenshot")).data, "base64"));
    }

    async stop() {
        this.#session = undefined;
        this.send("Browser.close");
        await this.exit;
        rmSync(this.profile, { recursive: true, force: true, maxRetries: 10 });
    }
}
