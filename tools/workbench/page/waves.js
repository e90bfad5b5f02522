// The waveform panel: a row for each signal of each chosen wire, over the latest ticks.

import { byId, counted, freshContext, make, onClick, onSubmit, setText, typed } from "./dom.js";
import { isInSight, onSight } from "./layout.js";
import { act, change, hurry, listen, run } from "./run.js";
import { goTo } from "./transport.js";

/** @import {Wave, Waves} from "./types.js" */

const ROW = 28;
const RULER = 18;
const VALUE_WIDTH = 56;
const MARK_PIXELS = 56;
const SPANS = { least: 8, most: 1024 };
const FONT = '12px ui-monospace, "DejaVu Sans Mono", Menlo, monospace';

const panel = byId("waves");

/** @type {HTMLCanvasElement[]} */
let canvases = [];
let builtFor = "";
let span = 32;

/** How many ticks the program is to send. */
export function waveSpan() {
    return span;
}

/** @param {number} factor */
function zoom(factor) {
    span = Math.min(Math.max(span * factor, SPANS.least), SPANS.most);
    setText("span", `${span} ticks`);
    hurry();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Waves} waves
 */
function tickWidth(canvas, waves) {
    return Math.max(canvas.clientWidth - VALUE_WIDTH, 1) / waves.span;
}

/**
 * A signal of only 0 and 1 is a line. Any other is a bar as high as each value, with the number where it fits.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} values
 * @param {number} width of a tick
 */
function drawSignal(context, values, width) {
    const least = Math.min(0, ...values);
    const range = Math.max(0, ...values) - least || 1;
    const isLevel = least === 0 && range === 1;
    const heightOf = (/** @type {number} */ value) =>
        Math.round(ROW - 4 - ((value - least) / range) * (ROW - 8)) + 0.5;
    const line = new Path2D();

    context.textAlign = "center";
    for (let start = 0, end = 1; start < values.length; start = end++) {
        const value = values[start];
        while (values[end] === value) end++;
        const [x, y, length] = [Math.round(start * width) + 0.5, heightOf(value), (end - start) * width];
        const isWritten = !isLevel && context.measureText(String(value)).width + 2 < length;
        context.fillStyle = value < 0 ? "#ff8f8f40" : "#6cb8ff40";
        context.fillRect(x, y, length, heightOf(0) - y);
        if (isWritten) {
            line.moveTo(x, 3);
            line.lineTo(x, ROW - 3);
            line.moveTo(x + length, y);
            context.fillStyle = value ? "#ffffff" : "#939cb0";
            context.fillText(String(value), x + length / 2, ROW / 2 + 1);
        } else {
            line.lineTo(x, y);
            line.lineTo(x + length, y);
        }
    }
    context.strokeStyle = "#6cb8ff";
    context.stroke(line);
    context.textAlign = "left";
    context.fillStyle = "#ffe9a3";
    context.fillText(String(values.at(-1)), values.length * width + 6, ROW / 2 + 1, VALUE_WIDTH - 6);
}

/**
 * Gives a context with the ticks marked, and numbered if it is the ruler.
 * @param {HTMLCanvasElement} canvas
 * @param {Waves} waves
 * @param {boolean} isRuler
 */
function prepare(canvas, waves, isRuler) {
    canvas.style.height = `${isRuler ? RULER : ROW}px`;
    const context = freshContext(canvas);
    const width = tickWidth(canvas, waves);
    context.font = FONT;
    context.textBaseline = "middle";
    const room = Math.max(MARK_PIXELS, context.measureText(String(waves.first + waves.span)).width + 12);
    const every = 2 ** Math.max(Math.ceil(Math.log2(room / width)), 0);
    for (let i = (every - (waves.first % every)) % every; i < waves.span; i += every) {
        context.fillStyle = "#2c3242";
        context.fillRect(Math.round(i * width), 0, 1, ROW);
        context.fillStyle = "#939cb0";
        if (isRuler) context.fillText(String(waves.first + i), i * width + 3, RULER / 2);
    }
    return context;
}

/**
 * @param {string} name
 * @param {number} [number] of the wire that its button removes
 */
function addRow(name, number) {
    const [row, label, canvas] = [make("div", "wave"), make("span", "", name), make("canvas")];
    const remove = number === undefined ? make("i") : make("button", "", "×");
    label.title = name;
    if (number !== undefined) {
        remove.setAttribute("aria-label", `Remove ${name}`);
        onClick(remove, () => act("remove-wave", { number }));
    }
    canvas.addEventListener("click", ({ offsetX }) => {
        const waves = run.status?.waves;
        if (waves) goTo(waves.first + Math.floor(offsetX / tickWidth(canvas, waves)));
    });
    row.append(remove, label, canvas);
    panel.append(row);
    canvases.push(canvas);
}

/** @param {Wave[]} wires */
function rowsOf(wires) {
    return wires.flatMap(({ name, signals, hidden }, number) => {
        const note =
            signals.length === 0 ? "no signal" : hidden ? `and ${counted(hidden, "more signal")}` : "";
        const rows = signals.map((signal) => ({
            name: name.includes(":") ? name : `${name} ${signal.name}`,
            values: signal.values,
            note: "",
        }));
        if (note) rows.push({ name, values: [], note });
        return rows.map((row, i) => ({ ...row, number: i ? undefined : number }));
    });
}

function draw() {
    const waves = run.status?.waves;
    if (!waves || !isInSight("waves")) return;
    const rows = rowsOf(waves.wires);
    const names = JSON.stringify(rows.map(({ name }) => name));
    if (names !== builtFor) {
        [builtFor, canvases] = [names, []];
        panel.replaceChildren(
            rows.length ? "" : make("p", "empty", "Choose a wire in the schematic, and then Waveform."),
        );
        if (rows.length) addRow("");
        for (const { name, number } of rows) addRow(name, number);
    }
    if (rows.length) prepare(canvases[0], waves, true);
    rows.forEach(({ values, note }, i) => {
        const context = prepare(canvases[i + 1], waves, false);
        if (note) context.fillText(note, 3, ROW / 2);
        else drawSignal(context, values, tickWidth(canvases[i + 1], waves));
    });
}

export function startWaves() {
    const probe = typed("probe", HTMLInputElement);

    onSubmit("probe-form", () =>
        change("add-wave", { name: probe.value.trim() }).then(() => (probe.value = "")),
    );
    onClick("waves-in", () => zoom(1 / 2));
    onClick("waves-out", () => zoom(2));
    zoom(1);
    onSight("waves", draw);
    listen({ status: draw });
}
