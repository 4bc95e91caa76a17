#include "md/force/two_body.h"

#include "base/memory.h"
#include "md/force/cost.h"

#include <stdlib.h>
#include <string.h>

const MdArgument md_two_body_arguments[] = {
    {NULL, "cutoff", MD_POSITIVE, MD_INTO(MdTwoBody, default_cutoff)}, {0}};

const MdArgument md_two_body_arguments_with_inner[] = {
    {NULL, "inner", MD_POSITIVE, MD_INTO(MdTwoBody, inner_cutoff)},
    {NULL, "cutoff", MD_POSITIVE, MD_INTO(MdTwoBody, default_cutoff)},
    {0}};

static const MdTwoBodyStyle *style_of(const MdTwoBody *self) {
    return self->pair.style->two_body;
}

int md_two_body_count(const MdTwoBody *self) {
    int count = 0;
    while (style_of(self)->coefficients[count].name) count++;
    return count;
}

/* The size of the first coefficient of this dimension, or 0. */
static double typical(const MdTwoBody *self, const MdCoefficients *c, MdDimension dimension) {
    for (int k = 0; k < md_two_body_count(self); k++)
        if (style_of(self)->coefficients[k].dimension == dimension) return fabs(c->value[k]);
    return 0;
}

/* --- Mixing, by the rules of LAMMPS's pair_modify. */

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

static double mix_energies(MdMixRule rule, double a, double b, double length_a, double length_b) {
    const double a_6 = power_6(length_a), b_6 = power_6(length_b);
    if (rule != MD_MIX_SIXTHPOWER || length_a == length_b) return sqrt(a * b);
    return sqrt(a * b) * (2 * sqrt(a_6 * b_6) / (a_6 + b_6));
}

static double mix_coefficient(const MdTwoBody *self, const MdCoefficients *a,
                              const MdCoefficients *b, int k) {
    const MdDimension dimension = style_of(self)->coefficients[k].dimension;
    if (dimension == MD_ATOMIC_NUMBER) return (k == 0 ? a : b)->value[k];
    if (dimension == MD_LENGTH) return mix_lengths(self->mix, a->value[k], b->value[k]);
    return mix_energies(self->mix, a->value[k], b->value[k], typical(self, a, MD_LENGTH),
                        typical(self, b, MD_LENGTH));
}

MdCoefficients md_two_body_coefficients(const MdTwoBody *self, int i, int j) {
    const int low = i < j ? i : j, high = i < j ? j : i;
    if (md_type_matrix_has(&self->pair.skipped, i, j)) return (MdCoefficients){0};
    if (self->coefficients[low][high].given || i == j) return self->coefficients[low][high];
    const MdCoefficients *a = &self->coefficients[low][low], *b = &self->coefficients[high][high];
    MdCoefficients mixed = {.cutoff = mix_lengths(self->mix, a->cutoff, b->cutoff)};
    for (int k = 0; k < md_two_body_count(self); k++)
        mixed.value[k] = mix_coefficient(self, a, b, k);
    return mixed;
}

static Status check_pair(const MdTwoBody *self, int i, int j) {
    const MdCoefficients *own = &self->coefficients[i][j];
    const MdTwoBodyStyle *style = style_of(self);
    if (i == j && !own->given)
        return BAD_INPUT("the pair coefficients of atom type %d are not set", i + 1);
    if (!own->given && !style->mixes)
        return BAD_INPUT("the pair coefficients of atom types %d and %d are not set, and "
                         "pair style %s does not mix",
                         i + 1, j + 1, self->pair.style->syntax.name);
    if (i == j && style->coefficients[0].dimension == MD_ATOMIC_NUMBER &&
        own->value[0] != own->value[1])
        return BAD_INPUT("two atoms of type %d must have the same atomic number", i + 1);
    return STATUS_OK;
}

