// One stroke of the drawing tool. It is only shown until it ends, so that it is one step to undo, and so that
// the first finger of a pinch draws nothing.

import { showError } from "./dom.js";
import { act } from "./run.js";
import { redraw, stage } from "./stage.js";

/** @import {Cell, Point} from "./types.js" */

const MOST_CELLS = 250000;

/**
 * @param {Point} start
 * @param {number} state
 */
export function startStroke(start, state) {
    /** @type {Cell[]} */
    const cells = [[start.x, start.y, state]];
    let last = start;
    let isTooLong = false;

    function cancel() {
        if (stage.stroke === cells) stage.stroke = [];
        redraw("cursor");
    }

    stage.stroke = cells;
    redraw("cursor");
    return {
        cancel,
        /** @param {Point} to */
        extend(to) {
            const [right, down] = [to.x - last.x, to.y - last.y];
            const length = Math.max(Math.abs(right), Math.abs(down));
            isTooLong ||= cells.length + length > MOST_CELLS;
            for (let i = 1; i <= length && !isTooLong; i++)
                cells.push([
                    last.x + Math.round((right * i) / length),
                    last.y + Math.round((down * i) / length),
                    state,
                ]);
            last = to;
            redraw("cursor");
        },
        async end() {
            if (isTooLong) showError("That stroke has too many cells. Zoom in to draw.");
            else await act("draw", { cells, stroke: true });
            cancel();
        },
    };
}
