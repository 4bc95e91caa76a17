#include "md/tuned/engine.h"

#include "base/memory.h"
#include "md/nve.h"
#include "md/tuned/neighbor_limit.h"

#include <stdlib.h>

/* Within so many atom sizes of a tile's center, floats keep the force error under 1e-5. */
static const double float_radius = 16;

/* Tiles get this small only where atoms have thousands of neighbors. */
enum { FEW_ATOMS = 128 };

static void upload_reaches(MdTuned *tuned, MdSystem *system) {
    double *table = BASE_NEW(double, MD_MAX_TYPES *MD_MAX_TYPES);
    tuned->reaches_differ = false;
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++) {
            const double reach = system->pair->cutoff[i][j] + system->neighbor.skin;
            table[i * MD_MAX_TYPES + j] = reach * reach;
            tuned->reaches_differ |= reach != system->neighbor.reach;
        }
    port_copy_bytes(system->exec, tuned->reach_squared.data, table,
                    sizeof *table * MD_MAX_TYPES * MD_MAX_TYPES);
    free(table);
}

static Status prepare(MdSystem *system) {
    PortExec *exec = system->exec;
    if (!system->engine_state) {
        MdTuned *tuned = system->engine_state = BASE_NEW(MdTuned, 1);
        tuned->group = exec->wide_teams ? exec->warp : MD_SIMD_GROUP;
        PORT_CREATE(exec, &tuned->device_report, "build report", MD_REPORT_LENGTH);
        PORT_CREATE(exec, &tuned->reach_squared, "squared reach",
                    (int64_t)MD_MAX_TYPES * MD_MAX_TYPES);
    }
    MdTuned *tuned = system->engine_state;
    tuned->neighbors = 0;
    upload_reaches(tuned, system);
    return md_neighbor_limit_check_early(system);
}

static void release(MdSystem *system) {
    MdTuned *tuned = system->engine_state;
    PORT_DESTROY(&tuned->tiles.tile);
    PORT_DESTROY(&tuned->tiles.staged);
    PORT_DESTROY(&tuned->tiles.chunks);
    PORT_DESTROY(&tuned->tiles.length);
    PORT_DESTROY(&tuned->column_start);
    PORT_DESTROY(&tuned->device_report);
    PORT_DESTROY(&tuned->reach_squared);
    free(tuned);
}

static MdCellShape cell_shape(MdSystem *system) {
    MdTuned *tuned = system->engine_state;
    tuned->plan = md_plan_tiles(system, tuned->group, tuned->neighbors);
    return tuned->plan.shape;
}

MdTiles md_tuned_tiles(const MdSystem *system) {
    const MdTuned *tuned = system->engine_state;
    MdTiles tiles = tuned->tiles;
    tiles.x = system->atoms.x;
    for (int code = 0; code < MD_SHIFTS; code++)
        for (int d = 0, rest = code; d < 3; d++, rest /= 3)
            tiles.shift[code][d] = (rest % 3 - 1) * md_box_length(&system->domain.box, d);
    return tiles;
}

static int column_count(const MdCells *cells) {
    return cells->count[0] / cells->bundle[0] * (cells->count[1] / cells->bundle[1]);
}

static void cut_columns(MdTuned *tuned, MdSystem *system) {
    const MdCells *cells = &system->cells;
    const MdPlan *plan = &tuned->plan;
    const int columns = column_count(cells);
    const double layers = fmin(ceil(plan->height * cells->inverse_edge[2]), cells->count[2]);
    PORT_RESERVE(system->exec, &tuned->column_start, "first tile of column", columns + 1);
    const MdCutArgs args = {*cells,
                            system->atoms.x,
                            tuned->tiles.tile,
                            tuned->column_start,
                            tuned->device_report,
                            columns,
                            plan->most_atoms,
                            plan->least_tiles,
                            (int)layers,
                            tuned->tile_room,
                            tuned->row_room};
    md_tiles_count_in_column(system->exec, columns, &args);
    port_scan_longs(system->exec, tuned->column_start, columns);
    md_tiles_cut_column(system->exec, columns, &args);
}

static int claim(int *size, int64_t bytes) {
    const int start = *size;
    *size += (int)port_round_up(bytes, 64);
    return start;
}

