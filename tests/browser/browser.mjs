// A headless Chromium under Playwright, and what a user does to the workbench's page.
// CHROMIUM names the browser.

import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../tools/dev/js/", import.meta.url))("playwright-core");

export const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"']).toString().trim(),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
export const page = await browser.newPage();

/** @type {string[]} What has gone wrong in the page. */
export const errors = [];

page.setDefaultTimeout(30000);
page.on("pageerror", (error) => errors.push(error.stack));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
page.on("dialog", (dialog) => {
    errors.push(`a script opened a dialog: ${dialog.message()}`);
    return dialog.dismiss();
});

/** @param {string} address */
export async function open(address) {
    await page.goto(address);
    await expectText("#moment", "tick");
}

/** @param {...string} keys */
export async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
}

/**
 * Waits until a visible element or field holds the text.
 * @param {string} selector
 * @param {string} text
 */
export async function expectText(selector, text) {
    await page.waitForFunction(
        ([where, what]) =>
            [...document.querySelectorAll(where)].some(
                (element) =>
                    element.getClientRects().length &&
                    `${element.value ?? ""}${element.textContent}`.includes(what),
            ),
        [selector, text],
    );
}

/**
 * Where on the screen a cell of the board, or a tile of the floor plan, is.
 * @param {number} column
 * @param {number} row
 * @returns {Promise<[number, number]>}
 */
export function placeOf(column, row) {
    return page.evaluate(
        async ([x, y]) => {
            const { camera } = await import("./stage.js");
            const [box, view] = [camera.element.getBoundingClientRect(), camera.visible()];
            return [box.x + (x + 0.5 - view.x) * camera.scale, box.y + (y + 0.5 - view.y) * camera.scale];
        },
        [column, row],
    );
}

/**
 * @param {number} column
 * @param {number} row
 */
export async function clickPlace(column, row) {
    await page.mouse.click(...(await placeOf(column, row)));
}

/**
 * Waits until the stage has that colour there.
 * @param {number} column
 * @param {number} row
 * @param {number[]} color red, green and blue
 */
export async function expectColor(column, row, color) {
    await page.waitForFunction(
        ([x, y, wanted]) => {
            const canvas = document.getElementById("picture");
            const box = canvas.getBoundingClientRect();
            const { data } = canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1);
            return wanted.every((value, i) => value === data[i]);
        },
        [...(await placeOf(column, row)), color],
    );
}
