// The search for a small cell: its form, its progress, and taking what it found.

import { askBeside } from "./api.js";
import { byId, messageOf, onClick, onSubmit, typed } from "./dom.js";
import { currentText, putText, sendText } from "./editor.js";
import { reveal } from "./layout.js";
import { listen } from "./run.js";

const form = typed("search-form", HTMLFormElement);
const rule = typed("search-rule", HTMLInputElement);
const output = byId("found");

let stopper = new AbortController();
let found = "";

/** @param {boolean} searching */
function showButtons(searching) {
    const hadFocus = form.querySelector("button:focus");
    byId("search").hidden = searching;
    byId("stop-search").hidden = !searching;
    byId("use-found").hidden = searching || !found;
    if (hadFocus) byId(searching ? "stop-search" : found ? "use-found" : "search").focus();
}

async function search() {
    if (byId("search").hidden) return;
    const fields = Object.fromEntries(new FormData(form));
    const progress = (/** @type {string} */ line) => (output.textContent = line);

    stopper = new AbortController();
    showButtons(true);
    progress("Searching…");
    try {
        await sendText();
        const answer = await askBeside("search", fields, { stop: stopper.signal, progress });
        found = answer.netlist;
        progress(`${answer.report}\n${found}`);
    } catch (error) {
        found = "";
        progress(messageOf(error));
    }
    showButtons(false);
}

export function startSearch() {
    onClick("open-search", () => reveal("search-rule").focus());
    onSubmit("search-form", search);
    onClick("stop-search", () => stopper.abort());
    onClick("use-found", async () => {
        await currentText();
        await putText(found);
        reveal("editor");
    });
    // This is only a default, so it leaves alone what the user has typed.
    listen({ circuit: (circuit) => (rule.defaultValue = circuit.rule ?? "B3/S23") });
}
