// What there is to start from: earlier work, an empty page, and the library's netlists.

import { ask } from "./api.js";
import { byId, listItem, onClick, setText, typed } from "./dom.js";
import { change, listen } from "./run.js";

/** @import {Circuit, Work} from "./types.js" */

const dialog = typed("start-dialog", HTMLDialogElement);

const EMPTY_CELL = `# Add units here or on the schematic.
# state@n is the northern neighbour's wire.
cell mine
  rule "B3/S23"
  period 2
  wire state, count

  state alive = A on state
end
`;
const EMPTY_CIRCUIT = `# Add wires and units here or on the schematic.
circuit mine
end
`;
const BOARD = { grid: "48x32", soup: "0.3" };

/**
 * @param {"example" | "restore"} name
 * @param {object} request
 */
async function begin(name, request) {
    await change(name, request);
    byId("offer").hidden = true;
    dialog.close();
}

/** @param {Work} work */
function describe({ time, summary }) {
    return `${new Date(time / 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}, ${summary}`;
}

async function openStart() {
    const { examples, works } = await ask("starts");
    const example = (/** @type {string} */ name, /** @type {string} */ about, /** @type {object} */ more) =>
        listItem(name.replace(/^.*\/|\.net$/g, ""), about, () =>
            begin("example", { name, ...BOARD, ...more }),
        );

    byId("work-part").hidden = works.length === 0;
    byId("works").replaceChildren(
        ...works.map((work) =>
            listItem(work.title, describe(work), () => begin("restore", { work: work.work })),
        ),
    );
    byId("examples").replaceChildren(
        example("empty cell", "A cell with no units yet, on a small board.", { text: EMPTY_CELL }),
        example("empty circuit", "A circuit that stands alone.", { text: EMPTY_CIRCUIT }),
        ...examples.map(({ name, about }) => example(name, about.replaceAll("`", ""), {})),
    );
    if (!dialog.open) dialog.showModal();
}

/**
 * For a workbench in which nothing has been done yet.
 * @param {Circuit} circuit
 */
async function welcome(circuit) {
    if (!circuit.named) return openStart();
    const { works, origin } = await ask("starts");
    const work = works.find((each) => each.origin === origin);
    if (!work) return;
    setText("offer-text", `There is earlier work on ${work.title}, from ${describe(work)}.`);
    onClick("offer-take", () => begin("restore", { work: work.work }));
    byId("offer").hidden = false;
}

export function startStart() {
    let isFirst = true;

    onClick("open-start", openStart);
    onClick("offer-leave", () => (byId("offer").hidden = true));
    listen({
        circuit(circuit) {
            const welcomes = isFirst && circuit.untouched;
            isFirst = false;
            return welcomes && welcome(circuit);
        },
    });
}
