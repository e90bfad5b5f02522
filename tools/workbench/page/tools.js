// What the pointer, a finger or the keyboard's cursor does on the stage: inspect, draw or stamp.

import { ask } from "./api.js";
import { arrowOf, byId, onClick, setPressed, setText, showError, typed } from "./dom.js";
import { inspect, markChosen } from "./inspector.js";
import { act, listen, run } from "./run.js";
import { areaOf, camera, cellAt, redraw, stage } from "./stage.js";
import { startStroke } from "./stroke.js";

/** @import {Drag} from "./camera.js" */
/** @import {Cell, Circuit, Point, Site} from "./types.js" */
/** @typedef {"inspect" | "draw" | "stamp"} Tool */

const TOOLS = /** @type {const} */ (["inspect", "draw", "stamp"]);
const LEAST_STEP_PIXELS = 3;

const ink = typed("ink", HTMLSelectElement);
const classic = typed("classic", HTMLSelectElement);

/** @type {Tool} */
let tool = "inspect";
/** @type {Cell[]} */
let stamp = [];
/** Where the keyboard's cursor goes on from. @type {?Point} */
let lastPlace = null;

function canDraw() {
    return Boolean(run.circuit?.isCell) && !stage.plan;
}

/** @param {MouseEvent} event */
function cellOf(event) {
    return cellAt(camera.pointOf(event));
}

/**
 * @param {Point} at
 * @returns {Cell[]}
 */
function stampAt(at) {
    return stamp.map(([x, y, state]) => [at.x + x, at.y + y, state]);
}

/** @param {?Point} at */
function hover(at) {
    stage.cursor = at;
    lastPlace = at ?? lastPlace;
    stage.ghost = at && tool === "stamp" ? stampAt(at) : [];
    setText("pointer", at && !stage.plan ? `${at.x}, ${at.y}` : "");
    redraw("cursor");
}

/** @param {Tool} wanted */
export function chooseTool(wanted) {
    tool = canDraw() ? wanted : "inspect";
    for (const each of TOOLS) setPressed(`tool-${each}`, each === tool);
    byId("tools").hidden = byId("open-board").hidden = !canDraw();
    ink.hidden = tool !== "draw" || ink.length < 2;
    byId("stamp-tools").hidden = tool !== "stamp";
    if (tool === "stamp" && stamp.length === 0) loadStamp(classic.value).catch(showError);
    hover(stage.cursor);
}

/** @param {string} text a classic's name, or a pattern */
export async function loadStamp(text) {
    const { cells } = await ask("stamp", { text });
    if (cells.length === 0) throw new Error("That pattern has no cells.");
    stamp = cells;
    chooseTool("stamp");
}

/** @param {boolean} mirror or else turn it clockwise */
export function turnStamp(mirror) {
    stamp = stamp.map(([x, y, state]) => (mirror ? [-x, y, state] : [-y, x, state]));
    hover(stage.cursor);
}

/**
 * @param {Point} at
 * @returns {Promise<Site | undefined>}
 */
export async function siteAt(at) {
    const { x, y = 0, id } = await ask("pick", { ...at, plan: stage.plan });
    return x === undefined ? undefined : { x, y, id };
}

/** @param {Point} at */
async function use(at) {
    lastPlace = at;
    if (tool === "stamp") return act("draw", { cells: stampAt(at) });
    if (tool === "draw") return startStroke(at, Number(ink.value)).end();
    const site = await siteAt(at);
    return site && inspect(site);
}

/** @param {Point} at */
async function operate(at) {
    const site = stage.plan && (await siteAt(at));
    return site && act("operate", site);
}

/**
 * @param {PointerEvent} event
 * @returns {Drag | undefined}
 */
function drawing(event) {
    if (tool !== "draw" || event.button !== 0 || event.shiftKey) return undefined;
    const stroke = startStroke(cellOf(event), Number(ink.value));
    return { move: (moved) => stroke.extend(cellOf(moved)), end: stroke.end, cancel: stroke.cancel };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const arrow = event.shiftKey ? undefined : arrowOf(event);
    const from =
        lastPlace && camera.sees(areaOf({ ...lastPlace, width: 1, height: 1 })) ? lastPlace : cellAt(camera);
    const stride = Math.ceil(LEAST_STEP_PIXELS / camera.scale);
    const at = { x: from.x + (arrow?.x ?? 0) * stride, y: from.y + (arrow?.y ?? 0) * stride };

    if (!arrow && event.key !== "Enter") return;
    event.preventDefault();
    camera.include(areaOf({ ...at, width: 1, height: 1 }));
    hover(at);
    if (!arrow) (event.shiftKey ? operate(at) : use(at)).catch(showError);
}

/** @param {Circuit} circuit */
function offerChoices(circuit) {
    if (ink.length !== circuit.colors.length - 1)
        ink.replaceChildren(
            ...circuit.colors.slice(1).map((_, i) => new Option(`state ${i + 1}`, String(i + 1))),
        );
    if (classic.length === 0)
        classic.append(...circuit.classics.map((name) => new Option(name, name, false, name === "glider")));
    chooseTool(tool);
}

export function startTools() {
    const surface = camera.element;

    camera.takeGestures(drawing, (event) => use(cellOf(event)).catch(showError));
    surface.addEventListener("dblclick", (event) => operate(cellOf(event)).catch(showError));
    surface.addEventListener("pointermove", (event) => hover(cellOf(event)));
    for (const leaving of ["pointerleave", "blur"]) surface.addEventListener(leaving, () => hover(null));
    surface.addEventListener("keydown", onKey);
    for (const each of TOOLS) onClick(`tool-${each}`, () => chooseTool(each));
    onClick("turn", () => turnStamp(false));
    onClick("mirror", () => turnStamp(true));
    classic.addEventListener("change", () => loadStamp(classic.value).catch(showError));
    stage.changedView = () => {
        chooseTool(tool);
        markChosen();
    };
    listen({ circuit: offerChoices });
}
