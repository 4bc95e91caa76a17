#include "driver/values.h"

#include "base/memory.h"
#include "driver/atom_values.h"
#include "driver/run.h"
#include "formats/text/text.h"
#include "md/compute/digest.h"
#include "md/step/run.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool driver_is_compute_or_fix(const char *name) {
    return !strncmp(name, "c_", 2) || !strncmp(name, "f_", 2);
}

/* Reads "[12]" and moves the cursor past it. */
static bool scan_index(const char **cursor, int *index) {
    const char *text = *cursor;
    if (text[0] != '[' || !isdigit((unsigned char)text[1])) return false;
    char *end = NULL;
    const long long number = strtoll(text + 1, &end, 10);
    if (*end != ']' || number < 1 || number > INT_MAX) return false;
    *index = (int)number;
    *cursor = end + 1;
    return true;
}

static Status parse_reference(const char *name, DriverReference *reference) {
    *reference = (DriverReference){.prefix = name[0]};
    const size_t length = driver_is_compute_or_fix(name) ? format_text_scan_name(name + 2) : 0;
    if (length > DRIVER_MAX_ID_BYTES)
        return BAD_INPUT("the ID in '%.80s' is longer than %d characters", name,
                         DRIVER_MAX_ID_BYTES);
    if (length > 0) {
        memcpy(reference->id, name + 2, length);
        const char *cursor = name + 2 + length;
        int *count = &reference->index_count;
        while (*count < 2 && scan_index(&cursor, &reference->index[*count])) ++*count;
        if (!*cursor) return STATUS_OK;
    }
    return BAD_INPUT("'%.80s' is not of the form c_ID, c_ID[1] or f_ID[1][2], with indices from 1",
                     name);
}

static Status get_fix(DriverSession *session, const char *id, MdQuantity *quantity) {
    MdFix *fix = md_fixes_find(&session->simulation->fixes, id);
    if (!fix) return BAD_INPUT("there is no fix '%s'", id);
    const MdFixStyle *style = fix->style;
    if (!style->energy && !style->output) return BAD_INPUT("fix %s computes no value", id);
    session->needs.present_state |= !style->samples;
    fix->is_acted_on |= session->needs.is_to_act;
    *quantity = (MdQuantity){.has_scalar = style->energy, .scalar_is_extensive = true};
    if (style->energy) quantity->scalar = style->energy(fix, session->system);
    if (style->output) style->output(fix, session->system, quantity);
    return STATUS_OK;
}

Status driver_quantity_find(DriverSession *session, const char *name, DriverReference *reference,
                            MdQuantity *quantity) {
    TRY(parse_reference(name, reference));
    if (reference->prefix == 'f') return get_fix(session, reference->id, quantity);
    reference->compute = md_computes_find(&session->simulation->computes, reference->id);
    if (!reference->compute) return BAD_INPUT("there is no compute '%s'", reference->id);
    *quantity = reference->compute->quantity;
    return STATUS_OK;
}

/* Measures unless nothing can have changed since the last time. */
static Status measure_once(DriverSession *session, MdCompute *compute, MdWant part) {
    const MdSystem *system = session->system;
    if (compute->measured_at[part] == 1 + session->inquiries + system->revision) return STATUS_OK;
    TRY(md_compute_measure(compute, session->system, part));
    compute->measured_at[part] = 1 + session->inquiries + system->revision;
    return STATUS_OK;
}

static Status check_atom_energy(const DriverSession *session, const MdCompute *compute) {
    const MdPotentialEnergy *energy = (const MdPotentialEnergy *)compute;
    if ((energy->of_pairs && !energy->of_fixes) || !md_fixes_add_energy(session->simulation->fixes))
        return STATUS_OK;
    return BAD_INPUT("compute %s cannot share out the energy of a fix: give it the keyword 'pair'",
                     compute->id);
}

