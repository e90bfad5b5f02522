// Helpers for the page's elements. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
    return found;
}

/** @param {string} id */
export function byId(id) {
    return typed(id, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {string} [text]
 */
export function make(tag, className = "", text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * Leaves equal text alone, so that the user's selection of it survives.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
    const element = byId(id);
    if (element.textContent !== text) element.textContent = text;
}

/**
 * Runs what the user asked for, and shows a failure.
 * @param {() => unknown} action
 */
export async function attempt(action) {
    try {
        await action();
    } catch (error) {
        showError(error);
    }
}

/**
 * @param {string | Element} target an element or its id
 * @param {() => unknown} action
 */
export function onClick(target, action) {
    (target instanceof Element ? target : byId(target)).addEventListener("click", () => attempt(action));
}

/**
 * @param {string} id of a form
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
    byId(id).addEventListener("submit", (event) => {
        event.preventDefault();
        attempt(action);
    });
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {() => unknown} action
 */
export function listItem(title, detail, action) {
    const button = make("button");
    button.append(make("b", "", title), make("span", "faint", detail));
    onClick(button, action);
    return button;
}

/**
 * @param {KeyboardEvent} event
 * @returns {import("./types.js").Point | undefined}
 */
export function arrowOf({ key }) {
    return {
        ArrowLeft: { x: -1, y: 0 },
        ArrowRight: { x: 1, y: 0 },
        ArrowUp: { x: 0, y: -1 },
        ArrowDown: { x: 0, y: 1 },
    }[key];
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    Object.assign(make("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {string} id
 * @param {boolean} pressed
 */
export function setPressed(id, pressed) {
    byId(id).setAttribute("aria-pressed", String(pressed));
}

/**
 * Clears a canvas, and gives a context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    return context;
}

/** @param {number} value */
export function grouped(value) {
    return value.toLocaleString("en-US");
}

/** @param {unknown} error */
export function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}

const TOAST_MS = 8000;
let toastTimer = 0;

/** An open dialog hides and disables all that is outside it. */
export function raiseNotices() {
    const top = document.querySelector("dialog[open]") ?? document.body;
    if (byId("notices").parentElement !== top) top.append(byId("notices"));
}

/** @param {unknown} error */
export function showError(error) {
    const toast = byId("toast");
    raiseNotices();
    toast.textContent = messageOf(error);
    toast.hidden = false;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
}

/**
 * Wraps a job so that calls made while it runs become one further run.
 * @param {() => Promise<unknown>} job
 */
export function coalesced(job) {
    let wanted = false;
    /** @type {?Promise<void>} */
    let running = null;
    async function drain() {
        while (wanted) {
            wanted = false;
            await job().catch(showError);
        }
        running = null;
    }
    return () => {
        wanted = true;
        return (running ??= drain());
    };
}

/**
 * @param {number} count
 * @param {string} noun in the singular
 * @param {string} [plural]
 */
export function counted(count, noun, plural = `${noun}s`) {
    return `${grouped(count)} ${count === 1 ? noun : plural}`;
}
