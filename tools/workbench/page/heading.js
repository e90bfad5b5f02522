// The top of the page: what is open, whether it is saved, and Undo and Redo.

import { counted, grouped, onClick, setText, typed } from "./dom.js";
import { sendText } from "./editor.js";
import { act, listen, run } from "./run.js";

/** @import {Circuit, Status} from "./types.js" */

const SAVING = { "": "", saving: "Saving…", saved: "Saved", failed: "Not saved" };

/** @param {boolean} redo */
export function undo(redo) {
    sendText();
    return act("undo", { redo });
}

/**
 * @param {Circuit} circuit
 * @param {string} engine
 */
function showFacts(circuit, engine) {
    const { width, height } = circuit.grid;
    const each = circuit.combinators / circuit.cells;
    const facts = [
        circuit.name && circuit.title !== circuit.name && circuit.title,
        circuit.rule,
        circuit.open ? "open board" : width * height > 1 && `${grouped(width)} × ${grouped(height)}`,
        circuit.open
            ? `${counted(each, "combinator")} a cell`
            : counted(Math.round(each * width * height), "combinator"),
        `${engine} engine`,
    ];
    setText("facts", [...new Set(facts)].filter(Boolean).join(" · "));
}

/** @param {Status} status */
function showStatus(status) {
    for (const [id, verb] of /** @type {const} */ ([
        ["undo", "Undo"],
        ["redo", "Redo"],
    ]))
        Object.assign(typed(id, HTMLButtonElement), {
            disabled: !status[id],
            title: status[id] ? `${verb} the ${status[id]}` : verb,
        });
    if (run.circuit) showFacts(run.circuit, status.engine);
}

export function startHeading() {
    onClick("undo", () => undo(false));
    onClick("redo", () => undo(true));
    listen({
        circuit({ name, title, isCell }) {
            setText("title", name ?? title);
            document.title = `${name ?? title} · combsim`;
            document.body.classList.toggle("has-cell", isCell);
        },
        status: showStatus,
        frame: ({ saving }) => setText("saving", SAVING[saving]),
    });
}
