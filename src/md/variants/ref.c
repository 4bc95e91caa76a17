/* The ref engine: the loops of a textbook (Allen and Tildesley, Computer Simulation of Liquids),
 * as the baseline of the timing tables. Each pair is listed once and Newton's third law gives the
 * reaction, which the reverse exchange carries from ghosts to their owners. It runs on one host
 * thread, so it alone in md/ loops over atoms without the layer's dispatch. */
#include "base/memory.h"
#include "md/variants/lj.h"
#include "md/variants/search.h"
#include "md/variants/variants.h"

#include <stdlib.h>

/* The neighbors of atom i are entries[first[i]] to entries[first[i + 1] - 1]. */
typedef struct {
    int64_t *first;
    int32_t *entries;
    int64_t length, capacity;
} List;

static Status prepare(MdNeighbor *neighbor) {
    if (!neighbor->lists) neighbor->lists = BASE_NEW(List, 1);
    return STATUS_OK;
}

static void release(MdNeighbor *neighbor) {
    List *list = neighbor->lists;
    if (!list) return;
    free(list->first);
    free(list->entries);
    free(list);
    neighbor->lists = NULL;
}

/* Makes room for so many more entries, and returns the first free one. */
static int32_t *make_room(List *list, int more) {
    if (list->length + more >= list->capacity) {
        list->capacity = (list->length + more) / 2 * 3 + 1024;
        list->entries = base_reallocate(list->entries, (size_t)list->capacity, sizeof(int32_t));
    }
    return list->entries + list->length;
}

static void list_owned(List *list, const MdNeighbor *neighbor, int i, const MdPosition at[3],
                       const MdCellBlock *block) {
    const MdPositions x = neighbor->system->atoms.x;
    const MdCells *cells = &neighbor->cells;
    const MdPosition reach2 = (MdPosition)(neighbor->reach * neighbor->reach);
    for (int cy = block->lo[1]; cy <= block->hi[1]; cy++)
        for (int cx = block->lo[0]; cx <= block->hi[0]; cx++) {
            const int column = md_search_column(cells, cx, cy);
            const int begin = PORT_AT(cells->start, column + block->lo[2]);
            const int end = PORT_AT(cells->start, column + block->hi[2] + 1);
            int32_t *next = make_room(list, end - begin);
            for (int j = begin > i ? begin : i + 1; j < end; j++) {
                const MdPosition dx = at[0] - PORT_AT(x, j, 0);
                const MdPosition dy = at[1] - PORT_AT(x, j, 1);
                const MdPosition dz = at[2] - PORT_AT(x, j, 2);
                if (dx * dx + dy * dy + dz * dz <= reach2) *next++ = j;
            }
            list->length = next - list->entries;
        }
}

static void list_ghosts(List *list, const MdNeighbor *neighbor, const MdPosition at[3],
                        const MdCellBlock *block) {
    const MdPositions x = neighbor->system->atoms.x;
    const MdCells *cells = &neighbor->cells;
    const MdPosition reach2 = (MdPosition)(neighbor->reach * neighbor->reach);
    for (int cz = block->lo[2]; cz <= block->hi[2]; cz++)
        for (int cy = block->lo[1]; cy <= block->hi[1]; cy++) {
            const int row = md_bin_index(cells, 0, cy, cz);
            const int begin = PORT_AT(cells->bin_start, row + block->lo[0]);
            const int end = PORT_AT(cells->bin_start, row + block->hi[0] + 1);
            int32_t *next = make_room(list, end - begin);
            for (int k = begin; k < end; k++) {
                const int j = PORT_AT(cells->binned, k);
                const MdPosition dx = at[0] - PORT_AT(x, j, 0);
                const MdPosition dy = at[1] - PORT_AT(x, j, 1);
                const MdPosition dz = at[2] - PORT_AT(x, j, 2);
                if (md_search_takes_ghost(dx, dy, dz) && dx * dx + dy * dy + dz * dz <= reach2)
                    *next++ = j;
            }
            list->length = next - list->entries;
        }
}

static void drop_excluded(List *list, const MdNeighbor *neighbor, int i) {
    const MdExcluder *excluder = &neighbor->excluded.excluder;
    if (!excluder->by_type && !excluder->by_group) return;
    int64_t kept = list->first[i];
    for (int64_t k = kept; k < list->length; k++)
        if (!md_is_excluded(excluder, neighbor->system->atoms.x.lean, i, list->entries[k]))
            list->entries[kept++] = list->entries[k];
    list->length = kept;
}

