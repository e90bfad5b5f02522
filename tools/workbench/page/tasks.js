// Shows the requests that take long, each with its progress and Cancel.

import { byId, make, raiseNotices } from "./dom.js";

const PATIENCE_MS = 500;
const POLL_MS = 300;

/** Any other request is quick by itself, so it is shown only if nothing else explains the wait. */
const LABELS = new Map([
    ["open", "Opening"],
    ["example", "Opening"],
    ["restore", "Opening"],
    ["entry", "Opening"],
    ["reload", "Reloading"],
    ["edit", "Building the circuit"],
    ["board", "Building the board"],
    ["draw", "Setting cells"],
    ["console", "Running the command"],
    ["step", "Running"],
    ["go-to", "Going to the tick"],
    ["export", "Exporting"],
    ["prove", "Proving"],
    ["search", "Searching"],
]);
/** These do not wait for the bench, or say for themselves that they are busy. */
const UNSHOWN = /^(puzzle\/|check$|rewrite$|diagram$)/;

/**
 * Returns what to call when the request has ended.
 * @param {string} name
 * @param {(more?: object) => Promise<{progress: string}>} watch asks the program about it
 * @param {import("./api.js").Extras} extras
 */
export function track(name, watch, { cancel, stop, progress }) {
    const ended = new AbortController();
    const { signal } = ended;
    const label = LABELS.get(name);
    const start = performance.now();
    const [row, text] = [make("p", "row"), make("span")];
    /** @type {{cancel?: true, stop?: true}} Repeated with each poll, since one may overtake the request. */
    const wishes = {};
    const tell = (/** @type {typeof wishes} */ wish) =>
        watch(Object.assign(wishes, wish)).catch(() => undefined);

    async function poll() {
        const answer = await tell({});
        if (signal.aborted) return;
        const seconds = Math.round((performance.now() - start) / 1000);
        text.textContent = `${label ?? "Working"} · ${answer?.progress || `${seconds} s`}`;
        if (answer?.progress) progress?.(answer.progress);
        if (!row.isConnected && (label || byId("tasks").childElementCount === 0)) {
            const button = make("button", "", "Cancel");
            button.addEventListener("click", () => tell({ cancel: true }));
            row.replaceChildren(make("progress"), text, button);
            byId("tasks").append(row);
            raiseNotices();
        }
        timer = setTimeout(poll, POLL_MS);
    }

    let timer = UNSHOWN.test(name) ? 0 : setTimeout(poll, label ? PATIENCE_MS : 4 * PATIENCE_MS);
    cancel?.addEventListener("abort", () => tell({ cancel: true }), { signal });
    stop?.addEventListener("abort", () => tell({ stop: true }), { signal });
    if (cancel || stop) addEventListener("pagehide", () => tell({ cancel: true }), { signal });
    return () => {
        ended.abort();
        clearTimeout(timer);
        row.remove();
    };
}
