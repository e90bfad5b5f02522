// How long the workbench's page waits for its requests while the program is busy. `make bench-workbench` runs it.

import { setTimeout as sleep } from "node:timers/promises";

import { startWorkbench } from "../../../tests/browser/workbench.mjs";

const SECONDS = 10;
const SOUP = ["life", "--grid", "1024x1024", "--soup", "0.35"];
const FULL_SPEED = 2 ** 30;

/** What a page sends with the whole board in view and a wire chosen. */
const REQUESTS = [
    ["frame", { version: -1, logged: 0, x: 0, y: 0, width: 512, height: 512, shrink: 2, span: 32 }],
    ["unit", { x: 500, y: 500, id: 1 }],
    ["wire", { x: 500, y: 500, wire: 0 }],
    ["diagram", { x: 500, y: 500 }],
    ["pick", { x: 500, y: 500 }],
];

async function timed(workbench, name, request) {
    const start = performance.now();
    const { error } = await workbench.ask(name, request);
    if (error) throw new Error(`${name}: ${error}`);
    return performance.now() - start;
}

async function measure(title, prepare) {
    const workbench = await startWorkbench(...SOUP);
    const times = [];
    let isOver = false;

    for (const request of REQUESTS) await timed(workbench, ...request);
    const busy = prepare(workbench, () => isOver);
    for (const end = performance.now() + 1000 * SECONDS; performance.now() < end; await sleep(7))
        times.push(await timed(workbench, ...REQUESTS[times.length % REQUESTS.length]));
    isOver = true;
    await workbench.ask("watch", { of: 1, cancel: true });
    await busy;
    await workbench.stop();
    times.sort((a, b) => a - b);
    const shown = [0.5, 0.99, 1].map(
        (share) => `${times[Math.ceil(share * times.length) - 1].toFixed(0)} ms`,
    );
    console.log(`| ${title} | ${times.length} | ${shown.join(" | ")} |`);
}

async function play(workbench, speed) {
    await workbench.ask("speed", { speed });
    await workbench.ask("play", { playing: true });
}

console.log("| A 1024 x 1024 soup | Requests | Median | 99th percentile | Longest |\n|---|---|---|---|---|");
await measure("playing at 15 generations a second", (workbench) => play(workbench, 15));
await measure("playing at full speed", (workbench) => play(workbench, FULL_SPEED));
await measure("being exported", async (workbench, isOver) => {
    while (!isOver()) await workbench.ask("export", { task: 1, format: "blueprint" });
});
