// One table of scenarios, played through the command line, Lua, combsim.h and the workbench's server.
// The populations are Golly's, and the other values follow from the game's rules.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import { program, startWorkbench } from "../browser/workbench.mjs";

const gun = resolve(process.env.ROOT, "examples/glider-gun.lua");

writeFileSync(
    "sum.net",
    "wire w, sum\nkey: button A = 5 out w id 1\nadd: A + 0 -> A in w, sum out sum id 2\n",
);
writeFileSync("seeds.rle", "x = 2, y = 1, rule = B2/S\n2o!\n");
writeFileSync("torus.rle", "x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!\n");
writeFileSync(
    "dice.net",
    "wire w, out\nconstant A = 1, B = 2, C = 3 out w\nselect random every 1 in w out out\n",
);
writeFileSync(
    "tock.lua",
    '/c script.on_nth_tick(4, function() combsim.find_unit("key").get_control_behavior().enabled = true end)',
);
writeFileSync(
    "scale.net",
    "param factor = 2\nwire w, sum\nk: constant A = 5 out w\nA * factor -> A in w out sum\n",
);
writeFileSync("tally.net", "wire w, sum\nk: constant A = 1 out w\nA + 0 -> A in w, sum out sum\n");
writeFileSync("steps.csv", "tick,k:A\n2,10\n4,0\n");
writeFileSync(
    "maker.net",
    `game 2.1\nwire sum\nmachine "assembling-machine-2" ingredients in sum extra '{"recipe": "pipe"}'\n`,
);
writeFileSync("dump.json", '{"recipe": {"pipe": {"ingredients": [["iron-plate", 3]]}}}');
writeFileSync("off.lua", "/c game.player.selected.get_control_behavior().enabled = false");
// Each cell takes the state of its western neighbour.
mkdirSync("tables", { recursive: true });
writeFileSync(
    "tables/Drift.rule",
    "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n" +
        [..."abcde"].map((name) => `var ${name}={0,1,2}\n`).join("") +
        "a,b,c,d,e,e\n",
);
writeFileSync("drift.rle", "x = 2, y = 1, rule = Drift\nAB!\n");
spawnSync(program, ["run", "glider", "--gens", "8", "--save", "glider.snap"]);

