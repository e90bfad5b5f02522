// The waveform panel: a row for each signal of each chosen wire, over the latest ticks.

import { byId, counted, freshContext, make, showError, typed } from "./dom.js";
import { act, change, listen, run } from "./run.js";
import { goTo } from "./transport.js";

/** @import {Wave, Waves} from "./types.js" */

const ROW = 26;
const RULER = 16;
const NAME_WIDTH = 86;
const VALUE_WIDTH = 84;
const TICKS_A_MARK = 8;
const FONT = '11px ui-monospace, "DejaVu Sans Mono", Menlo, monospace';

const panel = byId("waves");

/** @type {HTMLCanvasElement[]} */
let canvases = [];
/** @type {?string} */
let builtFor = null;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Waves} waves
 */
function tickWidth(canvas, waves) {
    return Math.max(canvas.clientWidth - NAME_WIDTH - VALUE_WIDTH, 1) / waves.span;
}

/**
 * Draws each value at its height, and writes it where there is room, unless they are only 0 and 1.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} values
 * @param {number} width of a tick
 */
function drawSignal(context, values, width) {
    const least = Math.min(0, ...values);
    const range = Math.max(0, ...values) - least || 1;
    const heightOf = (/** @type {number} */ value) =>
        Math.round(ROW - 5 - ((value - least) / range) * (ROW - 10)) + 0.5;
    const line = new Path2D();

    for (let start = 0, end = 1; start < values.length; start = end++) {
        const value = values[start];
        while (values[end] === value) end++;
        const [x, y, length] = [start * width, heightOf(value), (end - start) * width];
        context.fillStyle = "#6cb8ff30";
        context.fillRect(x, y, length, heightOf(0) - y);
        line.lineTo(x, y);
        line.lineTo(x + length, y);
        context.fillStyle = "#dfe3ec";
        if ((least < 0 || range > 1) && context.measureText(String(value)).width + 4 < length) {
            context.fillText(String(value), x + 3, y < ROW / 2 ? y + 7 : y - 6);
        }
    }
    context.strokeStyle = "#6cb8ff";
    context.stroke(line);
}

/**
 * Gives a context whose origin is at the first tick, with the ticks marked.
 * @param {HTMLCanvasElement} canvas
 * @param {Waves} waves
 * @param {number} height
 */
function prepare(canvas, waves, height) {
    canvas.style.height = `${height}px`;
    const context = freshContext(canvas);
    context.translate(NAME_WIDTH, 0);
    context.font = FONT;
    context.textBaseline = "middle";
    for (
        let i = (TICKS_A_MARK - (waves.first % TICKS_A_MARK)) % TICKS_A_MARK;
        i < waves.span;
        i += TICKS_A_MARK
    ) {
        const x = Math.round(i * tickWidth(canvas, waves));
        context.fillStyle = "#2c3242";
        context.fillRect(x, 0, 1, height);
        context.fillStyle = "#939cb0";
        if (height === RULER)
            context.fillText(
                String(waves.first + i),
                x + 3,
                RULER / 2,
                TICKS_A_MARK * tickWidth(canvas, waves) - 6,
            );
    }
    return context;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Waves} waves
 * @param {Wave} wave
 */
function drawWave(canvas, waves, wave) {
    const note =
        wave.signals.length === 0
            ? "no signal"
            : wave.hidden
              ? `and ${counted(wave.hidden, "more signal")}`
              : "";
    const context = prepare(canvas, waves, ROW * (wave.signals.length + (note ? 1 : 0)));
    const width = tickWidth(canvas, waves);

    for (const { name, values } of wave.signals) {
        drawSignal(context, values, width);
        context.fillStyle = "#939cb0";
        context.fillText(
            name,
            -Math.min(context.measureText(name).width + 8, NAME_WIDTH),
            ROW / 2,
            NAME_WIDTH - 8,
        );
        context.fillStyle = "#ffe9a3";
        context.fillText(String(values.at(-1)), values.length * width + 6, ROW / 2, VALUE_WIDTH - 6);
        context.translate(0, ROW);
    }
    context.fillStyle = "#939cb0";
    context.fillText(note, 3, ROW / 2);
}

/** @param {Wave[]} wires */
function buildRows(wires) {
    canvases = wires.length ? [null, ...wires].map(() => make("canvas")) : [];
    panel.replaceChildren(
        ...canvases.map((canvas, i) => {
            const row = make("div", i ? "wave" : "wave ruler");
            const remove = i ? make("button", "", "×") : make("i");
            const name = i ? make("span", "", wires[i - 1].name) : make("i");
            name.title = name.textContent ?? "";
            remove.title = i ? "Remove" : "";
            remove.addEventListener("click", () => i && act("remove-wave", { number: i - 1 }));
            canvas.addEventListener("click", ({ offsetX }) => {
                const waves = run.status?.waves;
                if (waves && offsetX >= NAME_WIDTH)
                    goTo(waves.first + Math.floor((offsetX - NAME_WIDTH) / tickWidth(canvas, waves)));
            });
            row.append(remove, name, canvas);
            return row;
        }),
    );
    if (wires.length === 0) panel.append(make("p", "empty", "Click a wire in the schematic to add it here."));
}

function draw() {
    const waves = run.status?.waves;
    if (!waves) return;
    const names = JSON.stringify(waves.wires.map((wire) => wire.name));
    if (names !== builtFor) buildRows(waves.wires);
    builtFor = names;
    if (canvases.length) prepare(canvases[0], waves, RULER);
    waves.wires.forEach((wave, i) => drawWave(canvases[i + 1], waves, wave));
}

export function startWaves() {
    const probe = typed("probe", HTMLInputElement);

    byId("probe-form").addEventListener("submit", (event) => {
        event.preventDefault();
        change("add-wave", { name: probe.value.trim() }).then(() => (probe.value = ""), showError);
    });
    new ResizeObserver(draw).observe(byId("wave-panel"));
    listen({ status: draw });
}
