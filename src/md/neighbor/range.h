/* A range search lets any kernel visit the neighbors of an atom within any distance. It has ghosts
 * and cells of its own, and moves no atom. So it finds every pair whatever the age of the run's
 * lists, its range may pass the pair style's cutoff, and it changes no bit of the run.
 *
 * The host calls md_range_search_update, and passes the MdRange to a kernel over the owned atoms:
 *
 *     MD_EACH_IN_RANGE (pair, &a->range, i) {
 *         ... pair.r2, pair.d, pair.row ...
 *     }
 */
#ifndef MD_NEIGHBOR_RANGE_H
#define MD_NEIGHBOR_RANGE_H

#include "md/neighbor/excluder.h"
#include "md/neighbor/sort.h"

/* What a kernel needs. It is valid until the atoms next move. */
typedef struct {
    MdPositions x; /* the owned atoms in their usual rows, and then the search's own ghosts */
    MdCells cells;
    double distance;
    MdExcluder excluder;
    MdGroup group; /* the caller may set it, for md_range_is_member */
} MdRange;

/* It starts zeroed. */
typedef struct {
    MdRange range;
    double usual; /* the caller may set it, if most atoms look only this far */
    MdHalo *halo;
    MdSort sort;
    MdExcluderStore excluded;
} MdRangeSearch;

/* Refuses a distance that passes both the pair style's cutoff and a periodic box, which is a slip
 * that would take very long. `what` names it. */
MUST_USE Status md_range_check_distance(const MdSystem *system, double distance, const char *what);

/* Makes search->range ready for the present positions. Fails if an atom is lost. Collective. */
MUST_USE Status md_range_search_update(MdRangeSearch *search, MdSystem *system, double distance);
void md_range_search_destroy(MdRangeSearch *search);

enum { MD_RANGE_BATCH = PORT_WIDE_TEAMS ? 1 : 256 };

typedef struct {
    int row;         /* the neighbor's, in MdRange.x */
    double d[3], r2; /* the vector from the neighbor to the atom, and its square */

    double limit;        /* the square of the distance */
    MdPosition x[3];     /* of the atom */
    int low[3], high[3]; /* the block of cells around it */
    int y, z, next, end; /* the present run of cells along x, and what is left of its atoms */
    int batch[MD_RANGE_BATCH], taken, found; /* only on a CPU: rows that are within range */
} MdRangeCursor;

PORT_INLINE MdRangeCursor md_range_start(const MdRange *range, int atom, double within) {
    const MdCells *cells = &range->cells;
    const double distance = within * (1 + 1e-9); /* so that rounding hides no cell */
    MdRangeCursor cursor;
    cursor.limit = within * within;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        cursor.x[k] = PORT_AT(range->x, atom, k);
        const double x = (double)cursor.x[k];
        cursor.low[k] = md_cell_nearest(cells, k, x - distance, cells->margin[k]);
        cursor.high[k] = md_cell_nearest(cells, k, x + distance, cells->margin[k]);
    }
    cursor.y = cursor.low[1] - 1;
    cursor.z = cursor.low[2];
    cursor.next = cursor.end = cursor.taken = cursor.found = 0;
    return cursor;
}

/* Moves on to the next run of cells. Returns false after the last. */
PORT_INLINE bool md_range_next_run(const MdCells *cells, MdRangeCursor *cursor) {
    if (++cursor->y > cursor->high[1]) {
        cursor->y = cursor->low[1];
        cursor->z++;
    }
    if (cursor->z > cursor->high[2]) return false;
    const int row = md_bin_index(cells, 0, cursor->y, cursor->z);
    cursor->next = PORT_AT(cells->bin_start, row + cursor->low[0]);
    cursor->end = PORT_AT(cells->bin_start, row + cursor->high[0] + 1);
    return true;
}

PORT_INLINE void md_range_measure(const MdRange *range, MdRangeCursor *cursor, int row) {
    double *d = cursor->d;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) d[k] = (double)(cursor->x[k] - PORT_AT(range->x, row, k));
    cursor->r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    cursor->row = row;
}

/* Lists the atoms of the next runs of cells, and returns their number. It copies a fixed number
 * each time, since a CPU could not predict where a run ends. */
PORT_INLINE int md_range_list_runs(const MdRange *range, MdRangeCursor *cursor) {
    int count = 0;
    while (count + MD_BINNED_SPARE <= MD_RANGE_BATCH &&
           (cursor->next < cursor->end || md_range_next_run(&range->cells, cursor))) {
        __builtin_memcpy(cursor->batch + count, PORT_ADDRESS(range->cells.binned, cursor->next),
                         MD_BINNED_SPARE * sizeof(int));
        const int taken = (int)port_least(cursor->end - cursor->next, MD_BINNED_SPARE);
        cursor->next += taken;
        count += taken;
    }
    return count;
}

/* Finds the next batch of atoms within range, without a branch on any distance. Returns whether
 * there are any. */
PORT_INLINE bool md_range_next_batch(const MdRange *range, MdRangeCursor *cursor) {
    int found = 0;
    for (int count; !found && (count = md_range_list_runs(range, cursor)) > 0;)
        for (int k = 0; k < count; k++) {
            md_range_measure(range, cursor, cursor->batch[k]);
            cursor->batch[found] = cursor->row;
            found += cursor->r2 < cursor->limit;
        }
    cursor->taken = 0;
    cursor->found = found;
    return found > 0;
}

/* Moves on to the next atom that may be within range. Returns false after the last. */
PORT_INLINE bool md_range_next(const MdRange *range, MdRangeCursor *cursor) {
    if (!PORT_WIDE_TEAMS) {
        if (cursor->taken == cursor->found && !md_range_next_batch(range, cursor)) return false;
        md_range_measure(range, cursor, cursor->batch[cursor->taken++]);
        return true;
    }
    while (cursor->next == cursor->end)
        if (!md_range_next_run(&range->cells, cursor)) return false;
    md_range_measure(range, cursor, PORT_AT(range->cells.binned, cursor->next++));
    return true;
}

/* Whether `neigh_modify exclude` names this pair. The search itself finds such pairs too. */
PORT_INLINE bool md_range_is_excluded(const MdRange *range, int atom, int row) {
    return md_is_excluded(&range->excluder, range->x.lean, atom, row);
}

PORT_INLINE bool md_range_is_member(const MdRange *range, int row) {
    return !range->group || (md_excluder_groups_of(&range->excluder, row) & range->group);
}

/* Runs its body for each neighbor of the atom that is nearer than the distance. The test is not in
 * md_range_next, since a GPU's lanes would then all wait for the last to find a neighbor. */
#define MD_EACH_IN_RANGE(pair, range, atom) MD_EACH_WITHIN (pair, range, atom, (range)->distance)

/* The same for a distance that is no longer than the range's. */
#define MD_EACH_WITHIN(pair, range, atom, within)                                                  \
    for (MdRangeCursor pair = md_range_start(range, atom, within); md_range_next(range, &(pair));) \
        if ((pair).r2 < (pair).limit && (pair).row != (atom))

#endif
