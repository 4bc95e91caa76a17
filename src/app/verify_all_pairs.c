#include "app/verify_all_pairs.h"

#include "base/memory.h"
#include "md/compute/thermo.h"

#include <float.h>
#include <stdlib.h>

typedef long double Real;

/* A function's value and derivative. */
typedef struct {
    Real value, slope;
} Point;

/* What every rank knows of every atom. Doubles only, since it is gathered by a sum. */
typedef struct {
    double x[3], type;
} Site;

/* A sum; the sum of the magnitudes of its terms; and that of the terms so close to a cutoff that
 * rounding may include or drop them. */
typedef struct {
    Real value, size, at_cutoff;
} Sum;

typedef struct {
    Sum force[3], energy, virial[6], pairs;
    Real density;
} AtomSums;

typedef struct {
    const AppSample *sample;
    int count;
    Site *sites;             /* by id - 1 */
    double *embedding_slope; /* likewise */
    double reach;
    double list_rounding, force_rounding; /* relative, of a distance */
} Reference;

/* The two axes of each component of the virial. */
static const int tensor_axes[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

bool app_is_single_precision(const MdOptions *options) {
    return options->arithmetic == MD_ARITHMETIC_MIXED || sizeof(MdPosition) == sizeof(float) ||
           sizeof(MdVelocity) == sizeof(float) || sizeof(MdForce) == sizeof(float);
}

/* Exact arithmetic rounds every term to the same step, near 1e-11 in lj units, however small. */
double app_all_pairs_tolerance(const MdOptions *options) {
    if (app_is_single_precision(options)) return 1e-5;
    return options->arithmetic == MD_ARITHMETIC_EXACT ? 1e-10 : 1e-13;
}

/* The spacing of the doubles at the box's far end, times 13 because the force goes as r^-13. */
double app_all_pairs_shift_rounding(const AppSample *sample) {
    const MdBox *box = &sample->system->domain.box;
    double extent = 0;
    for (int k = 0; k < 3; k++) extent = fmax(extent, fabs(box->lo[k]) + md_box_length(box, k));
    return 13 * DBL_EPSILON * extent;
}

/* --- The potentials. */

static Real table_slope(const double *table, int count, int n) {
    const double *f = table + n;
    if (n == 0) return (Real)f[1] - (Real)f[0];
    if (n == count - 1) return (Real)f[0] - (Real)f[-1];
    if (n == 1 || n == count - 2) return ((Real)f[1] - (Real)f[-1]) / 2;
    return (((Real)f[-2] - (Real)f[2]) + 8 * ((Real)f[1] - (Real)f[-1])) / 12;
}

/* The cubic that has the values and the finite-difference slopes of the samples around x, in the
 * table of this index. Beyond the table's end it stays at its last value and slope. */
static Point interpolate(const double *tables, int index, int count, double step, Real x) {
    const double *table = tables + (ptrdiff_t)index * count;
    const int n = (int)fmin((double)x / step, count - 2);
    const Real place = x / (Real)step < count - 1 ? x / (Real)step : count - 1;
    const Real t = place - n, rise = (Real)table[n + 1] - (Real)table[n];
    const Real first = table_slope(table, count, n), last = table_slope(table, count, n + 1);
    const Real square = 3 * rise - 2 * first - last, cube = first + last - 2 * rise;
    return (Point){(Real)table[n] + t * (first + t * (square + t * cube)),
                   (first + t * (2 * square + t * 3 * cube)) / (Real)step};
}

static int type_of(const Reference *reference, int atom) {
    return (int)reference->sites[atom].type;
}

/* Interpolates a function of r, such as the density, for the elements of atoms i and j. */
static Point eam_pair(const Reference *reference, const double *tables, int i, int j, Real r) {
    const MdEamTables *eam = &reference->sample->eam;
    const int a = eam->element_of[type_of(reference, i)],
              b = eam->element_of[type_of(reference, j)];
    return interpolate(tables, a * eam->elements + b, eam->r_count, eam->r_step, r);
}

static Point eam_embedding(const Reference *reference, int i, Real density) {
    const MdEamTables *eam = &reference->sample->eam;
    Point embedding = interpolate(eam->embedding, eam->element_of[type_of(reference, i)],
                                  eam->rho_count, eam->rho_step, density);
    embedding.value += embedding.slope * fmaxl(density - (Real)eam->rho_max, 0);
    return embedding;
}

/* The pair's own energy, and the derivative of the whole energy by its distance. */
static Point eam_term(const Reference *reference, int i, int j, Real r, Real *density) {
    const MdEamTables *eam = &reference->sample->eam;
    const Point r_phi = eam_pair(reference, eam->r_phi, i, j, r);
    const Point from_j = eam_pair(reference, eam->density, j, i, r);
    const Point from_i = eam_pair(reference, eam->density, i, j, r);
    *density = from_j.value;
    return (Point){r_phi.value / r, (r_phi.slope - r_phi.value / r) / r +
                                        (Real)reference->embedding_slope[i] * from_j.slope +
                                        (Real)reference->embedding_slope[j] * from_i.slope};
}

static Point lennard_jones(const double *coefficient, Real r) {
    const Real s = (Real)coefficient[1] / r, s6 = s * s * s * s * s * s;
    const Real scale = 4 * (Real)coefficient[0];
    return (Point){scale * (s6 * s6 - s6), scale * (6 * s6 - 12 * s6 * s6) / r};
}

static Point morse(const double *coefficient, Real r) {
    const Real depth = (Real)coefficient[0], alpha = (Real)coefficient[1];
    const Real e = expl(-alpha * (r - (Real)coefficient[2]));
    return (Point){depth * (e * e - 2 * e), -2 * alpha * depth * (e * e - e)};
}

static const MdCoefficients *coefficients(const Reference *reference, int i, int j) {
    const MdTwoBody *pair = reference->sample->two_body;
    const int a = type_of(reference, i), b = type_of(reference, j);
    return a < b ? &pair->coefficients[a][b] : &pair->coefficients[b][a];
}

static Point two_body_term(const Reference *reference, int i, int j, Real r) {
    const MdCoefficients *c = coefficients(reference, i, j);
    Point (*const potential)(const double *, Real) =
        reference->sample->morse ? morse : lennard_jones;
    Point term = potential(c->value, r);
    term.value -= potential(c->value, (Real)c->cutoff).value;
    return term;
}

/* --- The sums of one atom. */

/* Adds a term if `fraction`, its distance over its cutoff, is below 1. */
static void add_term(Sum *sum, Real term, Real fraction, double rounding) {
    if (fabsl(fraction - 1) <= (Real)rounding) sum->at_cutoff += fabsl(term);
    if (fraction >= 1) return;
    sum->value += term;
    sum->size += fabsl(term);
}

static void add_image(const Reference *reference, int i, int j, const Real d[3], AtomSums *sums) {
    const AppSample *sample = reference->sample;
    const bool eam = sample->eam.elements > 0;
    const Real r = sqrtl(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    const Real cutoff = (Real)(eam ? sample->eam.cutoff : coefficients(reference, i, j)->cutoff);
    const Real fraction = r / cutoff;
    const double rounding = reference->force_rounding;
    if (i == j && r == 0) return;
    add_term(&sums->pairs, 1, r / (cutoff + (Real)sample->simulation->neighbor->skin),
             reference->list_rounding);
    if (fraction > 1 + (Real)rounding) return;

    Real density = 0;
    const Point term =
        eam ? eam_term(reference, i, j, r, &density) : two_body_term(reference, i, j, r);
    if (fraction < 1) sums->density += density;
    add_term(&sums->energy, term.value / 2, fraction, rounding);
    for (int k = 0; k < 3; k++)
        add_term(&sums->force[k], -term.slope * d[k] / r, fraction, rounding);
    for (int k = 0; k < 6; k++) {
        const Real product = d[tensor_axes[k][0]] * d[tensor_axes[k][1]];
        add_term(&sums->virial[k], -term.slope * product / r / 2, fraction, rounding);
    }
}

/* As AppRecipe has it, for one order of the two atoms. */
static bool ignores(const Reference *reference, int i, int j) {
    const AppSample *sample = reference->sample;
    const int id = i + 1, other = j + 1;
    if (sample->excludes_types && type_of(reference, i) == 0 && type_of(reference, j) == 1)
        return true;
    return sample->excludes_groups &&
           (id % 16 == 0 || (id % 3 == 0 && (other % 3 == 0 || other % 5 == 0)));
}

/* Every image of atom j that is within reach of atom i along each axis. */
static void add_images(const Reference *reference, int i, int j, AtomSums *sums) {
    const double *own = reference->sites[i].x, *other = reference->sites[j].x;
    double length[3];
    int first[3], last[3], n[3];
    for (int k = 0; k < 3; k++) {
        length[k] = md_box_length(&reference->sample->system->domain.box, k);
        const double gap = fabs(own[k] - other[k]);
        if (gap > reference->reach && gap < length[k] - reference->reach) return;
    }
    if (ignores(reference, i, j) || ignores(reference, j, i)) return;
    for (int k = 0; k < 3; k++) {
        first[k] = last[k] = 0;
        if (!md_space_is_periodic(&reference->sample->system->domain.space, k)) continue;
        first[k] = (int)ceil((own[k] - other[k] - reference->reach) / length[k]);
        last[k] = (int)floor((own[k] - other[k] + reference->reach) / length[k]);
    }
    for (n[0] = first[0]; n[0] <= last[0]; n[0]++)
        for (n[1] = first[1]; n[1] <= last[1]; n[1]++)
            for (n[2] = first[2]; n[2] <= last[2]; n[2]++) {
                Real d[3];
                for (int k = 0; k < 3; k++)
                    d[k] = (Real)own[k] - (Real)other[k] - n[k] * (Real)length[k];
                add_image(reference, i, j, d, sums);
            }
}

static AtomSums sum_atom(const Reference *reference, const MdAtom *atom) {
    const int i = (int)atom->id - 1;
    AtomSums sums = {0};
    for (int j = 0; j < reference->count; j++) add_images(reference, i, j, &sums);
    if (reference->sample->eam.elements > 0)
        add_term(&sums.energy, eam_embedding(reference, i, sums.density).value, 0, 0);
    return sums;
}

/* --- The whole system. Each rank sums for the atoms that it owns. */

static Reference reference_create(const AppSample *sample, const MdAtom *own) {
    MdSystem *system = sample->system;
    const int count = (int)system->atoms.total;
    const double float_rounding = 4e-6, double_rounding = 1e-14;
    Reference reference = {
        .sample = sample,
        .count = count,
        .sites = BASE_NEW(Site, count),
        .embedding_slope = BASE_NEW(double, count),
        .reach = 1.001 * sample->simulation->neighbor->reach,
        .list_rounding = sizeof(MdPosition) == sizeof(float) ? float_rounding : double_rounding,
        .force_rounding =
            app_is_single_precision(&system->options) ? float_rounding : double_rounding};
    for (const MdAtom *atom = own; atom < own + system->atoms.count; atom++)
        reference.sites[atom->id - 1] = (Site){{atom->x[0], atom->x[1], atom->x[2]}, atom->type};
    comm_reduce_doubles(system->comm, COMM_SUM, (double *)reference.sites, 4 * count);
    if (sample->eam.elements == 0) return reference;

    for (const MdAtom *atom = own; atom < own + system->atoms.count; atom++) {
        const int i = (int)atom->id - 1;
        const Real density = sum_atom(&reference, atom).density;
        reference.embedding_slope[i] = (double)eam_embedding(&reference, i, density).slope;
    }
    comm_reduce_doubles(system->comm, COMM_SUM, reference.embedding_slope, count);
    return reference;
}

static void join(Sum *total, const Sum *part) {
    *total = (Sum){total->value + part->value, total->size + part->size,
                   total->at_cutoff + part->at_cutoff};
}

static Sum over_ranks(Comm *comm, Sum sum) {
    double parts[3] = {(double)sum.value, (double)sum.size, (double)sum.at_cutoff};
    comm_reduce_doubles(comm, COMM_SUM, parts, 3);
    return (Sum){(Real)parts[0], (Real)parts[1], (Real)parts[2]};
}

/* The part of a difference that pairs on the edge of a cutoff cannot explain. */
static double error_of(double actual, Sum expected) {
    if (isnan(actual) || isnan(expected.value)) return HUGE_VAL;
    return (double)fmaxl(fabsl((Real)actual - expected.value) - expected.at_cutoff, 0);
}

static double relative(double error, Real size) {
    return error == 0 ? 0 : error / (double)size;
}

static Real force_size(const AtomSums *sums) {
    return sums->force[0].size + sums->force[1].size + sums->force[2].size;
}

static double force_deviation(MdSystem *system, const MdAtom *own, const AtomSums *sums) {
    enum { ERROR_SQUARED, FORCE_SQUARED, MEAN_SIZE, TOTALS };
    double totals[TOTALS] = {0}, worst = 0;
    for (int i = 0; i < system->atoms.count; i++) {
        totals[MEAN_SIZE] += (double)force_size(&sums[i]) / (double)system->atoms.total;
        for (int k = 0; k < 3; k++) {
            totals[ERROR_SQUARED] += pow(error_of(own[i].f[k], sums[i].force[k]), 2);
            totals[FORCE_SQUARED] += pow((double)sums[i].force[k].value, 2);
        }
    }
    comm_reduce_doubles(system->comm, COMM_SUM, totals, TOTALS);
    for (int i = 0; i < system->atoms.count; i++)
        for (int k = 0; k < 3; k++)
            worst = fmax(worst, relative(error_of(own[i].f[k], sums[i].force[k]),
                                         force_size(&sums[i]) + (Real)totals[MEAN_SIZE]));
    comm_reduce_doubles(system->comm, COMM_MAX, &worst, 1);
    return fmax(worst, sqrt(relative(totals[ERROR_SQUARED], (Real)totals[FORCE_SQUARED])));
}

/* The pressure tensor holds the atoms' motion too, so that is added to the virial. */
static double virial_deviation(MdSystem *system, const MdThermo *thermo, const MdAtom *own,
                               const AtomSums *sums) {
    double worst = 0;
    Sum trace = {0};
    for (int k = 0; k < 6; k++) {
        Sum virial = {0}, motion = {0};
        for (int i = 0; i < system->atoms.count; i++) {
            const double product = own[i].v[tensor_axes[k][0]] * own[i].v[tensor_axes[k][1]];
            add_term(&motion, (Real)(system->mass[own[i].type] * product), 0, 0);
            join(&virial, &sums[i].virial[k]);
        }
        if (k < 3) join(&trace, &virial);
        join(&virial, &motion);
        virial = over_ranks(system->comm, virial);
        const double actual = thermo->pressure_tensor[k] * md_system_volume(system);
        worst = fmax(worst, relative(error_of(actual, virial), virial.size));
    }
    trace = over_ranks(system->comm, trace);
    return fmax(worst, relative(error_of(thermo->virial, trace), trace.size));
}

static AppDeviation deviation_of(const AppSample *sample, const MdThermo *thermo, const MdAtom *own,
                                 const AtomSums *sums) {
    MdSystem *system = sample->system;
    Sum energy = {0}, pairs = {0};
    for (int i = 0; i < system->atoms.count; i++) {
        join(&energy, &sums[i].energy);
        join(&pairs, &sums[i].pairs);
    }
    energy = over_ranks(system->comm, energy);
    MdNeighbor *neighbor = sample->simulation->neighbor;
    int64_t listed = neighbor->style->count(neighbor);
    comm_reduce_longs(system->comm, COMM_SUM, &listed, 1);

    AppDeviation deviation = {.energy =
                                  relative(error_of(thermo->pair_energy, energy), energy.size)};
    deviation.pairs = error_of((double)listed, over_ranks(system->comm, pairs));
    deviation.force = force_deviation(system, own, sums);
    deviation.virial = virial_deviation(system, thermo, own, sums);
    return deviation;
}

Status app_all_pairs_compare(const AppSample *sample, AppDeviation *deviation) {
    MdSystem *system = sample->system;
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    const int count = system->atoms.count;
    MdAtom *own = BASE_NEW(MdAtom, count);
    AtomSums *sums = BASE_NEW(AtomSums, count);
    md_atoms_read(&system->atoms, system->exec, 0, count, own);

    const Reference reference = reference_create(sample, own);
    for (int i = 0; i < count; i++) sums[i] = sum_atom(&reference, &own[i]);
    *deviation = deviation_of(sample, &thermo, own, sums);

    free(reference.sites);
    free(reference.embedding_slope);
    free(sums);
    free(own);
    return STATUS_OK;
}
