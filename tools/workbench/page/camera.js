// Panning and zooming a plane inside an element, by mouse, touchpad or fingers.

/** @import {Point, Rect} from "./types.js" */

/**
 * A drag that is not the camera's. A second finger cancels it.
 * @typedef {{move: (event: PointerEvent) => void, end: (event: PointerEvent) => void, cancel: () => void}} Drag
 */

const CLICK_SLACK = { mouse: 4, finger: 10 };
const FARTHEST = 2 ** 48;

/**
 * @param {MouseEvent} a
 * @param {MouseEvent} b
 */
function apart(a, b) {
    return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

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
     * @param {{clientX: number, clientY: number}} event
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

    /** @param {Point} point */
    sees(point) {
        const { x, y, width, height } = this.visible();
        return point.x >= x - 1 && point.x <= x + width && point.y >= y - 1 && point.y <= y + height;
    }

    /**
     * Pans no further than it must to show the area.
     * @param {Rect} area
     */
    include(area) {
        const view = this.visible();
        const right = Math.min(area.x - view.x, 0) || Math.max(area.x + area.width - view.x - view.width, 0);
        const down = Math.min(area.y - view.y, 0) || Math.max(area.y + area.height - view.y - view.height, 0);
        if (right || down) this.pan(right * this.scale, down * this.scale);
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
     * @param {PointerEvent} from where one finger was
     * @param {PointerEvent} to
     * @param {PointerEvent} other
     */
    pinch(from, to, other) {
        const middle = {
            clientX: (to.clientX + other.clientX) / 2,
            clientY: (to.clientY + other.clientY) / 2,
        };
        this.pan((from.clientX - to.clientX) / 2, (from.clientY - to.clientY) / 2);
        this.zoom((apart(to, other) || 1) / (apart(from, other) || 1), this.pointOf(middle));
    }

    /**
     * @param {(event: PointerEvent) => Drag | undefined} dragOf may take a press for a drag of its own
     * @param {(event: PointerEvent) => void} clicked gets any other press, if the pointer then stayed
     */
    takeGestures(dragOf, clicked) {
        /** @type {Map<number, {start: PointerEvent, last: PointerEvent, dragged: boolean, drag?: Drag}>} */
        const pointers = new Map();

        this.element.addEventListener("contextmenu", (event) => event.preventDefault());
        this.element.addEventListener("pointerdown", (event) => {
            pointers.delete(event.pointerId);
            const isAlone = pointers.size === 0;
            for (const other of pointers.values()) {
                other.drag?.cancel();
                Object.assign(other, { drag: undefined, dragged: true });
            }
            pointers.set(event.pointerId, {
                start: event,
                last: event,
                dragged: !isAlone,
                drag: isAlone ? dragOf(event) : undefined,
            });
            this.element.setPointerCapture(event.pointerId);
        });
        this.element.addEventListener("pointermove", (event) => {
            const pointer = pointers.get(event.pointerId);
            const slack = event.pointerType === "touch" ? CLICK_SLACK.finger : CLICK_SLACK.mouse;
            if (!pointer || !(pointer.dragged ||= apart(event, pointer.start) > slack)) return;
            const other = [...pointers.values()].find((each) => each !== pointer);
            if (pointer.drag) pointer.drag.move(event);
            else if (other) this.pinch(pointer.last, event, other.last);
            else this.pan(pointer.last.clientX - event.clientX, pointer.last.clientY - event.clientY);
            pointer.last = event;
        });
        this.element.addEventListener("pointerup", (event) => {
            const pointer = pointers.get(event.pointerId);
            pointers.delete(event.pointerId);
            if (pointer?.drag) pointer.drag.end(event);
            else if (pointer && !pointer.dragged && event.button === 0) clicked(pointer.start);
        });
        this.element.addEventListener("pointercancel", (event) => {
            pointers.get(event.pointerId)?.drag?.cancel();
            pointers.delete(event.pointerId);
        });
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