Status driver_quantity_measure(DriverSession *session, const DriverReference *reference,
                               MdWant part, MdQuantity *quantity) {
    MdCompute *compute = reference->compute;
    session->needs.measurement = true;
    session->needs.tally |= !compute || compute->style->tally[part] || compute->reads_forces;
    if (!compute) return STATUS_OK; /* a fix's values are always up to date */
    if (compute->thermometer || compute->temperature_id)
        TRY(driver_thermometer(session, compute->id,
                               compute->style == &md_compute_pressure ? MD_BAROMETER
                                                                      : MD_THERMOMETER,
                               &(const MdThermometer *){NULL}));
    session->needs.present_state |= !compute->style->is_recorded[part] || compute->group != MD_ALL;
    session->needs.energy |= compute->style->tally[part] && compute->style != &md_compute_pressure;
    const bool is_shear = reference->index_count == 1 && reference->index[0] > 3;
    session->needs.diagonal |= compute->style == &md_compute_pressure && !is_shear;
    TRY(md_run_require_tally(session->simulation, compute->style->tally[part],
                             compute->style->syntax.name));
    if (compute->style == &md_compute_pe_atom) TRY(check_atom_energy(session, compute));
    TRY(measure_once(session, compute, part));
    *quantity = compute->quantity;
    const MdPotentialEnergy *energy = compute->style == &md_compute_pe ? (void *)compute : NULL;
    if (energy && (energy->of_fixes || !energy->of_pairs))
        quantity->scalar += driver_fix_energy(session);
    return STATUS_OK;
}

static Status refuse_indices(const char *name, const MdQuantity *quantity) {
    if (quantity->has_atom_values && !quantity->rows)
        return BAD_INPUT("'%s' " DRIVER_NOT_GLOBAL, name);
    if (quantity->columns)
        return BAD_INPUT("'%s' is not one number of an array of %d rows and %d columns", name,
                         quantity->rows, quantity->columns);
    if (quantity->rows || quantity->grows)
        return BAD_INPUT("'%s' is not one number of a vector of %d", name, quantity->rows);
    return BAD_INPUT("'%s' is not one number of a scalar, which takes no index", name);
}

Status driver_value(DriverSession *session, const char *name, double *value, bool *extensive) {
    if (!driver_is_compute_or_fix(name))
        return session->variable(session, name + strlen("v_"), value);
    DriverReference reference;
    MdQuantity quantity = {0};
    TRY(driver_quantity_find(session, name, &reference, &quantity));
    const int count = reference.index_count, row = reference.index[0] - 1,
              column = reference.index[1] - 1;
    const int dimensions = quantity.columns ? 2 : quantity.rows || quantity.grows ? 1 : 0;
    const bool fits =
        count == dimensions && (row < quantity.rows || quantity.grows) && column < quantity.columns;
    if (count == 0 ? !quantity.has_scalar : !fits) return refuse_indices(name, &quantity);
    if (extensive)
        *extensive =
            count ? quantity.all_are_extensive || (quantity.extensive && quantity.extensive[row])
                  : quantity.scalar_is_extensive;
    if (!value) return STATUS_OK;
    TRY(driver_quantity_measure(session, &reference, count ? MD_WANT_VALUES : MD_WANT_SCALAR,
                                &quantity));
    if (count == 0)
        *value = quantity.scalar;
    else if (row >= quantity.rows)
        *value = 0;
    else
        *value = quantity.values[count == 1 ? row : row * quantity.columns + column];
    if (isfinite(*value) || !md_system_is_exact(session->system)) return STATUS_OK;
    return RUN_FAILED("step %lld: %s is not finite, or would overflow a reproducible sum",
                      (long long)session->system->step, name);
}

Status driver_vector(DriverSession *session, const char *name, bool measures,
                     DriverVector *vector) {
    DriverReference reference = {0};
    MdQuantity quantity = {0};
    if (driver_is_compute_or_fix(name))
        TRY(driver_quantity_find(session, name, &reference, &quantity));
    if (quantity.has_atom_values && !quantity.rows) return refuse_indices(name, &quantity);
    if (!(quantity.rows || quantity.grows) || reference.index_count != (quantity.columns ? 1 : 0) ||
        reference.index[0] > quantity.columns)
        return BAD_INPUT("'%.80s' is not a vector, nor an array's column such as c_ID[1]", name);
    if (measures) TRY(driver_quantity_measure(session, &reference, MD_WANT_VALUES, &quantity));
    *vector = (DriverVector){quantity.values + (quantity.columns ? reference.index[0] - 1 : 0),
                             quantity.rows, quantity.columns ? quantity.columns : 1};
    return STATUS_OK;
}