static MdBuildScratch lay_scratch(const MdTuned *tuned, bool wide) {
    const int64_t atoms = tuned->plan.most_atoms, slots = tuned->tiles.slot_room + MD_SLOT_SLACK;
    MdBuildScratch scratch = {0};
    claim(&scratch.size, sizeof(MdBuildHead));
    scratch.bounds = claim(&scratch.size, (atoms / tuned->group + 1) * (int64_t)sizeof(MdBox));
    scratch.run_start = claim(&scratch.size, 4 * ((int64_t)tuned->run_room + 1));
    scratch.candidates = claim(&scratch.size, 4 * (int64_t)tuned->candidate_room);
    scratch.ranks = claim(&scratch.size, wide ? 4 * ((int64_t)tuned->candidate_room + 1) : 0);
    const int64_t spare_end = scratch.candidates + 2 * (wide ? MD_MOST_SPARE * MD_MAX_LANES : 0);
    if (scratch.size < spare_end) claim(&scratch.size, spare_end - scratch.size);
    scratch.own_slot = claim(&scratch.size, 2 * (atoms + 1));
    scratch.points = claim(&scratch.size, 16 * slots);
    scratch.types = claim(&scratch.size, slots);
    const int64_t list = (int64_t)tuned->tiles.chunk_room * MD_CHUNK + MD_SLOT_SLACK;
    scratch.search =
        claim(&scratch.size, wide ? 0 : slots * MD_SEARCH_BYTES + 2 * list * MD_SIMD_GROUP);
    return scratch;
}

static void fill_lists(MdTuned *tuned, MdSystem *system) {
    const bool wide = system->exec->wide_teams;
    const MdNeighbor *neighbor = &system->neighbor;
    const double likely = 1 - 0.7 * neighbor->skin / neighbor->reach;
    const MdBuildArgs args = {.tiles = md_tuned_tiles(system),
                              .cells = system->cells,
                              .report = tuned->device_report,
                              .reach_squared = tuned->reach_squared,
                              .reach = neighbor->reach,
                              .float_radius = float_radius * system->pair->length_scale,
                              .unlikely_band =
                                  system->pair->trims_from > 0 ? (float)(1 - likely * likely) : 0,
                              .wraps = {neighbor->wraps[0], neighbor->wraps[1], neighbor->wraps[2]},
                              .reaches_differ = tuned->reaches_differ,
                              .tags_types = system->pair->tags_types,
                              .scattered = tuned->plan.most_atoms <= 2 * tuned->group,
                              .run_room = tuned->run_room,
                              .candidate_room = tuned->candidate_room,
                              .row_room = tuned->row_room,
                              .scratch = lay_scratch(tuned, wide)};
    /* Lanes without an atom of their own still help to stage. */
    tuned->lanes = !wide ? 1 : tuned->plan.most_atoms > 256 ? MD_MAX_LANES : 256;
    md_tiles_build(system->exec,
                   (PortTeams){tuned->tile_room, tuned->lanes, (size_t)args.scratch.size}, &args);
}

/* A little more than is needed. */
static int ample(int64_t need, int step) {
    return (int)port_round_up(need + need / 32 + 1, step);
}

/* Returns whether there was room enough. */
static bool grow(int *room, int64_t need, int step) {
    if (need <= *room) return true;
    *room = ample(need, step);
    return false;
}

static void make_room(MdTuned *tuned, PortExec *exec) {
    MdTiles *tiles = &tuned->tiles;
    PORT_RESERVE(exec, &tiles->tile, "tiles", tuned->tile_room);
    PORT_RESERVE(exec, &tiles->staged, "staged atoms",
                 (int64_t)tuned->tile_room * tiles->slot_room);
    PORT_RESERVE(exec, &tiles->length, "list lengths", tuned->row_room);
    PORT_RESERVE(exec, &tiles->chunks, "neighbor lists",
                 (int64_t)tuned->row_room * tiles->chunk_room);
}

