// The board or the floor plan. Only the part in view is fetched, and the last picture stands in, moved and
// scaled, until the next one comes.

import { ask } from "./api.js";
import { Camera } from "./camera.js";
import { byId, freshContext, onClick, setPressed, setText, showError, typed } from "./dom.js";
import { drawHexagons, SLANT, traceHexagon } from "./hexagons.js";
import { drawGrid, drawOutlines, onScreen, OUTLINE_SCALE } from "./outlines.js";
import { hurry, listen, run } from "./run.js";

/** @import {Cell, Frame, Outlines, Point, Rect, Status, Window} from "./types.js" */

const MARGIN = 0.1; // of the view, fetched on each side
const LARGEST_SIDE = 4096;

const canvases = {
    picture: typed("picture", HTMLCanvasElement),
    outlines: typed("outlines", HTMLCanvasElement),
    cursor: typed("cursor", HTMLCanvasElement),
};
const image = document.createElement("canvas");

export const camera = new Camera(canvases.cursor, () => {
    redraw("picture", "outlines", "cursor");
    hurry();
});

/** @type {{plan: boolean, chosen: ?Rect, cursor: ?Point, ghost: Cell[], stroke: Cell[], changedView: () => void}} */
export const stage = { plan: false, chosen: null, cursor: null, ghost: [], stroke: [], changedView() {} };

/** @type {?Rect} */
let imageArea = null;
/** @type {?Outlines} */
let outlines = null;
/** @type {?Rect} */
let extent = null;
/** @type {Set<keyof canvases>} */
const stale = new Set();

function slant() {
    return run.circuit?.hexagons && !stage.plan ? SLANT : 0;
}

/**
 * The cell, or the tile of a floor plan, at a point of the camera's.
 * @param {Point} point
 */
export function cellAt({ x, y }) {
    return { x: Math.floor(x + slant() * Math.floor(y)), y: Math.floor(y) };
}

/**
 * The other way: what the camera must show of those cells.
 * @param {Rect} cells
 */
export function areaOf({ x, y, width, height }) {
    return { x: x - slant() * (y + height - 1), y, width: width + slant() * (height - 1), height };
}

/** @type {Record<keyof canvases, (context: CanvasRenderingContext2D, view: Rect) => void>} */
const painters = {
    picture(context, view) {
        if (run.circuit?.open && !stage.plan) {
            context.fillStyle = run.circuit.colors[0];
            context.fillRect(...onScreen(view, view, camera.scale));
        }
        if (!imageArea) return;
        context.imageSmoothingEnabled =
            (imageArea.width / image.width) * camera.scale * devicePixelRatio < 1.5;
        if (slant()) drawHexagons(context, image, imageArea, view, camera.scale);
        else context.drawImage(image, ...onScreen(imageArea, view, camera.scale));
    },
    outlines(context, view) {
        if (stage.plan && outlines) drawOutlines(context, outlines, view, camera.scale);
        if (!stage.plan && !slant()) drawGrid(context, view, camera.scale);
    },
    cursor(context, view) {
        const trace = (/** @type {Rect[]} */ areas, margin = 0) => {
            context.beginPath();
            for (const area of areas) {
                const [x, y, width, height] = onScreen(areaOf(area), view, camera.scale);
                /** @type {[number, number, number, number]} */
                const box = [
                    x - margin,
                    y - margin,
                    Math.max(width, 1) + 2 * margin,
                    Math.max(height, 1) + 2 * margin,
                ];
                if (slant()) traceHexagon(context, box);
                else context.rect(...box);
            }
        };
        context.fillStyle = "#6cb8ffaa";
        trace([...stage.ghost, ...stage.stroke].map(([x, y]) => ({ x, y, width: 1, height: 1 })));
        context.fill();
        context.strokeStyle = "#ffffffb0";
        context.lineWidth = 1;
        trace(stage.cursor ? [{ ...stage.cursor, width: 1, height: 1 }] : []);
        context.stroke();
        context.strokeStyle = stage.plan ? "#ffffff" : "#6cb8ff";
        context.lineWidth = 2;
        trace(stage.chosen ? [stage.chosen] : [], 2);
        context.stroke();
    },
};

