// Panning and zooming a plane inside an element, by mouse, touchpad or fingers.

/** @import {Point, Rect} from "./types.js" */

const CLICK_SLACK = 4;
const FARTHEST = 2 ** 48;

export class Camera {
    /** The point in the middle. */
    x = 0;
    y = 0;
    /** Pixels a unit. */
    scale = 1;
    smallest = 2 ** -36;
    largest = 96;
    /** Whether the user has moved it since it was fitted. */
    moved = false;

    /**
     * @param {HTMLElement} element
     * @param {() => void} changed
     */
    constructor(element, changed) {
        this.element = element;
        this.changed = changed;
    }

    /** @returns {Rect} */
    visible() {
        const width = this.element.clientWidth / this.scale;
        const height = this.element.clientHeight / this.scale;
        return { x: this.x - width / 2, y: this.y - height / 2, width, height };
    }

    /**
     * @param {MouseEvent} event
     * @returns {Point}
     */
    pointOf(event) {
        const box = this.element.getBoundingClientRect();
        const { x, y } = this.visible();
        return {
            x: x + (event.clientX - box.left) / this.scale,
            y: y + (event.clientY - box.top) / this.scale,
        };
    }

    /**
     * @param {Rect} area
     * @param {number} margin in pixels
     * @param {number} largest scale
     */
    fit(area, margin, largest) {
        const across = Math.max(this.element.clientWidth - 2 * margin, 1) / area.width;
        const down = Math.max(this.element.clientHeight - 2 * margin, 1) / area.height;
        this.x = area.x + area.width / 2;
        this.y = area.y + area.height / 2;
        this.scale = Math.max(Math.min(across, down, largest), this.smallest);
        this.moved = false;
        this.changed();
    }

    /**
     * @param {number} right in pixels
     * @param {number} down
     */
    pan(right, down) {
        this.x = Math.max(Math.min(this.x + right / this.scale, FARTHEST), -FARTHEST);
        this.y = Math.max(Math.min(this.y + down / this.scale, FARTHEST), -FARTHEST);
        this.moved = true;
        this.changed();
    }

    /**
     * @param {number} factor
     * @param {Point} [fixed]
     */
    zoom(factor, fixed = this) {
        const scale = Math.max(Math.min(this.scale * factor, this.largest), this.smallest);
        const growth = scale - this.scale;
        this.scale = scale;
        this.pan((fixed.x - this.x) * growth, (fixed.y - this.y) * growth);
    }

    /**
     * @param {(event: PointerEvent) => boolean} pans whether a drag that starts so is the camera's
     * @param {(event: PointerEvent) => void} clicked gets the press, if the pointer then stayed
     */
    takeGestures(pans, clicked) {
        /** @type {Map<number, {start: PointerEvent, last: PointerEvent, dragged: boolean}>} */
        const pointers = new Map();
        const apart = (/** @type {MouseEvent} */ a, /** @type {MouseEvent} */ b) =>
            Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

        this.element.addEventListener("contextmenu", (event) => event.preventDefault());
        this.element.addEventListener("pointerdown", (event) => {
            if (!pans(event)) return;
            pointers.set(event.pointerId, { start: event, last: event, dragged: false });
            this.element.setPointerCapture(event.pointerId);
        });
        this.element.addEventListener("pointermove", (event) => {
            const pointer = pointers.get(event.pointerId);
            if (!pointer || !(pointer.dragged ||= apart(event, pointer.start) > CLICK_SLACK)) return;
            const other = [...pointers.values()].find((each) => each !== pointer);
            if (other) {
                other.dragged = true;
                this.zoom(
                    apart(event, other.last) / (apart(pointer.last, other.last) || 1),
                    this.pointOf(other.last),
                );
            } else {
                this.pan(pointer.last.clientX - event.clientX, pointer.last.clientY - event.clientY);
            }
            pointer.last = event;
        });
        this.element.addEventListener("pointerup", (event) => {
            const pointer = pointers.get(event.pointerId);
            pointers.delete(event.pointerId);
            if (pointer && !pointer.dragged && event.button === 0) clicked(pointer.start);
        });
        this.element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
        this.element.addEventListener(
            "wheel",
            (event) => {
                const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
                event.preventDefault();
                this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), this.pointOf(event));
            },
            { passive: false },
        );
    }
}
