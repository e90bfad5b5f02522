// A headless browser under Puppeteer, and what a user does to the workbench's page.
// BROWSER_KIND is chromium or firefox. CHROMIUM and FIREFOX name the programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { forgetWork, newFolder, startWorkbench } from "./workbench.mjs";

const puppeteer = createRequire(new URL("../../tools/dev/js/", import.meta.url))("puppeteer-core");
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60000);
const downloads = newFolder();

export const isFirefox = process.env.BROWSER_KIND === "firefox";
export const ALIVE = [0xff, 0xe9, 0xa3];
export const DEAD = [0x1a, 0x1e, 0x27];

const pathOf = (command) =>
    execFileSync("sh", ["-c", `command -v "${command}"`])
        .toString()
        .trim();

export const browser = await puppeteer.launch(
    isFirefox
        ? {
              browser: "firefox",
              executablePath: pathOf("${FIREFOX:-firefox-esr}"),
              timeout: 2 * PATIENCE_MS,
              extraPrefsFirefox: {
                  "browser.download.folderList": 2,
                  "browser.download.dir": downloads,
                  "browser.download.alwaysOpenPanel": false,
                  "network.dns.disabled": true,
              },
          }
        : {
              executablePath: pathOf("${CHROMIUM:-chromium}"),
              timeout: 2 * PATIENCE_MS,
              downloadBehavior: { policy: "allow", downloadPath: downloads },
              args: [
                  "--no-sandbox",
                  "--disable-gpu",
                  "--disable-quic",
                  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
              ],
          },
);

/** @type {string[]} What has gone wrong in the page. */
export const errors = [];

/** The tab that all the functions here work on. */
export let page;

export async function useTab(tab) {
    page = tab;
    await page.bringToFront();
}

export async function newTab() {
    const tab = await browser.newPage();
    tab.setDefaultTimeout(PATIENCE_MS);
    tab.on("pageerror", (error) => errors.push(error.stack ?? String(error)));
    tab.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    tab.on("dialog", (dialog) => {
        errors.push(`a script opened a dialog: ${dialog.type()} ${dialog.message()}`);
        return dialog.accept();
    });
    await tab.setViewport({ width: 1100, height: 760 });
    await useTab(tab);
    return tab;
}

export async function open(address) {
    await page.goto(address);
    await expectText("#moment", "tick");
}

/**
 * A test with a new workbench, which gets the words that the function gives. If ONLY_CASE is set, only
 * tests whose names hold it run.
 */
export function pageTest(name, words, body, viewport = { width: 1100, height: 760 }) {
    if (!name.includes(process.env.ONLY_CASE ?? "")) return undefined;
    return test(name, async () => {
        forgetWork();
        const workbench = await startWorkbench(...words());
        try {
            await page.setViewport(viewport);
            await open(workbench.address);
            await body(workbench);
        } catch (error) {
            console.error(errors.splice(0), await page.evaluate(() => document.body.innerText));
            throw error;
        } finally {
            await page.goto("about:blank");
            await workbench.stop();
        }
        assert.deepEqual(errors.splice(0), []);
    });
}

/** Such as "n", "Enter" or "Control+z". */
export async function press(...keys) {
    for (const chord of keys) {
        const [key, held] = chord.split(/(?<=\w)\+/).reverse();
        if (held) await page.keyboard.down(held);
        await page.keyboard.press(key);
        if (held) await page.keyboard.up(held);
    }
}

export function until(condition, ...values) {
    return page.waitForFunction(condition, { polling: 30 }, ...values);
}

/** The middle of an element on the screen, once it can be used there. With a text, the first that holds it. */
export async function middleOf(selector, text = "") {
    const found = await until(
        (where, what) => {
            const element = [...document.querySelectorAll(where)].find(
                (each) => each.getClientRects().length && !each.disabled && each.textContent.includes(what),
            );
            if (element instanceof HTMLElement)
                element.scrollIntoView({ block: "nearest", inline: "nearest" });
            const box = element?.getBoundingClientRect();
            const middle = box && [box.x + box.width / 2, box.y + box.height / 2];
            return middle && element.contains(document.elementFromPoint(...middle)) && middle;
        },
        selector,
        text,
    ).catch((error) => assert.fail(`cannot reach ${selector} ${text}: ${error}`));
    return found.jsonValue();
}

