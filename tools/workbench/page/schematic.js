// Shows a diagram from Graphviz, and says which wire or unit in it was clicked.

import { Camera } from "./camera.js";
import { byId, setText } from "./dom.js";

/** @import {Rect} from "./types.js" */
/** @typedef {{kind: "wire" | "unit", number: number, dx: number, dy: number}} Part */

const SVG = "http://www.w3.org/2000/svg";
const SHAPES = new Set(["g", "path", "polygon", "polyline", "ellipse", "text"]);
const ATTRIBUTES =
    /^(class|transform|d|points|[cr]?[xy]|fill|stroke(-width|-dasharray)?|font-(family|size|weight)|text-anchor)$/;

const panel = byId("schematic");
const svg = document.createElementNS(SVG, "svg");
const camera = new Camera(panel, () => {
    const { x, y, width, height } = camera.visible();
    svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
});

/** @type {Rect} */
let extent = { x: 0, y: 0, width: 1, height: 1 };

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
        if (child.localName === "text") copy.textContent = child.textContent;
        else copyShapes(child, copy);
    }
}

function fit() {
    camera.fit(extent, 8, 1.4);
}

/** @param {string} note */
export function showNote(note) {
    svg.replaceChildren();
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
    copyShapes(root, svg);
    // A thin line is hard to hit, so each gets a wide, unseen twin.
    for (const line of svg.querySelectorAll(".edge > path")) {
        const twin = /** @type {Element} */ (line.cloneNode());
        twin.classList.add("reach");
        line.after(twin);
    }
    extent = { x, y, width, height };
    if (refit || !camera.moved) fit();
}

/** @param {Part[]} parts */
export function highlight(parts) {
    for (const element of svg.querySelectorAll(".chosen")) element.classList.remove("chosen");
    for (const { kind, number, dx, dy } of parts) {
        for (const element of svg.querySelectorAll(`.${kind}-${number}.at_${dx}_${dy}`))
            element.classList.add("chosen");
    }
}

/** @param {(part: Part) => void} clicked */
export function startSchematic(clicked) {
    /** @type {string} */
    let pressed = "";

    Object.assign(camera, { smallest: 0.02, largest: 6 });
    panel.append(svg);
    // Noted at the press, since a running circuit's diagram may be replaced before the release.
    panel.addEventListener("pointerdown", ({ target }) => {
        pressed = (target instanceof Element && target.closest(".wire, .unit")?.getAttribute("class")) || "";
    });
    camera.takeGestures(
        () => true,
        () => {
            const [, kind, number, dx, dy] = /(wire|unit)-(\d+) at_(-?\d+)_(-?\d+)/.exec(pressed) ?? [];
            if (kind === "wire" || kind === "unit")
                clicked({ kind, number: Number(number), dx: Number(dx), dy: Number(dy) });
        },
    );
    panel.addEventListener("dblclick", () => pressed || fit());
    new ResizeObserver(() => (camera.moved ? camera.changed() : fit())).observe(panel);
}
