// The dialog for a cell's board: its size, its edges and what is on it.

import { messageOf, onClick, onSubmit, setText, typed } from "./dom.js";
import { change, run } from "./run.js";

const dialog = typed("board-dialog", HTMLDialogElement);
const size = typed("board-size", HTMLInputElement);
const edge = typed("board-edge", HTMLSelectElement);
const cells = typed("board-cells", HTMLSelectElement);

/** On the plane, the size is that of a soup. */
function enableSize() {
    size.disabled = edge.value === "open" && cells.value !== "soup";
}

function open() {
    const { width, height } = run.circuit?.grid ?? {};
    size.value = `${width || 64}x${height || 64}`;
    edge.value = run.circuit?.edge ?? "dead";
    setText("board-error", "");
    enableSize();
    dialog.showModal();
}

async function apply() {
    const soup = cells.value === "soup" && {
        soup: "0.35",
        seed: String(Math.floor(Math.random() * 2 ** 31)),
    };
    await change("board", {
        grid: size.disabled ? "" : size.value,
        edge: edge.value,
        keeps: cells.value === "keep",
        ...soup,
    });
    dialog.close();
}

export function startBoard() {
    onClick("open-board", open);
    onClick("board-cancel", () => dialog.close());
    for (const field of [edge, cells]) field.addEventListener("change", enableSize);
    onSubmit("board-form", () => apply().catch((error) => setText("board-error", messageOf(error))));
}
