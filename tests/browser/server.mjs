// What the workbench's server refuses, asked without a browser.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { resolve } from "node:path";
import { test } from "node:test";

import { startWorkbench } from "./workbench.mjs";

const workbench = await startWorkbench(
    "life",
    "--grid",
    "16x16",
    "--pattern",
    "glider",
    "--script-time",
    "1",
);
const { hostname, port, pathname, origin } = new URL(workbench.address);

function send(path, headers = {}, body = undefined) {
    return new Promise((done, fail) => {
        const method = body === undefined ? "GET" : "POST";
        request({ hostname, port, path, method, headers, agent: false }, async (response) => {
            const parts = [];
            for await (const part of response) parts.push(part);
            done({ status: response.statusCode, headers: response.headers, bytes: Buffer.concat(parts) });
        })
            .on("error", fail)
            .end(body);
    });
}

const statusOf = async (...what) => (await send(...what)).status;

async function ask(name, body = {}) {
    const { bytes } = await send(
        `${pathname}api/${name}`,
        {},
        typeof body === "string" ? body : JSON.stringify(body),
    );
    const end = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
    return { ...JSON.parse(bytes.subarray(0, end)), pixels: (bytes.length - end - 1) / 4 };
}

const frame = (more) =>
    ask("frame", { version: -1, logged: 0, x: 0, y: 0, width: 4, height: 3, shrink: 1, ...more });

// A bare chroot has no /proc. CI has everything, so there a skip would hide the test.
const lacksProc = !process.env.CI && !existsSync("/proc/net/tcp");

await test("it listens on loopback alone", { skip: lacksProc }, () => {
    const hex = Number(port).toString(16).toUpperCase().padStart(4, "0");
    const listeners = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${hex} \\S+ 0A)`, "g"));
    assert.deepEqual(listeners, ["0100007F"]);
});

await test("a request needs the token", async () => {
    const wrong = `/${pathname[1] === "0" ? "1" : "0"}${pathname.slice(2)}`;
    for (const path of ["/", "/index.html", "/main.js", wrong, `${pathname.slice(0, -2)}/`])
        assert.equal(await statusOf(path), 403);
    assert.equal(await statusOf("/api/step", {}, '{"by": 1}'), 403);
    assert.equal((await frame()).status.tick, 0);
    assert.match(
        (await send(pathname)).headers["content-security-policy"],
        /default-src 'none'; script-src 'self';/,
    );
    assert.equal(await statusOf(`${pathname}../../Makefile`), 404);
});

await test("other hosts and origins are refused", async () => {
    assert.equal(await statusOf(pathname, { Host: `localhost:${port}` }), 200);
    assert.equal(await statusOf(pathname, { Origin: origin }), 200);
    for (const Host of [`example.test:${port}`, `localhost:${port}.example.test`, "127.0.0.1"]) {
        assert.equal(await statusOf(pathname, { Host }), 403);
    }
    for (const Origin of ["http://example.test", "null", `${origin}0`]) {
        assert.equal(await statusOf(`${pathname}api/step`, { Origin }, '{"by": 1}'), 403);
    }
});

await test("requests are limited in size", async () => {
    assert.equal(await statusOf(`${pathname}api/paste`, { "Content-Length": 33 << 20 }, ""), 413);
    assert.equal(await statusOf(`${pathname}api/paste`, { "Transfer-Encoding": "chunked" }, "{}"), 411);
});

await test("only the pixels asked for are sent, from anywhere", async () => {
    assert.equal((await frame({ x: -(2 ** 50), shrink: 2 ** 30 })).pixels, 12);
    assert.equal((await frame({ x: -9, y: -9, shrink: 2 ** 30, plan: true, outlines: true })).pixels, 12);
    assert.match((await frame({ width: 1e6 })).error, /'width' must be/);
});

await test("bad requests get an error, and change nothing", async () => {
    assert.match((await ask("step", "{")).error, /not JSON/);
    assert.match((await ask("inspect", { x: 16, y: 0, depth: 1 })).error, /not on the grid/);
    assert.match((await ask("operate", { x: 0, y: 0, id: 999 })).error, /no unit/);
    assert.match((await ask("wire", { wire: 99, x: 0, y: 0 })).error, /'wire' must be/);
    assert.match((await ask("draw", { cells: [[0, 0, 7]] })).error, /state 7/);
    assert.match((await ask("formula", { x: 0, y: 0, id: 1, formula: "lamp A > 0" })).error, /kind/);
    assert.match((await ask("puzzle/hint")).error, /no level/);
    assert.equal((await frame()).status.population, 5);
});

await test("pasted text reads no file", async () => {
    writeFileSync("mine.net", "constant A = 1\n");
    writeFileSync("mine.rle", "x = 1, y = 1\no!\n");
    for (const text of ['include "mine.net"', `include "${resolve("mine.net")}"`, "mine.net"]) {
        assert.match((await ask("paste", { text })).error, /pasted text:1:/);
    }
    assert.ok((await ask("stamp", { text: "mine.rle" })).error);
    assert.equal((await frame()).status.population, 5);
});

await test("an endless command is cut short, and the console goes on", async () => {
    await ask("console", { text: "/c while true do end" });
    await ask("console", { text: "/c game.print(6 * 7)" });
    const [overdue, , printed] = (await frame()).log.slice(-3);
    assert.match(overdue.text, /time limit of 1 s/);
    assert.deepEqual(printed, { kind: "output", text: "42" });
});

await test("the waveforms show a drawn cell at the tick of drawing, also after going back", async () => {
    const step = () => ask("step", { by: 1 });
    const byGeneration = async () =>
        (await frame()).status.waves.wires[0].signals[0].values.filter((_, tick) => tick % 2 === 0);

    await ask("add-wave", { name: "state@0,0:A" });
    await step();
    await ask("draw", { cells: [[0, 0, 1]] });
    await step();
    assert.deepEqual(await byGeneration(), [0, 1, 0]);
    await ask("go-to", { tick: 0 });
    await step();
    await step();
    assert.deepEqual(await byGeneration(), [0, 1, 0]);
});

await test("a pasted pattern opens under its own rule, and is exported again", async () => {
    await ask("paste", { text: "x = 3, y = 1, rule = B36/S23\n3o!" });
    await ask("step", { by: 1 });
    assert.match((await ask("export-rle")).text, /rule = B36\/S23.*\no\$o\$o!/);
});

await test("a port that is in use is an error", async () => {
    await assert.rejects(startWorkbench("--port", port), /cannot listen on port/);
});

await workbench.stop();
