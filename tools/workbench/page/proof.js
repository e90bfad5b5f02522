// Proving the cell, and showing where it goes wrong.

import { askBeside } from "./api.js";
import { byId, grouped, messageOf, onClick, setText, typed } from "./dom.js";
import { sendText } from "./editor.js";
import { inspect } from "./inspector.js";
import { reveal } from "./layout.js";
import { change, listen, nextStatus, run } from "./run.js";
import { showPlan } from "./stage.js";
import { siteAt } from "./tools.js";

/** @import {Counterexample, Status} from "./types.js" */

const report = byId("proof");

let underWay = new AbortController();
/** The netlist that the report is about. */
let provedEdition = -1;
let faultTick = 0;

/**
 * @param {string} text
 * @param {string} verdict
 */
function say(text, verdict) {
    report.textContent = text;
    report.dataset.verdict = verdict;
    byId("to-fault").hidden = true;
}

/** @param {Counterexample} counterexample */
async function show({ pattern, x, y, tick }) {
    await change("counterexample", { pattern });
    await nextStatus();
    await showPlan(false);
    const site = await siteAt({ x, y });
    if (site) inspect(site);
    faultTick = tick;
    setText("to-fault", `Run to tick ${grouped(tick)}`);
    byId("to-fault").hidden = false;
    report.append("\nThe pattern is on the board, with that cell chosen.");
}

export async function prove() {
    underWay.abort();
    const { signal } = (underWay = new AbortController());
    reveal("proof");
    say("Proving…", "");
    provedEdition = -1;
    await sendText();
    const { edition } = await nextStatus();
    try {
        const answer = await askBeside(
            "prove",
            { edge: typed("proof-edge", HTMLSelectElement).value },
            { cancel: signal },
        );
        if (signal.aborted) return;
        provedEdition = edition;
        say(answer.report, answer.verdict);
        if (answer.counterexample && run.status?.edition === edition) await show(answer.counterexample);
        if (run.status) showStatus(run.status);
    } catch (error) {
        if (!signal.aborted) say(messageOf(error), "error");
    }
}

/** @param {Status} status */
function showStatus({ hasBoardAside, edition }) {
    byId("board-back").hidden = !hasBoardAside;
    report.classList.toggle("outdated", provedEdition >= 0 && edition !== provedEdition);
}

export function startProof() {
    onClick("prove", prove);
    onClick("prove-again", prove);
    onClick("board-back", () => change("board-back").then(() => (byId("to-fault").hidden = true)));
    onClick("to-fault", () => change("go-to", { tick: faultTick, runs: true }));
    listen({ status: showStatus });
}
