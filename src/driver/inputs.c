#include "driver/inputs.h"

#include "base/memory.h"
#include "driver/quantity.h"
#include "script/language/script.h"

#include <stdlib.h>
#include <string.h>

static Status check_number(DriverSession *session, const char *name, bool *extensive) {
    if (driver_compute_is_named(name)) return driver_compute_check(session, name, extensive);
    if (script_has_variable(session->script, name + strlen("v_"))) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "there is no variable '%.80s'", name + strlen("v_"));
}

/* `rows` is 0 until the first vector has set it. */
static Status check_vector(DriverSession *session, const char *name, DriverReference *reference,
                           int *rows) {
    MdQuantity quantity = {0};
    if (driver_compute_is_named(name)) {
        TRY(driver_reference_parse(name, reference));
        TRY(driver_quantity_get(session, reference, DRIVER_WANT_SHAPE, &quantity));
    }
    if (!quantity.rows || reference->index_count != (quantity.columns ? 1 : 0) ||
        reference->index[0] > quantity.columns)
        return base_fail(
            STATUS_BAD_INPUT,
            "'%.80s' is not a vector, nor an array's column such as c_ID[1] or c_ID[*]", name);
    if (*rows && *rows != quantity.rows)
        return base_fail(STATUS_BAD_INPUT, "'%s' has %d rows, where %d are needed", name,
                         quantity.rows, *rows);
    *rows = quantity.rows;
    return STATUS_OK;
}

Status driver_inputs_create(DriverInputs *inputs, DriverSession *session, char *const *names,
                            int count, bool vectors) {
    *inputs = (DriverInputs){.vectors = vectors, .rows = vectors ? 0 : 1};
    for (int k = 0; k < count; k++) TRY(driver_compute_expand(session, names[k], &inputs->names));
    inputs->extensive = BASE_NEW(bool, inputs->names.count);
    for (int k = 0; k < inputs->names.count; k++) {
        const char *name = inputs->names.name[k];
        DriverReference reference = {0};
        TRY(vectors ? check_vector(session, name, &reference, &inputs->rows)
                    : check_number(session, name, &inputs->extensive[k]));
    }
    return STATUS_OK;
}

void driver_inputs_destroy(DriverInputs *inputs) {
    driver_names_destroy(&inputs->names);
    free(inputs->extensive);
}

static Status sample_vectors(const DriverInputs *inputs, DriverSession *session, double *table) {
    DriverReference reference = {0}, measured = {0};
    MdQuantity quantity = {0};
    int rows = inputs->rows;
    for (int k = 0; k < inputs->names.count; k++) {
        TRY(check_vector(session, inputs->names.name[k], &reference, &rows));
        /* The columns of c_ID[*] share one measurement. */
        if (!quantity.values || reference.prefix != measured.prefix ||
            strcmp(reference.id, measured.id) != 0)
            TRY(driver_quantity_get(session, &reference, DRIVER_WANT_VALUES, &quantity));
        measured = reference;
        for (int row = 0; row < rows; row++) {
            const int at = quantity.columns ? row * quantity.columns + reference.index[0] - 1 : row;
            table[(int64_t)row * inputs->names.count + k] = quantity.values[at];
        }
    }
    return STATUS_OK;
}

Status driver_inputs_sample(const DriverInputs *inputs, DriverSession *session, double *table) {
    if (inputs->vectors) return sample_vectors(inputs, session, table);
    for (int k = 0; k < inputs->names.count; k++) {
        const char *name = inputs->names.name[k];
        TRY(driver_compute_is_named(name)
                ? driver_compute_value(session, name, &table[k])
                : script_variable(session, name + strlen("v_"), &table[k]));
    }
    return STATUS_OK;
}
