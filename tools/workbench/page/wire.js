// The card of the chosen wire: its signals, its waveform, and why it has them.

import { ask } from "./api.js";
import { byId, grouped, messageOf, onClick, setText, typed } from "./dom.js";
import { chosen, refreshNow } from "./inspector.js";
import { chooseTab, isInSight, reveal } from "./layout.js";
import { act, run } from "./run.js";

const DEEPEST = 40;

const signal = typed("wire-signal", HTMLInputElement);
const seen = typed("seen-signals", HTMLDataListElement);

/** Units that `why` goes back through: 0 is its default. */
let depth = 0;
let listedFor = "";

function wireRequest() {
    const { site, wire } = chosen;
    return (
        wire && {
            wire: wire.number,
            x: site.x + wire.dx,
            y: site.y + wire.dy,
            signal: signal.value.trim() || undefined,
        }
    );
}

/**
 * A signal stays on offer once it has been seen, since why it is gone is a question too.
 * @param {string} wire
 * @param {string[]} names
 */
function offerSignals(wire, names) {
    if (wire !== listedFor) {
        seen.replaceChildren();
        signal.value = "";
    }
    listedFor = wire;
    const listed = new Set([...seen.options].map(({ value }) => value));
    seen.append(...names.filter((name) => !listed.has(name)).map((name) => new Option(name)));
}

/** @param {boolean} isEmpty */
async function explain(isEmpty) {
    const request = wireRequest();
    if (!request) return "Choose a wire in the schematic to ask why it has its value.";
    if (run.status?.playing) return "Pause, and this says why the wire has its value.";
    if (isEmpty && !request.signal)
        return "The wire carries nothing. Name a signal on its card to ask why that is missing.";
    return ask("why", { ...request, depth }).then(
        ({ text }) => text || "Nothing drives this wire.",
        messageOf,
    );
}

export async function showWire() {
    const request = wireRequest();
    const answer = request && (await ask("wire", { ...request, signal: undefined }).catch(() => null));

    byId("wire").hidden = !answer;
    if (answer) {
        const values = answer.signals.map(([name, value]) => `${name} = ${value}`);
        if (answer.unlisted) values.push(`and ${grouped(answer.unlisted)} more`);
        setText("wire-name", answer.name);
        setText("wire-signals", values.join(", ") || "no signal");
        offerSignals(
            answer.name,
            answer.signals.map(([name]) => name),
        );
    }
    if (!isInSight("why")) return;
    const explanation = await explain(answer?.signals.length === 0);
    setText("why", explanation);
    byId("why").classList.toggle("tree", explanation.includes("└"));
}

export function addWave() {
    const request = wireRequest();
    if (!request) return;
    chooseTab("wave-pane");
    act("add-wave", request);
}

/** @param {boolean} deeper */
export function askWhy(deeper) {
    depth = deeper ? Math.min((depth || (run.circuit?.isCell ? 2 : 6)) + 2, DEEPEST) : 0;
    reveal("why");
    if (chosen.wire && run.status?.playing) act("play", { playing: false });
    refreshNow();
}

export function startWire() {
    onClick("add-wave", () => {
        addWave();
        reveal("waves");
    });
    onClick("ask-why", () => askWhy(false));
    onClick("deeper", () => askWhy(true));
    signal.addEventListener("change", refreshNow);
    signal.addEventListener("keydown", ({ key }) => key === "Enter" && askWhy(false));
}
