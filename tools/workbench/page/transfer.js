// The dialogs that bring text in and take it out.

import { askInTurn } from "./api.js";
import { byId, messageOf, onClick, setText, typed } from "./dom.js";
import { act, change, run } from "./run.js";
import { showPlan, stage } from "./stage.js";
import { loadStamp } from "./tools.js";

const pasteDialog = typed("paste-dialog", HTMLDialogElement);
const pasteText = typed("paste-text", HTMLTextAreaElement);
const pick = typed("paste-pick", HTMLInputElement);
const exportText = typed("export-text", HTMLTextAreaElement);
const format = typed("export-format", HTMLSelectElement);
const game = typed("export-game", HTMLSelectElement);

/** @param {string} [text] */
export function openPaste(text) {
    if (text !== undefined) pasteText.value = text;
    setText("paste-error", "");
    byId("paste-stamp").hidden = !run.circuit?.drawable;
    if (!pasteDialog.open) pasteDialog.showModal();
    if (text) byId("paste-open").focus();
}

/** @param {(text: string) => Promise<unknown>} use */
async function usePaste(use) {
    setText("paste-error", "");
    try {
        await use(pasteText.value);
        pasteDialog.close();
        pasteText.value = pick.value = "";
    } catch (error) {
        setText("paste-error", messageOf(error));
    }
}

/** @param {string} text */
function open(text) {
    if (/^\s*\/(c|sc|command|silent-command)\s/.test(text)) return change("console", { text });
    return change("paste", { text, pick: pick.value.trim() || undefined });
}

/** @param {string} text */
async function stamp(text) {
    if (stage.plan) await showPlan(false);
    await loadStamp(text);
}

async function showExport() {
    const block = format.value === "block";
    const request = /** @type {import("./types.js").ExportRequest} */ (
        `export-${block ? "blueprint" : format.value}`
    );
    const note = byId("export-note");
    game.hidden = request !== "export-blueprint";
    exportText.value = "";
    Object.assign(note, { className: "faint", textContent: "Working…" });
    try {
        const { text, notes = "" } = await askInTurn(request, { block, game: game.value || undefined });
        exportText.value = text;
        note.textContent = notes;
    } catch (error) {
        Object.assign(note, { className: "error", textContent: messageOf(error) });
    }
}

export function openExport() {
    typed("export-dialog", HTMLDialogElement).showModal();
    showExport();
}

function copy() {
    exportText.select();
    navigator.clipboard.writeText(exportText.value).then(
        () => setText("export-note", "Copied."),
        () => setText("export-note", "The browser refused. The text is selected: press Ctrl-C."),
    );
}

export function startTransfer() {
    onClick("open-paste", openPaste);
    onClick("paste-open", () => usePaste(open));
    onClick("paste-stamp", () => usePaste(stamp));
    onClick("open-export", openExport);
    onClick("copy", copy);
    onClick("reload", () => act("reload"));
    for (const choice of [format, game]) choice.addEventListener("change", showExport);
    pick.addEventListener("keydown", (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        usePaste(open);
    });
    addEventListener("paste", ({ target, clipboardData }) => {
        const typing = target instanceof Element && target.matches("input, textarea");
        if (!typing && !byId("bench").hidden) openPaste(clipboardData?.getData("text"));
    });
}
