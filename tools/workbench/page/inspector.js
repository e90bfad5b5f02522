// The chosen cell or entity: its schematic with live values, its settings, and the chosen wire.

import { ask } from "./api.js";
import { isExplaining, setExplaining } from "./console.js";
import { byId, coalesced, make, messageOf, onClick, setText, typed } from "./dom.js";
import { act, listen, run } from "./run.js";
import { highlight, showDiagram, showNote, startSchematic } from "./schematic.js";
import { expand, redraw, stage } from "./stage.js";

/** @import {Part} from "./schematic.js" */
/** @import {Inspection, Site, Status, Unit} from "./types.js" */

const REST = 5; // times as long as a diagram took, so that a run keeps its pace
const SHORTEST_REST_MS = 120;
const DEEPEST = 40;
const NO_WIRE = "Click a wire in the schematic to ask why it has its value.";

const formula = typed("formula", HTMLInputElement);
const depth = typed("depth", HTMLInputElement);

/** @type {?Site} */
let site = null;
/** @type {?Unit} */
let unit = null;
/** @type {?Part} */
let wire = null;
/** Units that `why` goes back through: 0 is its default. */
let whyDepth = 0;
let drawnSubject = "";
let drawnMoment = "";
let endRest = () => {};

function wireRequest() {
    return site && wire && { wire: wire.number, x: site.x + wire.dx, y: site.y + wire.dy };
}

export function markChosen() {
    stage.chosen = stage.plan
        ? (unit?.footprint ?? null)
        : site && { x: site.x, y: site.y, width: 1, height: 1 };
    redraw("cursor");
}

/** @param {Unit["wires"][number]} port */
function wireButton(port) {
    const button = Object.assign(make("button", "", port.name), { type: "button" });
    button.addEventListener("click", () => choosePart({ kind: "wire", ...port }));
    return button;
}

/** @param {?Unit} fresh */
function showUnit(fresh) {
    const same = unit && fresh && unit.name === fresh.name && unit.formula === fresh.formula;
    unit = fresh;
    byId("unit").hidden = !unit;
    markChosen();
    if (!unit) return;
    setText("unit-name", unit.name);
    setText("unit-note", [unit.prototype, unit.note].filter(Boolean).join(" · "));
    setText("switch", unit.on ? "Switch off" : "Switch on");
    byId("switch").hidden = unit.on === undefined;
    byId("press").hidden = !unit.pressable || unit.on === true;
    formula.hidden = byId("apply").hidden = !unit.editable;
    if (same) return;
    formula.value = unit.formula;
    byId("unit-wires").replaceChildren(...unit.wires.map(wireButton));
}

async function showWire() {
    const request = wireRequest();
    let why = request ? "Pause, and this says why the wire has its value." : NO_WIRE;
    if (request) {
        const { name, signals } = await ask("wire", request);
        setText("wire-name", name);
        setText("wire-signals", signals || "no signal");
    }
    if (request && isExplaining() && !run.status?.playing) {
        why = (await ask("why", { ...request, depth: whyDepth })).text || "Nothing drives this wire.";
    }
    byId("wire").hidden = !request;
    setText("why", why);
}

/**
 * @param {Site} shown
 * @param {Inspection} answer
 * @param {number} wantedDepth
 */
function headingOf(shown, answer, wantedDepth) {
    if (answer.depth === 0) return run.circuit?.isCell ? `Cell ${shown.x}, ${shown.y}` : "Schematic";
    const cut = answer.depth < wantedDepth ? `, cut to ${answer.depth} back` : "";
    return `What feeds ${answer.unit?.name}${cut}`;
}

/** @param {Site} shown */
async function showSite(shown) {
    const wantedDepth = Math.min(Math.max(Math.round(depth.valueAsNumber) || 1, 1), DEEPEST);
    const answer = await ask("inspect", { ...shown, depth: wantedDepth });
    const subject = answer.depth ? `${shown.id} ${answer.depth}` : "whole";
    /** @type {?Part} */
    const chosenUnit = shown.id ? { kind: "unit", number: shown.id, dx: 0, dy: 0 } : null;

    if (site !== shown) return;
    if (answer.svg) showDiagram(answer.svg, subject !== drawnSubject);
    else
        showNote(
            `${answer.refusal}. Choose ${answer.depth ? "one of its wires below" : "one unit on the floor plan"}.`,
        );
    drawnSubject = subject;
    setText("subject", headingOf(shown, answer, wantedDepth));
    byId("depth-label").hidden = answer.depth === 0;
    showUnit(answer.unit ?? null);
    highlight([wire, chosenUnit].filter((part) => part !== null));
}

const refresh = coalesced(async () => {
    const start = performance.now();
    if (!site) return;
    try {
        await showSite(site);
        await showWire();
    } catch (error) {
        clear(messageOf(error));
    }
    if (!run.status?.playing) return;
    await new Promise((resolve) => {
        endRest = () => resolve(undefined);
        setTimeout(endRest, Math.max(REST * (performance.now() - start), SHORTEST_REST_MS));
    });
});

function refreshNow() {
    endRest();
    refresh();
}

/** @param {string} note */
function clear(note) {
    site = wire = null;
    drawnSubject = "";
    showNote(note);
    showUnit(null);
    setText("subject", "Schematic");
    setText("why", NO_WIRE);
    byId("wire").hidden = byId("depth-label").hidden = true;
}

/** @param {Site} chosen */
export function inspect(chosen) {
    if (chosen.id !== undefined) wire = null;
    site = chosen;
    expand(false);
    markChosen();
    refreshNow();
}

export function addWave() {
    const request = wireRequest();
    if (request) act("add-wave", request);
}

/** @param {boolean} deeper */
export function askWhy(deeper) {
    setExplaining(true);
    if (!wire) return;
    whyDepth = deeper ? Math.min((whyDepth || (run.circuit?.isCell ? 2 : 6)) + 2, DEEPEST) : 0;
    if (run.status?.playing) act("play", { playing: false });
    refreshNow();
}

/** @param {Part} part */
function choosePart(part) {
    if (!site) return;
    if (part.kind === "unit") return inspect({ x: site.x, y: site.y, id: part.number });
    wire = part;
    refreshNow();
}

/** @param {Status} status */
function followStatus(status) {
    const moment = [status.loads, status.tick, status.revision, status.playing].join();
    if (moment === drawnMoment) return;
    drawnMoment = moment;
    if (status.playing) refresh();
    else refreshNow();
}

export function startInspector() {
    startSchematic(choosePart);
    onClick("add-wave", addWave);
    onClick("ask-why", () => askWhy(false));
    onClick("show-why", () => askWhy(false));
    onClick("deeper", () => askWhy(true));
    onClick("switch", () => act("operate", { ...site }));
    onClick("press", () => act("operate", { ...site, press: true }));
    depth.addEventListener("input", refreshNow);
    byId("unit").addEventListener("submit", (event) => {
        event.preventDefault();
        act("formula", { ...site, formula: formula.value });
    });
    listen({
        circuit(circuit, isNew) {
            wire = null;
            showUnit(null);
            if (isNew)
                clear(
                    `Click ${circuit.isCell ? "a cell" : "an entity"} to see its schematic, with the values on its wires.`,
                );
        },
        status: followStatus,
    });
}
