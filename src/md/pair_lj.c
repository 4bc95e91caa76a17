#include "md/pair_lj.h"

#include "base/memory.h"
#include "md/tuned/lj.h"

#include <stdlib.h>
#include <string.h>

/* The kernels' coefficients: in double, and in float for lengths times `scale`. */
typedef struct MdLjTables {
    MdLjArgs args[2];
    PortBytes table[2];
    double scale;
} MdLjTables;

static double power_6(double x) {
    return x * x * x * (x * x * x);
}

/* The sixth root by Newton's method, since libm's pow differs between machines. */
static double root_6(double x, double above) {
    for (;;) {
        const double next = above * (5 + x / power_6(above)) / 6;
        if (!(next < above)) return above;
        above = next;
    }
}

static double mix_lengths(MdMixRule rule, double a, double b) {
    if (rule == MD_MIX_GEOMETRIC) return sqrt(a * b);
    if (rule == MD_MIX_ARITHMETIC) return 0.5 * (a + b);
    return root_6(0.5 * (power_6(a) + power_6(b)), fmax(a, b));
}

MdLjCoefficients md_pair_lj_coefficients(const MdPairLj *lj, int i, int j) {
    const MdLjCoefficients given = lj->coefficients[i < j ? i : j][i < j ? j : i];
    if (given.given || i == j) return given;
    const MdLjCoefficients a = lj->coefficients[i < j ? i : j][i < j ? i : j];
    const MdLjCoefficients b = lj->coefficients[i < j ? j : i][i < j ? j : i];
    double epsilon = sqrt(a.epsilon * b.epsilon);
    if (lj->mix == MD_MIX_SIXTHPOWER && a.sigma != b.sigma)
        epsilon *=
            2 * sqrt(power_6(a.sigma) * power_6(b.sigma)) / (power_6(a.sigma) + power_6(b.sigma));
    return (MdLjCoefficients){false, epsilon, mix_lengths(lj->mix, a.sigma, b.sigma),
                              mix_lengths(lj->mix, a.cutoff, b.cutoff)};
}

bool md_pair_lj_is_uniform(const MdPairLj *lj, int types) {
    const MdLjCoefficients first = lj->coefficients[0][0];
    for (int i = 0; i < types; i++)
        for (int j = i; j < types; j++) {
            const MdLjCoefficients other = md_pair_lj_coefficients(lj, i, j);
            if (other.epsilon != first.epsilon || other.sigma != first.sigma ||
                other.cutoff != first.cutoff)
                return false;
        }
    return true;
}

static bool interacts(MdLjCoefficients c) {
    return c.epsilon != 0 && c.sigma > 0 && c.cutoff > 0;
}

/* Allen and Tildesley's corrections for a uniform fluid beyond the cutoff. */
static void add_tail(MdPair *pair, MdLjCoefficients c, double pairs) {
    const double ratio = power_6(c.sigma / c.cutoff);
    const double size = 8 * M_PI / 9 * pairs * c.epsilon * c.cutoff * c.cutoff * c.cutoff * ratio;
    pair->tail_energy += size * (ratio - 3);
    pair->tail_virial += 2 * size * (2 * ratio - 3);
}

static void describe_pair(MdPairLj *lj, MdSystem *system) {
    MdPair *pair = &lj->pair;
    int64_t counts[MD_MAX_TYPES] = {0};
    if (lj->tail) md_system_count_types(system, counts);
    pair->tail_energy = pair->tail_virial = pair->energy_scale = 0;
    pair->length_scale = (double)INFINITY;
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++) {
            const MdLjCoefficients c = md_pair_lj_coefficients(lj, i, j);
            pair->cutoff[i][j] = c.cutoff;
            if (!interacts(c)) continue;
            pair->length_scale = fmin(pair->length_scale, c.sigma);
            pair->energy_scale = fmax(pair->energy_scale, fabs(c.epsilon));
            if (lj->tail) add_tail(pair, c, (double)counts[i] * (double)counts[j]);
        }
    if (isinf(pair->length_scale)) pair->length_scale = pair->energy_scale = 1;
}

