/* compute rdf: the radial distribution function (Allen and Tildesley, Computer Simulation of
 * Liquids, chapter 2). For central atoms of types I and partners of types J,
 *
 *     g(r) = (pairs in the shell at r) / (P * the shell's volume / the box's volume)
 *
 * where P counts the ordered pairs of different atoms. Both atoms of a pair must be in the group.
 * In two dimensions, the volumes are areas. Each bin has a row: its middle, in the script's unit of
 * length, and then for each pair of types g and the number of partners out to the bin's end. */
#include "base/memory.h"
#include "md/compute/compute.h"
#include "md/math/elementary.h"
#include "md/neighbor/range.h"
#include "portability/kernel.h"

#include <stdlib.h>

PORT_VIEW(MdRdfCurves, MdTypePair, 1, PORT_LAYOUT_RIGHT, 0);

/* After its bins, a curve has the counts of its central atoms, its partners, and those that are
 * both. */
enum { MD_RDF_CENTRES, MD_RDF_PARTNERS, MD_RDF_BOTH, MD_RDF_CENSUS };

typedef struct {
    MdRange range;
    MdRdfCurves curves; /* the types of the central atoms, and of their partners */
    PortLongs counts;   /* curve after curve; a team's scratch holds as many */
    int atoms, teams, bins, curve_count;
} MdRdfArgs;

PORT_DECLARE_TEAM(md_rdf_count, MdRdfArgs);

#ifdef PORT_TARGET

typedef PORT_SPAN(int64_t) Counts;

PORT_KERNEL_INLINE bool is_among(const MdTypePair *curve, int role, int type) {
    return type >= curve->first[role] && type <= curve->last[role];
}

PORT_KERNEL_INLINE void count_atom(const MdRdfArgs *a, int i, Counts counts) {
    const MdRange *range = &a->range;
    const double inverse_width = 1 / (range->distance / a->bins);
    const int type = MD_TYPE_OF(range->x, i), stride = a->bins + MD_RDF_CENSUS;
    if (!md_range_is_member(range, i)) return;
    for (int c = 0; c < a->curve_count; c++) {
        const MdTypePair *curve = &PORT_AT(a->curves, c);
        const bool is_centre = is_among(curve, 0, type), is_partner = is_among(curve, 1, type);
        const bool is[MD_RDF_CENSUS] = {is_centre, is_partner, is_centre && is_partner};
        PORT_UNROLL
        for (int k = 0; k < MD_RDF_CENSUS; k++)
            if (is[k]) port_atomic_add_long(&PORT_ITEM(counts, c * stride + a->bins + k), 1);
    }
    MD_EACH_IN_RANGE (pair, range, i) {
        if (!md_range_is_member(range, pair.row) || md_range_is_excluded(range, i, pair.row))
            continue;
        const int bin = (int)(sqrt(pair.r2) * inverse_width);
        for (int c = 0; c < a->curve_count && bin < a->bins; c++) {
            const MdTypePair *curve = &PORT_AT(a->curves, c);
            if (is_among(curve, 0, type) && is_among(curve, 1, MD_TYPE_OF(range->x, pair.row)))
                port_atomic_add_long(&PORT_ITEM(counts, c * stride + bin), 1);
        }
    }
}

/* Counts are integers, so the order of the atomic additions leaves no trace. */
PORT_TEAM(md_rdf_count, team, a) {
    const int size = (a->bins + MD_RDF_CENSUS) * a->curve_count;
    PortScratch scratch = {team.scratch, 0};
    Counts counts;
    PORT_CARVE(&scratch, counts, "rdf counts in scratch", size);
    const int first = (int)((int64_t)a->atoms * team.index / a->teams);
    const int end = (int)((int64_t)a->atoms * (team.index + 1) / a->teams);
    PORT_TEAM_RANGE (team, k, size) PORT_ITEM(counts, k) = 0;
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, k, end - first) count_atom(a, first + k, counts);
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, k, size) {
        const int64_t count = PORT_ITEM(counts, k);
        if (count) port_atomic_add_long(&PORT_AT(a->counts, k), count);
    }
}

#else

enum { MAX_BINS = 10000, LANES = 256, TEAMS_PER_CORE = 4 };

typedef struct {
    MdCompute compute;
    int bins;
    MdTypePairs curves;
    double cutoff; /* 0 for the longest of the pair style */
    MdRangeSearch search;
    MdRdfCurves curve_view;
    PortLongs counts;
} Rdf;

static const MdArgument arguments[] = {
    {NULL, "Nbin", MD_INTEGER, MD_INTO(Rdf, bins), .least = 1, .most = MAX_BINS},
    {NULL, "[itype jtype]...", MD_TYPE_PAIRS, MD_INTO(Rdf, curves)},
    {"cutoff", "Rcut", MD_NOT_NEGATIVE, MD_INTO(Rdf, cutoff)},
    {0}};

