// The controls for time and speed, and the line that says where the run is.

import { byId, counted, coalesced, grouped, onClick, setText, typed } from "./dom.js";
import { act, change, listen, run } from "./run.js";

/** @import {Circuit, Status} from "./types.js" */

const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10000, 100000, 2 ** 30];

const time = typed("time", HTMLInputElement);
const speed = typed("speed", HTMLInputElement);

/** A slider under the pointer is the user's to move. @type {?HTMLInputElement} */
let held = null;
let wantedTick = 0;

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
    speed.valueAsNumber += notches;
    act("speed", { speed: SPEEDS[speed.valueAsNumber] });
}

/** @param {Status} status */
function showStatus(status) {
    const { generation, population = 0 } = status;
    const cells =
        generation === undefined
            ? ""
            : `generation ${grouped(generation)} · population ${grouped(population)} · `;
    const unit = generation === undefined ? "ticks/s" : "gen/s";

    setText("moment", `${cells}tick ${grouped(status.tick)}`);
    setText("play", status.playing ? "Pause" : "Play");
    setText("speed-text", status.speed === SPEEDS.at(-1) ? "full speed" : `${grouped(status.speed)} ${unit}`);
    if (held !== time) Object.assign(time, { min: status.earliest, max: status.latest, value: status.tick });
    if (held !== speed) speed.valueAsNumber = SPEEDS.indexOf(status.speed);
    if (run.circuit) showFacts(run.circuit, status.engine);
}

/**
 * @param {Circuit} circuit
 * @param {string} engine
 */
function showFacts(circuit, engine) {
    const { width, height } = circuit.grid;
    const facts = [
        circuit.name && circuit.title !== circuit.name && circuit.title,
        circuit.rule,
        circuit.open ? "open board" : width * height > 1 && `${grouped(width)} × ${grouped(height)}`,
        circuit.open
            ? `${counted(circuit.combinators, "combinator")} a cell`
            : counted(circuit.combinators * width * height, "combinator"),
        `${engine} engine`,
    ];
    setText("facts", [...new Set(facts)].filter(Boolean).join(" · "));
}

export function startTransport() {
    speed.max = String(SPEEDS.length - 1);
    onClick("play", togglePlay);
    onClick("step", () => step(1, false));
    onClick("tick", () => step(1, true));
    onClick("step-back", () => step(-1, false));
    onClick("tick-back", () => step(-1, true));
    time.addEventListener("input", () => goTo(time.valueAsNumber));
    speed.addEventListener("input", () => changeSpeed(0));
    for (const slider of [time, speed]) slider.addEventListener("pointerdown", () => (held = slider));
    addEventListener("pointerup", () => {
        held?.blur();
        held = null;
    });
    listen({
        circuit(circuit) {
            setText("title", circuit.name ?? circuit.title);
            document.title = `${circuit.name ?? circuit.title} · combsim`;
            byId("step").hidden = byId("step-back").hidden = !circuit.isCell;
        },
        status: showStatus,
    });
}
