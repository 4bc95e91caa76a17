#include "md/neighbor/tiles/lists.h"

#include "base/memory.h"
#include "md/neighbor/tiles/neighbor_limit.h"

#include <stdlib.h>

/* Tiles get this small only where atoms have thousands of neighbors. */
enum { FEW_ATOMS = 128 };

static void upload_reaches(MdTileLists *lists, MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    double *table = BASE_NEW(double, MD_MAX_TYPES *MD_MAX_TYPES);
    lists->reaches_differ = false;
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++) {
            const double reach = neighbor->request->cutoff[i][j] + neighbor->skin;
            table[i * MD_MAX_TYPES + j] = reach * reach;
            lists->reaches_differ |= reach != neighbor->reach;
        }
    port_copy_bytes(system->exec, lists->reach_squared.data, table,
                    sizeof *table * MD_MAX_TYPES * MD_MAX_TYPES);
    free(table);
}

static Status prepare(MdNeighbor *neighbor) {
    PortExec *exec = neighbor->system->exec;
    if (!neighbor->lists) {
        MdTileLists *lists = neighbor->lists = BASE_NEW(MdTileLists, 1);
        lists->group = exec->wide_teams ? exec->warp : MD_SIMD_GROUP;
        PORT_CREATE(exec, &lists->device_report, "build report", MD_REPORT_LENGTH);
        PORT_CREATE(exec, &lists->reach_squared, "squared reach",
                    (int64_t)MD_MAX_TYPES * MD_MAX_TYPES);
    }
    MdTileLists *lists = neighbor->lists;
    lists->neighbors = 0;
    upload_reaches(lists, neighbor);
    return md_neighbor_limit_check_early(neighbor);
}

static void release(MdNeighbor *neighbor) {
    MdTileLists *lists = neighbor->lists;
    PORT_DESTROY(&lists->tiles.tile);
    PORT_DESTROY(&lists->tiles.staged);
    PORT_DESTROY(&lists->tiles.chunks);
    PORT_DESTROY(&lists->tiles.length);
    PORT_DESTROY(&lists->column_start);
    PORT_DESTROY(&lists->device_report);
    PORT_DESTROY(&lists->reach_squared);
    free(lists);
}

static MdCellShape cell_shape(MdNeighbor *neighbor) {
    MdTileLists *lists = neighbor->lists;
    lists->plan = md_plan_tiles(neighbor, lists->group, lists->neighbors);
    return lists->plan.shape;
}

MdTiles md_tile_lists_view(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    const MdTileLists *lists = neighbor->lists;
    MdTiles tiles = lists->tiles;
    tiles.x = system->atoms.x;
    for (int code = 0; code < MD_SHIFTS; code++)
        for (int d = 0, rest = code; d < 3; d++, rest /= 3)
            tiles.shift[code][d] = (rest % 3 - 1) * md_box_length(&system->domain.box, d);
    return tiles;
}

static int column_count(const MdCells *cells) {
    return cells->count[0] / cells->bundle[0] * (cells->count[1] / cells->bundle[1]);
}

static void cut_columns(MdTileLists *lists, MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    const MdCells *cells = &neighbor->cells;
    const MdPlan *plan = &lists->plan;
    const int columns = column_count(cells);
    const double layers = fmin(ceil(plan->height * cells->inverse_edge[2]), cells->count[2]);
    PORT_RESERVE(system->exec, &lists->column_start, "first tile of column", columns + 1);
    const MdCutArgs args = {*cells,
                            system->atoms.x,
                            lists->tiles.tile,
                            lists->column_start,
                            lists->device_report,
                            columns,
                            plan->most_atoms,
                            plan->least_tiles,
                            (int)layers,
                            lists->tile_room,
                            lists->row_room};
    md_tiles_count_in_column(system->exec, columns, &args);
    port_scan_longs(system->exec, lists->column_start, columns);
    md_tiles_cut_column(system->exec, columns, &args);
}

static int claim(int *size, int64_t bytes) {
    const int start = *size;
    *size += (int)port_round_up(bytes, 64);
    return start;
}

