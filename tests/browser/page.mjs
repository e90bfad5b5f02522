// Running, inspecting and changing a circuit, and the puzzle.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import {
    ALIVE,
    DEAD,
    click,
    clickPlace,
    expectColor,
    expectHidden,
    expectText,
    fill,
    middleOf,
    newTab,
    open,
    page,
    pageTest,
    paste,
    placeOf,
    press,
    until,
    useTab,
} from "./browser.mjs";
import { program } from "./workbench.mjs";

const LABEL = '<script>alert(1)</script>"]; x -> y';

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
    await click("#step");
    await expectText("#moment", "generation 1 · population 39 · tick 2");
    await press("t");
    await expectText("#moment", "between generations 1 and 2 · population 43 · tick 3");
    await press("n");
    await expectText("#moment", "generation 2 · population 43 · tick 4");
    await click("#step-back");
    await expectText("#moment", "generation 1 · population 39 · tick 2");

    await click("#tool-draw");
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
    await clickPlace(12, 31);
    await expectText("#toast", "over the edge");
    await click("#toast");

    await press(" ");
    await until(() => Number(document.getElementById("time").value) > 10);
    await press("Home");
    await expectText("#moment", "generation 0 · population 36 · tick 0");
    await expectText("#play", "Play");
});

await pageTest("a wire shows its value, its waveform and its reasons", gun, async () => {
    await press("n", "n");
    await clickPlace(2, 6);
    await expectText("#subject", "Cell 2, 6");
    await click("#schematic .node.wire-1.at_0_0");
    await expectText("#wire-name", "count@2,6");
    await expectText("#wire-signals", "B = 2");
    await click("#add-wave");
    await expectText("#waves", "count@2,6");
    const { signals } = await page.evaluate(async () => (await import("./run.js")).run.status.waves.wires[0]);
    assert.deepEqual(signals, [{ name: "B", values: [2, 2, 2, 2, 2] }]);
    await click("#waves-in");
    await until(
        ({ run }) => run.status.waves.span === 16,
        await page.evaluateHandle(() => import("./run.js")),
    );
    await fill("#wire-signal", "B");
    await click("#ask-why");
    await expectText("#why", "count@2,6 has B = 2 at tick 4");
    await fill("#wire-signal", "iron-plat");
    await press("Enter");
    await expectText("#why", "iron-plate");
    await press("Escape");
    await expectText("#schematic", "born");

    await press("/");
    await fill("#command", "/c game.print(game.tick .. ' <i>')");
    await press("Enter");
    await expectText("#log .output", "4 <i>");
    await fill("#command", "/c io.open('made', 'w')");
    await press("Enter");
    await expectText("#log .error", "'io'");

    await paste("wire count\nconstant B = 1 out count");
    await click(".tabs button", "Waveforms");
    await expectText("#waves", "Choose a wire");
});

await pageTest(
    "a pasted blueprint runs, takes edits and is exported, and its label stays text",
    gun,
    async () => {
        await paste(blueprint().slice(0, 60));
        await expectText("#paste-error", "pasted text");
        await expectText("#moment", "population 36");
        await fill("#paste-text", blueprint());
        await click("#paste-open");
        await expectText("#title", LABEL);
        await expectText("#legend", "decider");
        await press("t");
        await expectColor(3, 0, [255, 0, 0]);

        await clickPlace(0, 0);
        await expectText("#unit-note", LABEL);
        await expectText("#schematic text", "<script>alert(1)</script>");
        assert.equal((await page.$$("body script")).length, 0);
        await click("#switch");
        await expectText("#switch", "Switch on");
        await press("t", "t");
        await expectColor(3, 0, [0x25, 0x2a, 0x36]);
        await fill("#formula", "constant signal-red = 9");
        await press("Enter", "Escape", "t", "t");
        await expectColor(3, 0, [255, 0, 0]);

        await click("#open-export");
        await expectText("#copy:disabled", "Copy");
        await click('#formats [value="blueprint"]');
        await until(() => document.getElementById("export-text").value);
        const input = await page.$eval("#export-text", (field) => field.value);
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
    await until(() => document.getElementById("problem").hidden);
});

function counter() {
    writeFileSync("counter.net", "wire w\nbutton A = 1 out w at 0.5, 0.5\nA + 0 -> A in w out w at 2.5, 1\n");
    return ["counter.net"];
}

await pageTest("a double click in the expanded view presses a button for one tick", counter, async () => {
    await press("z");
    await page.mouse.click(...(await placeOf(0, 0)), { count: 2 });
    await until(({ run }) => run.status.revision > 0, await page.evaluateHandle(() => import("./run.js")));
    await expectHidden("#schematic");
    await press("z", "t", "t", "t");
    await expectText("#moment", "tick 3");
    await click("#unit-wires button");
    await expectText("#wire-signals", "A = 1");
    await click("#press");
    await press("t", "t", "t");
    await expectText("#moment", "tick 6");
    await expectText("#wire-signals", "A = 2");
});

await pageTest(
    "a level is lost, restarted and won, beside another tab, and that is remembered",
    gun,
    async ({ address }) => {
        await click("#show-puzzle");
        await click("#levels li:nth-child(2) button");
        await expectText("#level-name", "Third wheel");
        await press("Enter", "Enter");
        await expectText("#level-status", "lost");
        await click("#restart");
        await click("#hint");
        await click("#field .hinted");
        await click("#end-turn");
        await expectText("#level-status", "turn 2 of 4");

        const first = page;
        const second = await newTab();
        await open(address);
        await click("#show-puzzle");
        await expectText("#level-status", "turn 2 of 4");
        await click("#levels li:nth-child(5) button");
        await expectText("#level-name", "Catch");
        await second.close();
        await useTab(first);

        await press("Enter", "Enter");
        await expectText("#level-status", "won in 3 turns");
        await page.mouse.click(...(await middleOf("#next-level")), { count: 2 });
        await expectText("#level-name", "Still the blinker");
        await click("#hint");
        await expectText("#remark", "Hint");
        await expectText("#level-status", "turn 1 of 5");

        await open(address);
        await click("#show-puzzle");
        await expectText("#level-name", "Still the blinker");
        await expectText("#levels .won", "Third wheel");
    },
);

await pageTest("one request that fails is shown and survived", gun, async () => {
    await page.evaluate(() => {
        const real = fetch;
        window.fetch = (address, options) => {
            if (address !== "api/frame") return real(address, options);
            window.fetch = real;
            return Promise.reject(new TypeError("lost"));
        };
    });
    await expectText("#problem", "combsim does not answer");
    await press("n");
    await expectText("#moment", "generation 1");
    await expectHidden("#problem");
});

await pageTest(
    "an endless command shows its progress, and is cancelled",
    () => [...gun(), "--script-time", "600"],
    async () => {
        await press("/");
        await fill("#command", "/c while true do end");
        await press("Enter");
        await expectText("#tasks", "Running the command");
        await click("#tasks button");
        await expectHidden("#tasks p");
        await click("#step");
        await expectText("#moment", "generation 1");
    },
);

const hexagons = () => ["--rule", "B2/S34H", "--grid", "9x9"];

await pageTest(
    "a hexagonal board is slanted, for the eye and for the pointer",
    hexagons,
    async (workbench) => {
        await click("#tool-draw");
        await clickPlace(2 - 6 / 2, 6);
        await expectColor(2 - 6 / 2, 6, ALIVE);
        await expectColor(2, 6, DEAD);
        const { bytes } = await workbench.ask("export", { format: "rle" });
        assert.match(bytes.toString(), /Pos=-2,2\b/);
    },
);
