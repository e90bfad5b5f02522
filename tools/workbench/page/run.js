// Follows the run: fetches frames, one at a time, and tells the panels.

import { ask, askInTurn, Gone } from "./api.js";
import { messageOf, showError } from "./dom.js";

/** @import {Answers, Circuit, Frame, LogEntry, Status, Window} from "./types.js" */

const IDLE_MS = 250;

/**
 * @typedef {object} Listener
 * @property {(circuit: Circuit, isNew: boolean) => unknown} [circuit] not new if the same file was reloaded
 * @property {(status: Status) => void} [status]
 * @property {(frame: Frame, window: Window) => void} [picture]
 * @property {(entries: LogEntry[]) => void} [log]
 * @property {(message: string) => void} [ended]
 */

/** @type {Listener[]} */
const listeners = [];

/** @type {{circuit: ?Circuit, status: ?Status}} */
export const run = { circuit: null, status: null };

let version = -1;
let logged = 0;
let hurried = false;
let wake = () => {};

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
 * Changes the run, and shows the result.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request]
 */
export function change(name, request) {
    return askInTurn(name, request).finally(hurry);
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
    return JSON.stringify([circuit.title, circuit.isCell, circuit.grid]);
}

async function meetCircuit() {
    const circuit = await ask("describe");
    const isNew = !run.circuit || identity(circuit) !== identity(run.circuit) || circuit.pasted;
    run.circuit = circuit;
    for (const listener of listeners) await listener.circuit?.(circuit, isNew);
}

/**
 * @param {Window} window
 * @param {boolean} moved
 */
async function fetchFrame(window, moved) {
    const frame = await ask("frame", { ...window, version: moved ? -1 : version, logged });
    const { status } = frame;
    ({ version, logged } = frame);
    for (const listener of listeners) listener.log?.(frame.log);
    if (!status) return;
    if (status.loads === run.status?.loads) {
        for (const listener of listeners) listener.picture?.(frame, window);
    } else {
        await meetCircuit();
        version = -1;
        hurry();
    }
    run.status = status;
    for (const listener of listeners) listener.status?.(status);
}

/**
 * Goes on until the program ends.
 * @param {() => {window: Window, moved: boolean}} look what to fetch next
 */
export async function follow(look) {
    for (;;) {
        const { window, moved } = look();
        let failed = false;
        hurried = false;
        try {
            await fetchFrame(window, moved);
        } catch (error) {
            if (error instanceof Gone)
                return listeners.forEach((listener) => listener.ended?.(messageOf(error)));
            showError(error);
            failed = true;
        }
        if (failed || (!hurried && !run.status?.playing)) {
            await new Promise((resolve) => {
                wake = () => resolve(undefined);
                setTimeout(wake, IDLE_MS);
            });
        }
        await new Promise(requestAnimationFrame);
    }
}
