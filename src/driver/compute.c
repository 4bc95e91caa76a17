#include "driver/compute.h"

#include "base/memory.h"
#include "driver/quantity.h"

#include <stdlib.h>
#include <string.h>

bool driver_compute_is_named(const char *name) {
    return !strncmp(name, "c_", 2) || !strncmp(name, "f_", 2);
}

static Status refuse_indices(const char *name, const MdQuantity *quantity) {
    Status status;
    if (quantity->columns)
        status = base_fail(STATUS_BAD_INPUT, "an array of %d rows and %d columns", quantity->rows,
                           quantity->columns);
    else if (quantity->rows)
        status = base_fail(STATUS_BAD_INPUT, "a vector of %d", quantity->rows);
    else
        status = base_fail(STATUS_BAD_INPUT, "a scalar, which takes no index");
    return base_status_prefix(status, "'%s' is not one number of ", name);
}

static Status find_number(DriverSession *session, const char *name, DriverReference *reference,
                          MdQuantity *quantity) {
    TRY(driver_reference_parse(name, reference));
    TRY(driver_quantity_get(session, reference, DRIVER_WANT_SHAPE, quantity));
    const int *index = reference->index, count = reference->index_count;
    const bool fits = count == (quantity->columns ? 2 : 1) && index[0] <= quantity->rows &&
                      index[1] <= quantity->columns;
    return (count == 0 ? quantity->has_scalar : fits) ? STATUS_OK : refuse_indices(name, quantity);
}

Status driver_compute_check(DriverSession *session, const char *name, bool *extensive) {
    DriverReference reference;
    MdQuantity quantity;
    TRY(find_number(session, name, &reference, &quantity));
    if (!extensive) return STATUS_OK;
    *extensive = reference.index_count == 0
                     ? quantity.scalar_is_extensive
                     : quantity.extensive && quantity.extensive[reference.index[0] - 1];
    return STATUS_OK;
}

Status driver_compute_value(DriverSession *session, const char *name, double *value) {
    DriverReference reference;
    MdQuantity quantity;
    TRY(find_number(session, name, &reference, &quantity));
    const int count = reference.index_count, row = reference.index[0] - 1;
    TRY(driver_quantity_get(session, &reference, count ? DRIVER_WANT_VALUES : DRIVER_WANT_SCALAR,
                            &quantity));
    if (count == 0) *value = quantity.scalar;
    if (count == 1) *value = quantity.values[row];
    if (count == 2) *value = quantity.values[row * quantity.columns + reference.index[1] - 1];
    return STATUS_OK;
}

double driver_compute_coupling_energy(DriverSession *session) {
    const MdSystem *system = session->system;
    double energy = 0;
    for (const MdFix *fix = session->simulation->fixes; fix; fix = fix->next)
        if (fix->style->energy) energy += fix->style->energy(fix, system);
    return energy;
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
    MdQuantity quantity;
    TRY(driver_reference_parse(stem, &reference));
    TRY(driver_quantity_get(session, &reference, DRIVER_WANT_SHAPE, &quantity));
    const long most = quantity.columns ? quantity.columns : quantity.rows;
    char *star = NULL, *end = NULL;
    long first = strtol(range, &star, 10), last = strtol(star + 1, &end, 10);
    if (star == range) first = 1;
    if (end == star + 1) last = most;
    if (*star != '*' || strcmp(end, "]") != 0 || first < 1 || first > last || last > most)
        return base_fail(STATUS_BAD_INPUT, "'%s[%.80s' is not a range within its %ld values", stem,
                         range, most);
    for (long k = first; k <= last; k++) append(names, base_format("%s[%ld]", stem, k));
    return STATUS_OK;
}

Status driver_compute_expand(DriverSession *session, const char *name, DriverNames *names) {
    const char *bracket = strchr(name, '[');
    if (!driver_compute_is_named(name) || !bracket || !strchr(bracket, '*')) {
        append(names, base_format("%s", name));
        return STATUS_OK;
    }
    char *stem = base_format("%.*s", (int)(bracket - name), name);
    Status status = expand_range(session, stem, bracket + 1, names);
    free(stem);
    return status;
}

void driver_names_destroy(DriverNames *names) {
    for (int k = 0; k < names->count; k++) free(names->name[k]);
    free((void *)names->name);
    *names = (DriverNames){0};
}

Status driver_compute_require(DriverSession *session, const char *id, const char *keyword) {
    const MdCompute *compute = md_computes_find(&session->simulation->computes, id);
    if (!compute) return base_fail(STATUS_BAD_INPUT, "there is no compute '%.80s'", id);
    if (compute->style == (strcmp(keyword, "temp") ? &md_compute_pressure : &md_compute_temp))
        return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "compute '%.80s' does not give '%s'", id, keyword);
}
