// Taking things out: Save, and the dialog of formats. Nothing is built until its format is chosen.

import { askBeside } from "./api.js";
import { byId, download, grouped, messageOf, onClick, typed } from "./dom.js";
import { sendText } from "./editor.js";
import { fileName } from "./run.js";

const SHOWN_CHARACTERS = 200000;
/** @type {Record<string, string>} */
const EXTENSIONS = {
    blueprint: "txt",
    block: "txt",
    rle: "rle",
    macrocell: "mc",
    netlist: "net",
    verilog: "v",
};

const dialog = typed("export-dialog", HTMLDialogElement);
const shown = typed("export-text", HTMLTextAreaElement);
const game = typed("export-game", HTMLSelectElement);
const formats = [...byId("formats").querySelectorAll("button")];

let underWay = new AbortController();
let format = "";
let exported = "";

/**
 * @param {string} text
 * @param {string} [className]
 */
function note(text, className = "faint") {
    Object.assign(byId("export-note"), { className, textContent: text });
}

/** @param {string} text */
function show(text) {
    const left = text.length - SHOWN_CHARACTERS;
    exported = text;
    shown.value =
        left > 0
            ? `${text.slice(0, SHOWN_CHARACTERS)}\n… and ${grouped(left)} more, which Copy and Download include`
            : text;
    for (const id of ["copy", "download"]) typed(id, HTMLButtonElement).disabled = !text;
}

/** @param {string} wanted "" for none */
async function choose(wanted) {
    underWay.abort();
    const { signal } = (underWay = new AbortController());
    format = wanted;
    for (const button of formats) button.setAttribute("aria-pressed", String(button.value === format));
    show("");
    note(format ? "Working…" : "");
    if (!format) return;
    try {
        const { bytes, notes } = await askBeside(
            "export",
            { format, game: game.value || undefined },
            { cancel: signal },
        );
        if (signal.aborted) return;
        show(new TextDecoder().decode(bytes));
        note(notes);
    } catch (error) {
        if (!signal.aborted) note(messageOf(error), "error");
    }
}

export function openExport() {
    choose("");
    dialog.showModal();
}

async function copy() {
    try {
        await navigator.clipboard.writeText(exported);
        note("Copied.");
    } catch {
        note("The browser refused to copy. Download it instead.", "error");
    }
}

export async function save() {
    await sendText();
    download(fileName("snap"), (await askBeside("export", { format: "snapshot" })).bytes);
}

export function startExporting() {
    onClick("save", save);
    onClick("open-export", openExport);
    for (const button of formats) onClick(button, () => choose(button.value));
    game.addEventListener("change", () => EXTENSIONS[format] === "txt" && choose(format));
    dialog.addEventListener("close", () => dialog.open || choose(""));
    onClick("copy", copy);
    onClick("download", () => download(fileName(EXTENSIONS[format]), exported));
}
