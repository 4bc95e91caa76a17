/* Gives values by name. */
#include "api/values.h"

#include "api/loans.h"
#include "base/memory.h"
#include "driver/atom_values.h"
#include "driver/run.h"
#include "driver/values.h"
#include "formats/text/text.h"
#include "md/setup/fill.h"
#include "md/step/run.h"
#include "script/language/formula.h"

#include <stdlib.h>
#include <string.h>

static bool has_forces(const DriverSession *session) {
    return session->system->tallied != MD_TALLY_NONE && !session->has_changed;
}

/* The forces are those that a minimization sees, and so have no thermostat's part. */
static Status compute_forces(MdSimulation *simulation, bool has_lists) {
    TRY(has_lists ? md_run_follow_atoms(simulation, MD_TALLY_TENSOR)
                  : md_run_setup_forces(simulation, 0, MD_TALLY_TENSOR));
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->style->acts_in_minimize && fix->style->post_force)
            TRY(md_fix_setup(fix, simulation->neighbor, simulation->computes));
    TRY(md_simulation_find_fault(simulation));
    return md_thermo_measure(simulation->system, &(MdThermo){0});
}

Status api_update_forces(minimd *job) {
    DriverSession *session = job->session;
    if (has_forces(session)) return STATUS_OK;
    api_loans_detach(job);
    session->run->resumable = session->has_changed = false;
    Status status = compute_forces(session->simulation, job->has_lists);
    job->has_lists = !status;
    if (status) session->system->tallied = MD_TALLY_NONE;
    return status;
}

