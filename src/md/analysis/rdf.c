/* The pairs are found in a copy of the atoms, which has cells and ghosts of its own. So the counts
 * are exact whatever the age of the run's lists, the cutoff may pass the pair style's, and
 * measuring changes no bit of the run. */
#include "md/analysis/rdf.h"

#include "base/memory.h"
#include "md/portable_math.h"

#include <stdlib.h>

enum { LANES = 256, TEAMS_PER_CORE = 4 };

struct MdRdf {
    MdRdfSettings settings;
    MdSystem *copy;
    MdRdfCurves curves;
    PortLongs counts;
};

static MdCellShape cell_shape(MdSystem *copy) {
    const double edge = copy->neighbor.reach / 2;
    return (MdCellShape){{edge, edge, edge}, {edge, edge}};
}

static Status build_nothing(MdSystem *copy) {
    (void)copy;
    return STATUS_OK;
}

static const MdEngine cells_only = {
    .name = "rdf", .cell_shape = cell_shape, .build = build_nothing};

MdRdf *md_rdf_create(const MdSystem *system, const MdRdfSettings *settings) {
    const MdOptions options = {.engine = &cells_only, .weight = system->options.weight};
    MdRdf *rdf = BASE_NEW(MdRdf, 1);
    rdf->settings = *settings;
    rdf->copy = md_system_create(system->exec, system->comm, &options);
    PORT_CREATE(system->exec, &rdf->curves, "rdf types", MD_MAX_RDF_CURVES);
    PORT_CREATE(system->exec, &rdf->counts, "rdf counts",
                (int64_t)settings->bins * settings->curve_count);
    port_copy_bytes(system->exec, rdf->curves.data, settings->curves, sizeof settings->curves);
    return rdf;
}

void md_rdf_destroy(MdRdf *rdf) {
    md_system_destroy(rdf->copy);
    PORT_DESTROY(&rdf->curves);
    PORT_DESTROY(&rdf->counts);
    free(rdf);
}

static Status choose_cutoff(const MdRdf *rdf, const MdSystem *system, double *cutoff) {
    double longest = 0;
    for (int i = 0; system->pair && i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++)
            longest = fmax(longest, system->pair->cutoff[i][j]);
    *cutoff = rdf->settings.cutoff > 0 ? rdf->settings.cutoff : longest;
    if (*cutoff == 0)
        return base_fail(STATUS_BAD_INPUT,
                         "compute rdf needs its own cutoff until a run has used a pair style");
    for (int k = 0; k < 3; k++) longest = fmax(longest, md_box_length(&system->domain.box, k));
    if (*cutoff <= longest) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "the cutoff of compute rdf is %g, and the box only %g long",
                     *cutoff, longest);
}

static Status take_copy(MdSystem *copy, const MdSystem *system, double cutoff) {
    const MdAtoms *atoms = &system->atoms;
    const int count = atoms->count;
    TRY(md_system_create_box(copy, system->domain.box, system->type_count, system->domain.grid));
    md_atoms_reserve(&copy->atoms, copy->exec, count, 0);
    port_view_deep_copy(copy->exec, port_view_rows(copy->atoms.x.any, 0, count),
                        port_view_rows(atoms->x.any, 0, count));
    port_view_deep_copy(copy->exec, port_view_rows(copy->atoms.id.any, 0, count),
                        port_view_rows(atoms->id.any, 0, count));
    copy->atoms.count = count;
    copy->atoms.total = atoms->total;
    copy->step = system->step;
    copy->neighbor.reach = cutoff;
    port_timer_reset(copy->timer, MD_PHASE_OTHER);
    return md_neighbor_rebuild(copy);
}

/* Returns the counts of all ranks, in a new array. */
static int64_t *count_pairs(const MdRdf *rdf) {
    const MdSystem *copy = rdf->copy;
    PortExec *exec = copy->exec;
    const int size = rdf->settings.bins * rdf->settings.curve_count;
    const size_t bytes = (size_t)size * sizeof(int64_t);
    const int wanted = copy->atoms.count / LANES + 1, most = TEAMS_PER_CORE * exec->cores;
    const MdRdfArgs args = {.x = copy->atoms.x,
                            .cells = copy->cells,
                            .curves = rdf->curves,
                            .counts = rdf->counts,
                            .atoms = copy->atoms.count,
                            .teams = wanted < most ? wanted : most,
                            .bins = rdf->settings.bins,
                            .curve_count = rdf->settings.curve_count,
                            .cutoff = copy->neighbor.reach};
    port_view_zero(exec, rdf->counts.any);
    md_rdf_count(exec, (PortTeams){args.teams, exec->wide_teams ? LANES : 1, bytes}, &args);

    int64_t *counts = BASE_NEW(int64_t, size);
    port_copy_bytes(exec, counts, rdf->counts.data, bytes);
    comm_reduce_longs(copy->comm, COMM_SUM, counts, size);
    return counts;
}

static double atoms_between(const int64_t *census, int first, int last) {
    int64_t atoms = 0;
    for (int type = first; type <= last; type++) atoms += census[type];
    return (double)atoms;
}

/* Fills the two columns of one curve. */
static void normalize(const MdRdf *rdf, const MdRdfCurve *curve, const int64_t *census,
                      const int64_t *counts, double *columns) {
    const int *first = curve->first, *last = curve->last;
    const double centres = atoms_between(census, first[0], last[0]);
    const double both = atoms_between(census, first[0] > first[1] ? first[0] : first[1],
                                      last[0] < last[1] ? last[0] : last[1]);
    const double pairs = centres * atoms_between(census, first[1], last[1]) - both;
    const double width = rdf->copy->neighbor.reach / rdf->settings.bins;
    const double unit = 4 * MD_PI / 3 * width * width * width;
    const double ideal = pairs * unit / md_box_volume(&rdf->copy->domain.box);
    int64_t so_far = 0;
    for (int bin = 0; bin < rdf->settings.bins; bin++) {
        const double shell = 3.0 * bin * (bin + 1) + 1; /* (bin + 1)^3 - bin^3 */
        so_far += counts[bin];
        columns[0] = pairs > 0 ? (double)counts[bin] / (ideal * shell) : 0;
        columns[1] = pairs > 0 ? (double)so_far / centres : 0;
        columns += 1 + 2 * rdf->settings.curve_count;
    }
}

Status md_rdf_measure(MdRdf *rdf, MdSystem *system, double *table) {
    const int64_t bins = rdf->settings.bins, curves = rdf->settings.curve_count;
    double cutoff = 0;
    TRY(choose_cutoff(rdf, system, &cutoff));
    TRY(take_copy(rdf->copy, system, cutoff));
    int64_t census[MD_MAX_TYPES];
    md_system_count_types(system, census);
    int64_t *counts = count_pairs(rdf);
    for (int64_t bin = 0; bin < bins; bin++)
        table[bin * (1 + 2 * curves)] = ((double)bin + 0.5) * cutoff / (double)bins;
    for (int64_t c = 0; c < curves; c++)
        normalize(rdf, &rdf->settings.curves[c], census, counts + c * bins, table + 1 + 2 * c);
    free(counts);
    return STATUS_OK;
}
