// The workbench as a user meets it, in one headless browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { Browser, program, startWorkbench } from "./driver.mjs";

const ALIVE = [0xff, 0xe9, 0xa3];
const DEAD = [0x1a, 0x1e, 0x27];
const LABEL = '<script>alert(1)</script>"]; x -> y';

const browser = await Browser.start(1100, 760);

function pageTest(name, words, body) {
    return test(name, async () => {
        const workbench = await startWorkbench(...words());
        try {
            await browser.open(workbench.address);
            await body();
        } finally {
            await browser.open("about:blank");
            await workbench.stop();
        }
        assert.deepEqual(browser.errors.splice(0), []);
    });
}

async function paste(text, button = "#paste-open") {
    await browser.click("#open-paste");
    await browser.fill("#paste-text", text);
    await browser.click(button);
}

const gun = () => ["life", "--grid", "48x32", "--pattern", "glider-gun", "--at", "2,2"];

// A constant combinator that lights a lamp in red.
function blueprint() {
    const virtual = (name) => ({ type: "virtual", name });
    const filters = [{ index: 1, ...virtual("signal-red"), quality: "normal", comparator: "=", count: 5 }];
    const entities = [
        {
            entity_number: 1,
            name: "constant-combinator",
            position: { x: 0.5, y: 0.5 },
            player_description: LABEL,
            control_behavior: { sections: { sections: [{ index: 1, filters }] } },
        },
        {
            entity_number: 2,
            name: "small-lamp",
            position: { x: 3.5, y: 0.5 },
            control_behavior: {
                circuit_enabled: true,
                use_colors: true,
                circuit_condition: { first_signal: virtual("signal-red"), comparator: ">", constant: 3 },
            },
        },
    ];
    const json = {
        blueprint: { item: "blueprint", label: LABEL, version: 2 * 2 ** 48, entities, wires: [[1, 1, 2, 1]] },
    };
    return `0${deflateSync(JSON.stringify(json)).toString("base64")}`;
}

await pageTest("the gun steps, goes back, plays and takes new cells", gun, async () => {
    await browser.expect("#moment", "generation 0 · population 36 · tick 0");
    await browser.expectColor(2, 6, ALIVE);
    await browser.click("#step");
    await browser.expect("#moment", "generation 1 · population 39 · tick 2");
    await browser.press("t", "n");
    await browser.expect("#moment", "generation 2 · population 43 · tick 4");
    await browser.click("#step-back");
    await browser.expect("#moment", "generation 1 · population 39 · tick 2");

    await browser.click("#tool-draw");
    await browser.clickAt(await browser.placeOf(10, 25));
    await browser.expectColor(10, 25, ALIVE);
    await browser.clickAt(await browser.placeOf(10, 25));
    await browser.expectColor(10, 25, DEAD);
    await browser.mouse("mousePressed", await browser.placeOf(4, 20));
    await browser.mouse("mouseMoved", await browser.placeOf(6, 20));
    await browser.mouse("mouseReleased", await browser.placeOf(6, 20));
    await browser.expect("#moment", "population 42 · tick 2");
    await browser.press("n");
    await browser.expectColor(5, 19, ALIVE);

    await paste("x = 3, y = 1\n3o!", "#paste-stamp");
    await browser.expect('#tools [aria-pressed="true"]', "Stamp");
    await browser.press("r");
    await browser.clickAt(await browser.placeOf(12, 25));
    await browser.expectColor(12, 26, ALIVE);

    await browser.press(" ");
    await browser.until(() => Number(document.getElementById("time").value) > 10);
    await browser.press("Home");
    await browser.expect("#moment", "generation 0 · population 36 · tick 0");
    await browser.expect("#play", "Play");
});

await pageTest("a wire shows its value, its waveform and its reasons", gun, async () => {
    await browser.press("n", "n");
    await browser.clickAt(await browser.placeOf(2, 6));
    await browser.expect("#subject", "Cell 2, 6");
    await browser.click("#schematic .node.wire-1.at_0_0");
    await browser.expect("#wire-name", "count@2,6");
    await browser.expect("#wire-signals", "B = 2");
    await browser.click("#add-wave");
    await browser.expect("#waves", "count@2,6");
    const { signals } = await browser.evaluate(
        async () => (await import("./run.js")).run.status.waves.wires[0],
    );
    assert.deepEqual(signals, [{ name: "B", values: [2, 2, 2, 2, 2] }]);
    await browser.click("#ask-why");
    await browser.expect("#why", "count@2,6 has B = 2 at tick 4");

    await browser.click("#show-console");
    await browser.fill("#command", "/c game.print(game.tick .. ' <i>')");
    await browser.press("Enter");
    await browser.expect("#log .output", "4 <i>");
    await browser.fill("#command", "/c io.open('made', 'w')");
    await browser.press("Enter");
    await browser.expect("#log .error", "'io'");
});

