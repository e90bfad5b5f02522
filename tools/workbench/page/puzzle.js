// The puzzle. This tab keeps its own game as a level and moves, and the program knows the rules.

import { ask } from "./api.js";
import { byId, make, onClick, setText, showError, typed } from "./dom.js";

/** @import {Game} from "./types.js" */

const field = byId("field");

/** @type {?Game} */
let game = null;
/** @type {{number: number} | {text: string}} */
let level = { number: 1 };
let lastRequest = Promise.resolve();
/** @type {HTMLButtonElement[]} */
let levels = [];
/** @type {HTMLButtonElement[]} */
let cells = [];

/** @param {Game} shown */
function buildField({ width, alive }) {
    field.style.setProperty("--columns", String(width));
    field.style.setProperty("--rows", String(alive.length));
    cells = Array.from({ length: width * alive.length }, (_, i) => {
        const cell = make("button");
        cell.tabIndex = i === 0 ? 0 : -1;
        cell.addEventListener("click", () => play("toggle", { x: i % width, y: Math.floor(i / width) }));
        return cell;
    });
    field.replaceChildren(...cells);
}

/** @param {Game} shown */
function showCells(shown) {
    cells.forEach((cell, i) => {
        const [x, y] = [i % shown.width, Math.floor(i / shown.width)];
        const has = (/** @type {number[]} */ rows) => ((rows[y] >>> x) & 1) === 1;
        const lives = has(shown.alive) || has(shown.marks);
        const changes = shown.verdict === "playing" && lives !== has(shown.next);
        const traits = {
            target: x === shown.target.x && y === shown.target.y,
            alive: has(shown.alive),
            marked: has(shown.marks),
            hinted: has(shown.hinted) && !lives,
            dying: changes && lives,
            born: changes && !lives,
        };
        cell.className = Object.entries(traits)
            .flatMap(([name, holds]) => (holds ? [name] : []))
            .join(" ");
        cell.ariaLabel = `${x},${y} ${cell.className}`;
    });
}

/** @param {Game} shown */
function show(shown) {
    const hasNext = shown.verdict === "won" && shown.number > 0 && shown.number < levels.length;

    if (shown.width !== game?.width || shown.alive.length !== game.alive.length) buildField(shown);
    game = shown;
    showCells(shown);
    setText("level-name", shown.name);
    setText("level-text", shown.text);
    setText("level-status", shown.status);
    setText("remark", shown.remark);
    byId("puzzle").dataset.verdict = shown.verdict;
    byId("streak").replaceChildren(
        ...Array.from({ length: shown.goal }, (_, i) => make("i", i < shown.streak ? "lit" : "")),
    );
    byId("next-level").hidden = !hasNext;
    typed("end-turn", HTMLButtonElement).disabled = shown.verdict !== "playing";
    levels.forEach((button, i) => button.setAttribute("aria-pressed", String(i + 1 === shown.number)));
    if (shown.verdict === "won") levels[shown.number - 1]?.classList.add("won");
}

/**
 * Each request is made from the answer to the one before.
 * @param {() => Promise<void>} job
 */
function inOrder(job) {
    return (lastRequest = lastRequest.then(job).catch(showError));
}

/**
 * @param {"toggle" | "end-turn" | "undo" | "restart" | "hint"} action
 * @param {object} [place]
 */
function play(action, place) {
    return inOrder(async () => {
        if (!game) return;
        const { moves, plan, hinted } = game;
        const next = await ask("puzzle/play", { ...level, ...place, action, moves, plan });
        show(action === "toggle" ? { ...next, hinted } : next);
    });
}

/** @param {typeof level} wanted */
function start(wanted) {
    return inOrder(async () => {
        show(await ask("puzzle/play", wanted));
        level = wanted;
        levels[(game?.number ?? 0) - 1]?.scrollIntoView({ block: "nearest", inline: "center" });
    });
}

/** @param {number} step */
function changeLevel(step) {
    const number = (game?.number ?? 0) + step;
    if (number >= 1 && number <= levels.length) start({ number });
}

/**
 * @param {number} right
 * @param {number} down
 */
function moveFocus(right, down) {
    const at = cells.findIndex((cell) => cell === document.activeElement);
    cells[at < 0 ? 0 : at + right + down * (game?.width ?? 0)]?.focus();
}

/** @type {Record<string, () => unknown>} */
export const puzzleKeys = {
    Enter: () => play("end-turn"),
    u: () => play("undo"),
    r: () => play("restart"),
    h: () => play("hint"),
    n: () => changeLevel(1),
    p: () => changeLevel(-1),
    ArrowLeft: () => moveFocus(-1, 0),
    ArrowRight: () => moveFocus(1, 0),
    ArrowUp: () => moveFocus(0, -1),
    ArrowDown: () => moveFocus(0, 1),
};

/** Goes on from the level that was reached, unless a game is going. */
export async function enterPuzzle() {
    if (levels.length) return;
    const { levels: known, reached } = await ask("puzzle/levels");
    levels = known.map(({ name, won }) => {
        const button = make("button", won ? "won" : "");
        button.append(make("span", "", name));
        button.setAttribute("aria-label", name);
        return button;
    });
    byId("levels").replaceChildren(
        ...levels.map((button, i) => {
            const item = make("li");
            button.addEventListener("click", () => start({ number: i + 1 }));
            item.append(button);
            return item;
        }),
    );
    await start({ number: reached });
}

export function startPuzzle() {
    const file = typed("level-file", HTMLInputElement);

    onClick("end-turn", puzzleKeys.Enter);
    onClick("undo-move", puzzleKeys.u);
    onClick("restart", puzzleKeys.r);
    onClick("hint", puzzleKeys.h);
    onClick("next-level", () => game?.verdict === "won" && changeLevel(1));
    file.addEventListener("change", async () => {
        const text = await file.files?.[0]?.text();
        file.value = "";
        file.blur();
        if (text !== undefined) start({ text });
    });
}
