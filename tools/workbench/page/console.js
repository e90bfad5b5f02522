// The game's console, and the log of what the program has to say.

import { byId, make, onSubmit, showError, typed } from "./dom.js";
import { chooseTab, isInSight, onSight } from "./layout.js";
import { act, listen, run } from "./run.js";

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
    const alarms = entries.filter(({ kind }) => kind === "error" || kind === "warning");
    if (alarms.length === 0 || isInSight("log")) return;
    // What was said before this page opened is no news.
    if (run.status) showError(alarms.map(({ text }) => text).join("\n"));
    else chooseTab("console-pane");
}

function runCommand() {
    if (!command.value.trim()) return;
    act("console", { text: command.value });
    recalled = earlier.push(command.value);
    command.value = "";
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const step = event.key === "ArrowUp" ? -1 : event.key === "ArrowDown" ? 1 : 0;

    if (event.key === "Enter" && !event.shiftKey) {
        event.preventDefault();
        runCommand();
    } else if (step && (command.value === earlier[recalled] || !command.value.includes("\n"))) {
        event.preventDefault();
        recalled = Math.max(Math.min(recalled + step, earlier.length), 0);
        command.value = earlier[recalled] ?? "";
    }
}

export function startConsole() {
    onSubmit("command-form", runCommand);
    command.addEventListener("keydown", onKey);
    onSight("log", () => (log.scrollTop = log.scrollHeight));
    listen({ frame: ({ log: entries }) => append(entries) });
}