await pageTest(
    "a pasted blueprint runs, takes edits and is exported, and its label stays text",
    gun,
    async () => {
        await paste(blueprint().slice(0, 60));
        await browser.expect("#paste-error", "pasted text");
        await browser.expect("#moment", "population 36");
        await browser.fill("#paste-text", blueprint());
        await browser.click("#paste-open");
        await browser.expect("#title", LABEL);
        await browser.expect("#legend", "decider");
        await browser.press("t");
        await browser.expectColor(3, 0, [255, 0, 0]);

        await browser.clickAt(await browser.placeOf(0, 0));
        await browser.expect("#unit-note", LABEL);
        await browser.expect("#schematic text", "<script>alert(1)</script>");
        assert.equal(await browser.evaluate(() => document.querySelectorAll("body script").length), 0);
        await browser.click("#switch");
        await browser.expect("#switch", "Switch on");
        await browser.press("t", "t");
        await browser.expectColor(3, 0, [0x25, 0x2a, 0x36]);
        await browser.fill("#formula", "constant signal-red = 9");
        await browser.press("Enter", "Escape", "t", "t");
        await browser.expectColor(3, 0, [255, 0, 0]);

        await browser.click("#open-export");
        const input = await browser.until(() => document.getElementById("export-text").value);
        const state = JSON.parse(
            execFileSync(program, ["run", "-", "--ticks", "1", "--print", "json"], { input }),
        );
        assert.deepEqual(state.entities.find(({ name }) => name === "small-lamp").red, { "signal-red": 9 });
    },
);

function clock() {
    writeFileSync("rate.net", "const rate = 1\n");
    writeFileSync("clock.net", 'include "rate.net"\nwire w\nconstant A = (rate) out w at 0.5, 0.5\n');
    return ["clock.net"];
}

await pageTest("saving reloads the circuit, and a broken file keeps the old one", clock, async () => {
    await browser.clickAt(await browser.placeOf(0, 0));
    await browser.expect("#formula", "A = 1");
    writeFileSync("rate.net", "const rate = = 2\n");
    await browser.expect("#problem", "rate.net:1:");
    await browser.press("t");
    await browser.expect("#moment", "tick 1");
    writeFileSync("new.net", "const rate = 7\n");
    renameSync("new.net", "rate.net");
    await browser.expect("#formula", "A = 7");
    await browser.until(() => document.getElementById("problem").hidden);
});

function counter() {
    writeFileSync("counter.net", "wire w\nbutton A = 1 out w at 0.5, 0.5\nA + 0 -> A in w out w at 2.5, 1\n");
    return ["counter.net"];
}

await pageTest("a double click presses a button for one tick", counter, async () => {
    await browser.clickAt(await browser.placeOf(0, 0), 2);
    await browser.until(async () => (await import("./run.js")).run.status.revision > 0);
    await browser.press("t", "t", "t");
    await browser.expect("#moment", "tick 3");
    await browser.click("#unit-wires button");
    await browser.expect("#wire-signals", "A = 1");
    await browser.click("#press");
    await browser.press("t", "t", "t");
    await browser.expect("#moment", "tick 6");
    await browser.expect("#wire-signals", "A = 2");
});

await pageTest(
    "a level is lost, restarted and won",
    () => [],
    async () => {
        await browser.click("#show-puzzle");
        await browser.click("#levels li:nth-child(2) button");
        await browser.expect("#level-name", "Third wheel");
        await browser.press("Enter", "Enter");
        await browser.expect("#level-status", "lost");
        await browser.click("#restart");
        await browser.click("#hint");
        await browser.click("#field .hinted");
        for (let turn = 0; turn < 3; turn++) await browser.click("#end-turn");
        await browser.expect("#level-status", "won in 3 turns");
        await browser.click("#next-level");
        await browser.expect("#level-status", "turn 1 of 5");
    },
);

await browser.stop();
