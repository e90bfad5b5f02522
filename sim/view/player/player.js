// The player in a page that `combsim run --html` writes.
// @ts-check
"use strict";

/**
 * @typedef {object} Frame
 * @property {string} tick
 * @property {string} [generation]
 * @property {string} png in base64, at one pixel a cell
 */

/**
 * @typedef {object} Recording
 * @property {string} title
 * @property {number} scale pixels a cell
 * @property {number} fps
 * @property {(Frame | null)[]} frames the last is null
 */

(() => {
  /**
   * @template {HTMLElement} T
   * @param {string} id
   * @param {new () => T} type
   * @returns {T}
   */
  function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
    return found;
  }

  /** @type {Recording} */
  const recording = JSON.parse(element("recording", HTMLScriptElement).text);
  const frames = /** @type {Frame[]} */ (recording.frames.slice(0, -1));
  const screen = element("screen", HTMLImageElement);
  const play = element("play", HTMLButtonElement);
  const time = element("time", HTMLInputElement);
  const speed = element("speed", HTMLSelectElement);
  const position = element("position", HTMLOutputElement);

  let shown = 0;
  /** The pending animation request, or 0 while paused. */
  let request = 0;

  /** @param {number} number of the frame; it wraps around at either end */
  function show(number) {
    shown = ((number % frames.length) + frames.length) % frames.length;
    const { tick, generation, png } = frames[shown];
    const moment = generation === undefined ? `tick ${tick}` : `generation ${generation} · tick ${tick}`;
    screen.src = `data:image/png;base64,${png}`;
    time.value = String(shown);
    position.value = `${moment} · frame ${shown + 1} of ${frames.length}`;
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    let before = performance.now();
    let due = 0;

    /** @param {number} now */
    function advance(now) {
      // A hidden tab gets no calls, and should not make up for them when it is shown again.
      const seconds = Math.min(Math.max(now - before, 0), 250) / 1000;
      before = now;
      due += seconds * recording.fps * Number(speed.value);
      if (due >= 1) show(shown + Math.floor(due));
      due %= 1;
      request = requestAnimationFrame(advance);
    }

    cancelAnimationFrame(request);
    request = playing ? requestAnimationFrame(advance) : 0;
    play.textContent = playing ? "Pause" : "Play";
  }

  /** @param {number} number of the frame to pause at */
  function seek(number) {
    setPlaying(false);
    show(Math.min(Math.max(number, 0), frames.length - 1));
  }

  /** @param {number} steps along the list of speeds */
  function changeSpeed(steps) {
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + steps, 0), speed.length - 1);
  }

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    " ": () => setPlaying(!request),
    ArrowLeft: () => seek(shown - 1),
    ArrowRight: () => seek(shown + 1),
    Home: () => seek(0),
    End: () => seek(frames.length - 1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
  };

  document.addEventListener("keydown", (event) => {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  play.addEventListener("click", () => setPlaying(!request));
  element("back", HTMLButtonElement).addEventListener("click", () => seek(shown - 1));
  element("step", HTMLButtonElement).addEventListener("click", () => seek(shown + 1));
  time.addEventListener("input", () => seek(Number(time.value)));
  screen.addEventListener("load", () => (screen.width = screen.naturalWidth * recording.scale), { once: true });

  document.title = element("title", HTMLHeadingElement).textContent = recording.title;
  time.max = String(frames.length - 1);
  show(0);
  setPlaying(frames.length > 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
})();
