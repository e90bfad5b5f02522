// The workbench as a user meets it, in one headless browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import {
    browser,
    clickPlace,
    errors,
    expectColor,
    expectText,
    open,
    page,
    placeOf,
    press,
} from "./browser.mjs";
import { program, startWorkbench } from "./workbench.mjs";

const ALIVE = [0xff, 0xe9, 0xa3];
const DEAD = [0x1a, 0x1e, 0x27];
const LABEL = '<script>alert(1)</script>"]; x -> y';

await page.setViewportSize({ width: 1100, height: 760 });

function pageTest(name, words, body) {
    return test(name, async () => {
        const workbench = await startWorkbench(...words());
        try {
            await open(workbench.address);
            await body();
        } catch (error) {
            console.error(errors.splice(0), await page.innerText("body"));
            throw error;
        } finally {
            await page.goto("about:blank");
            await workbench.stop();
        }
        assert.deepEqual(errors.splice(0), []);
    });
}

async function paste(text, button = "#paste-open") {
    await page.click("#open-paste");
    await page.fill("#paste-text", text);
    await page.click(button);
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
    await expectText("#moment", "generation 0 · population 36 · tick 0");
    await expectColor(2, 6, ALIVE);
    await page.click("#step");
    await expectText("#moment", "generation 1 · population 39 · tick 2");
    await press("t", "n");
    await expectText("#moment", "generation 2 · population 43 · tick 4");
    await page.click("#step-back");
    await expectText("#moment", "generation 1 · population 39 · tick 2");

    await page.click("#tool-draw");
    await clickPlace(10, 25);
    await expectColor(10, 25, ALIVE);
    await clickPlace(10, 25);
    await expectColor(10, 25, DEAD);
    await page.mouse.move(...(await placeOf(4, 20)));
    await page.mouse.down();
    await page.mouse.move(...(await placeOf(6, 20)));
    await page.mouse.up();
    await expectText("#moment", "population 42 · tick 2");
    await press("n");
    await expectColor(5, 19, ALIVE);

    await paste("x = 3, y = 1\n3o!", "#paste-stamp");
    await expectText('#tools [aria-pressed="true"]', "Stamp");
    await press("r");
    await clickPlace(12, 25);
    await expectColor(12, 26, ALIVE);

    await press(" ");
    await page.waitForFunction(() => Number(document.getElementById("time").value) > 10);
    await press("Home");
    await expectText("#moment", "generation 0 · population 36 · tick 0");
    await expectText("#play", "Play");
});

await pageTest("a wire shows its value, its waveform and its reasons", gun, async () => {
    await press("n", "n");
    await clickPlace(2, 6);
    await expectText("#subject", "Cell 2, 6");
    await page.click("#schematic .node.wire-1.at_0_0");
    await expectText("#wire-name", "count@2,6");
    await expectText("#wire-signals", "B = 2");
    await page.click("#add-wave");
    await expectText("#waves", "count@2,6");
    const { signals } = await page.evaluate(async () => (await import("./run.js")).run.status.waves.wires[0]);
    assert.deepEqual(signals, [{ name: "B", values: [2, 2, 2, 2, 2] }]);
    await page.click("#ask-why");
    await expectText("#why", "count@2,6 has B = 2 at tick 4");

    await page.click("#show-console");
    await page.fill("#command", "/c game.print(game.tick .. ' <i>')");
    await press("Enter");
    await expectText("#log .output", "4 <i>");
    await page.fill("#command", "/c io.open('made', 'w')");
    await press("Enter");
    await expectText("#log .error", "'io'");
});

await pageTest(
    "a pasted blueprint runs, takes edits and is exported, and its label stays text",
    gun,
    async () => {
        await paste(blueprint().slice(0, 60));
        await expectText("#paste-error", "pasted text");
        await expectText("#moment", "population 36");
        await page.fill("#paste-text", blueprint());
        await page.click("#paste-open");
        await expectText("#title", LABEL);
        await expectText("#legend", "decider");
        await press("t");
        await expectColor(3, 0, [255, 0, 0]);

        await clickPlace(0, 0);
        await expectText("#unit-note", LABEL);
        await expectText("#schematic text", "<script>alert(1)</script>");
        assert.equal(await page.locator("body script").count(), 0);
        await page.click("#switch");
        await expectText("#switch", "Switch on");
        await press("t", "t");
        await expectColor(3, 0, [0x25, 0x2a, 0x36]);
        await page.fill("#formula", "constant signal-red = 9");
        await press("Enter", "Escape", "t", "t");
        await expectColor(3, 0, [255, 0, 0]);

        await page.click("#open-export");
        await page.waitForFunction(() => document.getElementById("export-text").value);
        const input = await page.inputValue("#export-text");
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
    await clickPlace(0, 0);
    await expectText("#formula", "A = 1");
    writeFileSync("rate.net", "const rate = = 2\n");
    await expectText("#problem", "rate.net:1:");
    await press("t");
    await expectText("#moment", "tick 1");
    writeFileSync("new.net", "const rate = 7\n");
    renameSync("new.net", "rate.net");
    await expectText("#formula", "A = 7");
    await page.waitForFunction(() => document.getElementById("problem").hidden);
});

function counter() {
    writeFileSync("counter.net", "wire w\nbutton A = 1 out w at 0.5, 0.5\nA + 0 -> A in w out w at 2.5, 1\n");
    return ["counter.net"];
}

await pageTest("a double click presses a button for one tick", counter, async () => {
    await page.mouse.dblclick(...(await placeOf(0, 0)));
    await page.waitForFunction(
        ({ run }) => run.status.revision > 0,
        await page.evaluateHandle(() => import("./run.js")),
    );
    await press("t", "t", "t");
    await expectText("#moment", "tick 3");
    await page.click("#unit-wires button");
    await expectText("#wire-signals", "A = 1");
    await page.click("#press");
    await press("t", "t", "t");
    await expectText("#moment", "tick 6");
    await expectText("#wire-signals", "A = 2");
});

await pageTest(
    "a level is lost, restarted and won",
    () => [],
    async () => {
        await page.click("#show-puzzle");
        await page.click("#levels li:nth-child(2) button");
        await expectText("#level-name", "Third wheel");
        await press("Enter", "Enter");
        await expectText("#level-status", "lost");
        await page.click("#restart");
        await page.click("#hint");
        await page.click("#field .hinted");
        for (let turn = 0; turn < 3; turn++) await page.click("#end-turn");
        await expectText("#level-status", "won in 3 turns");
        await page.click("#next-level");
        await expectText("#level-status", "turn 1 of 5");
    },
);

await browser.close();
