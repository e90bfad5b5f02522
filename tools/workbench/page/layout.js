// The four panels: their sizes, their tabs, and showing one alone, as a narrow window always does.

import { byId } from "./dom.js";

const KEY_STEP = 0.04;
const LEAST_SHARE = 0.12;

const panels = [...document.querySelectorAll(".panel")];
const choices = [...byId("panel-choice").children];
const narrow = matchMedia("(width < 800px), (height < 480px)");

let expanded = false;
let front = panels[0];

function arrange() {
    byId("bench").classList.toggle("solo", expanded || narrow.matches);
    byId("bench").classList.toggle("narrow", narrow.matches);
    panels.forEach((panel, i) => {
        panel.classList.toggle("front", panel === front);
        panel.querySelector(".expand")?.setAttribute("aria-pressed", String(expanded));
        choices[i].setAttribute("aria-pressed", String(panel === front));
    });
}

/**
 * Gives the window to a panel, or gives it back.
 * @param {?Element} panel the one with the focus, or else the board, if null
 */
export function toggleExpanded(panel) {
    expanded = !expanded;
    front = panel ?? document.activeElement?.closest(".panel") ?? panels[0];
    arrange();
}

/**
 * Chooses a pane's tab, and leaves the panels as they are.
 * @param {string} id
 */
export function chooseTab(id) {
    for (const tab of byId(id).closest(".panel")?.querySelectorAll(".tabs button") ?? []) {
        const pane = tab.getAttribute("data-pane") ?? "";
        tab.setAttribute("aria-pressed", String(pane === id));
        byId(pane).hidden = pane !== id;
    }
}

/**
 * Brings an element into sight.
 * @param {string} id
 */
export function reveal(id) {
    const element = byId(id);
    const pane = element.closest(".pane");
    if (pane) chooseTab(pane.id);
    front = element.closest(".panel") ?? front;
    arrange();
    return element;
}

/** @param {string} id */
export function isInSight(id) {
    return byId(id).getClientRects().length > 0;
}

/**
 * Calls back whenever the element comes into sight or changes its size.
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSight(id, action) {
    new ResizeObserver(() => isInSight(id) && action()).observe(byId(id));
}

/** @param {HTMLElement} splitter */
function startSplitter(splitter) {
    const whole = /** @type {HTMLElement} */ (splitter.parentElement);
    const upright = splitter.getAttribute("aria-orientation") === "vertical";
    const share = () => Number(getComputedStyle(whole).getPropertyValue("--share"));
    const setShare = (/** @type {number} */ wanted) => {
        whole.style.setProperty("--share", String(Math.min(Math.max(wanted, LEAST_SHARE), 1 - LEAST_SHARE)));
        splitter.setAttribute("aria-valuenow", String(Math.round(100 * share())));
    };

    splitter.tabIndex = 0;
    splitter.setAttribute("role", "separator");
    setShare(share());
    splitter.addEventListener("pointerdown", (event) => splitter.setPointerCapture(event.pointerId));
    splitter.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
        const { x, y, width, height } = whole.getBoundingClientRect();
        if (splitter.hasPointerCapture(pointerId))
            setShare(upright ? (clientX - x) / width : (clientY - y) / height);
    });
    splitter.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
        if (!step) return;
        event.preventDefault();
        setShare(share() + step * KEY_STEP);
    });
}

function startMenu() {
    const menu = byId("menu");
    addEventListener("click", ({ target }) =>
        menu.setAttribute(
            "aria-expanded",
            String(target === menu && menu.getAttribute("aria-expanded") !== "true"),
        ),
    );
}

export function startLayout() {
    for (const splitter of document.querySelectorAll(".splitter"))
        startSplitter(/** @type {HTMLElement} */ (splitter));
    for (const tab of document.querySelectorAll(".tabs button"))
        tab.addEventListener("click", () => chooseTab(tab.getAttribute("data-pane") ?? ""));
    panels.forEach((panel, i) => {
        panel.querySelector(".expand")?.addEventListener("click", () => toggleExpanded(panel));
        choices[i].addEventListener("click", () => reveal(panel.id));
    });
    narrow.addEventListener("change", arrange);
    chooseTab("netlist-pane");
    chooseTab("wave-pane");
    startMenu();
    arrange();
}
