// The game's console, and the log of what the program has to say.

import { byId, make, onClick, setPressed, typed } from "./dom.js";
import { act, listen } from "./run.js";
import { expand } from "./stage.js";

const KEPT_ENTRIES = 500;

const log = byId("log");
const command = typed("command", HTMLTextAreaElement);

/** @type {string[]} */
const earlier = [];
let recalled = 0;

/** @param {import("./types.js").LogEntry[]} entries */
function append(entries) {
    if (entries.length === 0) return;
    log.append(...entries.map(({ kind, text }) => make("pre", kind, text)));
    while (log.childElementCount > KEPT_ENTRIES) log.firstElementChild?.remove();
    if (entries.some(({ kind }) => kind === "error" || kind === "warning")) setExplaining(false);
    log.scrollTop = log.scrollHeight;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const step = event.key === "ArrowUp" ? -1 : event.key === "ArrowDown" ? 1 : 0;

    if (event.key === "Enter" && !event.shiftKey) {
        event.preventDefault();
        if (!command.value.trim()) return;
        act("console", { text: command.value });
        recalled = earlier.push(command.value);
        command.value = "";
    } else if (step && (command.value === earlier[recalled] || !command.value.includes("\n"))) {
        event.preventDefault();
        recalled = Math.max(Math.min(recalled + step, earlier.length), 0);
        command.value = earlier[recalled] ?? "";
    }
}

/** The console shares its panel with the answers of `why`. */
export function isExplaining() {
    return byId("console-panel").classList.contains("explaining");
}

/** @param {boolean} explaining */
export function setExplaining(explaining) {
    byId("console-panel").classList.toggle("explaining", explaining);
    setPressed("show-why", explaining);
    setPressed("show-console", !explaining);
    log.scrollTop = log.scrollHeight;
}

export function focusConsole() {
    expand(false);
    setExplaining(false);
    command.focus();
}

export function startConsole() {
    onClick("show-console", focusConsole);
    command.addEventListener("keydown", onKey);
    listen({ log: append });
}
