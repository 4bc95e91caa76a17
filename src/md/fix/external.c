#include "md/fix/external.h"

MdExternal md_external_of(const MdFix *fix, const MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    return (MdExternal){
        .x = atoms->x.lean,
        .image = atoms->image.lean,
        .f = atoms->f.lean,
        .selector = md_selector_of(atoms, fix->group, &((const MdExternalFix *)fix)->region),
        .box = system->device_box.data,
        .dimensions = md_space_dimensions(&system->domain.space),
        .exact = md_system_is_exact(system)};
}

MdExternalValue md_external_value_of(const MdValue *value) {
    MdExternalValue result = {.number = value->number};
    if (value->is_per_atom) result.of_atoms = value->atoms->values.lean;
    return result;
}

void md_external_output(MdFix *fix, MdSystem *system, int rows, MdQuantity *quantity) {
    static const bool extensive[MD_MAX_FIX_SUMS] = {true, true, true, true, true, true, true};
    double *outputs = ((MdExternalFix *)fix)->outputs;
    const bool has_scalar = fix->style->has_potential;
    md_fix_totals(fix, system, has_scalar + rows, outputs);
    *quantity = (MdQuantity){.has_scalar = has_scalar,
                             .scalar_is_extensive = true,
                             .scalar = outputs[0],
                             .rows = rows,
                             .extensive = extensive,
                             .values = outputs + has_scalar};
}

void md_external_output_force(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    md_external_output(fix, system, 3, quantity);
}

Status md_external_check_flat(const MdSystem *system, const MdValue vector[3]) {
    if (!system->domain.space.is_flat || (!vector[2].variable && vector[2].number == 0))
        return STATUS_OK;
    return BAD_INPUT("the z component must be 0 in two dimensions");
}