static Status setup(MdCompute *compute, MdSystem *system) {
    Rdf *rdf = (Rdf *)compute;
    MdTypePairs *curves = &rdf->curves;
    const int last_type = system->type_count - 1;
    if (curves->count == 0)
        curves->pair[curves->count++] = (MdTypePair){.last = {last_type, last_type}};
    compute->quantity.rows = rdf->bins;
    compute->quantity.columns = 1 + 2 * curves->count;
    PORT_CREATE(system->exec, &rdf->curve_view, "rdf types", MD_MAX_TYPE_PAIRS);
    PORT_CREATE(system->exec, &rdf->counts, "rdf counts",
                (int64_t)(rdf->bins + MD_RDF_CENSUS) * curves->count);
    rdf->search.range.group = compute->group;
    port_copy_bytes(system->exec, rdf->curve_view.data, curves->pair, sizeof curves->pair);
    return STATUS_OK;
}

static Status choose_cutoff(const Rdf *rdf, const MdSystem *system, double *cutoff) {
    *cutoff = rdf->cutoff > 0 ? rdf->cutoff : system->cutoff;
    if (*cutoff == 0)
        return BAD_INPUT("compute rdf needs its own cutoff until a run has used a pair style");
    return md_range_check_distance(system, *cutoff, "the cutoff of compute rdf");
}

/* Returns the counts of all ranks, in a new array. */
static int64_t *count_pairs(const Rdf *rdf, MdSystem *system) {
    PortExec *exec = system->exec;
    const int size = (rdf->bins + MD_RDF_CENSUS) * rdf->curves.count;
    const size_t bytes = (size_t)size * sizeof(int64_t);
    const int wanted = system->atoms.count / LANES + 1, most = TEAMS_PER_CORE * exec->cores;
    const MdRdfArgs args = {.range = rdf->search.range,
                            .curves = rdf->curve_view,
                            .counts = rdf->counts,
                            .atoms = system->atoms.count,
                            .teams = wanted < most ? wanted : most,
                            .bins = rdf->bins,
                            .curve_count = rdf->curves.count};
    port_view_zero(exec, rdf->counts.any);
    md_rdf_count(exec, (PortTeams){args.teams, exec->wide_teams ? LANES : 1, bytes}, &args);

    int64_t *counts = BASE_NEW(int64_t, size);
    port_copy_bytes(exec, counts, rdf->counts.data, bytes);
    comm_reduce_longs(system->comm, COMM_SUM, counts, size);
    return counts;
}

/* Fills the two columns of one curve. */
static void normalize(const Rdf *rdf, const MdSystem *system, const int64_t *counts,
                      double *columns) {
    const int64_t *census = counts + rdf->bins;
    const double centres = (double)census[MD_RDF_CENTRES];
    const double pairs = centres * (double)census[MD_RDF_PARTNERS] - (double)census[MD_RDF_BOTH];
    const double width = rdf->search.range.distance / rdf->bins;
    const bool is_flat = system->domain.space.is_flat;
    const double unit = is_flat ? MD_PI * width * width : 4 * MD_PI / 3 * width * width * width;
    const double ideal = pairs * unit / md_system_volume(system);
    int64_t so_far = 0;
    for (int bin = 0; bin < rdf->bins; bin++) {
        /* (bin + 1)^d - bin^d, in d dimensions */
        const double shell = is_flat ? 2.0 * bin + 1 : 3.0 * bin * (bin + 1) + 1;
        so_far += counts[bin];
        columns[0] = pairs > 0 ? (double)counts[bin] / (ideal * shell) : 0;
        columns[1] = pairs > 0 ? (double)so_far / centres : 0;
        columns += 1 + 2 * rdf->curves.count;
    }
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    Rdf *rdf = (Rdf *)compute;
    double *table = compute->quantity.values, cutoff = 0;
    TRY(choose_cutoff(rdf, system, &cutoff));
    TRY(md_range_search_update(&rdf->search, system, cutoff));
    int64_t *counts = count_pairs(rdf, system);
    for (int64_t bin = 0; bin < rdf->bins; bin++)
        table[bin * compute->quantity.columns] = ((double)bin + 0.5) * cutoff / rdf->bins;
    for (int64_t c = 0; c < rdf->curves.count; c++)
        normalize(rdf, system, counts + c * (rdf->bins + MD_RDF_CENSUS), table + 1 + 2 * c);
    free(counts);
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    (void)system;
    Rdf *rdf = (Rdf *)compute;
    md_range_search_destroy(&rdf->search);
    PORT_DESTROY(&rdf->curve_view);
    PORT_DESTROY(&rdf->counts);
}

const MdComputeStyle md_compute_rdf = {
    .syntax = {"rdf", sizeof(Rdf), arguments, .takes_group = true},
    .setup = setup,
    .measure = measure,
    .release = release};

#endif