export async function click(selector, text = "") {
    await page.mouse.click(...(await middleOf(selector, text)));
}

export async function tap(selector, text = "") {
    await page.touchscreen.tap(...(await middleOf(selector, text)));
}

export async function drag(from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up();
}

export async function fill(selector, text) {
    await click(selector);
    await page.$eval(
        selector,
        (field, value) => {
            field.value = value;
            field.dispatchEvent(new Event("input", { bubbles: true }));
        },
        text,
    );
}

export async function paste(text, button = "#paste-open") {
    await click("#open-paste");
    await fill("#paste-text", text);
    await click(button);
}

/** Waits until a visible element or field holds the text. */
export async function expectText(selector, text) {
    await until(
        (where, what) =>
            [...document.querySelectorAll(where)].some(
                (element) =>
                    element.getClientRects().length &&
                    `${element.value ?? ""}${element.textContent}`.includes(what),
            ),
        selector,
        text,
    ).catch((error) => assert.fail(`no '${text}' in ${selector}: ${error}`));
}

export function expectHidden(selector) {
    return until((where) => !document.querySelector(where)?.getClientRects().length, selector);
}

export function netlist() {
    return page.$eval("#editor .CodeMirror", (element) => element.CodeMirror.getValue());
}

export async function expectNetlist(text) {
    await until(
        (what) => document.querySelector("#editor .CodeMirror").CodeMirror.getValue().includes(what),
        text,
    );
}

/** Waits until the panels show all that has been asked for. */
export function settle() {
    return page.evaluate(async () => {
        await (await import("./editor.js")).currentText();
        await (await import("./run.js")).nextStatus();
        await (await import("./inspector.js")).refreshNow();
    });
}

/** Selects the first occurrence in the editor, and types over it. */
export async function retype(old, text) {
    await expectNetlist(old);
    await page.$eval(
        "#editor .CodeMirror",
        ({ CodeMirror: editor }, what) => {
            const at = editor.getValue().indexOf(what);
            editor.focus();
            editor.setSelection(editor.posFromIndex(at), editor.posFromIndex(at + what.length));
        },
        old,
    );
    await page.keyboard.type(text);
}

/** The path of a file that the page has been told to download, once it is whole. */
export async function downloaded(name) {
    const isWhole = () =>
        existsSync(join(downloads, name)) &&
        !readdirSync(downloads).some((file) => /\.(part|crdownload)$/.test(file));
    for (const end = Date.now() + PATIENCE_MS; !isWhole(); await sleep(50))
        assert.ok(Date.now() < end, `${name} was not downloaded`);
    return join(downloads, name);
}

/** Where on the screen a cell of the board, or a tile of the floor plan, is. */
export function placeOf(column, row) {
    return page.evaluate(
        async (x, y) => {
            const { camera } = await import("./stage.js");
            await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
            const [box, view] = [camera.element.getBoundingClientRect(), camera.visible()];
            return [box.x + (x + 0.5 - view.x) * camera.scale, box.y + (y + 0.5 - view.y) * camera.scale];
        },
        column,
        row,
    );
}

export async function clickPlace(column, row) {
    await page.mouse.click(...(await placeOf(column, row)));
}

/** Waits until the stage has that red, green and blue there. */
export async function expectColor(column, row, color) {
    await until(
        (x, y, wanted) => {
            const canvas = document.getElementById("picture");
            const box = canvas.getBoundingClientRect();
            const { data } = canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1);
            return wanted.every((value, i) => value === data[i]);
        },
        ...(await placeOf(column, row)),
        color,
    );
}

await newTab();