static void append(DriverNames *names, char *name) {
    names->name =
        (char **)base_reallocate((void *)names->name, (size_t)names->count + 1, sizeof name);
    names->name[names->count++] = name;
}

/* `stem` is what stands before the bracket, and `range` what follows it. */
static Status expand_range(DriverSession *session, const char *stem, const char *range,
                           DriverNames *names) {
    DriverReference reference;
    MdQuantity quantity = {0};
    TRY(driver_quantity_find(session, stem, &reference, &quantity));
    const long most = quantity.atom_columns ? quantity.atom_columns
                      : quantity.columns    ? quantity.columns
                                            : quantity.rows;
    char *star = NULL, *end = NULL;
    long first = strtol(range, &star, 10), last = strtol(star + 1, &end, 10);
    if (star == range) first = 1;
    if (end == star + 1) last = most;
    if (*star != '*' || strcmp(end, "]") != 0 || first < 1 || first > last || last > most)
        return BAD_INPUT("'%s[%.80s' is not a range within its %ld values", stem, range, most);
    for (long k = first; k <= last; k++) append(names, base_format("%s[%ld]", stem, k));
    return STATUS_OK;
}

Status driver_names_expand(DriverSession *session, const char *name, DriverNames *names) {
    const char *bracket = strchr(name, '[');
    if (!driver_is_compute_or_fix(name) || !bracket || !strchr(bracket, '*')) {
        append(names, base_format("%s", name));
        return STATUS_OK;
    }
    char *stem = base_format("%.*s", (int)(bracket - name), name);
    Status status = expand_range(session, stem, bracket + 1, names);
    free(stem);
    return status;
}

void driver_names_destroy(DriverNames *names) {
    md_names_destroy(names);
}

Status driver_thermometer(DriverSession *session, const char *id, MdInstrument instrument,
                          const MdThermometer **thermometer) {
    MdCompute *compute = NULL;
    TRY(md_computes_require(session->simulation->computes, id, instrument, &compute));
    if (!session->run->active) md_thermometer_count(compute->thermometer, session->system);
    session->needs.present_state |= !md_thermometer_is_plain(compute->thermometer);
    *thermometer = compute->thermometer;
    return STATUS_OK;
}

double driver_fix_energy(DriverSession *session) {
    const MdFix *fixes = session->simulation->fixes;
    session->needs.present_state |= md_fixes_add_energy(fixes);
    return md_fixes_potential_energy(fixes, session->system);
}

static Status evaluate_value(DriverSession *session, const MdFix *fix, MdValue *value) {
    value->is_per_atom = value->atoms && session->is_atom_variable(session, value->variable);
    if (!value->is_per_atom) {
        TRY(session->variable(session, value->variable, &value->number));
        return isfinite(value->number) ? STATUS_OK
                                       : BAD_INPUT("v_%.80s is not finite", value->variable);
    }
    value->atoms->group = fix->group;
    value->atoms->user = md_digest_text((uint64_t)value->word, fix->id);
    return session->atom_variable(session, value->variable, value->atoms);
}

/* What this evaluation needs tells how the fix's later steps must be taken. */
static Status evaluate_for_fix(void *context, MdFix *fix, MdValue *value) {
    DriverSession *session = context;
    const DriverNeeds others = session->needs;
    driver_session_forget_values(session);
    session->needs = (DriverNeeds){.is_to_act = true};
    Status status = evaluate_value(session, fix, value);
    fix->measures |= session->needs.measurement || session->needs.present_state;
    if (session->needs.tally) fix->tally = MD_TALLY_TENSOR;
    session->needs = others;
    return status;
}

MdEvaluator driver_evaluator(DriverSession *session) {
    return (MdEvaluator){evaluate_for_fix, session};
}
