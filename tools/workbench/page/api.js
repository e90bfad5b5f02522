// Requests to the program. Addresses are relative, so they carry the page's token.

import { track } from "./tasks.js";

/** @import {Answers} from "./types.js" */

/**
 * @typedef {object} Extras
 * @property {Blob | string} [upload] follows the request
 * @property {AbortSignal} [cancel] drops the work
 * @property {AbortSignal} [stop] ends it with what it has
 * @property {(text: string) => void} [progress]
 */

const LARGEST_REQUEST = 32 << 20;

/** The program does not answer. */
export class Gone extends Error {}

/** @param {Blob} body @param {string} name */
async function post(body, name) {
    try {
        const response = await fetch(`api/${name}`, { method: "POST", body, keepalive: name === "watch" });
        return { status: response.status, bytes: new Uint8ClampedArray(await response.arrayBuffer()) };
    } catch {
        throw new Gone(
            "combsim does not answer. If it has ended, start it again: it will offer your work back.",
        );
    }
}

/**
 * @param {string} name
 * @param {object} request
 * @param {Blob | string} [upload]
 */
async function send(name, request, upload) {
    const body = new Blob([JSON.stringify(request), ...(upload === undefined ? [] : ["\0", upload])]);
    if (body.size > LARGEST_REQUEST)
        throw new Error("That is more than 32 MiB. Name it on the command line instead.");
    const { status, bytes } = await post(body, name);
    const end = bytes.indexOf(0);
    const text = new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
    if (status !== 200) throw new (status === 403 ? Gone : Error)(text);
    const answer = JSON.parse(text);
    if (answer.error !== undefined) throw new Error(answer.error.trimEnd());
    answer.bytes = bytes.subarray(end < 0 ? bytes.length : end + 1);
    return answer;
}

/**
 * One that takes long is shown, and can be cancelled.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request]
 * @param {Extras} [extras]
 * @returns {Promise<Answers[Name]>}
 */
export function ask(name, request = {}, extras = {}) {
    const task = 1 + Math.floor(Math.random() * 2 ** 48);
    const untrack = track(name, (more) => send("watch", { of: task, ...more }), extras);
    return send(name, { ...request, task }, extras.upload).finally(untrack);
}

/** @type {Promise<unknown>} */
let lastInLine = Promise.resolve();

/**
 * Like ask(), for requests whose order matters.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request]
 * @param {Extras} [extras]
 */
export function askInTurn(name, request, extras) {
    const answer = lastInLine.then(() => ask(name, request, extras));
    lastInLine = answer.catch(() => undefined);
    return answer;
}

/**
 * For long work that must see the changes so far, but need not hold up later ones.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request]
 * @param {Extras} [extras]
 */
export async function askBeside(name, request, extras) {
    await lastInLine;
    extras?.cancel?.throwIfAborted();
    return ask(name, request, extras);
}