static Status build(MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    List *list = neighbor->lists;
    const MdPositions x = system->atoms.x;
    const int count = system->atoms.count;
    list->first = base_reallocate(list->first, (size_t)count + 1, sizeof *list->first);
    list->first[0] = list->length = 0;
    for (int i = 0; i < count; i++) {
        const MdPosition at[3] = {PORT_AT(x, i, 0), PORT_AT(x, i, 1), PORT_AT(x, i, 2)};
        const MdSearch search = md_search_around(&neighbor->cells, at, neighbor->reach);
        list_owned(list, neighbor, i, at, &search.owned);
        list_ghosts(list, neighbor, at, &search.ghosts);
        drop_excluded(list, neighbor, i);
        list->first[i + 1] = list->length;
    }
    return STATUS_OK;
}

/* Inlined, so that steps without a tally do not test for one. */
PORT_INLINE void sum_pairs(const MdPair *pair, MdNeighbor *neighbor, MdTally tally) {
    MdSystem *system = neighbor->system;
    const List list = *(const List *)neighbor->lists;
    const MdSimpleLj lj = md_simple_lj_constants(pair);
    const MdPositions x = system->atoms.x;
    const MdForces f = system->atoms.f;
    for (int i = 0; i < system->atoms.count; i++) {
        const MdPosition xi = PORT_AT(x, i, 0), yi = PORT_AT(x, i, 1), zi = PORT_AT(x, i, 2);
        MdForce fx = 0, fy = 0, fz = 0;
        double sums[MD_TALLY_COLUMNS] = {0};
        for (int64_t k = list.first[i]; k < list.first[i + 1]; k++) {
            const int j = list.entries[k];
            const MdForce dx = (MdForce)(xi - PORT_AT(x, j, 0));
            const MdForce dy = (MdForce)(yi - PORT_AT(x, j, 1));
            const MdForce dz = (MdForce)(zi - PORT_AT(x, j, 2));
            const MdForce r2 = dx * dx + dy * dy + dz * dz;
            if (r2 >= lj.cutoff_squared) continue;
            const MdForce scale = md_simple_lj_force(&lj, r2);
            fx += scale * dx;
            fy += scale * dy;
            fz += scale * dz;
            PORT_AT(f, j, 0) -= scale * dx;
            PORT_AT(f, j, 1) -= scale * dy;
            PORT_AT(f, j, 2) -= scale * dz;
            if (tally) md_simple_lj_tally(&lj, dx, dy, dz, 1, sums);
        }
        PORT_AT(f, i, 0) += fx;
        PORT_AT(f, i, 1) += fy;
        PORT_AT(f, i, 2) += fz;
        for (int c = 0; c < (int)tally; c++) PORT_AT(system->tally, i, c) = sums[c];
    }
}

static void force(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    MdSystem *system = neighbor->system;
    const MdAtoms *atoms = &system->atoms;
    md_halo_finish(neighbor->halo);
    port_view_zero(system->exec, port_view_rows(atoms->f.any, 0, atoms->count + atoms->ghosts));
    if (request->tally)
        sum_pairs(pair, neighbor, request->tally);
    else
        sum_pairs(pair, neighbor, MD_TALLY_NONE);
    md_halo_return_forces(neighbor->halo);
}

static int64_t neighbor_count(MdNeighbor *neighbor) {
    return 2 * ((const List *)neighbor->lists)->length;
}

static void kick(MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    for (int i = 0; i < atoms->count; i++) {
        const MdVelocity half_kick =
            (MdVelocity)PORT_AT(system->half_kick, MD_TYPE_OF(atoms->x, i));
        for (int axis = 0; axis < 3; axis++)
            PORT_AT(atoms->v, i, axis) += half_kick * (MdVelocity)PORT_AT(atoms->f, i, axis);
    }
}

static void kick_drift(MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    const MdPosition timestep = (MdPosition)system->timestep;
    kick(system);
    for (int i = 0; i < atoms->count; i++)
        for (int axis = 0; axis < 3; axis++)
            PORT_AT(atoms->x, i, axis) += timestep * (MdPosition)PORT_AT(atoms->v, i, axis);
}

static const MdListStyle lists = {.prepare = prepare,
                                  .cell_shape = md_search_cell_shape,
                                  .build = build,
                                  .count = neighbor_count,
                                  .release = release};

const MdEngine md_engine_ref = {.name = "ref",
                                .lists = &lists,
                                .check = md_variant_check_run,
                                .force = force,
                                .kick_drift = kick_drift,
                                .kick = kick};
