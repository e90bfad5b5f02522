// The page by keyboard alone, by touch, and in narrow windows.

import assert from "node:assert/strict";

import {
    ALIVE,
    click,
    drag,
    expectColor,
    expectHidden,
    expectNetlist,
    expectText,
    middleOf,
    page,
    pageTest,
    placeOf,
    press,
    settle,
    tap,
    until,
} from "./browser.mjs";

const PHONE = { width: 380, height: 720, hasTouch: true, isMobile: true };
const blinker = () => ["life", "--grid", "9x9", "--pattern", "blinker"];
const scale = () => page.evaluate(async () => (await import("./stage.js")).camera.scale);

/** The controls in sight that stick out of the window or lie over one another. */
function misplaced() {
    return page.evaluate(() => {
        const controls = [
            ...document.querySelectorAll(
                ":is(header, .bar, #transport, #panel-choice, #puzzle section) :is(button, select, input)",
            ),
        ];
        const boxes = controls
            .filter((each) => each.getClientRects().length)
            .map((each) => [each.id || each.textContent, each.getBoundingClientRect()]);
        const meet = (a, b) =>
            Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
            Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
        return boxes
            .filter(
                ([, box], i) =>
                    box.left < 0 ||
                    box.right > innerWidth ||
                    box.bottom > innerHeight ||
                    boxes.slice(0, i).some(([, other]) => meet(box, other)),
            )
            .map(([name]) => name);
    });
}

await pageTest("the keyboard alone draws, and chooses a cell and a wire", blinker, async () => {
    await press("g", "ArrowUp", "ArrowUp", "2", "Enter");
    await expectColor(4, 2, ALIVE);
    await press("1", "ArrowDown", "Enter");
    await expectText("#subject", "Cell 4, 3");
    await settle();
    await press("s", "ArrowRight", "Enter");
    await expectText("#wire-name", "state@");
    await press("y");
    await until(() => /at tick 0|carries nothing/.test(document.getElementById("why").textContent));
    await press("ArrowRight", "Enter");
    await expectText("#formula", "-> B");
    await press("Delete");
    await expectText("#cost", "5 combinators");

    const width = () => page.$eval("#stage", (stage) => stage.clientWidth);
    const before = await width();
    await page.focus("#panels > .splitter");
    await press("ArrowLeft");
    assert.ok((await width()) < before);
    await drag(await middleOf("#panels > .splitter"), [800, 300]);
    assert.ok((await width()) > 780);
});

await pageTest("no control lies over another in any window", blinker, async () => {
    await click("#tool-stamp");
    for (const width of [1100, 820, 600, 340]) {
        await page.setViewport({ width, height: 700 });
        await until(
            (narrow) => document.getElementById("bench").classList.contains("narrow") === narrow,
            width < 800,
        );
        for (const panel of width < 800 ? ["Netlist", "Schematic", "Output", "Board"] : [""]) {
            if (panel) await click("#panel-choice button", panel);
            assert.deepEqual(await misplaced(), [], `${width} ${panel}`);
        }
    }
});

await pageTest(
    "on a phone a finger draws, a pinch only zooms, and the puzzle fits",
    blinker,
    async () => {
        await tap("#tool-draw");
        await page.touchscreen.tap(...(await placeOf(1, 1)));
        await expectText("#moment", "population 4");

        const before = await scale();
        const [[x, y], [toX]] = [await placeOf(3, 6), await placeOf(1, 6)];
        const first = await page.touchscreen.touchStart(x, y);
        const second = await page.touchscreen.touchStart(...(await placeOf(6, 6)));
        await first.move(toX, y);
        await first.end();
        await second.end();
        await settle();
        assert.ok((await scale()) > before);
        await expectText("#moment", "population 4");

        await tap("#panel-choice button", "Schematic");
        await expectHidden("#stage");
        await tap("#schematic .node.unit-5");
        await tap("#unit-wires button", "×");
        await expectNetlist("born:  B == 2 -> A = 1               out state");
        await tap("#undo");
        await expectText("#unit-wires", "in count");

        await tap("#show-puzzle");
        await expectText("#level-name", "First light");
        await tap("#levels li:last-child button");
        await expectText("#level-name", "Light speed");
        assert.deepEqual(await misplaced(), []);
        await tap("#field button");
        await until(() => document.querySelector("#field .marked"));
    },
    PHONE,
);
