// Takes the manual's picture of the workbench. usage: node screenshot.mjs FILE.png

import { browser, click, clickPlace, expectText, fill, open, page, press } from "./browser.mjs";
import { startWorkbench } from "./workbench.mjs";

const workbench = await startWorkbench(
    "life",
    "--grid",
    "56x38",
    "--pattern",
    "glider-gun",
    "--at",
    "3,4",
    "--gens",
    "96",
);

await page.setViewport({ width: 1440, height: 920 });
await open(workbench.address);
await clickPlace(22, 9);
for (const wire of ["state@22,9", "count@22,9", "state@27,14", "count@27,14"]) {
    await fill("#probe", wire);
    await press("Enter");
    await expectText("#waves", wire);
}
await press("Escape");
await click("#schematic .node.unit-5");
await expectText("#unit-name", "born");
await page.screenshot({ path: process.argv[2] });
await browser.close();
await workbench.stop();