static MdBuildScratch lay_scratch(const MdTileLists *lists, bool wide) {
    const int64_t atoms = lists->plan.most_atoms, slots = lists->tiles.slot_room + MD_SLOT_SLACK;
    MdBuildScratch scratch = {0};
    claim(&scratch.size, sizeof(MdBuildHead));
    scratch.bounds = claim(&scratch.size, (atoms / lists->group + 1) * (int64_t)sizeof(MdBox));
    scratch.run_start = claim(&scratch.size, 4 * ((int64_t)lists->run_room + 1));
    scratch.candidates = claim(&scratch.size, 4 * (int64_t)lists->candidate_room);
    scratch.ranks = claim(&scratch.size, wide ? 4 * ((int64_t)lists->candidate_room + 1) : 0);
    const int64_t spare_end = scratch.candidates + 2 * (wide ? MD_MOST_SPARE * MD_MAX_LANES : 0);
    if (scratch.size < spare_end) claim(&scratch.size, spare_end - scratch.size);
    scratch.own_slot = claim(&scratch.size, 2 * (atoms + 1));
    scratch.points = claim(&scratch.size, 16 * slots);
    scratch.types = claim(&scratch.size, slots);
    const int64_t list = (int64_t)lists->tiles.chunk_room * MD_CHUNK + MD_SLOT_SLACK;
    scratch.search =
        claim(&scratch.size, wide ? 0 : slots * MD_SEARCH_BYTES + 2 * list * MD_SIMD_GROUP);
    return scratch;
}

/* Within this distance of a tile's center, floats keep the relative error of a force under 1e-5. In
 * a thin gas it is shorter, because there an atom's force is that of a single pair. */
static double float_radius(const MdTileLists *lists, const MdNeighbor *neighbor) {
    const double reach = neighbor->reach;
    const bool is_thin = 4 * M_PI / 3 * reach * reach * reach * lists->plan.density < 6;
    return (is_thin ? 6 : 16) * neighbor->request->length_scale;
}

