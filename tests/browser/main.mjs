// Designing a cell, and keeping the work. These run in Chromium and in Firefox.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

import {
    ALIVE,
    DEAD,
    click,
    clickPlace,
    downloaded,
    drag,
    errors,
    expectColor,
    expectHidden,
    expectNetlist,
    expectText,
    fill,
    middleOf,
    netlist,
    open,
    page,
    pageTest,
    paste,
    press,
    retype,
    settle,
    until,
} from "./browser.mjs";
import { program, startWorkbench } from "./workbench.mjs";

const combsim = (words, input) => execFileSync(program, words, { input, stdio: "pipe" }).toString();
const gun = () => ["life", "--grid", "48x32", "--pattern", "glider-gun", "--at", "2,2"];

async function addUnit(kind, name, formula) {
    await click("#open-add");
    await page.select("#add-kind", kind);
    await fill("#add-name", name);
    await fill("#add-formula", formula);
    await click("#add");
    await expectText("#unit-name", name);
}

async function wire(side, name, neighbour = "") {
    await page.select("#port-side", side);
    await page.select("#port-wire", name);
    await page.select("#port-tile", neighbour);
    await click("#port-add");
    await expectText("#unit-wires", `${side} ${name}${neighbour}`);
}

async function exported(format) {
    await click("#open-export");
    await click(`#formats [value="${format}"]`);
    const text = await (await until(() => document.getElementById("export-text").value)).jsonValue();
    await press("Escape");
    return text;
}

await pageTest(
    "a cell is built from an empty page, broken, mended, proved and exported",
    () => [],
    async () => {
        await click("#examples button", "empty cell");
        await expectText("#cost", "0 combinators");
        await expectText("#schematic-note", "Nothing here yet");

        await addUnit("arithmetic", "north", "A - 0 -> B");
        await wire("in", "state", "@n");
        await wire("in", "state", "@ne");
        await wire("out", "count");
        await expectNetlist("north: A - 0 -> B   in state@n, state@ne   out count\n");

        const adder = (name, less, a, b) => `${name}: A - ${less} -> B in state@${a}, state@${b} out count\n`;
        await retype(
            "state alive",
            `${adder("west", 1, "w", "nw")}${adder("south", 0, "s", "sw")}${adder("east", 0, "e", "se")}born: B == 2 -> A = 1 in cuont out state\nstate alive`,
        );
        await expectText("#editor .remark", "no wire named 'cuont'");
        await expectText("#first-error", "from line 12");
        await retype("cuont", "count");
        await expectText("#cost", "5 combinators a cell · 2 ticks a generation");

        await addUnit("decider", "stay", "A == B -> A");
        await wire("in", "count");
        await click("#connect");
        const [stay, state] = ["#schematic .node.unit-6", "#schematic .node.wire-0.at_0_0"];
        await click(state);
        await click(stay);
        await expectText(stay, "stay");
        await expectNetlist("stay: A == B -> A   in count, state\n");
        await settle();
        await until((edge) => document.querySelectorAll(edge).length > 2, "#schematic .edge.wire-0.at_0_0");
        await drag(await middleOf(stay), await middleOf(state));
        await expectNetlist("stay: A == B -> A   in count, state   out state\n");

        await retype("B == 2", "B == 3");
        await click("#prove");
        await expectText("#proof", "refuted: the cell does not play B3/S23");
        await expectText("#proof", "The pattern is on the board");
        await expectText("#moment", "generation 0 · population 3 ·");
        await click("#to-fault");
        await expectText("#moment", "generation 1");

        await retype("B == 3", "B == 2");
        await press("Control+Enter");
        await expectText("#proof", "proved: the cell plays B3/S23");
        await click("#board-back");
        await expectText("#facts", "48 × 32");

        writeFileSync("mine.net", await exported("netlist"));
        assert.equal(readFileSync("mine.net", "utf8"), await netlist());
        assert.equal(
            combsim(["run", "mine.net", "--pattern", "glider-gun", "--gens", "30", "--print", "population"]),
            "41\n",
        );
        combsim(["convert", "-", "-o", "back.net"], await exported("block"));
        assert.match(readFileSync("back.net", "utf8"), /B == 2 -> A = 1/);

        await click("#open-search");
        await click("#search");
        await expectText("#found", "found: B3/S23");
        await click("#use-found");
        await expectNetlist("Found by");
        await expectText("#title", "automaton");
        await settle();
    },
);

await pageTest("work comes back after a closed tab and after a killed server", gun, async (first) => {
    await click("#tool-draw");
    await clickPlace(10, 25);
    await expectColor(10, 25, ALIVE);
    await retype("# Conway's", "# my note\nhalf a line\n#");
    await expectText("#first-error", "1 error");
    await settle();
    await expectText("#saving", "Saved");
    const text = await netlist();

    await open(first.address);
    await expectNetlist(text);
    await page.goto("about:blank");
    await first.stop("SIGKILL");

    const second = await startWorkbench(...gun());
    await open(second.address);
    await expectText("#moment", "population 36");
    await click("#offer-take");
    await expectText("#moment", "population 37");
    await expectColor(10, 25, ALIVE);
    await expectNetlist(text);
    await expectText("#first-error", "from line 2");

    await click("#save");
    const saved = await downloaded("life.snap");
    assert.equal(combsim(["run", saved, "--ticks", "0", "--print", "population"]), "37\n");
    await paste("wire w\nconstant A = 1 out w");
    await expectText("#facts", "1 combinator");
    await (await page.$("#file")).uploadFile(saved);
    await expectText("#moment", "population 37");
    await expectNetlist(text);

    assert.deepEqual(errors, []);
    await second.stop();
    await expectText("#problem", "combsim does not answer");
    await page.goto("about:blank");
    errors.length = 0;
});

await pageTest("a paste, a stroke and an edit are undone and redone", gun, async () => {
    await press("n");
    await click("#tool-draw");
    await clickPlace(10, 25);
    await expectText("#moment", "population 40 · tick 2");
    await retype("B == 2 ->", "B == 7 ->");
    await expectText("#moment", "population 40 · tick 0");
    await paste("# only a comment");
    await expectText("#paste-error", "holds no circuit and no pattern");
    await fill("#paste-text", "circuit other\nwire w\nconstant A = 1 out w\nend");
    await click("#paste-open");
    await expectText("#title", "other");

    await click("#undo");
    await expectText("#title", "life");
    await expectNetlist("B == 7 ->");
    await expectColor(10, 25, ALIVE);
    await press("Control+z");
    await expectNetlist("born:  B == 2 ->");
    await expectText("#moment", "population 40 · tick 2");
    await press("Control+z");
    await expectText("#moment", "population 39 · tick 2");
    await expectColor(10, 25, DEAD);
    await press("b");
    await expectText("#moment", "population 36 · tick 0");

    await press("Control+y", "Control+y", "Control+y");
    await expectText("#title", "other");
    await expectHidden("#redo:enabled");
});
