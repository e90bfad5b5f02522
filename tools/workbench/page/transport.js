// The controls for time and speed, and the line that says where the run is.

import { coalesced, grouped, onClick, setText, typed } from "./dom.js";
import { act, change, listen, run } from "./run.js";

/** @import {Status} from "./types.js" */

const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10000, 100000, 2 ** 30];

const time = typed("time", HTMLInputElement);
const speed = typed("speed", HTMLSelectElement);

/** The slider is the user's to move while it is under the pointer. */
let held = false;
let wantedTick = 0;
let shownSpeed = 0;

const travel = coalesced(() => change("go-to", { tick: wantedTick }));

/** @param {number} tick */
export function goTo(tick) {
    wantedTick = Math.max(Math.round(tick), 0);
    travel();
}

/** @param {number} share of the history, from -1 to 1 */
export function skip(share) {
    if (run.status)
        goTo(run.status.tick + share * (run.status.latest - run.status.earliest) + Math.sign(share) / 2);
}

export function togglePlay() {
    if (!run.status) return;
    run.status.playing = !run.status.playing;
    act("play", { playing: run.status.playing });
}

/**
 * @param {1 | -1} by
 * @param {boolean} tick or else a generation
 */
export function step(by, tick) {
    act("step", { by, tick });
}

/** @param {number} notches */
export function changeSpeed(notches) {
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + notches, 0), SPEEDS.length - 1);
    shownSpeed = SPEEDS[speed.selectedIndex];
    act("speed", { speed: shownSpeed });
}

/** @param {Status} status */
function showStatus(status) {
    const { generation = 0, between, population } = status;
    const when = between
        ? `between generations ${grouped(generation)} and ${grouped(generation + 1)}`
        : `generation ${grouped(generation)}`;
    const cells = population === undefined ? "" : `${when} · population ${grouped(population)} · `;

    setText("moment", `${cells}tick ${grouped(status.tick)}`);
    setText("play", status.playing ? "Pause" : "Play");
    if (!held) Object.assign(time, { min: status.earliest, max: status.latest, value: status.tick });
    if (status.speed !== shownSpeed) speed.selectedIndex = SPEEDS.indexOf((shownSpeed = status.speed));
}

export function startTransport() {
    speed.append(...SPEEDS.map(() => new Option()));
    onClick("play", togglePlay);
    onClick("step", () => step(1, false));
    onClick("tick", () => step(1, true));
    onClick("step-back", () => step(-1, false));
    onClick("tick-back", () => step(-1, true));
    time.addEventListener("input", () => goTo(time.valueAsNumber));
    speed.addEventListener("change", () => changeSpeed(0));
    time.addEventListener("pointerdown", () => (held = true));
    addEventListener("pointerup", () => {
        if (held) time.blur();
        held = false;
    });
    listen({
        circuit({ isCell }) {
            SPEEDS.forEach((each, i) => {
                speed.options[i].text =
                    each === SPEEDS.at(-1) ? "full speed" : `${grouped(each)} ${isCell ? "gen" : "ticks"}/s`;
            });
        },
        status: showStatus,
    });
}
