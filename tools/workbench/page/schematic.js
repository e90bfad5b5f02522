// Shows a diagram from Graphviz, and says which of its parts was chosen, or dragged to which other.

import { Camera } from "./camera.js";
import { arrowOf, byId, onClick, setText } from "./dom.js";

/** @import {Drag} from "./camera.js" */
/** @import {Point, Rect} from "./types.js" */
/** @typedef {{kind: "wire" | "unit", number: number, dx: number, dy: number} | {kind: "box", name: string}} Part */

const SVG = "http://www.w3.org/2000/svg";
const SHAPES = new Set(["g", "path", "polygon", "polyline", "ellipse", "text"]);
const ATTRIBUTES =
    /^(class|transform|d|points|[cr]?[xy]|fill|stroke(-width|-dasharray)?|font-(family|size|weight)|text-anchor)$/;
const PARTS = ".wire, .unit, [data-box]";

const panel = byId("schematic");
const svg = document.createElementNS(SVG, "svg");
const drawing = svg.appendChild(document.createElementNS(SVG, "g"));
const lead = svg.appendChild(document.createElementNS(SVG, "polyline"));
const camera = new Camera(panel, () => {
    const { x, y, width, height } = camera.visible();
    svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
});

/** @type {Rect} */
let extent = { x: 0, y: 0, width: 1, height: 1 };
/** The keyboard's place among the nodes, which outlasts a diagram. */
let focused = -1;

/**
 * Copies shapes and text and nothing else, whatever a label may have made of the file.
 * @param {Element} from
 * @param {Element} to
 */
function copyShapes(from, to) {
    for (const child of from.children) {
        if (!SHAPES.has(child.localName)) continue;
        const copy = to.appendChild(document.createElementNS(SVG, child.localName));
        for (const { name, value } of child.attributes) {
            if (ATTRIBUTES.test(name)) copy.setAttribute(name, value);
        }
        if (/^box-\d+$/.test(child.id) && child.classList.contains("module"))
            copy.setAttribute("data-box", child.id);
        if (child.localName === "text") copy.textContent = child.textContent;
        else copyShapes(child, copy);
    }
}

function fit() {
    camera.fit(extent, 8, 1.4);
}

function nodes() {
    return [...drawing.querySelectorAll(`.node:is(${PARTS})`)];
}

function showFocus() {
    nodes().forEach((node, i) => node.classList.toggle("focused", i === focused));
}

/** @param {string} note */
export function showNote(note) {
    drawing.replaceChildren();
    setText("schematic-note", note);
}

/**
 * @param {string} text
 * @param {boolean} refit or else stay where the user has moved to
 */
export function showDiagram(text, refit) {
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    const [x, y, width, height] = (root.getAttribute("viewBox") ?? "0 0 1 1").split(" ").map(Number);

    showNote("");
    copyShapes(root, drawing);
    // A thin line is hard to hit, so each gets a wide, unseen twin.
    for (const line of svg.querySelectorAll(".edge > path")) {
        const twin = /** @type {Element} */ (line.cloneNode());
        twin.classList.add("reach");
        line.after(twin);
    }
    if (nodes().length === 0) showNote("Nothing here yet. Choose Add, or type in the netlist.");
    extent = { x, y, width, height };
    if (refit) focused = -1;
    if (refit || !camera.moved) fit();
    showFocus();
}

/** @param {(?Part)[]} parts */
export function highlight(parts) {
    for (const element of svg.querySelectorAll(".chosen")) element.classList.remove("chosen");
    for (const part of parts) {
        if (!part || part.kind === "box") continue;
        for (const element of svg.querySelectorAll(`.${part.kind}-${part.number}.at_${part.dx}_${part.dy}`))
            element.classList.add("chosen");
    }
}

/**
 * @param {?EventTarget | undefined} target
 * @returns {?Part}
 */
function partOf(target) {
    const element = target instanceof Element ? target.closest(PARTS) : null;
    const name = element?.getAttribute("data-box");
    const [, kind, number, dx, dy] =
        /(wire|unit)-(\d+) at_(-?\d+)_(-?\d+)/.exec(element?.getAttribute("class") ?? "") ?? [];
    if (name) return { kind: "box", name };
    return kind === "wire" || kind === "unit"
        ? { kind, number: Number(number), dx: Number(dx), dy: Number(dy) }
        : null;
}

/**
 * @param {Element} node
 * @returns {Rect}
 */
function areaOf(node) {
    const { x, y, width, height } = node.getBoundingClientRect();
    return {
        ...camera.pointOf({ clientX: x, clientY: y }),
        width: width / camera.scale,
        height: height / camera.scale,
    };
}

/**
 * To the nearest node that way, or failing that to the next in order, so that none is out of reach.
 * @param {Point} arrow
 */
function moveFocus(arrow) {
    const all = nodes();
    const centers = all
        .map(areaOf)
        .map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
    const from = centers[focused];
    const costs = centers.map(({ x, y }) => {
        if (!from) return x;
        const along = (x - from.x) * arrow.x + (y - from.y) * arrow.y;
        return along > 1 ? along + 3 * Math.abs((x - from.x) * arrow.y + (y - from.y) * arrow.x) : Infinity;
    });
    const least = Math.min(...costs);
    if (all.length === 0) return;
    focused =
        least < Infinity ? costs.indexOf(least) : (focused + all.length + arrow.x + arrow.y) % all.length;
    camera.include(areaOf(all[focused]));
    setText("schematic-hint", all[focused].querySelector("text")?.textContent ?? "");
    showFocus();
}

/**
 * @param {PointerEvent} start
 * @param {(to: ?Part) => void} dropped
 * @returns {Drag}
 */
function leadFrom(start, dropped) {
    const from = camera.pointOf(start);
    const cancel = () => lead.removeAttribute("points");
    return {
        cancel,
        move(event) {
            const to = camera.pointOf(event);
            lead.setAttribute("points", `${from.x},${from.y} ${to.x},${to.y}`);
        },
        end({ clientX, clientY }) {
            cancel();
            dropped(partOf(document.elementFromPoint(clientX, clientY)));
        },
    };
}

/**
 * @param {(part: Part) => void} chosen
 * @param {() => boolean} isConnecting then a drag from one part to another chooses both
 */
export function startSchematic(chosen, isConnecting) {
    /** Noted at the press, since a running circuit's diagram may be replaced before the release. @type {?Part} */
    let pressed = null;

    Object.assign(camera, { smallest: 0.02, largest: 6 });
    lead.classList.add("lead");
    panel.prepend(svg);
    camera.takeGestures(
        (event) => {
            const from = (pressed = partOf(event.target));
            if (!from || !isConnecting()) return undefined;
            return leadFrom(event, (to) => {
                chosen(from);
                if (to && JSON.stringify(to) !== JSON.stringify(from)) chosen(to);
            });
        },
        () => pressed && chosen(pressed),
    );
    panel.addEventListener("keydown", (event) => {
        const arrow = arrowOf(event);
        const part = event.key === "Enter" && partOf(nodes()[focused]);
        const zoom = { i: 1.5, o: 1 / 1.5 }[event.key];
        if (arrow) moveFocus(arrow);
        else if (part) chosen(part);
        else if (zoom) camera.zoom(zoom);
        else if (event.key === "f") fit();
        else return;
        event.preventDefault();
    });
    panel.addEventListener("dblclick", () => pressed || fit());
    onClick("fit-schematic", fit);
    new ResizeObserver(() => (camera.moved ? camera.changed() : fit())).observe(panel);
}