function paint() {
    const view = camera.visible();
    for (const layer of stale) painters[layer](freshContext(canvases[layer]), view);
    stale.clear();
}

/** @param {...keyof canvases} layers */
export function redraw(...layers) {
    if (stale.size === 0) requestAnimationFrame(paint);
    for (const layer of layers) stale.add(layer);
}

/**
 * The pixels that cover a stretch of the view and its margin, without what lies beyond a board.
 * @param {number} start
 * @param {number} length
 * @param {number} shrink
 * @param {number} limit the board's size, or 0
 */
function cover(start, length, shrink, limit) {
    let from = start - length * MARGIN;
    let to = start + length * (1 + MARGIN);
    if (limit) [from, to] = [Math.max(from, 0), Math.min(to, limit)];
    const first = Math.floor(from / shrink);
    return [first * shrink, Math.max(Math.min(Math.ceil(to / shrink) - first, LARGEST_SIDE), 1)];
}

/** What to fetch next. */
export function look() {
    const view = camera.visible();
    view.x += slant() * view.y;
    view.width += slant() * view.height;
    // From afar an open board is mostly lone specks, which need larger pixels to be seen.
    const grain = run.circuit?.open && camera.scale < 0.5 ? 2 : 1;
    const longest = Math.max(view.width, view.height) * (1 + 3 * MARGIN);
    const shrink = Math.max(Math.round(grain / camera.scale), Math.ceil(longest / LARGEST_SIDE), 1);
    const grid = stage.plan ? undefined : run.circuit?.grid;
    const [x, width] = cover(view.x, view.width, shrink, grid?.width ?? 0);
    const [y, height] = cover(view.y, view.height, shrink, grid?.height ?? 0);
    return {
        x,
        y,
        width,
        height,
        shrink,
        plan: stage.plan,
        outlines: stage.plan && camera.scale >= OUTLINE_SCALE,
    };
}

/**
 * @param {Frame} frame
 * @param {Window} window
 */
function takePicture(frame, { x, y, width, height, shrink, plan }) {
    if (plan !== stage.plan) return;
    if (image.width !== width || image.height !== height) Object.assign(image, { width, height });
    image.getContext("2d")?.putImageData(new ImageData(frame.bytes, width, height), 0, 0);
    imageArea = { x, y, width: width * shrink, height: height * shrink };
    if (frame.outlines !== undefined) {
        outlines = frame.outlines;
        redraw("outlines");
    }
    if (frame.crowded) setText("pointer", "Too many entities to draw: zoom in");
    redraw("picture");
    paint();
}

function fitExtent() {
    camera.moved = false;
    if (!extent || !camera.element.clientWidth) return;
    const bounded = stage.plan || !run.circuit?.open;
    camera.fit(areaOf(extent), 14, 40);
    camera.smallest = bounded ? Math.min(camera.scale / 8, 1) : 2 ** -36;
}

export async function fit() {
    ({ extent } = await ask("extent", { plan: stage.plan }));
    camera.smallest = 2 ** -36;
    fitExtent();
}

/** @param {boolean} plan */
export function showPlan(plan) {
    stage.plan = plan || !run.circuit?.isCell;
    imageArea = outlines = stage.chosen = null;
    setPressed("view-plan", stage.plan);
    byId("legend").hidden = !stage.plan;
    stage.changedView();
    return fit().catch(showError);
}

/** @param {?string} problem */
function showProblem(problem) {
    byId("problem").hidden = !problem;
    setText("problem", problem ?? "");
}

/** @param {Status} status */
function showStatus({ problem, stale }) {
    showProblem(problem && `${problem}The circuit from before is still running.`);
    byId("stale").hidden = !stale || Boolean(problem);
}

export function startStage() {
    onClick("fit", fit);
    onClick("view-plan", () => showPlan(!stage.plan));
    new ResizeObserver(([{ contentRect }]) => {
        if (contentRect.width > 0 && !camera.moved) fitExtent();
        camera.changed();
    }).observe(canvases.cursor);
    listen({
        circuit(circuit, isNew) {
            byId("view-plan").hidden = !circuit.isCell;
            return isNew && showPlan(false);
        },
        picture: takePicture,
        status: showStatus,
        unreachable: showProblem,
    });
}
