// The keyboard, and the dialog that lists it.

import { focusConsole } from "./console.js";
import { byId, make, onClick, showError, typed } from "./dom.js";
import { addWave, askWhy } from "./inspector.js";
import { puzzleKeys } from "./puzzle.js";
import { run } from "./run.js";
import { camera, expand, fit, showPlan, stage } from "./stage.js";
import { chooseTool, turnStamp } from "./tools.js";
import { openExport } from "./transfer.js";
import { changeSpeed, goTo, skip, step, togglePlay } from "./transport.js";

const PAN_PIXELS = 60;

function showKeys() {
    typed("keys-dialog", HTMLDialogElement).showModal();
}

/** @type {[shown: string, does: string, actions: Record<string, () => unknown>][]} */
const BINDINGS = [
    ["Space", "play or pause", { " ": togglePlay }],
    [
        "+ -",
        "faster, slower",
        { "+": () => changeSpeed(1), "=": () => changeSpeed(1), "-": () => changeSpeed(-1) },
    ],
    ["N B", "a generation on, or back", { n: () => step(1, false), b: () => step(-1, false) }],
    [
        ". ,",
        "a tick on, or back",
        { t: () => step(1, true), ".": () => step(1, true), ",": () => step(-1, true) },
    ],
    ["[ ]", "along the time slider", { "[": () => skip(-0.05), "]": () => skip(0.05) }],
    ["Home End", "to either end of it", { Home: () => goTo(0), End: () => goTo(run.status?.latest ?? 0) }],
    [
        "Arrows",
        "pan (or drag)",
        {
            ArrowLeft: () => camera.pan(-PAN_PIXELS, 0),
            ArrowRight: () => camera.pan(PAN_PIXELS, 0),
            ArrowUp: () => camera.pan(0, -PAN_PIXELS),
            ArrowDown: () => camera.pan(0, PAN_PIXELS),
        },
    ],
    [
        "I O F",
        "zoom in, out, to fit",
        { i: () => camera.zoom(1.5), o: () => camera.zoom(1 / 1.5), f: () => fit().catch(showError) },
    ],
    [
        "1 2 3",
        "inspect, draw, stamp",
        {
            1: () => chooseTool("inspect"),
            2: () => chooseTool("draw"),
            3: () => chooseTool("stamp"),
            Escape: () => chooseTool("inspect"),
        },
    ],
    ["R X", "turn or mirror the stamp", { r: () => turnStamp(false), x: () => turnStamp(true) }],
    ["V", "board or floor plan", { v: () => showPlan(!stage.plan) }],
    ["Z", "expand it to the window", { z: () => expand() }],
    ["W Y", "the wire's waveform, or why", { w: addWave, y: () => askWhy(false) }],
    ["Ctrl-V", "paste", {}],
    ["E", "export", { e: openExport }],
    ["/", "the console", { "/": focusConsole }],
    ["?", "this list", { "?": showKeys }],
    ["Shift-drag", "pan while drawing", {}],
    ["Double-click", "flip a switch, press a button", {}],
];

const benchKeys = Object.fromEntries(BINDINGS.flatMap(([, , actions]) => Object.entries(actions)));

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
    if (!(target instanceof HTMLElement)) return false;
    if (target.matches("input, textarea, select")) {
        if (key === "Escape") target.blur();
        return true;
    }
    return target.matches("button") && (key === " " || (key === "Enter" && !target.closest("#field")));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        document.querySelector("dialog[open]") ||
        belongsToControl(event)
    )
        return;
    const action = (byId("bench").hidden ? puzzleKeys : benchKeys)[
        event.key.length === 1 ? event.key.toLowerCase() : event.key
    ];
    if (!action) return;
    if (event.key !== "/") event.preventDefault();
    action();
}

export function startKeys() {
    byId("keys").append(
        ...BINDINGS.flatMap(([shown, does]) => [make("dt", "", shown), make("dd", "", does)]),
    );
    onClick("open-keys", showKeys);
    addEventListener("keydown", onKey);
    // A button that kept the focus after a click would take Space and Enter for itself.
    addEventListener(
        "click",
        ({ target, detail }) => {
            if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
        },
        { capture: true },
    );
}
