// One stroke of the drawing tool. A run pauses while it lasts.

import { coalesced } from "./dom.js";
import { act, change, run } from "./run.js";

/** @import {Point} from "./types.js" */

const LONGEST_LINE = 1 << 14;

/**
 * @param {Point} from is left out
 * @param {Point} to
 */
function line(from, to) {
    const length = Math.min(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)), LONGEST_LINE);
    return Array.from({ length }, (_, i) => ({
        x: from.x + Math.round(((to.x - from.x) * (i + 1)) / length),
        y: from.y + Math.round(((to.y - from.y) * (i + 1)) / length),
    }));
}

/**
 * A stroke that starts on a cell of its own state erases.
 * @param {Point} start
 * @param {number} state
 */
export function startStroke(start, state) {
    const resumes = Boolean(run.status?.playing);
    const unsent = [start];
    let last = start;
    let isFirst = true;

    const send = coalesced(async () => {
        const request = { cells: unsent.splice(0).map(({ x, y }) => [x, y, state]), toggle: isFirst };
        isFirst = false;
        if (request.cells.length && (await change("draw", request)).erased) state = 0;
    });

    if (resumes) act("play", { playing: false });
    send();
    return {
        /** @param {Point} to */
        extend(to) {
            unsent.push(...line(last, to));
            last = to;
            send();
        },
        async end() {
            await send();
            if (resumes) act("play", { playing: true });
        },
    };
}
