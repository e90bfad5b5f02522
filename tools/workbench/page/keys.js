// The keyboard, and the dialog that lists it.

import { attempt, byId, make, onClick, typed } from "./dom.js";
import { focusEditor } from "./editor.js";
import { openExport, save } from "./exporting.js";
import { undo } from "./heading.js";
import { reveal, toggleExpanded } from "./layout.js";
import { chooseFile } from "./opening.js";
import { prove } from "./proof.js";
import { puzzleKeys } from "./puzzle.js";
import { run } from "./run.js";
import { camera, fit, showPlan, stage } from "./stage.js";
import { chooseTool, turnStamp } from "./tools.js";
import { changeSpeed, goTo, skip, step, togglePlay } from "./transport.js";
import { deleteUnit } from "./unit.js";
import { addWave, askWhy } from "./wire.js";
import { isConnecting, openAdd, setConnecting } from "./wiring.js";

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
        "G S",
        "to the board, or the schematic",
        { g: () => reveal("cursor").focus(), s: () => reveal("schematic").focus() },
    ],
    [
        "L K /",
        "to the netlist, search, or the console",
        { l: focusEditor, k: () => reveal("find").focus(), "/": () => reveal("command").focus() },
    ],
    ["Arrows Enter", "there, move and choose", {}],
    [
        "Shift-arrows",
        "pan",
        {
            ArrowLeft: () => camera.pan(-PAN_PIXELS, 0),
            ArrowRight: () => camera.pan(PAN_PIXELS, 0),
            ArrowUp: () => camera.pan(0, -PAN_PIXELS),
            ArrowDown: () => camera.pan(0, PAN_PIXELS),
        },
    ],
    ["I O F", "zoom in, out, to fit", { i: () => camera.zoom(1.5), o: () => camera.zoom(1 / 1.5), f: fit }],
    [
        "1 2 3",
        "inspect, draw, stamp",
        {
            1: () => chooseTool("inspect"),
            2: () => chooseTool("draw"),
            3: () => chooseTool("stamp"),
            Escape() {
                chooseTool("inspect");
                setConnecting(false);
            },
        },
    ],
    ["R X", "turn or mirror the stamp", { r: () => turnStamp(false), x: () => turnStamp(true) }],
    ["V", "board or floor plan", { v: () => showPlan(!stage.plan) }],
    ["Z", "expand the panel", { z: () => toggleExpanded(null) }],
    ["W Y", "the wire's waveform, or why", { w: addWave, y: () => askWhy(false) }],
    ["A C", "add to the circuit, or connect", { a: openAdd, c: () => setConnecting(!isConnecting()) }],
    ["Delete", "delete the chosen unit", { Delete: deleteUnit }],
    ["P Ctrl-Enter", "prove", { p: prove, "Ctrl-Enter": prove }],
    [
        "Ctrl-Z Ctrl-Y",
        "undo, redo",
        { "Ctrl-z": () => undo(false), "Ctrl-Z": () => undo(true), "Ctrl-y": () => undo(true) },
    ],
    ["Ctrl-S Ctrl-O", "save, open", { "Ctrl-s": save, "Ctrl-o": chooseFile }],
    ["Ctrl-V E", "paste, export", { e: openExport }],
    ["Escape", "leave a field or a tool", {}],
    ["?", "this list", { "?": showKeys }],
    ["Shift-drag", "pan while drawing", {}],
    ["Double-click Shift-Enter", "flip a switch, press a button", {}],
];

const benchKeys = Object.fromEntries(BINDINGS.flatMap(([, , actions]) => Object.entries(actions)));

/**
 * Whether the focused control has its own use for the key.
 * @param {?EventTarget} target
 * @param {string} key
 */
function belongsToControl(target, key) {
    if (!(target instanceof HTMLElement)) return false;
    const isTyping =
        target.matches('textarea, input:not([type="range"], [type="checkbox"])') || target.isContentEditable;
    if (key.startsWith("Ctrl-")) return isTyping && /^Ctrl-[zy]$/i.test(key);
    if (isTyping || target.matches("input, select")) {
        if (key === "Escape") target.blur();
        return true;
    }
    if (target.matches("pre, #log")) return /^(Arrow|Home|End)/.test(key);
    return target.matches("button") && (key === " " || (key === "Enter" && !target.closest("#field")));
}

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
    const plain = key.length === 1 ? key.toLowerCase() : key;
    return ctrlKey || metaKey ? `Ctrl-${shiftKey ? plain.toUpperCase() : plain}` : plain;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const key = nameOf(event);
    if (
        event.defaultPrevented ||
        event.altKey ||
        document.querySelector("dialog[open]") ||
        belongsToControl(event.target, key)
    )
        return;
    const action = (byId("bench").hidden ? puzzleKeys : benchKeys)[key];
    if (!action) return;
    event.preventDefault();
    attempt(action);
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
