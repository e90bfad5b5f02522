// Takes the manual's picture of the workbench. usage: node screenshot.mjs FILE.png

import { Browser, startWorkbench } from "./driver.mjs";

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
const browser = await Browser.start(1440, 920);

await browser.open(workbench.address);
await browser.clickAt(await browser.placeOf(22, 9));
for (const wire of ["state@22,9", "count@22,9", "state@27,14", "count@27,14"]) {
    await browser.fill("#probe", wire);
    await browser.press("Enter");
    await browser.expect("#waves", wire);
}
await browser.press("Escape");
await browser.click("#schematic .node.wire-1.at_0_0");
await browser.click("#ask-why");
await browser.expect("#why", "gives");
await browser.screenshot(process.argv[2]);
await browser.stop();
await workbench.stop();