// `wire` is [name, x, y, signal], and `edit` is [entity number, formula].
const state = ["state", 1, 1, "A"];
const sum = ["sum", 0, 0, "A"];
const scenarios = {
    "a pattern with no board": {
        circuit: "life",
        options: { pattern: "glider-gun" },
        ticks: 2000,
        wire: state,
        want: { tick: 2000, generation: 1000, population: 213 },
    },
    "a pattern where the circuit would be, with its own rule": {
        circuit: "seeds.rle",
        ticks: 1,
        wire: ["state", 0, -1, "A"],
        want: { population: 4, value: 1 },
    },
    "a file's own torus": { circuit: "torus.rle", ticks: 320, wire: state, want: { population: 5 } },
    "a rule and a soup": {
        options: { rule: "B36/S23", soup: "0.4", seed: "7", grid: "20x12", edge: "wrap" },
        ticks: 30,
        wire: state,
        want: { generation: 30 },
    },
    "the gun's script, twice": {
        circuit: "life",
        options: { grid: "48x32", script: [gun, gun] },
        ticks: 60,
        wire: state,
        want: { tick: 120, generation: 30, population: 41 },
    },
    "the same with another pause": {
        circuit: "life",
        options: { grid: "48x32", script: [gun, gun], settle: "7" },
        ticks: 60,
        wire: state,
        want: { tick: 67, generation: 30, population: 41 },
    },
    "a snapshot on another engine": {
        circuit: "glider.snap",
        options: { engine: "reference" },
        ticks: 4,
        wire: state,
        want: { generation: 12, population: 5 },
    },
    presses: {
        circuit: "sum.net",
        options: { press: ["key@2", "1@5"] },
        ticks: 9,
        wire: sum,
        want: { value: 10 },
    },
    "a tick handler": {
        circuit: "sum.net",
        options: { script: "tock.lua" },
        ticks: 11,
        wire: sum,
        want: { value: 15 },
    },
    "a seeded selector": {
        circuit: "dice.net",
        options: { seed: "3" },
        ticks: 17,
        wire: ["out", 0, 0, "B"],
        want: {},
    },
    "a parameter": { circuit: "scale.net", options: { param: "factor=7" }, want: { value: 35 } },
    "a table of stimulus, a value and a pulse": {
        circuit: "tally.net",
        options: { stimulus: "steps.csv", set: "k:A=100@7", pulse: "k:A=1000@5" },
        ticks: 9,
        want: { value: 2 * 1 + 2 * 10 + 1000 + 2 * 100 },
    },
    "the game's recipes": {
        circuit: "maker.net",
        options: { "game-data": "dump.json" },
        wire: ["sum", 0, 0, "iron-plate"],
        want: { value: 3 },
    },
    "a script with a selected entity": {
        circuit: "tally.net",
        options: { select: "k", script: "off.lua" },
        ticks: 9,
        want: { value: 1 },
    },
    "a tile of several cells, on a grid that cuts it": {
        circuit: "life-small-tile",
        options: { pattern: "pulsar", grid: "19x18" },
        ticks: 4,
        wire: ["patch01", 1, 0, "V"],
        want: { generation: 4, population: 56 },
    },
    "a rule file": {
        circuit: "drift.rle",
        options: { rules: "tables" },
        ticks: 12,
        wire: state,
        want: { population: 2 },
    },
    "a parameter that the circuit lacks": {
        circuit: "scale.net",
        options: { param: "facter=7" },
        error: "no parameter named 'facter'",
    },
    "a folder of rules that is not there": {
        circuit: "life",
        options: { rules: "nowhere" },
        error: "no folder 'nowhere'",
    },
    "an edit": { circuit: "sum.net", edit: [2, "A + 3 -> A"], ticks: 4, wire: sum, want: { value: 12 } },
    "an edit of the wrong kind": {
        circuit: "sum.net",
        edit: [2, "A > 0 -> A"],
        error: "into another kind of unit",
    },
    "a rule that the cell does not play": {
        circuit: "life",
        options: { rule: "B2/S" },
        error: "this circuit plays B3/S23",
    },
    "a pattern that does not fit": {
        circuit: "pulsar",
        options: { grid: "5x5" },
        error: "needs a grid of 13x13",
    },
    "a cell that cannot fill a plane": {
        circuit: "life-chest",
        options: { pattern: "glider", script: gun },
        error: "a board with --grid",
    },
};

function execute(command, words, input) {
    const { status, stdout, stderr } = spawnSync(command, words, { input, encoding: "utf8" });
    if (status !== 0) throw new Error(stderr);
    return { stdout, stderr };
}

const pairsOf = (options = {}) =>
    Object.entries(options).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
const wordsOf = ({ circuit, options }) => [
    ...(circuit ? [circuit] : []),
    ...pairsOf(options).flatMap(([name, value]) => [`--${name}`, value]),
];
const probeOf = ([name, x, y, signal]) => `${name}@${x},${y}:${signal}`;

function luaAfterOpening({ edit, ticks, wire: [name, x, y, signal] }) {
    return `${edit ? `sim:unit(${edit[0]}):set("${edit[1]}")` : ""} sim:step(${ticks})
        io.write("@", sim.tick, " ", sim:wire("${name}", ${x}, ${y}):read("${signal}"), " ", sim.generation or "", " ",
            sim.period and sim:population() or "", "\\n", sim.period and sim:report("rle") or "")`.replaceAll(
        "\n",
        " ",
    );
}

