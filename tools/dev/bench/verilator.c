/* Verilator as a peer. Builds are kept in $VERILATOR_CACHE, under a hash of all that goes into them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "dev/bench/bench.h"
#include "export/verilog.h"

/* The flags that Verilator's manual gives for speed. */
static const char flags[] = "--cc --exe --build -O3 --x-assign fast --x-initial fast --noassert -Wno-fatal "
                            "-Wno-lint -MAKEFLAGS 'OPT_FAST=-O2 OPT_GLOBAL=-O2'";

/* Prints the seconds that its ticks took, and then the value of each port. */
static const char driver[] =
    "#include <chrono>\n"
    "#include <cstdio>\n"
    "#include <cstdlib>\n"
    "#include \"Vcircuit.h\"\n"
    "int main(int, char **argv) {\n"
    "    Vcircuit c;\n"
    "    c.clk = 0;\n"
    "    c.eval();\n"
    "    auto start = std::chrono::steady_clock::now();\n"
    "    for (long ticks = atol(argv[1]); ticks > 0; ticks--) {\n"
    "        c.clk = 1;\n"
    "        c.eval();\n"
    "        c.clk = 0;\n"
    "        c.eval();\n"
    "    }\n"
    "    std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;\n"
    "    printf(\"%.9f\\n\", took.count());\n"
    "    const IData *ports[] = {\n"
    "#include \"ports.h\"\n"
    "    };\n"
    "    for (const IData *port : ports)\n"
    "        printf(\"%d\\n\", (int)*port);\n"
    "}\n";

static void save(const char *folder, const char *name, const char *text, size_t size)
{
    if (!cmb_write_file(bench_format("%s/%s", folder, name), text, size, NULL))
        bench_fail("cannot write in %s", folder);
}

/* Returns the command that runs it. */
static const char *build(const cmb_verilog *verilog)
{
    const char *recipe = bench_format("%s%s%s", bench_capture("verilator --version"), flags, driver);
    uint64_t hash =
        cmb_hash_bytes(verilog->text.items, verilog->text.count) ^ cmb_hash_bytes(recipe, strlen(recipe));
    const char *folder =
        bench_format("%s/%016" PRIx64, bench_capture("printf %s \"${VERILATOR_CACHE:?}\""), hash);
    const char *quoted = bench_format("\"$VERILATOR_CACHE\"/%016" PRIx64, hash);
    cmb_text ports = {0};

    if (access(bench_format("%s/run", folder), X_OK) != 0) {
        fprintf(stderr, "Building with Verilator in %s. This takes minutes, and happens once.\n", folder);
        bench_capture(bench_format("mkdir -p %s", quoted));
        CMB_EACH (const cmb_verilog_port, port, verilog->ports)
            cmb_text_printf(&ports, "&c.%s,\n", port->name);
        save(folder, "circuit.v", verilog->text.items, verilog->text.count);
        save(folder, "driver.cpp", driver, sizeof driver - 1);
        save(folder, "ports.h", ports.items, ports.count);
        cmb_text_free(&ports);
        bench_capture(bench_format(
            "cd %s && MAKEFLAGS= verilator %s -j \"${JOBS:-1}\" circuit.v driver.cpp >build.log 2>&1 && "
            "mv obj_dir/Vcircuit run && rm -r obj_dir",
            quoted, flags));
    }
    return bench_format("%s/run", quoted);
}

static double time_verilator(const void *command)
{
    return strtod(bench_capture(command), NULL);
}

static void expect_same_wires(cmb_sim *sim, const cmb_verilog *verilog, const char *printed)
{
    cmb_set wire = {0};
    char *at;

    strtod(printed, &at);
    CMB_EACH (const cmb_verilog_port, port, verilog->ports) {
        char *start = at;
        long theirs = strtol(start, &at, 10);

        cmb_sim_wire(sim, port->wire, port->x, port->y, &wire);
        if (at == start || theirs != cmb_set_get(&wire, port->signal))
            bench_fail("%s is %" PRId32 ", but Verilator has %ld", port->name,
                       cmb_set_get(&wire, port->signal), theirs);
    }
    cmb_set_free(&wire);
}

bool bench_verilate(const bench_run *run, bench_side *verilator)
{
    cmb_verilog verilog = {0};
    cmb_diags diags = {0};

    if (!bench_has_program("verilator"))
        return false;
    cmb_sim *sim = bench_open(run);

    if (!cmb_verilog_make(&verilog, sim, &diags))
        bench_fail("%s", diags.list.items[0].message);
    const char *command = bench_format("%s %" PRId64, build(&verilog), run->ticks);

    bench_advance(sim, run->ticks);
    expect_same_wires(sim, &verilog, bench_capture(command));
    cmb_verilog_free(&verilog);
    cmb_sim_free(sim);
    *verilator = (bench_side){"Verilator", time_verilator, command};
    return true;
}
