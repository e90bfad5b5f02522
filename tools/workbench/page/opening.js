// Bringing things in: pasted text, and files that are chosen or dropped.

import { byId, messageOf, onClick, setText, showError, typed } from "./dom.js";
import { currentText, putText } from "./editor.js";
import { reveal } from "./layout.js";
import { act, change } from "./run.js";
import { showPlan, stage } from "./stage.js";
import { loadStamp } from "./tools.js";

const dialog = typed("paste-dialog", HTMLDialogElement);
const pasted = typed("paste-text", HTMLTextAreaElement);
const chooser = typed("file", HTMLInputElement);

/** @param {string} [text] */
function openPaste(text) {
    if (text !== undefined) pasted.value = text;
    setText("paste-error", "");
    if (!dialog.open) dialog.showModal();
    if (text) byId("paste-open").focus();
}

/** @param {(text: string) => Promise<unknown>} use */
async function usePaste(use) {
    setText("paste-error", "");
    try {
        await use(pasted.value);
        dialog.close();
        pasted.value = "";
    } catch (error) {
        setText("paste-error", messageOf(error));
    }
}

/** @param {string} text */
function open(text) {
    if (/^\s*\/(c|sc|command|silent-command)\s/.test(text)) return change("console", { text });
    return change("open", {}, { upload: text });
}

/** @param {string} text */
async function stamp(text) {
    if (stage.plan) await showPlan(false);
    await loadStamp(text);
    reveal("stage");
}

/**
 * A netlist that does not run yet still belongs in the editor.
 * @param {File} [file]
 */
async function openFile(file) {
    if (!file) return;
    try {
        await change("open", { title: file.name }, { upload: file });
    } catch (error) {
        if (!/\.net$/i.test(file.name)) throw error;
        await currentText();
        await putText(await file.text());
        reveal("editor");
    }
}

export function chooseFile() {
    chooser.value = "";
    chooser.click();
}

export function startOpening() {
    onClick("open-paste", openPaste);
    onClick("paste-open", () => usePaste(open));
    onClick("paste-stamp", () => usePaste(stamp));
    onClick("reload", () => act("reload"));
    onClick("open-file", chooseFile);
    chooser.addEventListener("change", () => openFile(chooser.files?.[0]).catch(showError));
    addEventListener("paste", ({ target, clipboardData }) => {
        const typing = target instanceof Element && target.closest("input, textarea, .CodeMirror");
        if (typing || byId("bench").hidden) return;
        typed("start-dialog", HTMLDialogElement).close();
        openPaste(clipboardData?.getData("text"));
    });
    // Left to itself, the browser would leave the page for a dropped file.
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener(
        "drop",
        (event) => {
            if (!event.dataTransfer?.files.length) return;
            event.preventDefault();
            event.stopPropagation();
            openFile(event.dataTransfer.files[0]).catch(showError);
        },
        { capture: true },
    );
}
