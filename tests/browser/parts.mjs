// Large blueprints: a book's entries, blocks, search, the forward view, parameters and machines' readings.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

import { click, expectHidden, expectText, fill, page, pageTest, press } from "./browser.mjs";
import { program } from "./workbench.mjs";

/** A book of a computer, and of an accumulator that lights a lamp above a level that is a parameter. */
function book() {
    const signal = { type: "virtual", name: "signal-A" };
    const alarm = {
        item: "blueprint",
        label: "alarm",
        version: 2 * 2 ** 48,
        parameters: [{ type: "number", number: "50", name: "level" }],
        entities: [
            {
                entity_number: 1,
                name: "accumulator",
                position: { x: 1, y: 1 },
                control_behavior: { output_signal: signal },
            },
            {
                entity_number: 2,
                name: "small-lamp",
                position: { x: 3.5, y: 0.5 },
                control_behavior: {
                    circuit_enabled: true,
                    circuit_condition: { first_signal: signal, comparator: ">", constant: 50 },
                },
            },
        ],
        wires: [[1, 1, 2, 1]],
    };
    execFileSync(program, ["convert", "cpu", "-o", "cpu.json"], { stdio: "ignore" });
    const blueprints = [
        { index: 0, ...JSON.parse(readFileSync("cpu.json")) },
        { index: 1, blueprint: alarm },
    ];
    writeFileSync(
        "book.json",
        JSON.stringify({ blueprint_book: { item: "blueprint-book", active_index: 0, blueprints } }),
    );
    return ["book.json"];
}

await pageTest("a book opens as blocks, is searched, and takes parameters and readings", book, async () => {
    await expectText("#subject", "Blocks");
    await click("#schematic .node.module");
    await click("#overview", "Fold again");
    await expectHidden("#overview");
    await fill("#find", "P");
    await click("#matches button", "->");
    await expectText("#unit-note", "-combinator");
    await page.select("#direction", "drives");
    await expectText("#schematic .unit.chosen", "->");

    await click("#entries button", "alarm");
    await expectText("#title", "alarm");
    await expectText("#parameters input", "50");
    await click('#readings [type="range"]');
    await press("End", "Escape");
    await expectText("#schematic .wire", "A = 100");
    await press("t", "t");
    await expectText("#schematic .unit", "lit");
    await click("#parameters input");
    await press("Control+a", "1", "0", "0", "Enter");
    await expectText("#schematic .unit", "A > 100");
    await press("Escape", "t", "t");
    await expectText("#moment", "tick 2");
    await expectText("#schematic .wire", "A = 100");
    await expectText("#schematic .unit", "dark");
});
