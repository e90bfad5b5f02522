// Requests to the program. Addresses are relative, so they carry the page's token.

/** @import {Answers} from "./types.js" */

const LARGEST_REQUEST = 32 << 20;

/** The program has ended. */
export class Gone extends Error {}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request]
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, request = {}) {
    const body = new Blob([JSON.stringify(request)]);
    if (body.size > LARGEST_REQUEST)
        throw new Error("That is more than 32 MiB. Name it on the command line instead.");
    const response = await fetch(`api/${name}`, { method: "POST", body }).catch(() => {
        throw new Gone("combsim has ended. Start it again, and open the address that it prints.");
    });
    if (!response.ok) throw new (response.status === 403 ? Gone : Error)(await response.text());
    const bytes = new Uint8ClampedArray(await response.arrayBuffer());
    const end = bytes.indexOf(0);
    const answer = JSON.parse(new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end)));
    if (answer.error !== undefined) throw new Error(answer.error.trimEnd());
    if (end >= 0) answer.pixels = bytes.subarray(end + 1);
    return answer;
}

/** @type {Promise<unknown>} */
let lastInLine = Promise.resolve();

/**
 * Like ask(), for requests whose order matters.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request]
 */
export function askInTurn(name, request) {
    const answer = lastInLine.then(() => ask(name, request));
    lastInLine = answer.catch(() => undefined);
    return answer;
}
