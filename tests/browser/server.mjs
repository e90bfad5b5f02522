// What the workbench's server refuses and keeps, asked without a browser.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { forgetWork, startWorkbench } from "./workbench.mjs";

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

const { ask } = workbench;
const exported = async (format) => (await ask("export", { format })).bytes.toString();
const frame = (more) =>
    ask("frame", { version: -1, logged: 0, x: 0, y: 0, width: 4, height: 3, shrink: 1, span: 64, ...more });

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

await test("every route has the same guards, and survives a request with nothing in it", async () => {
    const sources = new URL("../../tools/workbench/", import.meta.url);
    const routes = readdirSync(sources)
        .filter((name) => name.endsWith(".c"))
        .flatMap(
            (name) =>
                readFileSync(new URL(name, sources), "utf8").match(
                    /(?<=\{")[\w/-]+(?=", \.(on_bench|in_child|aside))/g,
                ) ?? [],
        );

    assert.ok(routes.includes("export") && routes.includes("watch"));
    for (const route of routes) {
        const path = `${pathname}api/${route}`;
        assert.equal(await statusOf(`/api/${route}`, {}, "{}"), 403);
        assert.equal(await statusOf(path, { Origin: "http://example.test" }, "{}"), 403);
        assert.equal(await statusOf(path, { Host: "example.test" }, "{}"), 403);
        assert.equal(await statusOf(path), 404);
        assert.equal(await statusOf(path, {}, "[]"), 200);
    }
    await ask("reload");
});

await test("requests are limited in size", async () => {
    assert.equal(await statusOf(`${pathname}api/open`, { "Content-Length": 33 << 20 }, ""), 413);
    assert.equal(await statusOf(`${pathname}api/open`, { "Transfer-Encoding": "chunked" }, "{}"), 411);
});

await test("only the pixels asked for are sent, from anywhere", async () => {
    assert.equal((await frame({ x: -(2 ** 50), shrink: 2 ** 30 })).bytes.length, 48);
    assert.equal(
        (await frame({ x: -9, y: -9, shrink: 2 ** 30, plan: true, outlines: true })).bytes.length,
        48,
    );
    assert.match((await frame({ width: 1e6 })).error, /'width' must be/);
});

await test("bad requests get an error, and change nothing", async () => {
    assert.match((await ask("step", "{")).error, /not JSON/);
    assert.match((await ask("diagram", { x: 16, y: 0, depth: 1 })).error, /not on the grid/);
    assert.match((await ask("operate", { x: 0, y: 0, id: 999 })).error, /no unit/);
    assert.match((await ask("wire", { wire: 99, x: 0, y: 0 })).error, /'wire' must be/);
    assert.match((await ask("draw", { cells: [[0, 0, 7]] })).error, /state 7/);
    assert.match((await ask("formula", { x: 0, y: 0, id: 1, formula: "lamp A > 0" })).error, /kind/);
    assert.match(
        (await ask("puzzle/play", { number: 1, action: "hint", moves: "99,99" })).error,
        /not on the board/,
    );
    assert.equal((await frame()).status.population, 5);
});

await test("pasted text reads no file", async () => {
    writeFileSync("mine.net", "constant A = 1\n");
    writeFileSync("mine.rle", "x = 1, y = 1\no!\n");
    for (const text of ['include "mine.net"', `include "${resolve("mine.net")}"`, "mine.net"]) {
        assert.match((await ask("open", {}, text)).error, /pasted text:1:/);
    }
    assert.ok((await ask("stamp", { text: "mine.rle" })).error);
    assert.ok((await ask("counterexample", { pattern: "mine.rle" })).error);
    assert.match((await ask("example", { name: "mine.net" })).error, /the library has no/);
    assert.match((await ask("restore", { work: "../mine" })).error, /'work' must be/);
    assert.match(
        (await ask("rewrite", { text: 'include "mine.net"', kind: "add-wire", name: "w" })).error,
        /netlist:1:/,
    );
    assert.equal((await ask("check", { text: 'include "mine.net"' })).problems[0].line, 1);
    await ask("edit", { text: 'include "mine.net"' });
    assert.equal((await frame()).status.stale, true);
    await ask("undo");
    await ask("board", { keeps: true, grid: "16x16", pattern: "mine.rle", script: "mine.net" });
    writeFileSync("mine.lua", "return function(own) return own end");
    assert.match((await ask("search", { rule: "mine.lua" })).error, /file/);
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
    await ask("open", {}, "x = 3, y = 1, rule = B36/S23\n3o!");
    await ask("step", { by: 1 });
    assert.match(await exported("rle"), /rule = B36\/S23.*\no\$o\$o!/);
});

await test("a stroke leaves the ant, and an endless board's RLE comes back without walls", async () => {
    await ask("example", { name: "ant" });
    const before = await exported("rle");
    for (let i = 0; i < 2; i++) await ask("draw", { cells: [[50, 50, 1]], stroke: true });
    assert.equal(await exported("rle"), before);

    await ask("open", {}, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!");
    await ask("draw", {
        cells: [
            [90000, 70000, 1],
            [90001, 70000, 1],
            [90002, 70000, 1],
        ],
    });
    await ask("open", {}, await exported("rle"));
    await ask("go-to", { tick: 2000, runs: true });
    assert.equal((await ask("describe")).open, true);
    assert.equal((await frame()).status.population, 8);
});

await test("a saved file keeps the board and the edits, and an export says what it leaves out", async () => {
    const life = readFileSync(new URL("../../netlists/life.net", import.meta.url), "utf8");
    writeFileSync("cell.net", life);
    const own = await startWorkbench("cell.net", "--grid", "8x8", "--pattern", "blinker");
    const status = async () =>
        (await own.ask("frame", { version: -1, logged: 0, x: 0, y: 0, width: 1, height: 1, shrink: 1 }))
            .status;
    const formula = async () => (await own.ask("unit", { x: 1, y: 1, id: 5 })).formula;

    await own.ask("draw", { cells: [[0, 0, 1]] });
    await own.ask("formula", { x: 1, y: 1, id: 5, formula: "B == 5 -> A = 1" });
    assert.match(
        (await own.ask("export", { format: "netlist" })).notes,
        /edits to single copies are not in it/,
    );
    writeFileSync("cell.net", `# saved again\n${life}`);
    while ((await status()).loads === 1) await sleep(20);
    assert.match((await own.ask("netlist")).text, /^# saved again/);
    assert.deepEqual([(await status()).population, await formula()], [4, "B == 5 -> A = 1"]);

    await own.ask("reload");
    assert.deepEqual([(await status()).population, await formula()], [3, "B == 2 -> A = 1"]);
    await own.ask("undo");
    assert.deepEqual([(await status()).population, await formula()], [4, "B == 5 -> A = 1"]);

    // On the way to a new version, the text is no cell for a while.
    await own.ask("edit", { text: "wire w" });
    await own.ask("edit", { text: life });
    assert.equal((await status()).population, 4);
    await own.stop();
});

await test("a tile of several cells is sized, drawn on and picked by cells", async () => {
    const own = await startWorkbench("life-small-tile", "--grid", "10x7");
    await own.ask("draw", { cells: [4, 5, 6].map((y) => [8, y, 1]) });
    await own.ask("step", { by: 1 });
    assert.match((await own.ask("export", { format: "rle" })).bytes.toString(), /P10,7\n3o!/);
    const { x, y, id } = await own.ask("pick", { x: 9, y: 5 });
    assert.deepEqual({ x, y, id }, { x: 2, y: 1, id: 11 });
    await own.stop();
});

await test("long work leaves the bench free, and ends on Cancel", async () => {
    await ask("example", { name: "life", grid: "200x200", soup: "0.3" });
    const exporting = ask("export", { task: 7, format: "blueprint" });
    let answer;
    exporting.then((given) => (answer = given));
    for (let i = 0; i < 5; i++) await ask("step", { by: 1 });
    assert.equal((await frame()).status.generation, 5);
    while (!answer) await ask("watch", { of: 7, cancel: true });
    assert.equal(answer.error, "Cancelled.");
});

await test("new work pushes out none of the old", async () => {
    forgetWork();
    const folder = `${process.env.XDG_STATE_HOME}/combsim/workbench`;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (let work = 1; work <= 500; work++)
        writeFileSync(`${folder}/${work}.json`, JSON.stringify({ work, time: work }));
    const own = await startWorkbench("life", "--grid", "4x4");
    await own.ask("draw", { cells: [[1, 1, 1]] });
    await own.stop();
    assert.equal(readdirSync(folder).filter((file) => file.endsWith(".json")).length, 501);
});

await test("a port that is in use is an error", async () => {
    await assert.rejects(startWorkbench("--port", port), /cannot listen on port/);
});

await workbench.stop();