static int compare_ids(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

int64_t *api_atom_places(MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    const size_t total = (size_t)atoms->total, bytes = (size_t)atoms->count * sizeof(int64_t);
    int64_t *places = BASE_NEW(int64_t, atoms->count);
    if (bytes) port_copy_bytes(system->exec, places, atoms->id.data, bytes);
    if (md_fill_highest_id(system) == atoms->total) {
        for (int i = 0; i < atoms->count; i++) places[i]--;
        return places;
    }
    int64_t *ids = BASE_NEW(int64_t, total);
    memcpy(ids + comm_prefix_sum(system->comm, atoms->count), places, bytes);
    comm_reduce_longs(system->comm, COMM_SUM, ids, (int)total);
    qsort(ids, total, sizeof *ids, compare_ids);
    for (int i = 0; i < atoms->count; i++)
        places[i] = (int64_t *)bsearch(&places[i], ids, total, sizeof *ids, compare_ids) - ids;
    free(ids);
    return places;
}

/* Makes the result an array of zeros. A count of columns or rows below 0 leaves that dimension out.
 */
static double *shape(minimd *job, minimd_array *array, int64_t rows, int64_t columns) {
    *array = (minimd_array){NULL, (rows >= 0) + (columns >= 0), llabs(rows), llabs(columns)};
    free(job->values);
    array->values = job->values = BASE_NEW(double, array->rows * array->columns + 1);
    return job->values;
}

/* A column for each name, or for one name a plain vector unless `is_table`. */
static Status gather_atoms(minimd *job, const DriverNames *names, bool is_table,
                           minimd_array *array) {
    MdSystem *system = job->session->system;
    const int64_t count = system->atoms.count, width = names->count;
    TRY(api_require_box(system));
    if (system->atoms.total * width > INT32_MAX)
        return BAD_INPUT("the library passes at most %d numbers at once", INT32_MAX);
    double *values = shape(job, array, system->atoms.total, is_table ? width : -1);
    double *own = BASE_NEW(double, count);
    int64_t *places = api_atom_places(system);
    MdAtomColumn column = {0};
    Status status = STATUS_OK;
    for (int c = 0; c < width && !status; c++) {
        status = driver_atom_column(job->session, names->name[c], &column);
        if (status || !count) continue;
        port_copy_bytes(system->exec, own, column.values.data, (size_t)count * sizeof *own);
        for (int64_t i = 0; i < count; i++) values[places[i] * width + c] = own[i];
    }
    if (!status)
        comm_reduce_doubles(system->comm, COMM_SUM, values, (int)(system->atoms.total * width));
    md_atom_column_destroy(&column);
    free(places);
    free(own);
    return status;
}

static Status get_atom_quantity(minimd *job, const char *name, bool is_table, minimd_array *array) {
    DriverNames names = {0};
    char *all = base_format(is_table ? "%s[*]" : "%s", name);
    Status status = driver_names_expand(job->session, all, &names);
    if (!status) status = gather_atoms(job, &names, is_table, array);
    driver_names_destroy(&names);
    free(all);
    return status;
}

/* c_ID or f_ID alone is the scalar if there is one. c_ID[*] is always the vector or the array. */
static Status get_quantity(minimd *job, const char *name, bool wants_all, minimd_array *array) {
    DriverReference reference;
    MdQuantity quantity = {0};
    TRY(driver_quantity_find(job->session, name, &reference, &quantity));
    if (quantity.has_atom_values && !quantity.rows && !quantity.has_scalar)
        return get_atom_quantity(job, name, quantity.atom_columns && !reference.index_count, array);
    if (reference.index_count || (quantity.has_scalar && !(wants_all && quantity.rows)))
        return driver_value(job->session, name, shape(job, array, -1, -1), NULL);
    TRY(driver_quantity_measure(job->session, &reference, MD_WANT_VALUES, &quantity));
    double *values = shape(job, array, quantity.rows, quantity.columns ? quantity.columns : -1);
    for (int64_t k = 0; k < array->rows * array->columns; k++) values[k] = quantity.values[k];
    return STATUS_OK;
}

static Status get_named(minimd *job, const char *name, minimd_array *array) {
    DriverSession *session = job->session;
    const size_t stem = format_text_scan_name(name);
    const bool wants_all = !strcmp(name + stem, "[*]");
    const bool is_reference = !name[stem + strspn(name + stem, "[*]0123456789")] &&
                              (!name[stem] || name[strlen(name) - 1] == ']');
    if (is_reference && driver_is_compute_or_fix(name)) {
        char *plain = base_format("%.*s", (int)(wants_all ? stem : strlen(name)), name);
        Status status = get_quantity(job, plain, wants_all, array);
        free(plain);
        return status;
    }
    if (md_attribute_find(name) >= 0 ||
        (!strncmp(name, "v_", 2) && session->is_atom_variable(session, name + 2)))
        return get_atom_quantity(job, name, false, array);
    return script_formula_evaluate(session, name, shape(job, array, -1, -1));
}

static Status get(minimd *job, const char *name, minimd_array *array) {
    static const char *const columns[][4] = {{"positions", "x", "y", "z"},
                                             {"velocities", "vx", "vy", "vz"},
                                             {"forces", "fx", "fy", "fz"},
                                             {"images", "ix", "iy", "iz"},
                                             {"types", "type"},
                                             {"ids", "id"}};
    for (int k = 0; k < BASE_LENGTH(columns); k++) {
        const DriverNames names = {(char **)&columns[k][1], columns[k][2] ? 3 : 1};
        if (!strcmp(name, columns[k][0])) return gather_atoms(job, &names, names.count > 1, array);
    }
    if (!format_is_among(name, "box masses")) return get_named(job, name, array);
    const MdSystem *system = job->session->system;
    TRY(api_require_box(system));
    if (!strcmp(name, "masses")) {
        memcpy(shape(job, array, system->type_count, -1), system->mass,
               (size_t)system->type_count * sizeof(double));
        return STATUS_OK;
    }
    double *bounds = shape(job, array, 3, 2);
    for (int d = 0; d < 3; d++, bounds += 2) {
        bounds[0] = system->domain.box.lo[d];
        bounds[1] = system->domain.box.hi[d];
    }
    return STATUS_OK;
}

/* What a name needs shows only once it is looked up. The forces are too many to gather for that. */
Status api_values_get(minimd *job, const char *name, minimd_array *array) {
    DriverSession *session = job->session;
    if (!strcmp(name, "forces")) TRY(api_update_forces(job));
    driver_session_clear_needs(session);
    Status status = get(job, name, array);
    if (!session->needs.tally || has_forces(session)) return status;
    base_status_destroy(status);
    TRY(api_update_forces(job));
    return get(job, name, array);
}