function fromLua(stdout) {
    const [, tick, value, generation, population, rle] = stdout.match(/@(\d+) (-?\d+) (\d*) (\d*)\n(.*)/s);
    return {
        tick: +tick,
        value: +value,
        ...(rle && { generation: +generation, population: +population, rle }),
    };
}

const frontEnds = {
    // Only its prompt can edit a formula.
    "the command line"(scenario) {
        if (scenario.edit)
            return fromLua(
                execute(program, ["console", ...wordsOf(scenario)], luaAfterOpening(scenario)).stdout,
            );
        const combsim = (command, ...more) =>
            execute(program, [command, ...wordsOf(scenario), "--ticks", `${scenario.ticks}`, ...more]);
        const [, generation, tick, population] = combsim("run").stderr.match(
            /(?:generation (\d+), )?tick (\d+)(?:: population (\d+))?/,
        );
        const value = +combsim("why", probeOf(scenario.wire)).stdout.match(/ = (-?\d+)/)[1];
        const board = generation && { generation: +generation, population: +population };
        return {
            tick: +tick,
            value,
            ...board,
            ...(board && { rle: combsim("run", "--print", "rle").stdout }),
        };
    },
    Lua(scenario) {
        const fields = Object.entries({ circuit: scenario.circuit, ...scenario.options })
            .filter(([, value]) => value)
            .map(
                ([name, value]) =>
                    `${name.replace("-", "_")} = ${JSON.stringify(value).replace(/^\[(.*)\]$/, "{$1}")}`,
            );
        writeFileSync("scenario.lua", `local sim = combsim.open { ${fields} } ${luaAfterOpening(scenario)}`);
        return fromLua(execute(program, ["script", "scenario.lua"]).stdout);
    },
    C({ circuit = "", options, edit = ["", ""], ticks, wire }) {
        const words = [circuit, ticks, probeOf(wire), ...edit, ...pairsOf(options).flat()].map(String);
        const { stdout } = execute(resolve(process.env.BUILD, "tests/frontends/library"), words);
        const [, tick, value, rle] = stdout.match(/(\d+) (-?\d+)\n(.*)/s);
        return { tick: +tick, value: +value, ...(rle && { rle }) };
    },
    async "the workbench"(scenario) {
        const { edit, ticks, wire } = scenario;
        const workbench = await startWorkbench(...wordsOf(scenario), "--ticks", `${edit ? 0 : ticks}`);
        async function ask(name, body) {
            const answer = await workbench.ask(name, body);
            if (answer.error) throw new Error(answer.error);
            return answer;
        }
        try {
            if (edit) await ask("formula", { x: 0, y: 0, id: edit[0], formula: edit[1] });
            for (let tick = 0; edit && tick < ticks; tick++) await ask("step", { by: 1, tick: true });
            const view = { version: -1, logged: 0, x: 0, y: 0, width: 1, height: 1, shrink: 1 };
            const { tick, generation, population } = (await ask("frame", view)).status;
            const { signals } = await ask("wire", { name: probeOf(wire) });
            const value = new Map(signals).get(wire[3]) ?? 0;
            const board = generation !== undefined && {
                generation,
                population,
                rle: (await ask("export", { format: "rle" })).bytes.toString(),
            };
            return { tick, value, ...board };
        } finally {
            await workbench.stop();
        }
    },
};

for (const [title, given] of Object.entries(scenarios)) {
    const scenario = { ticks: 1, wire: sum, ...given };
    await test(title, async () => {
        const agreed = { ...scenario.want };
        for (const [name, play] of Object.entries(frontEnds)) {
            if (scenario.error) {
                await assert.rejects(async () => play(scenario), new RegExp(scenario.error), name);
                continue;
            }
            const answer = await play(scenario);
            // combsim.h has no call for these two; its RLE stands for them.
            const lacking = name === "C" &&
                answer.rle && { generation: agreed.generation, population: agreed.population };
            assert.deepEqual({ ...answer, ...lacking }, { ...answer, ...agreed }, name);
            Object.assign(agreed, answer);
        }
    });
}
