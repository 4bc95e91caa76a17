#include "driver/atom_values.h"

#include "driver/values.h"

#include <string.h>

static Status attribute_column(DriverSession *session, const char *name, MdAtomColumn *column) {
    const int attribute = md_attribute_find(name);
    if (attribute < 0)
        return BAD_INPUT("'%.80s' is not an attribute of the atoms such as vx, nor c_ID, f_ID or "
                         "v_NAME",
                         name);
    if (!column) return STATUS_OK;
    session->needs.tally |= name[0] == 'f'; /* only a step that tallies is known to have forces */
    return md_attribute_column(session->system, attribute, column);
}

static Status check_indices(const char *name, const DriverReference *reference,
                            const MdQuantity *quantity) {
    const int columns = quantity->atom_columns;
    if (!quantity->has_atom_values)
        return BAD_INPUT("'%s' is a global value, where one for each atom is needed", name);
    if (!columns && reference->index_count)
        return BAD_INPUT("'%s' takes no index: %c_%s has one value for each atom", name,
                         reference->prefix, reference->id);
    if (columns && (reference->index_count != 1 || reference->index[0] > columns))
        return BAD_INPUT("'%s' needs one index from 1 to %d, for one of the values of each atom",
                         name, columns);
    return STATUS_OK;
}

static Status quantity_column(DriverSession *session, const char *name, MdAtomColumn *column) {
    DriverReference reference;
    MdQuantity quantity = {0};
    TRY(driver_quantity_find(session, name, &reference, &quantity));
    TRY(check_indices(name, &reference, &quantity));
    if (!column) return STATUS_OK;
    TRY(driver_quantity_measure(session, &reference, MD_WANT_ATOMS, &quantity));
    column->values =
        md_column_of(quantity.atom_values, reference.index_count ? reference.index[0] - 1 : 0);
    return STATUS_OK;
}

Status driver_atom_column(DriverSession *session, const char *name, MdAtomColumn *column) {
    if (column) session->needs.measurement = session->needs.present_state = true;
    if (driver_is_compute_or_fix(name)) return quantity_column(session, name, column);
    if (!strncmp(name, "v_", 2)) return session->atom_variable(session, name + 2, column);
    return attribute_column(session, name, column);
}

bool driver_is_atom_quantity(DriverSession *session, const char *name) {
    DriverReference reference;
    MdQuantity quantity = {0};
    base_status_destroy(driver_quantity_find(session, name, &reference, &quantity));
    return quantity.has_atom_values;
}

static Status column_for_compute(void *session, const char *name, MdAtomColumn *column) {
    return driver_atom_column(session, name, column);
}

MdLookup driver_lookup(DriverSession *session) {
    return (MdLookup){column_for_compute, session, &session->simulation->computes};
}
