// What the pointer does on the stage: inspect, draw or stamp.

import { ask } from "./api.js";
import { byId, onClick, setPressed, setText, showError, typed } from "./dom.js";
import { inspect, markChosen } from "./inspector.js";
import { act, listen, run } from "./run.js";
import { camera, redraw, stage } from "./stage.js";
import { startStroke } from "./stroke.js";

/** @import {Cell, Circuit, Point} from "./types.js" */
/** @typedef {"inspect" | "draw" | "stamp"} Tool */

const TOOLS = /** @type {const} */ (["inspect", "draw", "stamp"]);

const ink = typed("ink", HTMLSelectElement);
const classic = typed("classic", HTMLSelectElement);

/** @type {Tool} */
let tool = "inspect";
/** @type {Cell[]} */
let stamp = [];
/** @type {?Point} */
let hovered = null;

function canDraw() {
    return Boolean(run.circuit?.drawable) && !stage.plan;
}

/** @param {MouseEvent} event */
function cellOf(event) {
    const { x, y } = camera.pointOf(event);
    return { x: Math.floor(x), y: Math.floor(y) };
}

/**
 * @param {Point} at
 * @returns {Cell[]}
 */
function stampAt(at) {
    return stamp.map(([x, y, state]) => [at.x + x, at.y + y, state]);
}

function showGhost() {
    stage.ghost =
        !hovered || tool === "inspect"
            ? []
            : tool === "stamp"
              ? stampAt(hovered)
              : [[hovered.x, hovered.y, 1]];
    redraw("cursor");
}

/** @param {Tool} wanted */
export function chooseTool(wanted) {
    tool = canDraw() ? wanted : "inspect";
    for (const each of TOOLS) setPressed(`tool-${each}`, each === tool);
    byId("tools").hidden = !canDraw();
    ink.hidden = tool !== "draw" || ink.length < 2;
    classic.hidden = tool !== "stamp";
    if (tool === "stamp" && stamp.length === 0) loadStamp(classic.value).catch(showError);
    showGhost();
}

/** @param {string} text a classic's name, or a pattern */
export async function loadStamp(text) {
    ({ cells: stamp } = await ask("stamp", { text }));
    if (stamp.length) chooseTool("stamp");
}

/** @param {boolean} mirror or else turn it clockwise */
export function turnStamp(mirror) {
    stamp = stamp.map(([x, y, state]) => (mirror ? [-x, y, state] : [-y, x, state]));
    showGhost();
}

/**
 * @param {Point} at
 * @returns {Promise<import("./types.js").Site | undefined>}
 */
async function siteAt(at) {
    if (stage.plan) {
        const { x = 0, y = 0, id } = await ask("pick", at);
        return id === undefined ? undefined : { x, y, id };
    }
    const { width, height } = run.circuit?.grid ?? { width: 0, height: 0 };
    return run.circuit?.open || (at.x >= 0 && at.y >= 0 && at.x < width && at.y < height) ? at : undefined;
}

/** @param {PointerEvent} event */
async function click(event) {
    if (tool === "stamp") return act("draw", { cells: stampAt(cellOf(event)) });
    const site = await siteAt(cellOf(event));
    return site && inspect(site);
}

/** @param {MouseEvent} event */
async function operate(event) {
    const site = stage.plan && (await siteAt(cellOf(event)));
    return site && act("operate", site);
}

/** @param {Circuit} circuit */
function offerChoices(circuit) {
    ink.replaceChildren(
        ...circuit.colors.slice(1).map((_, i) => new Option(`state ${i + 1}`, String(i + 1))),
    );
    if (classic.length === 0)
        classic.append(...circuit.classics.map((name) => new Option(name, name, false, name === "glider")));
    chooseTool(tool);
}

export function startTools() {
    const surface = camera.element;
    const draws = (/** @type {PointerEvent} */ event) =>
        tool === "draw" && event.button === 0 && !event.shiftKey;

    camera.takeGestures(
        (event) => !draws(event),
        (event) => click(event).catch(showError),
    );
    surface.addEventListener("dblclick", (event) => operate(event).catch(showError));
    surface.addEventListener("pointerdown", (event) => {
        if (!draws(event)) return;
        const gesture = new AbortController();
        const { signal } = gesture;
        const stroke = startStroke(cellOf(event), Number(ink.value));
        surface.setPointerCapture(event.pointerId);
        surface.addEventListener("pointermove", (moved) => stroke.extend(cellOf(moved)), { signal });
        surface.addEventListener(
            "lostpointercapture",
            () => {
                gesture.abort();
                stroke.end();
            },
            { signal },
        );
    });
    surface.addEventListener("pointermove", (event) => {
        hovered = cellOf(event);
        setText("pointer", stage.plan ? "" : `${hovered.x}, ${hovered.y}`);
        showGhost();
    });
    surface.addEventListener("pointerleave", () => {
        hovered = null;
        setText("pointer", "");
        showGhost();
    });
    for (const each of TOOLS) onClick(`tool-${each}`, () => chooseTool(each));
    classic.addEventListener("change", () => {
        classic.blur();
        loadStamp(classic.value).catch(showError);
    });
    stage.changedView = () => {
        chooseTool(tool);
        markChosen();
    };
    listen({ circuit: offerChoices });
}
