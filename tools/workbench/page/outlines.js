// What is drawn over the picture once there is room: a board's grid, and a floor plan's shapes and wires.

/** @import {Outlines, Rect} from "./types.js" */

export const OUTLINE_SCALE = 4;

const GRID_SCALE = 6;
const SYMBOL_SCALE = 13;
const LINK_SCALE = 9;
const FLOOR = "#0b0d12";

/**
 * @param {Rect} rect
 * @param {Rect} view
 * @param {number} scale
 * @returns {[number, number, number, number]}
 */
export function onScreen(rect, view, scale) {
    return [(rect.x - view.x) * scale, (rect.y - view.y) * scale, rect.width * scale, rect.height * scale];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Rect} view
 * @param {number} scale
 */
export function drawGrid(context, view, scale) {
    if (scale < GRID_SCALE) return;
    const thickness = Math.max(Math.round(scale / 16), 1);
    context.fillStyle = FLOOR;
    for (let x = Math.ceil(view.x) - view.x; x < view.width; x++) {
        context.fillRect(Math.round(x * scale - thickness / 2), 0, thickness, view.height * scale);
    }
    for (let y = Math.ceil(view.y) - view.y; y < view.height; y++) {
        context.fillRect(0, Math.round(y * scale - thickness / 2), view.width * scale, thickness);
    }
}

/**
 * Green wires are dashed, as in diagrams, so that they differ without colour too.
 * @param {CanvasRenderingContext2D} context
 * @param {Outlines["links"]} links
 * @param {Rect} view
 * @param {number} scale
 */
function drawLinks(context, links, view, scale) {
    context.lineWidth = Math.min(scale / 16, 2);
    for (const [color, stroke, dashes] of /** @type {const} */ ([
        ["red", "#ff5a5a99", []],
        ["green", "#4be07a99", [7, 3]],
    ])) {
        context.beginPath();
        for (const [fromX, fromY, toX, toY] of links.filter((link) => link[4] === color)) {
            const [x, y, right, down] = onScreen(
                { x: fromX, y: fromY, width: toX - fromX, height: toY - fromY },
                view,
                scale,
            );
            context.moveTo(x, y);
            context.quadraticCurveTo(x + right / 2, y + down / 2 + Math.abs(right) / 8, x + right, y + down);
        }
        context.strokeStyle = stroke;
        context.setLineDash([...dashes]);
        context.stroke();
    }
}

/**
 * Frames each entity in the floor's colour, so that its own shows through.
 * @param {CanvasRenderingContext2D} context
 * @param {Outlines} outlines
 * @param {Rect} view
 * @param {number} scale
 */
export function drawOutlines(context, outlines, view, scale) {
    if (scale < OUTLINE_SCALE) return;
    context.setLineDash([]);
    context.strokeStyle = FLOOR;
    context.fillStyle = "#000000c0";
    context.lineWidth = Math.max(scale / 8, 1);
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.font = `bold ${scale * 0.55}px system-ui, sans-serif`;
    for (const [x, y, width, height, symbol] of outlines.boxes) {
        const box = onScreen({ x, y, width, height }, view, scale);
        context.strokeRect(...box);
        if (symbol && scale >= SYMBOL_SCALE)
            context.fillText(symbol, box[0] + box[2] / 2, box[1] + box[3] / 2, box[2] * 0.75);
    }
    if (scale >= LINK_SCALE) drawLinks(context, outlines.links, view, scale);
}
