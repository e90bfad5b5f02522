// The game's console, and the log of what the program has to say.

import { byId, make, typed } from "./dom.js";
import { act, listen } from "./run.js";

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

export function startConsole() {
    command.addEventListener("keydown", onKey);
    listen({ log: append });
}