/* Types that pass through each other keep a row of zeros, whose cutoff no overlap gets within. */
static void fill_row(double row[MD_LJ_COLUMNS], MdLjCoefficients c, bool shift, double scale) {
    if (!interacts(c)) return;
    const double cutoff = c.cutoff * scale, sigma_6 = power_6(c.sigma * scale);
    row[MD_LJ_CUTOFF_SQUARED] = cutoff * cutoff;
    row[MD_LJ_KNEE] = 0.5 / sigma_6;
    row[MD_LJ_STRENGTH] = 48 * c.epsilon * sigma_6 * sigma_6;
    const double u_3 = shift ? 1 / power_6(cutoff) : 0;
    row[MD_LJ_SHIFT] = u_3 * (u_3 - 2 * row[MD_LJ_KNEE]);
}

/* Exact sums are sized by the largest force and energy scales, epsilon / sigma and epsilon. */
static void size_sums(MdLjArgs *args, const MdPairLj *lj) {
    double force = 0;
    for (int k = 0; k < args->types * args->types; k++) {
        const MdLjCoefficients c = md_pair_lj_coefficients(lj, k / args->types, k % args->types);
        if (interacts(c)) force = fmax(force, fabs(c.epsilon) / c.sigma);
    }
    args->traversal.force_range = md_traversal_range(force / fabs(args->factor));
    args->traversal.energy_range =
        md_traversal_range(4 * lj->pair.energy_scale / fabs(args->factor));
}

static void upload_table(MdPairLj *lj, MdSystem *system, bool mixed) {
    MdLjArgs *args = &lj->tables->args[mixed];
    const int types = md_pair_lj_is_uniform(lj, system->type_count) ? 1 : system->type_count;
    const int count = types * types * MD_LJ_COLUMNS;
    *args = (MdLjArgs){.staging = types == 1   ? 0
                                  : types == 2 ? MD_STAGE_SIGN
                                               : MD_STAGE_TYPE,
                       .types = types};

    double *table = BASE_NEW(double, count);
    for (int k = 0; k < types * types; k++) {
        double *row = table + (size_t)k * MD_LJ_COLUMNS;
        fill_row(row, md_pair_lj_coefficients(lj, k / types, k % types), lj->shift,
                 mixed ? lj->tables->scale : 1);
        if (fabs(row[MD_LJ_STRENGTH]) > fabs(args->factor)) args->factor = row[MD_LJ_STRENGTH];
    }
    for (int k = 0; k < types * types; k++) {
        double *row = table + (size_t)k * MD_LJ_COLUMNS;
        if (args->factor != 0) row[MD_LJ_STRENGTH] /= args->factor;
        if (types <= 2) memcpy(args->first[k / types][k % types], row, sizeof args->first[0][0]);
    }
    size_sums(args, lj);
    args->table = md_traversal_upload(system->exec, &lj->tables->table[mixed], table, count, mixed);
    free(table);
}

static Status prepare(MdPair *pair, MdSystem *system) {
    MdPairLj *lj = (MdPairLj *)pair;
    for (int i = 0; i < system->type_count; i++)
        if (!lj->coefficients[i][i].given)
            return base_fail(STATUS_BAD_INPUT, "the pair coefficients of atom type %d are not set",
                             i + 1);
    describe_pair(lj, system);
    lj->tables->scale = ldexp(1, -ilogb(pair->length_scale));
    upload_table(lj, system, false);
    if (system->options.arithmetic == MD_ARITHMETIC_MIXED) upload_table(lj, system, true);
    pair->tags_types = lj->tables->args[0].staging == MD_STAGE_SIGN;
    return STATUS_OK;
}

static void compute(MdPair *pair, MdSystem *system, const MdForceRequest *request) {
    const MdLjTables *tables = ((MdPairLj *)pair)->tables;
    MdLjArgs args = tables->args[md_traversal_arithmetic(system) == MD_ARITHMETIC_MIXED];
    for (int c = 0; c < 4; c++) args.traversal.scale[c] = tables->scale;
    md_traversal_prepare(&args.traversal, system, request);
    md_traversal_run(system, request->tally ? md_lj_force_tally : md_lj_force, args.staging,
                     &args.traversal);
}

static void destroy(MdPair *pair) {
    MdLjTables *tables = ((MdPairLj *)pair)->tables;
    PORT_DESTROY(&tables->table[0]);
    PORT_DESTROY(&tables->table[1]);
    free(tables);
    free(pair);
}

const MdPairStyle md_pair_lj_style = {"lj/cut", prepare, compute, destroy};

MdPairLj *md_pair_lj_create(double default_cutoff) {
    MdPairLj *lj = BASE_NEW(MdPairLj, 1);
    lj->pair.style = &md_pair_lj_style;
    lj->default_cutoff = default_cutoff;
    lj->tables = BASE_NEW(MdLjTables, 1);
    return lj;
}
