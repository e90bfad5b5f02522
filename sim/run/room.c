#include "run/room.h"

#include <inttypes.h>
#include <stdio.h>

#include "engine/lattice/lattice.h"
#include "run/cells.h"

/* No cell's chunk takes more, so a board with this much for each needs no sample. */
enum { AMPLE_CHUNK_BYTES = 1 << 20, SAMPLE_GENERATIONS = 2 };

/* What a chunk of soup takes on the lattice engine, which is the most frugal with one. 0 if it cannot run. */
static size_t sample_chunk_bytes(const cmb_circuit *circuit)
{
    cmb_rect area =
        cmb_cells_of(&circuit->cell, cmb_tiles_over(&circuit->cell, (cmb_rect){0, 0, CMB_CHUNK, CMB_CHUNK}));
    cmb_sim *sample =
        cmb_sim_new(cmb_circuit_copy(circuit), (cmb_grid){area.width, area.height, CMB_EDGE_WRAP},
                    &cmb_lattice_engine, &(cmb_engine_options){.threads = 1}, 0, NULL);
    cmb_board soup = {0};

    if (!sample)
        return 0;
    uint8_t *cells = cmb_board_make_chunk(&soup, 0, 0);

    for (size_t i = 0; i < (size_t)CMB_CHUNK * CMB_CHUNK; i++)
        cells[i] = (uint8_t)(cmb_hash_mix(i) % (uint64_t)circuit->cell.fields[0].states);
    if (cmb_sim_load(sample, &soup, NULL))
        cmb_sim_run(sample, (int64_t)SAMPLE_GENERATIONS * circuit->cell.period, NULL);
    size_t bytes = cmb_lattice_costs_of(sample->engine).block_bytes;

    cmb_board_free(&soup);
    cmb_sim_free(sample);
    return bytes / (size_t)cmb_cell_count(&circuit->cell); /* the engine's blocks are of tiles */
}

/* A step writes the chunks that it computes beside those that it reads. */
static bool check_chunks(const cmb_sim *sim, const char *what, double read, double computed, cmb_diags *diags)
{
    double chunks = read + computed, memory = (double)cmb_engine_memory(&sim->options);
    double needed =
        chunks * AMPLE_CHUNK_BYTES <= memory ? 0 : chunks * (double)sample_chunk_bytes(sim->world.circuit);

    if (needed <= memory)
        return true;
    cmb_fail(diags, "%s needs %.0f MB of memory, and the limit is %.0f MB", what, needed / (1 << 20),
             memory / (1 << 20));
    return cmb_hint(diags, "--memory sets the limit, which by default is half of what the machine allows");
}

bool cmb_sim_check_room(const cmb_sim *sim, int64_t width, int64_t height, cmb_diags *diags)
{
    int64_t columns = (width + CMB_CHUNK - 1) / CMB_CHUNK, rows = (height + CMB_CHUNK - 1) / CMB_CHUNK;
    int64_t rim = sim->world.grid.edge == CMB_EDGE_OPEN ? 2 : 0;
    char what[64];

    snprintf(what, sizeof what, "a soup of %" PRId64 "x%" PRId64, width, height);
    return check_chunks(sim, what, (double)(columns * rows), (double)((columns + rim) * (rows + rim)), diags);
}

bool cmb_sim_check_pattern_room(const cmb_sim *sim, const cmb_board *cells, cmb_diags *diags)
{
    double chunks = (double)cells->chunks.count;

    return sim->engine->type != &cmb_lattice_engine ||
           check_chunks(sim, "the pattern", chunks, chunks, diags) ||
           cmb_hint(diags, "--engine hashlife needs less for a pattern that repeats");
}
