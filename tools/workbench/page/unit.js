// The card of the chosen unit: its switch, its formula and its wires.

import { byId, make, onClick, onSubmit, setText, typed } from "./dom.js";
import { choosePart, chosen, inspect } from "./inspector.js";
import { act, listen, run } from "./run.js";
import { connect, disconnect, NEIGHBOURS, rewrite } from "./wiring.js";

/** @import {Circuit, Port} from "./types.js" */

const formula = typed("formula", HTMLInputElement);
const side = typed("port-side", HTMLSelectElement);
const wire = typed("port-wire", HTMLSelectElement);
const tile = typed("port-tile", HTMLSelectElement);

let shown = "";

/** @param {Port} port */
function chipOf(port) {
    const name = `${port.isOutput ? "out" : "in"} ${port.name}`;
    const [chip, choose, remove] = [
        make("span", "choice"),
        make("button", "", name),
        make("button", "", "×"),
    ];
    choose.type = remove.type = "button";
    choose.title = name;
    remove.setAttribute("aria-label", `Disconnect ${name}`);
    onClick(choose, () => choosePart({ kind: "wire", number: port.number, dx: port.dx, dy: port.dy }));
    onClick(remove, () => disconnect(chosen.site.id ?? 0, port).then(() => wire.focus()));
    chip.append(choose, remove);
    return chip;
}

export function showUnit() {
    const { unit } = chosen;
    byId("unit").hidden = !unit;
    if (!unit) return;
    setText("unit-name", unit.name);
    setText("unit-note", [unit.prototype, unit.note, unit.state].filter(Boolean).join(" · "));
    setText("switch", unit.on ? "Switch off" : "Switch on");
    byId("switch").hidden = unit.on === undefined;
    byId("press").hidden = !unit.pressable || unit.on === true;
    byId("formula-form").hidden = !unit.editable;
    const key = JSON.stringify([unit.name, unit.formula, unit.wires]);
    if (key === shown) return;
    shown = key;
    formula.value = unit.formula;
    byId("unit-wires").replaceChildren(...unit.wires.map(chipOf));
    [side.options[0].disabled, side.options[1].disabled] = [!unit.reads, !unit.emits];
    if (side.selectedOptions[0].disabled) side.selectedIndex = unit.reads ? 0 : 1;
}

export async function deleteUnit() {
    const { x, y, id } = chosen.site;
    if (!id) return;
    await rewrite({ kind: "delete", id }, () => inspect({ x, y }));
}

/**
 * A cell is being designed, so its formula goes to the netlist. Any other circuit had rather keep its state.
 * @param {boolean} isUsual
 */
function applyFormula(isUsual) {
    return isUsual === run.circuit?.isCell
        ? rewrite({ kind: "formula", id: chosen.site.id, value: formula.value })
        : act("formula", { ...chosen.site, formula: formula.value });
}

/** @param {Circuit} circuit */
function meet({ isCell, wires, grid, open }) {
    const before = wire.value;
    wire.replaceChildren(...wires.map((name) => new Option(name, name, false, name === before)));
    tile.hidden = !open && grid.width * grid.height === 1;
    if (tile.hidden) tile.value = "";
    setText("apply", isCell ? "Set in netlist" : "Apply");
    setText("apply-other", isCell ? "This cell only" : "Set in netlist");
}

export function startUnit() {
    tile.append(new Option("here", ""), ...Object.keys(NEIGHBOURS).map((name) => new Option(`@${name}`)));
    onClick("switch", () => act("operate", { ...chosen.site }));
    onClick("press", () => act("operate", { ...chosen.site, press: true }));
    onClick("delete-unit", deleteUnit);
    onSubmit("formula-form", () => applyFormula(true));
    onClick("apply-other", () => applyFormula(false));
    onSubmit("port-form", () => {
        if (!wire.value) throw new Error("There is no wire yet. Choose Add to make one.");
        return connect(chosen.site.id ?? 0, side.value === "out", wire.value + tile.value);
    });
    listen({ circuit: meet });
}