Status md_two_body_check(const MdTwoBody *self, int types) {
    if (self->inner_cutoff >= self->default_cutoff && style_of(self)->has_inner_cutoff)
        return BAD_INPUT("the inner cutoff of pair style %s must be less than the outer",
                         self->pair.style->syntax.name);
    for (int i = 0; i < types && self->default_cutoff > 0; i++)
        for (int j = i; j < types; j++)
            if (!md_type_matrix_has(&self->pair.skipped, i, j)) TRY(check_pair(self, i, j));
    return STATUS_OK;
}

bool md_two_body_is_uniform(const MdTwoBody *self, int types) {
    const MdCoefficients first = md_two_body_coefficients(self, 0, 0);
    bool alike = true;
    for (int pair = 0; pair < types * types && alike; pair++) {
        const MdCoefficients other = md_two_body_coefficients(self, pair / types, pair % types);
        alike = other.cutoff == first.cutoff;
        for (int k = 0; k < MD_MAX_COEFFICIENTS; k++) alike &= other.value[k] == first.value[k];
    }
    return alike;
}

/* --- The kernels' table. */

/* Fills all of a row but its shift, for positions that are multiplied by `scale`. A polynomial term
 * works in those scaled lengths, and any other in the script's. Types that pass through each other
 * get a row of zeros, with a cutoff of 0. Returns whether they interact. */
static bool fill_row(const MdTwoBody *self, MdCoefficients c, double scale,
                     double row[MD_TWO_BODY_COLUMNS]) {
    const MdTwoBodyStyle *style = style_of(self);
    double *parameter = row + MD_COLUMN_PARAMETERS;
    for (int k = 0; k < md_two_body_count(self) && !style->is_costly; k++)
        if (style->coefficients[k].dimension == MD_LENGTH) c.value[k] *= scale;
    memcpy(parameter, c.value, sizeof c.value);
    if (style->derive)
        style->derive(c.value, &(MdPairSetting){c.cutoff, self->inner_cutoff, self->units},
                      parameter);
    row[MD_COLUMN_CUTOFF_SQUARED] = c.cutoff * scale * (c.cutoff * scale);
    const bool interacts = (style->is_costly || parameter[0] != 0) && c.cutoff > 0;
    if (!interacts) memset(row, 0, MD_TWO_BODY_COLUMNS * sizeof *row);
    return interacts;
}

void md_two_body_row(const MdTwoBody *self, int i, int j, double row[MD_TWO_BODY_COLUMNS]) {
    const bool shifts = fill_row(self, md_two_body_coefficients(self, i, j), 1, row) && self->shift;
    row[MD_COLUMN_SHIFT] =
        shifts ? style_of(self)
                     ->evaluate(row + MD_COLUMN_PARAMETERS, row[MD_COLUMN_CUTOFF_SQUARED])
                     .energy
               : 0;
}

static void add_tail(MdTwoBody *self, const MdCoefficients *c, double pairs) {
    double energy = 0, virial = 0;
    style_of(self)->tail(c->value, c->cutoff, &energy, &virial);
    self->pair.tail_energy += pairs * energy;
    self->pair.tail_virial += pairs * virial;
}

/* The energy and the length that set the ranges of mixed and exact arithmetic. */
typedef struct {
    double energy, length;
} Scales;

/* Walks downhill from the cutoff in ever smaller steps, to the depth and the place of the outermost
 * well. A potential without one gets an energy of 1, which suits the units lj, metal and real. */
static Scales find_well(const MdTwoBodyStyle *style, const double *parameter, double cutoff) {
    enum { POINTS = 1 << 16, FIRST_STEP = POINTS / 64 };
    int at = POINTS;
    double lowest = style->evaluate(parameter, cutoff * cutoff).energy;
    for (int step = -FIRST_STEP; step && at > FIRST_STEP;) {
        const double r = cutoff * (at + step) / POINTS,
                     energy = style->evaluate(parameter, r * r).energy;
        if (r <= cutoff && (energy < lowest || (energy == lowest && step < 0))) {
            at += step;
            lowest = energy;
        } else {
            step = step < 0 ? -step : -step / 2;
        }
    }
    if (at > FIRST_STEP && lowest < 0) return (Scales){-lowest, cutoff * at / POINTS};
    const bool is_zero = at <= FIRST_STEP && lowest == 0;
    return (Scales){is_zero ? 0 : 1, cutoff / 2.5};
}