/* Whether the last build had room for everything. If not, the next will have more. */
static bool had_room(MdTuned *tuned) {
    const int64_t *need = tuned->report;
    const int64_t chunks = port_divide_up(need[MD_NEED_LENGTH], MD_CHUNK);
    MdTiles *tiles = &tuned->tiles;
    bool enough = grow(&tuned->tile_room, need[MD_NEED_TILES], 1);
    enough &= grow(&tuned->row_room, need[MD_NEED_ROWS], tuned->group);
    enough &= grow(&tuned->run_room, need[MD_NEED_RUNS], 64);
    enough &= grow(&tuned->candidate_room, need[MD_NEED_CANDIDATES], 256);
    enough &= grow(&tiles->slot_room, need[MD_NEED_SLOTS], 128);
    enough &= grow(&tiles->chunk_room, chunks, 1);
    return enough;
}

/* Gives up scratch that an uneven start took, since on a GPU it keeps other teams out. */
static void shrink_room(MdTuned *tuned) {
    const int64_t *need = tuned->report;
    const int slots = ample(need[MD_NEED_SLOTS], 128),
              candidates = ample(need[MD_NEED_CANDIDATES], 256);
    if (tuned->run_room > 4 * need[MD_NEED_RUNS] + 256)
        tuned->run_room = ample(need[MD_NEED_RUNS], 64);
    if (tuned->candidate_room > 3 * candidates / 2) tuned->candidate_room = candidates;
    if (tuned->tiles.slot_room > 3 * slots / 2) tuned->tiles.slot_room = slots;
}

/* Guesses the room for a liquid, so that most runs allocate their lists just once. */
static void guess_room(MdTuned *tuned, const MdSystem *system) {
    const double reach = system->neighbor.reach, density = tuned->plan.density;
    const double neighbors = fmin(4 * M_PI / 3 * reach * reach * reach * density, MD_MAX_SLOTS);
    const double edge = cbrt(tuned->plan.most_atoms / density) + 2 * reach;
    tuned->tiles.chunk_room = (int)((neighbors + 2.5 * sqrt(neighbors)) / MD_CHUNK) + 1;
    if (tuned->tiles.chunk_room < MD_LEAST_CHUNKS) tuned->tiles.chunk_room = MD_LEAST_CHUNKS;
    const double slots = fmin(edge * edge * edge * density, MD_MAX_SLOTS);
    tuned->tiles.slot_room = ample((int64_t)(1.05 * slots), 128);
    tuned->candidate_room = ample((int64_t)(1.3 * slots), 256);
    tuned->run_room = 256;
}

static Status build(MdSystem *system) {
    MdTuned *tuned = system->engine_state;
    if (tuned->run_room == 0)
        guess_room(tuned, system);
    else
        shrink_room(tuned);
    /* A run's first build looks for an atom with too many neighbors once its tiles grow small. */
    bool sampled = tuned->neighbors > 0;
    for (;;) {
        if (!sampled && tuned->plan.most_atoms <= FEW_ATOMS) {
            TRY(md_neighbor_limit_check_sample(system));
            sampled = true;
        }
        make_room(tuned, system->exec);
        cut_columns(tuned, system);
        fill_lists(tuned, system);
        port_copy_bytes(system->exec, tuned->report, tuned->device_report.data,
                        sizeof tuned->report);
        if (tuned->report[MD_NEED_SLOTS] <= MD_MAX_SLOTS) {
            if (had_room(tuned)) break;
        } else if (tuned->plan.most_atoms > 1) {
            tuned->plan.most_atoms /= 2;
        } else {
            return md_neighbor_limit_check(system,
                                           (double)tuned->report[MD_NEED_SLOTS] - MD_BANKS - 1);
        }
    }
    tuned->neighbors = (double)tuned->report[MD_COUNT_NEIGHBORS] / fmax(system->atoms.count, 1);
    return STATUS_OK;
}

static void force(MdSystem *system, const MdForceRequest *request) {
    system->pair->style->compute(system->pair, system, request);
}

static int64_t neighbor_count(MdSystem *system) {
    return ((const MdTuned *)system->engine_state)->report[MD_COUNT_NEIGHBORS];
}

const MdEngine md_engine_tuned = {.name = "tuned",
                                  .fuses = true,
                                  .wraps = true,
                                  .prepare = prepare,
                                  .release = release,
                                  .cell_shape = cell_shape,
                                  .build = build,
                                  .force = force,
                                  .neighbor_count = neighbor_count,
                                  .kick_drift = md_nve_kick_drift,
                                  .kick = md_nve_kick};
