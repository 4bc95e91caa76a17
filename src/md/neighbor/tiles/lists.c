/* Allocates the tiled lists and runs their build, again with more room if it did not fit. */
#include "md/neighbor/tiles/lists.h"

#include "base/memory.h"

#include <stdlib.h>

/* Tiles get this small only where atoms have thousands of neighbors. */
enum { FEW_ATOMS = 128 };

/* Uploads the reach of each pair of types, unless the skin is still the same. */
static void upload_reaches(MdTileLists *lists, MdNeighbor *neighbor) {
    if (lists->skin == neighbor->own_skin.listed) return;
    lists->skin = neighbor->own_skin.listed;
    lists->reaches_differ = md_neighbor_upload_reaches(neighbor, lists->skin, lists->reach_squared);
}

static Status prepare(MdNeighbor *neighbor) {
    PortExec *exec = neighbor->system->exec;
    if (!neighbor->lists) {
        MdTileLists *lists = neighbor->lists = BASE_NEW(MdTileLists, 1);
        lists->group = exec->wide_teams ? exec->warp : MD_SIMD_GROUP;
        PORT_CREATE(exec, &lists->device_report, "build report", MD_REPORT_LENGTH);
        PORT_CREATE(exec, &lists->reach_squared, "squared reach", MD_MAX_TYPES);
    }
    MdTileLists *lists = neighbor->lists;
    lists->density = 0;
    lists->skin = (double)NAN;
    return md_neighbor_limit_check_early(neighbor);
}

static void release(MdNeighbor *neighbor) {
    MdTileLists *lists = neighbor->lists;
    PORT_DESTROY(&lists->tile);
    PORT_DESTROY(&lists->portions);
    PORT_DESTROY(&lists->staged);
    PORT_DESTROY(&lists->chunks);
    PORT_DESTROY(&lists->length);
    PORT_DESTROY(&lists->device_report);
    PORT_DESTROY(&lists->reach_squared);
    free(lists);
}

static MdCellShape cell_shape(MdNeighbor *neighbor) {
    MdTileLists *lists = neighbor->lists;
    lists->plan = md_plan_tiles(neighbor, lists);
    return lists->plan.shape;
}

MdTiles md_tile_lists_view(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    const MdTileLists *lists = neighbor->lists;
    return (MdTiles){.tile = lists->tile.lean,
                     .staged = lists->staged.lean,
                     .chunks = lists->chunks.lean,
                     .length = lists->length.lean,
                     .slot_room = lists->room[MD_NEED_SLOTS],
                     .chunk_room = lists->room[MD_NEED_CHUNKS],
                     .is_narrow = lists->is_narrow,
                     .x = system->atoms.x.lean,
                     .shifts = system->shifts.lean};
}

static void cut_columns(MdTileLists *lists, MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    const MdCells *cells = &neighbor->cells;
    const MdPlan *plan = &lists->plan;
    const int columns = cells->count[0] / cells->bundle[0] * (cells->count[1] / cells->bundle[1]);
    const double layers =
        fmin(ceil(plan->height * cells->inverse_edge[plan->axis]), cells->count[plan->axis]);
    const MdCutArgs args = {*cells,           neighbor->displacement.origin[MD_DUE_REBUILD].lean,
                            lists->tile.lean, lists->device_report.lean,
                            plan->axis,       columns,
                            plan->most_atoms, plan->least_tiles,
                            (int)layers,      lists->room[MD_NEED_TILES]};
    const PortTeams team = {1, system->exec->wide_teams ? MD_CUT_LANES : 1,
                            2 * ((size_t)columns + 1) * sizeof(int32_t)};
    md_tiles_cut(system->exec, team, &args);
}

/* Within this distance of a tile's center, floats keep the relative error of a force under 1e-5. In
 * a thin gas it is shorter, because there an atom's force is that of a single pair. */
static double float_radius(const MdTileLists *lists, const MdNeighbor *neighbor) {
    const bool is_thin =
        md_sphere_volume(neighbor->system->cutoff + neighbor->skin) * lists->plan.density < 6;
    return (is_thin ? 6 : 16) * neighbor->request->length_scale;
}

/* How far an atom, or its periodic image, may have strayed from the cell that it was sorted into:
 * what the displacement check allows the atom, plus what the box has moved. */
