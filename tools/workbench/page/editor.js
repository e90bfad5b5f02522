// The netlist editor. What is typed goes to the program after a pause, and the circuit follows if it can.

import { ask, askInTurn } from "./api.js";
import { byId, coalesced, counted, download, make, onClick, setText, showError } from "./dom.js";
import { isInSight, onSight, reveal } from "./layout.js";
import { change, fileName, listen, run } from "./run.js";
import "./syntax.js";

/** @import {Cost, Problem} from "./types.js" */

const PAUSE_MS = 250;
const ONE_STEP_MS = 2000; // typing without a longer break is undone in one step

const editor = CodeMirror(byId("editor"), {
    mode: "netlist",
    theme: "combsim",
    lineNumbers: true,
    screenReaderLabel: "Netlist. Escape leaves it",
    extraKeys: { Tab: false, "Shift-Tab": false, Esc: (own) => own.getInputField().blur() },
});

/** The number of the program's design that the text is, or was typed over. */
let known = 0;
let unsent = false;
let sending = 0;
let timer = 0;
let typedAt = -Infinity;
let continues = false;
let isNewSubject = true;
/** @type {{clear: () => void}[]} */
let marks = [];
/** @type {Problem[]} */
let errors = [];

/** @param {Problem} problem */
function mark({ isError, line, column, message, hint }) {
    const kind = isError ? "error" : "warning";
    const at = { line: Math.min(Math.max(line - 1, 0), editor.lastLine()), ch: column };
    const { start, end } = editor.getTokenAt(at);
    const note = make("p", `remark ${kind}`, hint ? `${message}: ${hint}` : message);
    marks.push(editor.addLineWidget(at.line, note, { above: line === 0, noHScroll: true }));
    if (line) marks.push(editor.markText({ ...at, ch: start }, { ...at, ch: end }, { className: "wrong" }));
}

/** @param {Cost} cost */
function describe({ combinators, period, wires, signals, game }) {
    const each = period ? " a cell" : "";
    const parts = [
        counted(combinators, "combinator") + each,
        period && `${counted(period, "tick")} a generation`,
        counted(wires, "wire"),
        signals && counted(signals, "signal"),
        game && `Factorio ${game} or later`,
    ];
    return parts.filter(Boolean).join(" · ");
}

const check = coalesced(async () => {
    const generation = editor.changeGeneration();
    const { problems, cost } = await ask("check", { text: editor.getValue() });
    if (!editor.isClean(generation)) return;
    editor.operation(() => {
        for (const old of marks) old.clear();
        marks = [];
        problems.forEach(mark);
    });
    errors = problems.filter(({ isError }) => isError);
    byId("first-error").hidden = errors.length === 0;
    setText(
        "first-error",
        `${counted(errors.length, "error")}${errors[0]?.line ? `, from line ${errors[0].line}` : ""}`,
    );
    setText("cost", cost ? describe(cost) : "");
});

/** Sends what has been typed, ahead of any later request. */
export async function sendText() {
    clearTimeout(timer);
    if (!unsent) return;
    const merges = continues;
    [unsent, continues] = [false, true];
    sending++;
    check();
    try {
        ({ designs: known } = await change("edit", { text: editor.getValue(), merges }));
    } catch (error) {
        unsent = true;
        showError(error);
    }
    sending--;
}

function sendSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => (sending ? sendSoon() : sendText()), PAUSE_MS);
}

/**
 * Replaces only what differs, so that the cursor and the view stay.
 * @param {string} wanted
 */
function replaceText(wanted) {
    const [old, text] = [editor.getValue(), wanted.replace(/\r\n?/g, "\n")];
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const [from, to] = [editor.posFromIndex(head), editor.posFromIndex(old.length - tail)];
    if (old !== text) editor.replaceRange(text.slice(head, text.length - tail), from, to, "program");
    return from;
}

const fetchText = coalesced(async () => {
    const { text, designs } = await askInTurn("netlist");
    if (unsent || sending || designs <= known) return;
    known = designs;
    continues = false;
    replaceText(text);
    if (isNewSubject) {
        editor.clearHistory();
        editor.setCursor(0, 0);
    }
    isNewSubject = false;
    check();
});

function follow() {
    if (!unsent && !sending && (run.status?.designs ?? 0) > known && isInSight("editor")) fetchText();
}

/** The text as it is now, even if the editor is out of sight. */
export async function currentText() {
    await sendText();
    await fetchText();
    return editor.getValue();
}

/**
 * Changes the text as one step of its own.
 * @param {string} text
 */
export async function putText(text) {
    editor.scrollIntoView(replaceText(text), 40);
    [unsent, continues] = [true, false];
    await sendText();
    continues = false;
}

export function focusEditor() {
    reveal("editor");
    editor.refresh();
    editor.focus();
}

export function startEditor() {
    editor.on("change", (_, { origin }) => {
        if (origin === "program") return;
        continues &&= performance.now() - typedAt < ONE_STEP_MS;
        typedAt = performance.now();
        unsent = true;
        sendSoon();
    });
    editor.on("blur", sendText);
    addEventListener("beforeunload", (event) => {
        if (unsent || sending) event.preventDefault();
        sendText();
    });
    onClick("first-error", () => {
        editor.setCursor(errors[0].line - 1, errors[0].column - 1);
        editor.focus();
    });
    // Without asking the program if it can, so that this works after that has ended.
    onClick("save-netlist", async () =>
        download(fileName("net"), unsent ? editor.getValue() : await currentText()),
    );
    onSight("editor", () => {
        editor.refresh();
        follow();
    });
    listen({ circuit: (_, isNew) => (isNewSubject ||= isNew), status: follow });
}
