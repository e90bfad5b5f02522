// Finding one's way in a large circuit: search by name or signal, and the entries of its book.

import { ask } from "./api.js";
import { byId, coalesced, counted, listItem, make, typed } from "./dom.js";
import { choosePart, chosen, inspect } from "./inspector.js";
import { chooseTab, reveal } from "./layout.js";
import { change, listen } from "./run.js";
import { areaOf, camera, stage } from "./stage.js";

/** @import {Circuit, Entry, Match} from "./types.js" */

const query = typed("find", HTMLInputElement);

/** @param {Match} match */
async function show({ id, wire }) {
    await inspect({ ...chosen.site, id });
    if (wire !== undefined) await choosePart({ kind: "wire", number: wire, dx: 0, dy: 0 });
    if (stage.chosen) camera.include(areaOf(stage.chosen));
    reveal("schematic");
}

const find = coalesced(async () => {
    const text = query.value.trim();
    const { matches, total } = text ? await ask("find", { text }) : { matches: [], total: 0 };
    const summary =
        total > matches.length
            ? `The first ${matches.length} of ${total}.`
            : text && !total
              ? "Nothing matches."
              : "";
    byId("matches").replaceChildren(
        ...matches.map((match) => listItem(match.name, match.reason, () => show(match))),
        make("p", "faint", summary),
    );
});

/** @param {Entry} entry */
function itemOf({ path, label, depth, entities, opens, chosen: isOpen }) {
    const item = listItem(
        `${path} ${label ?? ""}`,
        opens ? counted(entities, "entity", "entities") : "",
        () => change("entry", { path }),
    );
    item.disabled = !opens;
    item.style.paddingLeft = `${depth}em`;
    item.setAttribute("aria-pressed", String(isOpen));
    return item;
}

const listBook = coalesced(async () => {
    const { entries } = await ask("book");
    const hadFocus = byId("entries").contains(document.activeElement);
    const items = entries.map(itemOf);
    byId("book-part").hidden = entries.length === 0;
    byId("entries").replaceChildren(...items);
    if (hadFocus) items[entries.findIndex((entry) => entry.chosen)]?.focus();
});

/**
 * @param {Circuit} circuit
 * @param {boolean} isNew
 */
function meet(circuit, isNew) {
    if (isNew) chooseTab(circuit.isBlueprint ? "parts-pane" : "netlist-pane");
    if (isNew) listBook();
    find();
}

export function startParts() {
    query.addEventListener("input", find);
    listen({ circuit: meet });
}
