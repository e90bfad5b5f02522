// How long the workbench's page waits for its requests while the program is busy. `make bench-workbench` runs it.

import { setTimeout as sleep } from "node:timers/promises";

import { startWorkbench } from "../../../tests/browser/workbench.mjs";

const SECONDS = 10;
const FULL_SPEED = 2 ** 30;

/** What a page sends with the whole board in view and a wire chosen. */
const REQUESTS = [
    ["frame", { version: -1, logged: 0, x: 0, y: 0, width: 512, height: 512, shrink: 2, span: 32 }],
    ["unit", { x: 100, y: 100, id: 1 }],
    ["wire", { x: 100, y: 100, wire: 0 }],
    ["diagram", { x: 100, y: 100 }],
    ["pick", { x: 100, y: 100 }],
];

async function timed(workbench, name, request) {
    const start = performance.now();
    const { error } = await workbench.ask(name, request);
    if (error) throw new Error(`${name}: ${error}`);
    return performance.now() - start;
}

async function measure(side, title, prepare) {
    const workbench = await startWorkbench("life", "--grid", `${side}x${side}`, "--soup", "0.35");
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
    console.log(`| ${side} x ${side}, ${title} | ${times.length} | ${shown.join(" | ")} |`);
}

async function play(workbench, speed) {
    await workbench.ask("speed", { speed });
    await workbench.ask("play", { playing: true });
}

async function keepExporting(workbench, format, isOver) {
    while (!isOver()) {
        const { error, cancelled } = await workbench.ask("export", { task: 1, format });
        if (error && !cancelled) throw new Error(error);
    }
}

console.log(
    "| A soup of Life cells | Requests | Median | 99th percentile | Longest |\n|---|---|---|---|---|",
);
await measure(1024, "playing at 15 generations a second", (workbench) => play(workbench, 15));
await measure(1024, "playing at full speed", (workbench) => play(workbench, FULL_SPEED));
await measure(1024, "exported as RLE", (workbench, isOver) => keepExporting(workbench, "rle", isOver));
// A much larger one has more entities than a blueprint may.
await measure(200, "exported as a blueprint", (workbench, isOver) =>
    keepExporting(workbench, "blueprint", isOver),
);
