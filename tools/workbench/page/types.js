// What the program answers. tools/workbench/api_*.c write these.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */
/** @typedef {[x: number, y: number, state: number]} Cell */

/**
 * @typedef {object} Circuit
 * @property {string} title where it came from
 * @property {boolean} pasted
 * @property {?string} name
 * @property {?string} rule
 * @property {boolean} isCell
 * @property {boolean} drawable
 * @property {boolean} open whether the board has no edge, and so `grid` no size
 * @property {Rect} grid
 * @property {number} combinators in one tile
 * @property {string[]} colors by state
 * @property {string[]} classics
 */

/** @typedef {{name: string, hidden: number, signals: {name: string, values: number[]}[]}} Wave */
/** @typedef {{first: number, span: number, wires: Wave[]}} Waves */

/**
 * @typedef {object} Status
 * @property {number} loads grows when another circuit is opened
 * @property {number} revision grows when this one is edited
 * @property {number} tick
 * @property {number} earliest
 * @property {number} latest
 * @property {boolean} playing
 * @property {number} speed
 * @property {string} engine
 * @property {?string} problem
 * @property {number} [generation]
 * @property {number} [population]
 * @property {Waves} waves
 */

/**
 * @typedef {object} Outlines
 * @property {[x: number, y: number, width: number, height: number, symbol: string][]} boxes
 * @property {[x: number, y: number, toX: number, toY: number, color: "red" | "green"][]} links
 */

/** @typedef {{kind: string, text: string}} LogEntry */
/** @typedef {Rect & {shrink: number, plan: boolean, outlines: boolean}} Window its size is in pixels */

/**
 * @typedef {object} Frame
 * @property {number} version
 * @property {number} logged
 * @property {LogEntry[]} log
 * @property {Status} [status] with `pixels`, unless the page has this version
 * @property {Uint8ClampedArray<ArrayBuffer>} [pixels]
 * @property {?Outlines} [outlines]
 * @property {boolean} [crowded]
 */

/** @typedef {Point & {id?: number}} Site a tile, and perhaps a unit in it */

/**
 * @typedef {object} Unit
 * @property {string} name
 * @property {string} prototype
 * @property {?string} note
 * @property {Rect} footprint
 * @property {boolean} editable
 * @property {boolean} pressable
 * @property {boolean} [on] if it has a switch
 * @property {string} formula
 * @property {{name: string, number: number, dx: number, dy: number}[]} wires
 */

/**
 * @typedef {object} Inspection
 * @property {Unit} [unit]
 * @property {number} depth of what feeds the unit, or 0 for the whole circuit
 * @property {string} [svg]
 * @property {string} [refusal] in place of `svg`
 */

/**
 * @typedef {object} Game its sets of cells have a number a row, with bit x for column x
 * @property {number} number 0 for a user's level
 * @property {string} name
 * @property {string} text
 * @property {number} width
 * @property {Rect} target
 * @property {number[]} alive
 * @property {number[]} marks
 * @property {number[]} hinted
 * @property {number[]} next
 * @property {number} streak
 * @property {number} goal
 * @property {"playing" | "won" | "lost"} verdict
 * @property {string} remark
 * @property {string} status
 */

/**
 * The answer to each request.
 * @typedef {{
 *   describe: Circuit, extent: {extent: Rect}, frame: Frame, pick: Partial<Site>, inspect: Inspection,
 *   wire: {name: string, signals: string}, why: {text: string}, draw: {erased?: boolean}, stamp: {cells: Cell[]},
 *   "puzzle/levels": {names: string[]},
 * } & Record<"play" | "speed" | "step" | "go-to" | "add-wave" | "remove-wave", object>
 *   & Record<"formula" | "operate" | "console" | "paste" | "reload", object>
 *   & Record<ExportRequest, {text: string, notes?: string}> & Record<GameRequest, Game>} Answers
 */

/** @typedef {`export-${"blueprint" | "rle" | "netlist"}`} ExportRequest */
/** @typedef {`puzzle/${"start" | "toggle" | "end-turn" | "undo" | "restart" | "hint"}`} GameRequest */

export {};