static double find_stray(const MdNeighbor *neighbor) {
    if (neighbor->listed_at == neighbor->built_at) return 0;
    const MdMark *mark = &neighbor->displacement.mark[MD_DUE_REBUILD];
    return mark->skin - sqrt(md_mark_limit(mark, &neighbor->system->domain.box));
}

static void fill_lists(MdTileLists *lists, MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    const bool wide = system->exec->wide_teams;
    const double reach = md_neighbor_list_reach(neighbor), likely = 1 - 0.7 * lists->skin / reach;
    MdBuildArgs args = {.tiles = md_tile_lists_view(neighbor),
                        .portions = lists->portions.lean,
                        .cells = neighbor->cells,
                        .report = lists->device_report.lean,
                        .reach_squared = lists->reach_squared.lean,
                        .excluder = neighbor->excluded.excluder,
                        .reach = reach,
                        .cell_reach = 1.001 * (reach + find_stray(neighbor)),
                        .float_radius = float_radius(lists, neighbor),
                        .unlikely_band =
                            neighbor->request->is_costly ? (float)(1 - likely * likely) : 0,
                        .wraps = {neighbor->wraps[0], neighbor->wraps[1], neighbor->wraps[2]},
                        .is_sheet = lists->plan.axis == 1,
                        .reaches_differ = lists->reaches_differ,
                        .types = system->type_count,
                        .tags_types = neighbor->request->tags_types,
                        .is_profiled = system->exec->is_profiled,
                        .scattered = lists->plan.most_atoms <= 2 * lists->group,
                        .most_atoms = lists->plan.most_atoms};
    memcpy(args.room, lists->room, sizeof args.room);
    PortScratch scratch = {NULL, 0};
    md_build_carve(&scratch, &args, wide, lists->group);
    if (!wide) md_search_carve(&scratch, &args);
    /* Lanes without an atom of their own still help to stage. */
    lists->lanes = !wide ? 1 : lists->plan.most_atoms > 256 ? MD_MAX_LANES : 256;
    md_tiles_build(system->exec, (PortTeams){args.room[MD_NEED_TILES], lists->lanes, scratch.bytes},
                   &args);
}

/* Room for a little more than is needed. */
static int ample(const MdTileLists *lists, MdReportItem item, int64_t need) {
    const int step[MD_NEEDS] = {
        [MD_NEED_TILES] = 1,        [MD_NEED_ROWS] = lists->group, [MD_NEED_STRETCHES] = 64,
        [MD_NEED_CANDIDATES] = 256, [MD_NEED_SLOTS] = 128,         [MD_NEED_CHUNKS] = 1};
    return (int)port_round_up(need + need / 32 + 1, step[item]);
}

static void make_room(MdTileLists *lists, const MdSystem *system) {
    PortExec *exec = system->exec;
    const int64_t count = lists->room[MD_NEED_TILES], rows = lists->room[MD_NEED_ROWS];
    PORT_RESERVE(exec, &lists->tile, "tiles", count);
    if (md_tiles_can_hide_halo(system)) PORT_RESERVE(exec, &lists->portions, "portions", count, 2);
    PORT_RESERVE(exec, &lists->staged, "staged atoms", count * lists->room[MD_NEED_SLOTS]);
    PORT_RESERVE(exec, &lists->length, "list lengths", rows);
    PORT_RESERVE(exec, &lists->chunks, "neighbor lists", rows * lists->room[MD_NEED_CHUNKS]);
}

/* Whether the last build had room for everything. If not, the next will have more. */
static bool had_room(MdTileLists *lists) {
    bool enough = true;
    for (MdReportItem item = 0; item < MD_NEEDS; item++) {
        if (lists->report[item] <= lists->room[item]) continue;
        lists->room[item] = ample(lists, item, lists->report[item]);
        enough = false;
    }
    return enough;
}

/* Gives up scratch that is no longer needed, since on a GPU it keeps other teams off the core. */
static void shrink_room(MdTileLists *lists) {
    for (MdReportItem item = MD_NEED_STRETCHES; item <= MD_NEED_SLOTS; item++) {
        const int64_t need = lists->report[item];
        const int enough = ample(lists, item, need);
        const int64_t most = item == MD_NEED_STRETCHES ? 4 * need + 256 : 3 * enough / 2;
        if (lists->room[item] > most) lists->room[item] = enough;
    }
}

