/* The cuts of one level of the tree are found together. For each, a histogram along the axis shows
 * which bin the cut lies in. The next histogram spans only that bin, and so on. */
#include "md/domain/bisect.h"

#include "base/memory.h"
#include "md/domain/ties.h"
#include "portability/kernel.h"

#include <stdlib.h>

/* A histogram's counters: the atoms below its first bin, those in each bin, those above the last,
 * and those that would become ghosts if the cut were made where it now stands. */
enum { MD_BINS = 32, MD_ABOVE_BINS = MD_BINS + 1, MD_NEAR_CUT, MD_COUNTERS };

/* The search for one cut along one axis, in fractions of the box. */
typedef struct {
    double lo, bin; /* where the first bin starts, and its width */
    double at;      /* the best place so far */
    double halo;
    int axis;
    bool spans_box; /* so the cut would also put ghosts at the periodic faces */
} MdCutSearch;

PORT_VIEW(MdCuts, MdCut, 1, PORT_LAYOUT_RIGHT, 0);
PORT_VIEW(MdCutSearches, MdCutSearch, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    MdPositions x;
    PortLongs id;
    double origin[3], inverse_length[3], tie_width[3];
    MdCuts cuts;
    int parts, level;
    PortInts first_search; /* for each cut of this level; `axes` searches start there */
    int axes;
    MdCutSearches searches;
    PortLongs counters; /* [search][MD_COUNTERS] */
} MdBisectArgs;

