// Runs files of cases one after another in one browser. usage: node cases.mjs NAME...

import { browser } from "./browser.mjs";

try {
    for (const name of process.argv.slice(2)) await import(`./${name}.mjs`);
} finally {
    await browser.close();
}
