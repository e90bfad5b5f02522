// Starts the page's parts, and switches between the workbench and the puzzle.

import { startBoard } from "./board.js";
import { startConsole } from "./console.js";
import { byId, onClick, raiseNotices, setPressed, showError } from "./dom.js";
import { startEditor } from "./editor.js";
import { startExporting } from "./exporting.js";
import { startHeading } from "./heading.js";
import { startInputs } from "./inputs.js";
import { startInspector } from "./inspector.js";
import { startKeys } from "./keys.js";
import { startLayout } from "./layout.js";
import { startOpening } from "./opening.js";
import { startParts } from "./parts.js";
import { startProof } from "./proof.js";
import { enterPuzzle, startPuzzle } from "./puzzle.js";
import { act, follow, run } from "./run.js";
import { startSearch } from "./search.js";
import { look, startStage } from "./stage.js";
import { startStart } from "./start.js";
import { startTools } from "./tools.js";
import { startTransport } from "./transport.js";
import { startUnit } from "./unit.js";
import { startWaves, waveSpan } from "./waves.js";
import { startWire } from "./wire.js";
import { startWiring } from "./wiring.js";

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

startLayout();
startHeading();
startStage();
startTools();
startTransport();
startParts();
startInputs();
startEditor();
startInspector();
startUnit();
startWire();
startWiring();
startWaves();
startConsole();
startProof();
startSearch();
startBoard();
startOpening();
startExporting();
startStart();
startPuzzle();
startKeys();
onClick("show-bench", () => showPuzzle(false));
onClick("show-puzzle", () => showPuzzle(true));
onClick("toast", () => (byId("toast").hidden = true));
for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", raiseNotices);
follow(() => ({ ...look(), span: waveSpan() }));