static Scales find_scales(const MdTwoBody *self, const MdCoefficients *c, const double *parameter) {
    if (style_of(self)->is_costly) return find_well(style_of(self), parameter, c->cutoff);
    const double size = typical(self, c, MD_LENGTH);
    return (Scales){typical(self, c, MD_ENERGY), size > 0 ? size : c->cutoff / 2.5};
}

/* Fills in the MdPair. Returns the largest typical force, which is an energy over a length. */
static double describe_pair(MdTwoBody *self, MdSystem *system) {
    MdPair *pair = &self->pair;
    const bool has_tail = self->tail && style_of(self)->tail;
    int64_t counts[MD_MAX_TYPES] = {0};
    if (has_tail) md_system_count_types(system, counts);
    double shortest = (double)INFINITY, force = 0;
    pair->tail_energy = pair->tail_virial = pair->energy_scale = 0;
    for (int i = 0; i < system->type_count; i++)
        for (int j = 0; j < system->type_count; j++) {
            const MdCoefficients c = md_two_body_coefficients(self, i, j);
            pair->lists.cutoff[i][j] = c.cutoff;
            double row[MD_TWO_BODY_COLUMNS] = {0};
            if (!fill_row(self, c, 1, row)) continue;
            const Scales scales = find_scales(self, &c, row + MD_COLUMN_PARAMETERS);
            shortest = fmin(shortest, scales.length);
            force = fmax(force, scales.energy / scales.length);
            pair->energy_scale = fmax(pair->energy_scale, scales.energy);
            if (has_tail) add_tail(self, &c, (double)counts[i] * (double)counts[j]);
        }
    pair->lists.length_scale = isinf(shortest) ? 1 : shortest;
    if (pair->energy_scale == 0) pair->energy_scale = 1;
    return force;
}

static void upload_table(MdTwoBody *self, MdSystem *system, double typical_force, bool mixed) {
    const int types = md_two_body_is_uniform(self, system->type_count) ? 1 : system->type_count;
    const int count = types * types;
    MdTwoBodyArgs *args = &self->args[mixed];
    const bool is_costly = style_of(self)->is_costly;
    *args = (MdTwoBodyArgs){.types = types, .factor = is_costly ? 1 : 0};
    if (types > 1)
        args->staging =
            types == 2 && !is_costly && !self->pair.is_part ? MD_STAGE_SIGN : MD_STAGE_TYPE;
    MdTraversal *traversal = &args->traversal;
    for (int type = 0; type < types; type++) traversal->kind_of[type] = (uint8_t)type;

    double(*rows)[MD_TWO_BODY_COLUMNS] = base_allocate((size_t)count, sizeof *rows);
    for (int k = 0; k < count; k++) {
        fill_row(self, md_two_body_coefficients(self, k / types, k % types),
                 mixed ? self->scale : 1, rows[k]);
        const double strength = rows[k][MD_COLUMN_PARAMETERS];
        if (!is_costly && fabs(strength) > fabs(args->factor)) args->factor = strength;
        traversal->cutoff_squared =
            fmax(traversal->cutoff_squared, rows[k][MD_COLUMN_CUTOFF_SQUARED]);
    }
    const int length = args->column_length = (int)port_round_up(md_unordered_pair(types, 0), 32);
    const int size = (length + count) * MD_TWO_BODY_COLUMNS;
    double *table = BASE_NEW(double, size), *halves = table + (size_t)length * MD_TWO_BODY_COLUMNS;
    for (int k = 0; k < count; k++) {
        double *row = rows[k], *parameter = row + MD_COLUMN_PARAMETERS;
        if (parameter[0] != 0) parameter[0] /= args->factor;
        const double scale = mixed && is_costly ? self->scale : 1;
        const double cutoff_squared = row[MD_COLUMN_CUTOFF_SQUARED] / (scale * scale);
        if (self->shift && cutoff_squared > 0)
            row[MD_COLUMN_SHIFT] = style_of(self)->evaluate(parameter, cutoff_squared).energy;
        for (int c = 0; c < MD_TWO_BODY_COLUMNS; c++)
            table[c * length + md_unordered_pair(k / types, k % types)] =
                halves[(c / 4 * count + k) * 4 + c % 4] = row[c];
        args->cutoffs_differ |= row[MD_COLUMN_CUTOFF_SQUARED] != traversal->cutoff_squared;
        if (types <= 2) memcpy(args->first_rows[k / types][k % types], row, sizeof *rows);
    }
    md_traversal_upload(traversal, system->exec, &self->table[mixed], table, size, mixed);
    for (int c = 0; c < 4; c++) traversal->scale[c] = c == MD_TYPE_COLUMN ? 1 : self->scale;
    args->energy_factor = args->factor / fmax(1, style_of(self)->energy_multiple);
    args->unscale = 1 / self->scale;
    traversal->force_range = md_traversal_range(typical_force / fabs(args->factor));
    traversal->energy_range = md_traversal_range(4 * self->pair.energy_scale / fabs(args->factor));
    free(table);
    free(rows);
}

