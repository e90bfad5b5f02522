// Starts the page's parts, and switches between the workbench and the puzzle.

import { startConsole } from "./console.js";
import { byId, onClick, setPressed, showError } from "./dom.js";
import { startInspector } from "./inspector.js";
import { startKeys } from "./keys.js";
import { enterPuzzle, startPuzzle } from "./puzzle.js";
import { act, follow, run } from "./run.js";
import { look, startStage } from "./stage.js";
import { startTools } from "./tools.js";
import { startTransfer } from "./transfer.js";
import { startTransport } from "./transport.js";
import { startWaves } from "./waves.js";

/** @param {boolean} puzzling */
function showPuzzle(puzzling) {
    byId("bench").hidden = puzzling;
    byId("puzzle").hidden = !puzzling;
    document.body.classList.toggle("puzzling", puzzling);
    setPressed("show-bench", !puzzling);
    setPressed("show-puzzle", puzzling);
    if (puzzling && run.status?.playing) act("play", { playing: false });
    if (puzzling) enterPuzzle().catch(showError);
}

startStage();
startTools();
startTransport();
startInspector();
startWaves();
startConsole();
startTransfer();
startPuzzle();
startKeys();
onClick("show-bench", () => showPuzzle(false));
onClick("show-puzzle", () => showPuzzle(true));
onClick("toast", () => (byId("toast").hidden = true));
follow(look);