/* Guesses the room for a liquid, so that most runs allocate their lists just once. */
static void guess_room(MdTileLists *lists, const MdNeighbor *neighbor) {
    const double density = lists->plan.density;
    const double neighbors =
        fmin(md_sphere_volume(md_neighbor_list_reach(neighbor)) * density, MD_MAX_SLOTS);
    const double edge = cbrt(lists->plan.most_atoms / density) + 2 * neighbor->reach;
    const double slots = fmin(edge * edge * edge * density, MD_MAX_SLOTS);
    int *room = lists->room;
    room[MD_NEED_CHUNKS] =
        (int)fmax((neighbors + 2.5 * sqrt(neighbors)) / MD_CHUNK + 1, MD_LEAST_CHUNKS);
    room[MD_NEED_SLOTS] = ample(lists, MD_NEED_SLOTS, (int64_t)(1.05 * slots));
    room[MD_NEED_CANDIDATES] = ample(lists, MD_NEED_CANDIDATES, (int64_t)(1.3 * slots));
    room[MD_NEED_STRETCHES] = 512;
}

/* Only the kernels of mixed precision read narrow lists, and they do not run while a tile is too
 * wide for floats. */
static bool suits_narrow_lists(const MdTileLists *lists, const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    return system->exec->wide_teams && system->options.arithmetic == MD_ARITHMETIC_MIXED &&
           !lists->report[MD_COUNT_WIDE_TILES] && !neighbor->request->tags_types &&
           lists->room[MD_NEED_SLOTS] <= MD_MAX_NARROW_SLOTS;
}

double md_tile_lists_bytes(const MdNeighbor *neighbor) {
    const MdTileLists *lists = neighbor->lists;
    const MdAtoms *atoms = &neighbor->system->atoms;
    return (double)lists->report[MD_COUNT_ENTRIES] * (lists->is_narrow ? 1.5 : 2) +
           (double)lists->report[MD_COUNT_SLOTS] * sizeof(uint32_t) +
           (double)atoms->count * sizeof(uint16_t) +
           (double)(atoms->count + atoms->ghosts) * sizeof(MdRecord);
}

/* A test is an addition and three fused multiply-adds. */
static PortCost build_cost(const MdNeighbor *neighbor) {
    const MdTileLists *lists = neighbor->lists;
    return (PortCost){7 * (double)lists->report[MD_COUNT_TESTS], md_tile_lists_bytes(neighbor),
                      true};
}

static Status build(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    MdTileLists *lists = neighbor->lists;
    upload_reaches(lists, neighbor);
    if (lists->room[MD_NEED_STRETCHES] == 0)
        guess_room(lists, neighbor);
    else
        shrink_room(lists);
    /* A run's first build looks for an atom with too many neighbors once its tiles grow small. */
    bool sampled = lists->density > 0;
    for (;;) {
        if (!sampled && lists->plan.most_atoms <= FEW_ATOMS) {
            TRY(md_neighbor_limit_check_sample(neighbor));
            sampled = true;
        }
        make_room(lists, system);
        lists->is_narrow = suits_narrow_lists(lists, neighbor);
        cut_columns(lists, neighbor);
        fill_lists(lists, neighbor);
        port_copy_bytes(system->exec, lists->report, lists->device_report.data,
                        sizeof lists->report);
        port_profile_count(system->exec, build_cost(neighbor));
        if (lists->report[MD_NEED_SLOTS] <= MD_MAX_SLOTS) {
            const bool is_readable = !lists->is_narrow || !lists->report[MD_COUNT_WIDE_TILES];
            if (had_room(lists) && is_readable) break;
        } else if (lists->plan.most_atoms > 1) {
            lists->plan.most_atoms /= 2;
        } else {
            return md_neighbor_limit_check(neighbor,
                                           (double)lists->report[MD_NEED_SLOTS] - MD_BANKS - 1);
        }
    }
    md_halo_set_overlap(neighbor->halo, md_plan_overlap(system, lists));
    lists->density = (double)lists->report[MD_COUNT_NEIGHBORS] / fmax(system->atoms.count, 1) /
                     md_sphere_volume(md_neighbor_list_reach(neighbor));
    return STATUS_OK;
}

static int64_t neighbor_count(MdNeighbor *neighbor) {
    return ((const MdTileLists *)neighbor->lists)->report[MD_COUNT_NEIGHBORS];
}

const MdListStyle md_tile_lists = {.wraps = true,
                                   .has_own_skin = true,
                                   .prepare = prepare,
                                   .cell_shape = cell_shape,
                                   .build = build,
                                   .count = neighbor_count,
                                   .release = release};
