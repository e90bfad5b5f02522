// What a circuit is given from outside: a field for each parameter, and a slider for what each machine reads.

import { ask } from "./api.js";
import { attempt, byId, coalesced, make, showError } from "./dom.js";
import { chosen } from "./inspector.js";
import { isInSight, onSight } from "./layout.js";
import { change, listen, run } from "./run.js";

/** @import {Parameter, Reading} from "./types.js" */

/** A slider for a reading without a limit of its own reaches this far, or as far as a number that is typed. */
const USUAL_REACH = 1000;

let listedParameters = "";
let listedReadings = "";
let readMoment = "";
/** @type {((value: number) => void)[]} */
let showReading = [];

/**
 * @param {string} title
 * @param {...Node} controls
 */
function field(title, ...controls) {
    const [label, row] = [make("label"), make("span", "row")];
    row.append(...controls);
    label.append(make("span", "", title), row);
    return label;
}

/** @param {Parameter} parameter */
function parameterField({ key, name, type, asked, source }) {
    const input = Object.assign(make("input"), {
        type: "text",
        name: key,
        disabled: !asked,
        spellcheck: false,
        placeholder: `a ${type}`,
    });
    input.addEventListener("change", () =>
        change("parameter", { key, value: input.value.trim() }).catch(showError).then(listParameters),
    );
    return field(name ?? key, input, make("span", "faint", source ?? ""));
}

const listParameters = coalesced(async () => {
    const { parameters } = await ask("parameters");
    const list = byId("parameters");
    const keys = JSON.stringify(parameters.map(({ key, name, asked, source }) => [key, name, asked, source]));
    if (keys !== listedParameters) list.replaceChildren(...parameters.map(parameterField));
    listedParameters = keys;
    byId("parameter-part").hidden = parameters.length === 0;
    list.querySelectorAll("input").forEach((input, i) => {
        const value = String(parameters[i].value ?? "");
        if (input !== document.activeElement || input.value === input.defaultValue) input.value = value;
        input.defaultValue = value;
    });
});

/** @param {Reading} reading */
function readingField({ id, name, word, signal, takesAny, least, most, isPulse }) {
    const which = Object.assign(make("input"), {
        type: "text",
        value: signal ?? "",
        hidden: !takesAny,
        placeholder: "signal",
        spellcheck: false,
    });
    const reach = Math.min(most, USUAL_REACH);
    const slider = Object.assign(make("input"), {
        type: "range",
        min: Math.max(least, -reach),
        max: reach,
        value: 0,
    });
    const number = Object.assign(make("input"), {
        type: "number",
        min: least,
        max: most,
        value: isPulse ? 1 : 0,
    });
    const pulse = make("button", "", "Pulse");
    const title = `${name} ${word}${takesAny ? "" : ` on ${signal}`}`;
    let merges = false; // one drag is one step to undo

    const send = coalesced(async () => {
        const request = {
            ...chosen.site,
            id,
            signal: which.value.trim(),
            value: number.valueAsNumber || 0,
            merges,
        };
        merges = true;
        await change("supply", request);
    });
    const slideTo = (/** @type {number} */ value) => {
        slider.setAttribute("max", String(Math.max(Number(slider.max), value)));
        slider.valueAsNumber = value;
    };

    which.setAttribute("aria-label", `Signal of ${title}`);
    for (const control of [slider, number]) control.setAttribute("aria-label", title);
    slider.addEventListener("pointerdown", () => (merges = false));
    slider.addEventListener("input", () => {
        number.value = slider.value;
        send();
    });
    const sendAlone = () => {
        merges = false;
        slideTo(number.valueAsNumber || 0);
        return send();
    };
    if (isPulse) pulse.addEventListener("click", () => attempt(sendAlone));
    else number.addEventListener("change", sendAlone);
    showReading.push((value) => {
        if (
            isPulse ||
            which.value !== (signal ?? "") ||
            [slider, number].some((each) => each.matches(":active, [type=number]:focus"))
        )
            return;
        number.valueAsNumber = value;
        slideTo(value);
    });
    return field(title, which, ...(isPulse ? [number, pulse] : [slider, number]));
}

const listReadings = coalesced(async () => {
    const { readings } = await ask("readings", chosen.site);
    const keys = JSON.stringify([
        run.circuit?.subject,
        readings.map((reading) => ({ ...reading, value: 0 })),
    ]);
    if (keys !== listedReadings) {
        showReading = [];
        byId("readings").replaceChildren(...readings.map(readingField));
    }
    listedReadings = keys;
    byId("reading-part").hidden = readings.length === 0;
    readings.forEach(({ value }, i) => showReading[i](value));
});

function follow() {
    const { loads, revision, playing, tick } = run.status ?? {};
    const moment = [loads, revision, playing || tick].join();
    if (!run.status || !isInSight("parts-pane") || moment === readMoment) return;
    if (!readMoment.startsWith(`${loads},`)) listParameters();
    readMoment = moment;
    listReadings();
}

export function startInputs() {
    onSight("parts-pane", follow);
    listen({ status: follow });
}
