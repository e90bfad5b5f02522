// Follows the run: fetches frames, one at a time, and tells the panels.

import { ask, askInTurn, Gone } from "./api.js";
import { attempt, messageOf, showError } from "./dom.js";

/** @import {Answers, Circuit, Frame, Status, Window} from "./types.js" */

const IDLE_MS = 250;
const RETRY_MS = 1500;

/**
 * @typedef {object} Listener
 * @property {(circuit: Circuit, isNew: boolean) => unknown} [circuit] not new if it is a version of the last, on the same board
 * @property {(status: Status) => void} [status]
 * @property {(frame: Frame, window: Window) => void} [picture]
 * @property {(frame: Frame) => void} [frame] gets even those that bring nothing new of the run
 * @property {(message: string) => void} [unreachable]
 */

/** @type {Listener[]} */
const listeners = [];

/** @type {{circuit: ?Circuit, status: ?Status}} */
export const run = { circuit: null, status: null };

let version = -1;
let logged = 0;
let hurried = false;
let wake = () => {};
let lastWindow = "";
/** @type {((status: Status) => void)[]} */
const awaitingStatus = [];

/** @param {Listener} listener */
export function listen(listener) {
    listeners.push(listener);
}

/** Fetches a frame now, in place of waiting. */
export function hurry() {
    hurried = true;
    wake();
}

/**
 * Once the panels show all that has been changed so far.
 * @returns {Promise<Status>}
 */
export function nextStatus() {
    hurry();
    return new Promise((resolve) => awaitingStatus.push(resolve));
}

/** @param {string} extension */
export function fileName(extension) {
    const name = run.circuit?.name ?? run.circuit?.title.replace(/\.\w+$/, "") ?? "";
    return `${name.replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 60) || "circuit"}.${extension}`;
}

/**
 * Changes the run, and shows the result.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request]
 * @param {import("./api.js").Extras} [extras]
 */
export function change(name, request, extras) {
    return askInTurn(name, request, extras).finally(hurry);
}

/**
 * The same for callers that want nothing back. A failure is shown.
 * @param {keyof Answers} name
 * @param {object} [request]
 */
export function act(name, request) {
    return change(name, request).catch(showError);
}

/** @param {Circuit} circuit */
function identity(circuit) {
    return JSON.stringify([circuit.subject, circuit.isCell, circuit.cells, circuit.grid]);
}

async function meetCircuit() {
    const circuit = await ask("describe");
    const isNew = !run.circuit || identity(circuit) !== identity(run.circuit);
    run.circuit = circuit;
    for (const listener of listeners) await attempt(() => listener.circuit?.(circuit, isNew));
}

/** @param {Window} window */
async function fetchFrame(window) {
    const key = JSON.stringify([window, window.outlines && run.status?.revision]);
    const moved = key !== lastWindow;
    const frame = await ask("frame", {
        ...window,
        outlines: moved && window.outlines,
        version: moved ? -1 : version,
        logged,
    });
    const { status } = frame;
    ({ version, logged } = frame);
    lastWindow = key;
    for (const listener of listeners) listener.frame?.(frame);
    if (!status) return;
    if (status.loads === run.status?.loads && status.parts === run.status.parts) {
        for (const listener of listeners) listener.picture?.(frame, window);
    } else {
        await meetCircuit();
        lastWindow = "";
        hurry();
    }
    run.status = status;
    for (const listener of listeners) listener.status?.(status);
}

/**
 * Goes on for good, whatever fails.
 * @param {() => Window} look what to fetch next
 */
export async function follow(look) {
    for (;;) {
        const awaiting = awaitingStatus.length;
        let rest = 0;
        hurried = false;
        try {
            await fetchFrame(look());
            for (const resolve of awaitingStatus.splice(0, awaiting))
                resolve(/** @type {Status} */ (run.status));
            rest = hurried || run.status?.playing ? 0 : IDLE_MS;
        } catch (error) {
            if (error instanceof Gone)
                listeners.forEach((listener) => listener.unreachable?.(messageOf(error)));
            else showError(error);
            [rest, lastWindow] = [RETRY_MS, ""];
        }
        if (rest) {
            await new Promise((resolve) => {
                wake = () => resolve(undefined);
                setTimeout(wake, rest);
            });
        }
        await new Promise(requestAnimationFrame);
    }
}