/* --- The hooks. */

Status md_two_body_prepare(MdPair *pair, MdSystem *system) {
    MdTwoBody *self = (MdTwoBody *)pair;
    TRY(md_two_body_check(self, system->type_count));
    self->units = &system->units;
    const double force = describe_pair(self, system);
    /* Floats have too small a range for high powers of a length, unless that is near 1. */
    self->scale = ldexp(1, -ilogb(pair->lists.length_scale));
    upload_table(self, system, force, false);
    if (system->options.arithmetic == MD_ARITHMETIC_MIXED) upload_table(self, system, force, true);
    pair->lists.tags_types = self->args[0].staging == MD_STAGE_SIGN;
    pair->lists.is_costly = style_of(self)->is_costly;
    return STATUS_OK;
}

void md_two_body_compute(MdPair *pair, MdNeighbor *neighbor, const MdForceRequest *request) {
    const MdTwoBody *self = (MdTwoBody *)pair;
    MdTwoBodyArgs args = self->args[md_traversal_arithmetic(neighbor) == MD_ARITHMETIC_MIXED];
    md_traversal_prepare(&args.traversal, neighbor, request);
    if (request->between) {
        args.traversal.kind_bits = MD_MAX_TYPES - 1;
        md_traversal_run(neighbor, style_of(self)->between,
                         MD_STAGE_BETWEEN | (args.staging ? MD_STAGE_TYPE : 0), &args.traversal);
        return;
    }
    md_traversal_run(neighbor, request->tally ? style_of(self)->force_tally : style_of(self)->force,
                     args.staging, &args.traversal);
    md_traversal_count(neighbor, &args.traversal,
                       (MdTermCost){style_of(self)->flops, style_of(self)->is_costly, true});
}

Status md_two_body_single(const MdPair *pair, int i, int j, double r, MdPairValue *value) {
    const MdTwoBody *self = (const MdTwoBody *)pair;
    double row[MD_TWO_BODY_COLUMNS] = {0};
    md_two_body_row(self, i, j, row);
    *value = (MdPairValue){0};
    if (r * r >= row[MD_COLUMN_CUTOFF_SQUARED]) return STATUS_OK;
    *value = style_of(self)->evaluate(row + MD_COLUMN_PARAMETERS, r * r);
    value->energy =
        (value->energy - row[MD_COLUMN_SHIFT]) / fmax(1, style_of(self)->energy_multiple);
    return STATUS_OK;
}

void md_two_body_release(MdPair *pair) {
    PORT_DESTROY(&((MdTwoBody *)pair)->table[0]);
    PORT_DESTROY(&((MdTwoBody *)pair)->table[1]);
}
