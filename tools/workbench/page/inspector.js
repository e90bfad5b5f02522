// What is chosen, and the schematic that shows it. A small circuit is drawn whole, with its values. A large one
// is drawn as blocks until a unit is chosen, and then as what feeds that unit or what it drives.

import { ask } from "./api.js";
import { byId, coalesced, messageOf, onClick, setText, showError, typed } from "./dom.js";
import { isInSight, onSight } from "./layout.js";
import { listen, run } from "./run.js";
import { highlight, showDiagram, showNote, startSchematic } from "./schematic.js";
import { redraw, stage } from "./stage.js";
import { showUnit } from "./unit.js";
import { showWire } from "./wire.js";
import { connectPart, isConnecting } from "./wiring.js";

/** @import {Part} from "./schematic.js" */
/** @import {Circuit, Site, Status, Unit} from "./types.js" */

const DRAWN_WHOLE = { combinators: 16, machines: 24 };
const REST = 5; // times as long as a diagram took, so that a run keeps its pace
const SHORTEST_REST_MS = 120;
const DEEPEST = 40;

const depth = typed("depth", HTMLInputElement);
const direction = typed("direction", HTMLSelectElement);

/** @type {{site: Site, unit: ?Unit, wire: ?(Part & {kind: "wire" | "unit"})}} */
export const chosen = { site: { x: 0, y: 0 }, unit: null, wire: null };

/** The blocks that have been opened, in that order. @type {string[]} */
let opened = [];
let drawnSubject = "";
let drawnBlocks = "";
let drawnMoment = "";
let endRest = () => {};

function isLarge() {
    const { combinators = 0, machines = 0, cells = 1 } = run.circuit ?? {};
    return combinators > DRAWN_WHOLE.combinators || machines > DRAWN_WHOLE.machines || cells > 1;
}

export function markChosen() {
    const { site, unit } = chosen;
    const own = run.circuit?.cells === 1 ? { x: site.x, y: site.y, width: 1, height: 1 } : null;
    stage.chosen = (stage.plan ? unit?.footprint : (unit?.cell ?? own)) ?? null;
    redraw("cursor");
}

function markParts() {
    const { id } = chosen.site;
    highlight([chosen.wire, id ? { kind: "unit", number: id, dx: 0, dy: 0 } : null]);
}

async function refreshCards() {
    const { site } = chosen;
    // The unit may be gone from a new version of the circuit.
    const unit = site.id ? await ask("unit", site).catch(() => null) : null;
    if (site !== chosen.site) return;
    if (!unit) delete site.id;
    chosen.unit = unit;
    showUnit();
    markChosen();
    await showWire();
}

function view() {
    const { x, y, id } = chosen.site;
    if (!isLarge())
        return { heading: run.circuit?.isCell ? `Cell ${x}, ${y}` : "Schematic", request: { x, y } };
    if (!id) return { heading: "Blocks", request: { open: opened } };
    const { cell, name = "" } = chosen.unit ?? {};
    const wanted = Math.min(Math.max(Math.round(depth.valueAsNumber) || 1, 1), DEEPEST);
    return {
        heading: run.circuit?.isCell && cell ? `Cell ${cell.x}, ${cell.y}` : name,
        request: { x, y, id, depth: wanted, drives: direction.value === "drives" },
    };
}

async function refreshDiagram() {
    const { heading, request } = view();
    const subject = JSON.stringify({ ...request, x: 0, y: 0 });
    const blocks = request.open ? `${run.status?.loads} ${run.status?.parts} ${subject}` : "";

    setText("subject", heading);
    setText("overview", request.open ? "Fold again" : "Blocks");
    byId("overview").hidden = !request.id && !request.open?.length;
    byId("reach").hidden = !request.id;
    if (!isInSight("schematic") || (blocks && blocks === drawnBlocks)) return;
    if (blocks && subject !== drawnSubject) showNote("Drawing…");
    try {
        const answer = await ask("diagram", request);
        showDiagram(answer.svg, subject !== drawnSubject);
        if (request.depth && answer.depth < request.depth)
            setText("subject", `${heading}, cut to ${answer.depth}`);
    } catch (error) {
        showNote(messageOf(error));
    }
    [drawnSubject, drawnBlocks] = [subject, blocks];
    markParts();
}

const redrawDiagram = coalesced(async () => {
    const start = performance.now();
    await refreshDiagram();
    if (!run.status?.playing) return;
    await new Promise((resolve) => {
        endRest = () => resolve(undefined);
        setTimeout(endRest, Math.max(REST * (performance.now() - start), SHORTEST_REST_MS));
    });
});

const refresh = coalesced(async () => {
    if (!run.circuit) return;
    await refreshCards();
    redrawDiagram();
    if (run.status?.playing) await new Promise((resolve) => setTimeout(resolve, SHORTEST_REST_MS));
});

export function refreshNow() {
    endRest();
    markParts();
    return refresh();
}

/** @param {Site} site */
export function inspect(site) {
    if (site.id !== undefined) chosen.wire = null;
    chosen.site = site;
    return refreshNow();
}

/** @param {Part} part */
export function choosePart(part) {
    const { x, y } = chosen.site;
    if (part.kind === "box") opened = [...opened, part.name];
    else if (part.kind === "unit") return inspect({ x, y, id: part.number });
    else chosen.wire = part;
    return refreshNow();
}

/**
 * @param {Circuit} circuit
 * @param {boolean} isNew
 */
async function meet(circuit, isNew) {
    chosen.wire = null;
    if (!isNew) return;
    const { x, y, width, height } = circuit.isCell
        ? (await ask("extent")).extent
        : { x: 0, y: 0, width: 0, height: 0 };
    const middle = await ask("pick", { x: x + Math.floor(width / 2), y: y + Math.floor(height / 2) });
    chosen.site = { x: middle.x ?? 0, y: middle.y ?? 0, id: middle.id };
    [opened, drawnSubject] = [[], ""];
    depth.valueAsNumber = circuit.cells > 1 ? 1 : 2;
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
    let wasInSight = true;

    startSchematic(
        (part) => (isConnecting() ? connectPart(part) : choosePart(part)).catch(showError),
        isConnecting,
    );
    for (const field of [depth, direction]) field.addEventListener("input", refreshNow);
    onClick("overview", () => {
        if (!chosen.site.id) opened = opened.slice(0, -1);
        return inspect({ x: chosen.site.x, y: chosen.site.y });
    });
    new ResizeObserver(() => {
        if (!wasInSight) refreshNow();
        wasInSight = isInSight("schematic");
    }).observe(byId("schematic-panel"));
    onSight("why", refreshNow);
    listen({ circuit: meet, status: followStatus });
}
