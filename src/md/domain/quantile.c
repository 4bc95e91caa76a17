/* A histogram along the axis shows which bin the cut lies in. The next histogram spans only that
 * bin, and so on. The axes that are to be compared are searched together. */
#include "md/domain/quantile.h"

#include "md/domain/ties.h"
#include "portability/kernel.h"

/* A histogram's counters: the atoms below its first bin, those in each bin, those above the last,
 * and those that would become ghosts if the cut were made where it now stands. */
enum { MD_BINS = 32, MD_ABOVE_BINS = MD_BINS + 1, MD_NEAR_CUT, MD_COUNTERS };

/* The search along one axis. Its lengths are fractions of the box. */
typedef struct {
    int axis;
    double lo, bin; /* where the first bin starts, and its width */
    double halo;
    bool spans_box; /* so the cut would also put ghosts at the periodic faces */

    double at;       /* the best cut so far */
    double overload; /* that it gives the heavier side, as a fraction of what is due to that */
    double ghosts;   /* that it makes, for each atom */
    bool is_done;
} MdCutSearch;

typedef struct {
    MdPositionsLean x;
    PortLongsLean id;
    MdBox box;
    double tie_width[3];
    MdCutSearch search[3];
    int searches;
    PortLongs counters; /* [search][MD_COUNTERS] */
} MdQuantileArgs;

PORT_DECLARE_FOR(md_quantile_count, MdQuantileArgs);

#ifdef PORT_TARGET

PORT_FOR(md_quantile_count, i, a) {
    const int64_t id = PORT_AT(a->id, i);
    for (int64_t k = 0; k < a->searches && id != 0; k++) {
        const MdCutSearch *s = &a->search[k];
        const int d = s->axis;
        const double x = (double)md_tie_break(PORT_AT(a->x, i, d), id, d, a->tie_width[d]);
        const double u = (x - a->box.lo[d]) / md_box_length(&a->box, d);
        const int counter = (int)fmin(fmax((u - s->lo) / s->bin + 1, 0.0), (double)MD_ABOVE_BINS);
        port_atomic_add_long(&PORT_AT(a->counters, k * MD_COUNTERS + counter), 1);
        if (fabs(u - s->at) < s->halo || (s->spans_box && fabs(u - 0.5) > 0.5 - s->halo))
            port_atomic_add_long(&PORT_AT(a->counters, k * MD_COUNTERS + MD_NEAR_CUT), 1);
    }
}

#else

/* Enough to divide a plane of a lattice: see ties.h. */
enum { MOST_ROUNDS = 10 };
/* A cut is good enough if its overload is no more than this. */
static const double tolerance = 0.004;
/* What a ghost costs, where an owned atom costs 1. */
static const double ghost_cost = 0.1;

/* The cut stays clear of the part's faces, since the cells need subdomains of some thickness. The
 * two margins differ, so that no edge of a bin falls on a plane of a lattice. */
static MdCutSearch start_search(const MdQuantile *quantile, const MdDomain *domain, int axis) {
    const MdBox *box = &domain->box;
    const bool is_periodic = md_space_is_periodic(&domain->space, axis);
    const MdBox *part = &quantile->part.fractions;
    const double halo = quantile->width / md_box_length(box, axis);
    const double length = md_box_length(part, axis), margin = fmin(halo / 8, length / 4);
    const double bin = (length - (1 + M_SQRT1_2) * margin) / MD_BINS;
    return (MdCutSearch){axis, part->lo[axis] + margin,    bin,
                         halo, length == 1 && is_periodic, .overload = HUGE_VAL};
}

/* Moves the cut to the best edge of a bin, and narrows the search to the bin that holds the ideal
 * cut. Where several edges are equally good, there is a gap, and the cut goes to its middle. */
static void narrow(MdCutSearch *search, double share, const int64_t *counters) {
    int64_t total = 0, below = 0;
    for (int k = 0; k <= MD_ABOVE_BINS; k++) total += counters[k];
    const double atoms = fmax((double)total, 1);
    search->ghosts = (double)counters[MD_NEAR_CUT] / atoms;
    if (search->is_done) return;

    int best = -1, last_best = -1, bin = -1;
    for (int edge = 0; edge <= MD_BINS; edge++) {
        below += counters[edge];
        const double excess = ((double)below - share * (double)total) / atoms;
        const double overload = excess > 0 ? excess / share : -excess / (1 - share);
        if (overload < search->overload) best = edge, search->overload = overload;
        if (overload == search->overload) last_best = edge;
        if (excess <= 0) bin = edge;
    }
    if (best >= 0) search->at = search->lo + (best + last_best) / 2.0 * search->bin;
    search->is_done =
        search->overload <= tolerance || bin < 0 || bin == MD_BINS || counters[bin + 1] <= 1;
    search->lo += bin * search->bin;
    search->bin /= MD_BINS;
}

/* Counts the atoms once, and narrows every search. Returns whether all are done. */
static bool take_round(const MdQuantile *quantile, MdSystem *system, MdQuantileArgs *args) {
    int64_t counters[3][MD_COUNTERS];
    port_view_zero(system->exec, args->counters.any);
    md_quantile_count(system->exec, system->atoms.count, args);
    port_copy_bytes(system->exec, counters, args->counters.data, sizeof counters);
    comm_sum_among(system->comm, quantile->part.first, quantile->part.ranks, (int64_t *)counters,
                   args->searches * MD_COUNTERS);
    bool all_done = true;
    for (int k = 0; k < args->searches; k++) {
        narrow(&args->search[k], quantile->share, counters[k]);
        all_done &= args->search[k].is_done;
    }
    return all_done;
}

static double cost_of(const MdCutSearch *search) {
    return search->overload + ghost_cost * search->ghosts;
}

int md_quantile_find(const MdQuantile *quantile, MdSystem *system, MdCut *cut) {
    MdQuantileArgs args = {system->atoms.x.lean, system->atoms.id.lean, .box = system->domain.box};
    for (int d = 2; d >= 0; d--) {
        args.tie_width[d] = md_tie_width(system, d);
        const bool may_be_cut = d < md_space_dimensions(&system->domain.space);
        if (quantile->axis == d || (quantile->axis == MD_ANY_AXIS && may_be_cut))
            args.search[args.searches++] = start_search(quantile, &system->domain, d);
    }
    PORT_CREATE(system->exec, &args.counters, "histograms", 3 * (int64_t)MD_COUNTERS);
    int rounds = 1;
    while (!take_round(quantile, system, &args) && rounds < MOST_ROUNDS) rounds++;

    /* A round counts the ghosts of the cuts as they stood before it, so that takes one more. */
    for (int k = 0; k < args.searches; k++) args.search[k].is_done = true;
    if (args.searches > 1) take_round(quantile, system, &args);
    PORT_DESTROY(&args.counters);

    const MdCutSearch *best = args.search;
    for (int k = 1; k < args.searches; k++)
        if (cost_of(&args.search[k]) < cost_of(best)) best = &args.search[k];
    cut->axis = best->axis;
    cut->at = best->at;
    return rounds;
}

#endif
