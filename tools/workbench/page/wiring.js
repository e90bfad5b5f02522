// Building on the schematic. Each change is made to the netlist's text, and the circuit follows that.

import { ask } from "./api.js";
import { byId, messageOf, onClick, onSubmit, setPressed, setText, typed } from "./dom.js";
import { currentText, putText } from "./editor.js";
import { chosen, inspect } from "./inspector.js";
import { run } from "./run.js";
import { highlight } from "./schematic.js";

/** @import {Part} from "./schematic.js" */
/** @import {Port} from "./types.js" */

/** @type {Record<string, string>} */
export const NEIGHBOURS = {
    n: "0,-1",
    ne: "1,-1",
    e: "1,0",
    se: "1,1",
    s: "0,1",
    sw: "-1,1",
    w: "-1,0",
    nw: "-1,-1",
};

/** What can be added, with a formula to start from. @type {Record<string, string>} */
const KINDS = {
    decider: "A > 0 -> A = 1",
    arithmetic: "A + 0 -> B",
    constant: "constant A = 1",
    button: "button A = 1",
    selector: "select max 0",
    lamp: "lamp A > 0",
    wire: "",
};

const dialog = typed("add-dialog", HTMLDialogElement);
const kind = typed("add-kind", HTMLSelectElement);
const name = typed("add-name", HTMLInputElement);
const formula = typed("add-formula", HTMLInputElement);

let connecting = false;
/** @type {?Part} */
let source = null;
/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/**
 * Each change starts from the text that the one before gave.
 * @template T
 * @param {() => Promise<T>} job
 */
function inOrder(job) {
    const done = lastChange.then(job);
    lastChange = done.catch(() => undefined);
    return done;
}

/**
 * @param {...object} changes
 * @returns {Promise<{text: string, id: number}>}
 */
async function rewritten(...changes) {
    let result = { text: await currentText(), id: 0 };
    for (const change of changes) result = await ask("rewrite", { ...change, text: result.text });
    return result;
}

/**
 * Gives the id of the unit that it was about.
 * @param {{kind: string, id?: number, name?: string, value?: string}} change
 * @param {() => unknown} [beforehand] is called once it is known to work
 */
export function rewrite(change, beforehand) {
    return inOrder(async () => {
        const { text, id } = await rewritten(change);
        beforehand?.();
        await putText(text);
        return id;
    });
}

/**
 * The names on a connector's two sides, with "" for an open one.
 * @param {number} id
 * @param {boolean} isOutput
 */
async function connectorOf(id, isOutput) {
    const unit = await ask("unit", { ...chosen.site, id });
    const names = [0, 1].map(
        (side) => unit.wires.find((port) => port.isOutput === isOutput && port.side === side)?.name ?? "",
    );
    return { unit, names };
}

/**
 * @param {number} id
 * @param {boolean} isOutput
 * @param {(names: string[]) => void} alter
 */
async function connectorChange(id, isOutput, alter) {
    const { unit, names } = await connectorOf(id, isOutput);
    alter(names);
    if (!names[0] && names[1] && unit.formula.includes("[")) names[0] = "_"; // it may read a wire by its place
    return { kind: isOutput ? "out" : "in", id, value: names.filter(Boolean).join(", ") };
}

/** @param {string} wire */
function adding(wire) {
    return (/** @type {string[]} */ names) => {
        if (names.includes(wire)) throw new Error(`${wire} is connected there already.`);
        if (!names.includes(""))
            throw new Error("A connector takes two wires at most. Disconnect one first.");
        names[names.indexOf("")] = wire;
    };
}

/**
 * @param {number} id
 * @param {boolean} isOutput
 * @param {(names: string[]) => void} alter
 */
function alterConnector(id, isOutput, alter) {
    return inOrder(async () => putText((await rewritten(await connectorChange(id, isOutput, alter))).text));
}

/**
 * @param {number} id
 * @param {boolean} isOutput
 * @param {string} wire as the netlist spells it
 */
export function connect(id, isOutput, wire) {
    return alterConnector(id, isOutput, adding(wire));
}

/**
 * @param {number} id
 * @param {Port} port
 */
export function disconnect(id, port) {
    return alterConnector(id, port.isOutput, (names) => names.fill("", port.side, port.side + 1));
}

/** @param {string} stem */
async function freeName(stem) {
    const taken = new Set((await currentText()).match(/[\w-]+/g));
    let number = 1;
    while (taken.has(stem + number)) number++;
    return stem + number;
}

/**
 * Through the wire that the first drives, or else a new one.
 * @param {number} from
 * @param {number} to
 */
function connectUnits(from, to) {
    return inOrder(async () => {
        const driven = (await connectorOf(from, true)).names.find(Boolean);
        const wire = driven ?? (await freeName("wire"));
        const making = driven
            ? []
            : [{ kind: "add-wire", name: wire }, await connectorChange(from, true, adding(wire))];
        await putText((await rewritten(...making, await connectorChange(to, false, adding(wire)))).text);
    });
}

/** @param {{number: number, dx: number, dy: number}} wire */
async function spell({ number, dx, dy }) {
    const own =
        run.circuit?.wires[number] ?? (await ask("wire", { wire: number, x: 0, y: 0 })).name.split("@")[0];
    const compass = Object.keys(NEIGHBOURS).find((each) => NEIGHBOURS[each] === `${dx},${dy}`);
    return dx || dy ? `${own}@${compass ?? `(${dx}, ${dy})`}` : own;
}

/** @param {?Part} part */
function setSource(part) {
    source = part;
    highlight([part]);
    const next =
        part?.kind === "wire" ? "Now the unit that reads it." : "Now the wire or unit that it drives.";
    setText(
        "schematic-hint",
        !connecting ? "" : part ? next : "Choose where a signal comes from, or drag from there.",
    );
}

/**
 * The first part chosen is where the signal comes from, and the second where it goes.
 * @param {Part} to
 */
export async function connectPart(to) {
    const from = source;
    if (to.kind === "box") return;
    if (!from || from.kind === "box" || (from.kind === "wire" && to.kind === "wire")) return setSource(to);
    setSource(null);
    if (from.kind === "wire") await connect(to.number, false, await spell(from));
    else if (to.kind === "wire") await connect(from.number, true, await spell(to));
    else await connectUnits(from.number, to.number);
}

export function isConnecting() {
    return connecting;
}

/** @param {boolean} wanted */
export function setConnecting(wanted) {
    connecting = wanted;
    setPressed("connect", connecting);
    setSource(null);
}

async function suggest() {
    const chosenKind = kind.value;
    formula.value = KINDS[chosenKind];
    byId("add-formula-field").hidden = chosenKind === "wire";
    name.placeholder = await freeName(chosenKind);
}

export function openAdd() {
    setText("add-error", "");
    name.value = "";
    dialog.showModal();
    return suggest();
}

async function add() {
    const isWire = kind.value === "wire";
    const called = name.value.trim() || (await freeName(kind.value));
    const id = await rewrite({ kind: isWire ? "add-wire" : "add-unit", name: called, value: formula.value });
    dialog.close();
    if (!isWire) inspect({ x: chosen.site.x, y: chosen.site.y, id });
}

export function startWiring() {
    kind.append(...Object.keys(KINDS).map((each) => new Option(each)));
    kind.addEventListener("change", suggest);
    onClick("open-add", openAdd);
    onClick("add-cancel", () => dialog.close());
    onSubmit("add-form", () => add().catch((error) => setText("add-error", messageOf(error))));
    onClick("connect", () => setConnecting(!connecting));
}
