// What the program answers. tools/workbench/api_*.c write these.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */
/** @typedef {[x: number, y: number, state: number]} Cell */
/** @typedef {Uint8ClampedArray<ArrayBuffer>} Bytes what follows an answer */

/**
 * @typedef {object} Circuit
 * @property {string} title where it came from
 * @property {number} subject grows when a circuit is opened that is no version of the last
 * @property {boolean} named whether the command line named anything
 * @property {boolean} untouched whether it is still as the command line opened it
 * @property {boolean} isBlueprint
 * @property {?string} name
 * @property {?string} rule
 * @property {boolean} isCell
 * @property {boolean} hexagons whether that is its cells' shape
 * @property {number} cells in one tile
 * @property {string} edge
 * @property {boolean} open whether the board has no edge, and so `grid` no size
 * @property {Rect} grid
 * @property {number} combinators in one tile
 * @property {number} machines that have wires, likewise
 * @property {string[]} wires as a netlist spells them; of very many, the first
 * @property {string[]} colors by state
 * @property {string[]} classics
 */

/** @typedef {{name: string, hidden: number, signals: {name: string, values: number[]}[]}} Wave */
/** @typedef {{first: number, span: number, wires: Wave[]}} Waves */

/**
 * @typedef {object} Status
 * @property {number} loads grows when another circuit is opened
 * @property {number} revision grows when this one is edited
 * @property {number} parts its units and wires, to which a command may add
 * @property {number} designs grows when the editor's text may have changed
 * @property {number} edition the same for the same text
 * @property {boolean} stale whether that text does not run
 * @property {boolean} hasBoardAside
 * @property {?string} undo what that would undo
 * @property {?string} redo
 * @property {number} tick
 * @property {number} earliest
 * @property {number} latest
 * @property {boolean} playing
 * @property {number} speed
 * @property {string} engine
 * @property {?string} problem
 * @property {number} [generation]
 * @property {boolean} [between] that generation and the next
 * @property {number} [population]
 * @property {Waves} waves
 */

/**
 * @typedef {object} Outlines
 * @property {[x: number, y: number, width: number, height: number, symbol: string][]} boxes
 * @property {[x: number, y: number, toX: number, toY: number, color: "red" | "green"][]} links
 */

/** @typedef {{kind: string, text: string}} LogEntry */
/** @typedef {Rect & {shrink: number, plan: boolean, outlines: boolean, span?: number}} Window its size is in pixels */

/**
 * @typedef {object} Frame
 * @property {number} version
 * @property {number} logged
 * @property {LogEntry[]} log
 * @property {"" | "saving" | "saved" | "failed"} saving
 * @property {Status} [status] unless the page has this version
 * @property {Bytes} bytes the pixels, likewise
 * @property {?Outlines} [outlines]
 * @property {boolean} [crowded]
 */

/** @typedef {Point & {id?: number}} Site a tile, and perhaps a unit in it */
/** @typedef {{name: string, number: number, dx: number, dy: number, isOutput: boolean, side: number}} Port */

/**
 * @typedef {object} Unit
 * @property {string} name
 * @property {string} prototype
 * @property {?string} note
 * @property {?string} [state] of a machine
 * @property {Rect} footprint
 * @property {Rect} cell
 * @property {boolean} reads
 * @property {boolean} emits
 * @property {boolean} editable
 * @property {boolean} pressable
 * @property {boolean} [on] if it has a switch
 * @property {string} formula
 * @property {Port[]} wires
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
 * @property {string} moves
 * @property {number[][]} plan of the latest hint
 * @property {string} remark
 * @property {string} status
 */

/** @typedef {{isError: boolean, line: number, column: number, message: string, hint: ?string}} Problem line 0 is none */
/** @typedef {{combinators: number, period: ?number, wires: number, signals: ?number, game: ?string}} Cost */
/** @typedef {Point & {pattern: string, tick: number}} Counterexample with the cell and the tick that are wrong */
/** @typedef {{work: number, title: string, summary: string, time: number, origin?: number}} Work time is in µs */
/** @typedef {{path: string, label: ?string, depth: number, entities: number, opens: boolean, chosen: boolean}} Entry */
/** @typedef {{name: string, reason: string, id?: number, wire?: number}} Match */
/** @typedef {{key: string, name: ?string, type: string, value: ?(string | number), source: ?string, asked: boolean}} Parameter */

/**
 * @typedef {object} Reading something that a machine puts on its wires
 * @property {number} id
 * @property {string} name
 * @property {string} word
 * @property {?string} signal
 * @property {boolean} takesAny signal, of which that one is a suggestion
 * @property {boolean} isPulse
 * @property {number} least
 * @property {number} most
 * @property {number} value
 */

/**
 * The answer to each request.
 * @typedef {{
 *   describe: Circuit, extent: {extent: Rect}, frame: Frame, pick: Partial<Site>, unit: Unit,
 *   diagram: {svg: string, depth: number}, why: {text: string}, stamp: {cells: Cell[]},
 *   wire: {name: string, signals: [name: string, value: number][], unlisted: number},
 *   netlist: {text: string, designs: number}, edit: {designs: number}, check: {problems: Problem[], cost?: Cost},
 *   rewrite: {text: string, id: number}, prove: {verdict: string, report: string, counterexample?: Counterexample},
 *   search: {netlist: string, report: string}, export: {bytes: Bytes, notes: string},
 *   starts: {examples: {name: string, about: string}[], works: Work[], origin: number},
 *   book: {entries: Entry[]}, find: {matches: Match[], total: number},
 *   parameters: {parameters: Parameter[]}, readings: {readings: Reading[]},
 *   "puzzle/levels": {levels: {name: string, won: boolean}[], reached: number}, "puzzle/play": Game,
 * } & Record<"play" | "speed" | "step" | "go-to" | "add-wave" | "remove-wave", object>
 *   & Record<"draw" | "formula" | "operate" | "console" | "undo" | "parameter" | "supply", object>
 *   & Record<"open" | "reload" | "example" | "restore" | "entry" | "board" | "counterexample" | "board-back", object>} Answers
 */

export {};