PORT_DECLARE_FOR(md_bisect_count, MdBisectArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE double fraction_of(const MdBisectArgs *a, int64_t i, int axis) {
    const MdPosition x =
        md_tie_break(PORT_AT(a->x, i, axis), PORT_AT(a->id, i), axis, a->tie_width[axis]);
    return ((double)x - a->origin[axis]) * a->inverse_length[axis];
}

PORT_FOR(md_bisect_count, i, a) {
    if (PORT_AT(a->id, i) == 0) return;
    int index = 0, parts = a->parts;
    for (int level = 0; level < a->level; level++) {
        const MdCut cut = PORT_AT(a->cuts, index);
        const bool upper = fraction_of(a, i, cut.axis) >= cut.at;
        parts = upper ? parts - cut.below : cut.below;
        index += upper ? cut.below : 1;
        if (parts == 1) return;
    }
    const int64_t first = PORT_AT(a->first_search, index);
    for (int64_t k = first; k < first + a->axes; k++) {
        const MdCutSearch s = PORT_AT(a->searches, k);
        const double u = fraction_of(a, i, s.axis);
        const int counter = (int)fmin(fmax((u - s.lo) / s.bin + 1, 0.0), (double)MD_ABOVE_BINS);
        port_atomic_add_long(&PORT_AT(a->counters, k * MD_COUNTERS + counter), 1);
        if (fabs(u - s.at) < s.halo || (s.spans_box && fabs(u - 0.5) > 0.5 - s.halo))
            port_atomic_add_long(&PORT_AT(a->counters, k * MD_COUNTERS + MD_NEAR_CUT), 1);
    }
}

#else

/* Enough to divide a plane of a lattice: see ties.h. */
enum { MOST_ROUNDS = 10 };
/* A cut is good enough if neither half is overloaded by more than this. */
static const double tolerance = 0.004;
/* What a ghost costs, where an owned atom costs 1. */
static const double ghost_cost = 0.1;

/* The host's side of a search. */
typedef struct {
    double share;    /* of the part's atoms, that is due to the lower half */
    double overload; /* of the heavier half with the best cut so far, as a fraction of its due */
    double ghosts;   /* for each atom of the part */
    bool is_done;
} Progress;

typedef struct {
    const MdBisection *bisection;
    MdSystem *system;
    MdBisectArgs args;
    int count; /* of searches */
    MdCutSearch *searches;
    Progress *progress;
    int32_t *first_search;
    int rounds;
} Level;

/* The cut stays clear of the part's faces, since the cells need subdomains of some thickness. The
 * two margins differ, so that no edge of a bin falls on a plane of a lattice. */
static void start_search(Level *level, const MdPart *part, int axis, double share) {
    const double halo = level->bisection->width * level->args.inverse_length[axis];
    const double length = md_box_length(&part->fractions, axis),
                 margin = fmin(halo / 8, length / 4);
    const double lo = part->fractions.lo[axis] + margin;
    const double bin = (length - (1 + M_SQRT1_2) * margin) / MD_BINS;
    level->progress[level->count] = (Progress){share, .overload = HUGE_VAL};
    level->searches[level->count++] = (MdCutSearch){lo, bin, lo, halo, axis, length == 1};
}

static void start_searches(Level *level, MdPart part, int depth) {
    const MdBisection *bisection = level->bisection;
    MdCut *cut = &bisection->cuts[part.cut];
    if (part.ranks == 1) return;
    if (depth < level->args.level) {
        for (int upper = 0; upper < 2; upper++)
            start_searches(level, md_part_half(part, bisection->cuts, upper), depth + 1);
        return;
    }
    if (bisection->chooses_axes) cut->below = part.ranks / 2;
    const MdDomain *domain = &level->system->domain;
    const int64_t stride = domain->ranks / bisection->parts;
    const double *shares = domain->shares + part.first * stride;
    const double share =
        (shares[cut->below * stride] - shares[0]) / (shares[part.ranks * stride] - shares[0]);
    level->first_search[part.cut] = level->count;
    for (int k = 0; k < level->args.axes; k++)
        start_search(level, &part, bisection->chooses_axes ? 2 - k : cut->axis, share);
}

/* Moves the cut to the best edge of a bin, and narrows the search to the bin that holds the ideal
 * cut. Where several edges are equally good, there is a gap, and the cut goes to its middle. */
static void narrow(MdCutSearch *search, Progress *progress, const int64_t *counters) {
    int64_t total = 0, below = 0;
    for (int k = 0; k <= MD_ABOVE_BINS; k++) total += counters[k];
    const double atoms = fmax((double)total, 1), share = progress->share;
    progress->ghosts = (double)counters[MD_NEAR_CUT] / atoms;
    if (progress->is_done) return;

    int best = -1, last_best = -1, bin = -1;
    for (int edge = 0; edge <= MD_BINS; edge++) {
        below += counters[edge];
        const double excess = ((double)below - share * (double)total) / atoms;
        const double overload = excess > 0 ? excess / share : -excess / (1 - share);
        if (overload < progress->overload) best = edge, progress->overload = overload;
        if (overload == progress->overload) last_best = edge;
        if (excess <= 0) bin = edge;
    }
    if (best >= 0) search->at = search->lo + (best + last_best) / 2.0 * search->bin;
    progress->is_done =
        progress->overload <= tolerance || bin < 0 || bin == MD_BINS || counters[bin + 1] <= 1;
    search->lo += bin * search->bin;
    search->bin /= MD_BINS;
}

/* Counts the atoms once, and narrows every search. Returns whether all are done. */
static bool take_round(Level *level) {
    PortExec *exec = level->system->exec;
    MdBisectArgs *args = &level->args;
    const int length = level->count * MD_COUNTERS;
    int64_t *counters = BASE_NEW(int64_t, length);
    port_copy_bytes(exec, args->searches.data, level->searches,
                    sizeof(MdCutSearch) * (size_t)level->count);
    port_view_zero(exec, port_view_rows(args->counters.any, 0, length));
    md_bisect_count(exec, level->system->atoms.count, args);
    port_copy_bytes(exec, counters, args->counters.data, sizeof *counters * (size_t)length);
    comm_reduce_longs(level->system->comm, COMM_SUM, counters, length);
    level->rounds++;

    bool all_done = true;
    for (int64_t k = 0; k < level->count; k++) {
        narrow(&level->searches[k], &level->progress[k], counters + k * MD_COUNTERS);
        all_done &= level->progress[k].is_done;
    }
    free(counters);
    return all_done;
}

static double cost_of(const Progress *progress) {
    return progress->overload + ghost_cost * progress->ghosts;
}

/* Places the cuts of one level. Returns whether it has any. */
static bool cut_level(Level *level) {
    const MdBisection *bisection = level->bisection;
    PortExec *exec = level->system->exec;
    const size_t parts = (size_t)bisection->parts;
    level->count = 0;
    for (size_t k = 0; k < parts; k++) level->first_search[k] = -1;
    start_searches(level, md_part_whole(bisection->parts), 0);
    if (level->count == 0) return false;
    port_copy_bytes(exec, level->args.cuts.data, bisection->cuts, sizeof(MdCut) * parts);
    port_copy_bytes(exec, level->args.first_search.data, level->first_search,
                    sizeof(int32_t) * parts);
    for (int round = 0; round < MOST_ROUNDS && !take_round(level); round++) continue;

    /* The ghosts are counted for the cuts as they stood before a round. */
    for (int k = 0; k < level->count; k++) level->progress[k].is_done = true;
    if (bisection->chooses_axes) take_round(level);

    for (size_t index = 0; index < parts; index++) {
        const int first = level->first_search[index];
        if (first < 0) continue;
        int best = first;
        for (int k = first + 1; k < first + level->args.axes; k++)
            if (cost_of(&level->progress[k]) < cost_of(&level->progress[best])) best = k;
        bisection->cuts[index].at = level->searches[best].at;
        bisection->cuts[index].axis = level->searches[best].axis;
    }
    return true;
}

int md_bisect(const MdBisection *bisection, MdSystem *system) {
    const int parts = bisection->parts, axes = bisection->chooses_axes ? 3 : 1;
    const int most_searches = parts / 2 * axes;
    Level level = {bisection,
                   system,
                   {system->atoms.x, system->atoms.id, .parts = parts, .axes = axes},
                   .searches = BASE_NEW(MdCutSearch, most_searches),
                   .progress = BASE_NEW(Progress, most_searches),
                   .first_search = BASE_NEW(int32_t, parts)};
    MdBisectArgs *args = &level.args;
    for (int d = 0; d < 3; d++) {
        args->tie_width[d] = md_tie_width(system, d);
        args->origin[d] = system->domain.box.lo[d];
        args->inverse_length[d] = 1 / md_box_length(&system->domain.box, d);
    }
    PORT_CREATE(system->exec, &args->cuts, "cuts", parts);
    PORT_CREATE(system->exec, &args->first_search, "first search of cut", parts);
    PORT_CREATE(system->exec, &args->searches, "searches for cuts", most_searches);
    PORT_CREATE(system->exec, &args->counters, "histograms", (int64_t)most_searches * MD_COUNTERS);
    while (cut_level(&level)) args->level++;

    PORT_DESTROY(&args->cuts);
    PORT_DESTROY(&args->first_search);
    PORT_DESTROY(&args->searches);
    PORT_DESTROY(&args->counters);
    free(level.searches);
    free(level.progress);
    free(level.first_search);
    return level.rounds;
}

#endif
