// The board of a hexagonal rule, on which each row stands half a cell left of the one above.

import { onScreen } from "./outlines.js";

/** @import {Rect} from "./types.js" */

export const SLANT = 0.5;
const SHAPED_SCALE = 5; // pixels a cell, from which its shape can be seen
const GAP = 0.06; // of a cell's width
const CORNERS = [
    [0, -2 / 3],
    [0.5, -1 / 3],
    [0.5, 1 / 3],
    [0, 2 / 3],
    [-0.5, 1 / 3],
    [-0.5, -1 / 3],
];

/**
 * Adds a cell's outline to the path.
 * @param {CanvasPath} path
 * @param {[number, number, number, number]} square where it would be as a square
 */
export function traceHexagon(path, [left, top, width, height]) {
    const corners = CORNERS.map(([x, y]) => [
        left + width * (0.5 + x * (1 - GAP)),
        top + height * (0.5 + y * (1 - GAP)),
    ]);
    path.moveTo(corners[5][0], corners[5][1]);
    for (const [x, y] of corners) path.lineTo(x, y);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement} image of the cells in `area`, as squares
 * @param {Rect} area
 * @param {Rect} view
 * @param {number} scale
 */
export function drawHexagons(context, image, area, view, scale) {
    const [left, top, width, height] = onScreen({ ...area, x: area.x - SLANT * area.y }, view, scale);
    const pixels = image.getContext("2d");

    if (scale < SHAPED_SCALE || image.width !== area.width || !pixels) {
        context.save();
        context.transform(1, 0, -SLANT, 1, left + (SLANT * scale) / 2, top);
        context.drawImage(image, 0, 0, width, height);
        context.restore();
        return;
    }
    const { data } = pixels.getImageData(0, 0, image.width, image.height);

    context.clearRect(...onScreen(view, view, scale));
    for (let i = 0; i < data.length; i += 4) {
        const row = Math.floor(i / 4 / image.width);
        const x = left + (((i / 4) % image.width) - SLANT * row) * scale;
        if (x < -scale || x > view.width * scale) continue;
        context.fillStyle = `rgb(${data.subarray(i, i + 3).join()})`;
        context.beginPath();
        traceHexagon(context, [x, top + row * scale, scale, scale]);
        context.fill();
    }
}