static void fill_lists(MdTileLists *lists, MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    const bool wide = system->exec->wide_teams;
    const double likely = 1 - 0.7 * neighbor->skin / neighbor->reach;
    const MdBuildArgs args = {.tiles = md_tile_lists_view(neighbor),
                              .cells = neighbor->cells,
                              .report = lists->device_report,
                              .reach_squared = lists->reach_squared,
                              .reach = neighbor->reach,
                              .float_radius = float_radius(lists, neighbor),
                              .unlikely_band =
                                  neighbor->request->is_costly ? (float)(1 - likely * likely) : 0,
                              .wraps = {neighbor->wraps[0], neighbor->wraps[1], neighbor->wraps[2]},
                              .reaches_differ = lists->reaches_differ,
                              .tags_types = neighbor->request->tags_types,
                              .scattered = lists->plan.most_atoms <= 2 * lists->group,
                              .run_room = lists->run_room,
                              .candidate_room = lists->candidate_room,
                              .row_room = lists->row_room,
                              .scratch = lay_scratch(lists, wide)};
    /* Lanes without an atom of their own still help to stage. */
    lists->lanes = !wide ? 1 : lists->plan.most_atoms > 256 ? MD_MAX_LANES : 256;
    md_tiles_build(system->exec,
                   (PortTeams){lists->tile_room, lists->lanes, (size_t)args.scratch.size}, &args);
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

static void make_room(MdTileLists *lists, PortExec *exec) {
    MdTiles *tiles = &lists->tiles;
    PORT_RESERVE(exec, &tiles->tile, "tiles", lists->tile_room);
    PORT_RESERVE(exec, &tiles->staged, "staged atoms",
                 (int64_t)lists->tile_room * tiles->slot_room);
    PORT_RESERVE(exec, &tiles->length, "list lengths", lists->row_room);
    PORT_RESERVE(exec, &tiles->chunks, "neighbor lists",
                 (int64_t)lists->row_room * tiles->chunk_room);
}

/* Whether the last build had room for everything. If not, the next will have more. */
static bool had_room(MdTileLists *lists) {
    const int64_t *need = lists->report;
    const int64_t chunks = port_divide_up(need[MD_NEED_LENGTH], MD_CHUNK);
    MdTiles *tiles = &lists->tiles;
    bool enough = grow(&lists->tile_room, need[MD_NEED_TILES], 1);
    enough &= grow(&lists->row_room, need[MD_NEED_ROWS], lists->group);
    enough &= grow(&lists->run_room, need[MD_NEED_RUNS], 64);
    enough &= grow(&lists->candidate_room, need[MD_NEED_CANDIDATES], 256);
    enough &= grow(&tiles->slot_room, need[MD_NEED_SLOTS], 128);
    enough &= grow(&tiles->chunk_room, chunks, 1);
    return enough;
}

/* Gives up scratch that an uneven start took, since on a GPU it keeps other teams out. */
static void shrink_room(MdTileLists *lists) {
    const int64_t *need = lists->report;
    const int slots = ample(need[MD_NEED_SLOTS], 128),
              candidates = ample(need[MD_NEED_CANDIDATES], 256);
    if (lists->run_room > 4 * need[MD_NEED_RUNS] + 256)
        lists->run_room = ample(need[MD_NEED_RUNS], 64);
    if (lists->candidate_room > 3 * candidates / 2) lists->candidate_room = candidates;
    if (lists->tiles.slot_room > 3 * slots / 2) lists->tiles.slot_room = slots;
}

/* Guesses the room for a liquid, so that most runs allocate their lists just once. */
static void guess_room(MdTileLists *lists, const MdNeighbor *neighbor) {
    const double reach = neighbor->reach, density = lists->plan.density;
    const double neighbors = fmin(4 * M_PI / 3 * reach * reach * reach * density, MD_MAX_SLOTS);
    const double edge = cbrt(lists->plan.most_atoms / density) + 2 * reach;
    lists->tiles.chunk_room = (int)((neighbors + 2.5 * sqrt(neighbors)) / MD_CHUNK) + 1;
    if (lists->tiles.chunk_room < MD_LEAST_CHUNKS) lists->tiles.chunk_room = MD_LEAST_CHUNKS;
    const double slots = fmin(edge * edge * edge * density, MD_MAX_SLOTS);
    lists->tiles.slot_room = ample((int64_t)(1.05 * slots), 128);
    lists->candidate_room = ample((int64_t)(1.3 * slots), 256);
    lists->run_room = 256;
}

static Status build(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    MdTileLists *lists = neighbor->lists;
    if (lists->run_room == 0)
        guess_room(lists, neighbor);
    else
        shrink_room(lists);
    /* A run's first build looks for an atom with too many neighbors once its tiles grow small. */
    bool sampled = lists->neighbors > 0;
    for (;;) {
        if (!sampled && lists->plan.most_atoms <= FEW_ATOMS) {
            TRY(md_neighbor_limit_check_sample(neighbor));
            sampled = true;
        }
        make_room(lists, system->exec);
        cut_columns(lists, neighbor);
        fill_lists(lists, neighbor);
        port_copy_bytes(system->exec, lists->report, lists->device_report.data,
                        sizeof lists->report);
        if (lists->report[MD_NEED_SLOTS] <= MD_MAX_SLOTS) {
            if (had_room(lists)) break;
        } else if (lists->plan.most_atoms > 1) {
            lists->plan.most_atoms /= 2;
        } else {
            return md_neighbor_limit_check(neighbor,
                                           (double)lists->report[MD_NEED_SLOTS] - MD_BANKS - 1);
        }
    }
    lists->neighbors = (double)lists->report[MD_COUNT_NEIGHBORS] / fmax(system->atoms.count, 1);
    return STATUS_OK;
}

static int64_t neighbor_count(MdNeighbor *neighbor) {
    return ((const MdTileLists *)neighbor->lists)->report[MD_COUNT_NEIGHBORS];
}

const MdListStyle md_tile_lists = {.wraps = true,
                                   .prepare = prepare,
                                   .cell_shape = cell_shape,
                                   .build = build,
                                   .count = neighbor_count,
                                   .release = release};
