#include "md/compute/attributes.h"

#include "base/memory.h"
#include "md/domain/atom_views.h"
#include "portability/kernel.h"

/* From MD_ATTRIBUTE_X on, each stands for three attributes, one for each axis. */
enum {
    MD_ATTRIBUTE_ID,
    MD_ATTRIBUTE_TYPE,
    MD_ATTRIBUTE_MASS,
    MD_ATTRIBUTE_X = 3,
    MD_ATTRIBUTE_SCALED = 6,
    MD_ATTRIBUTE_UNWRAPPED = 9,
    MD_ATTRIBUTE_IMAGE = 12,
    MD_ATTRIBUTE_VELOCITY = 15,
    MD_ATTRIBUTE_FORCE = 18
};

typedef struct {
    MdAtomViews atoms;
    MdForcesLean f;
    MdMembers members;
    PortDoublesLean values;
    int attribute;
    bool has_forces;
} MdAttributeArgs;

PORT_DECLARE_FOR(md_attribute_fill, MdAttributeArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE double attribute_of(const MdAttributeArgs *a, int64_t i) {
    const MdAtomViews *atoms = &a->atoms;
    if (a->attribute == MD_ATTRIBUTE_ID) return (double)PORT_AT(atoms->id, i);
    if (a->attribute == MD_ATTRIBUTE_TYPE) return MD_TYPE_OF(atoms->x, i) + 1;
    if (a->attribute == MD_ATTRIBUTE_MASS) return md_atom_mass(atoms, i);
    const int axis = a->attribute % 3, kind = a->attribute - axis;
    if (kind == MD_ATTRIBUTE_IMAGE) return PORT_AT(atoms->image, i, axis);
    if (kind == MD_ATTRIBUTE_VELOCITY) return (double)PORT_AT(atoms->v, i, axis);
    if (kind == MD_ATTRIBUTE_FORCE) return a->has_forces ? (double)PORT_AT(a->f, i, axis) : 0;
    const double x = (double)PORT_AT(atoms->x, i, axis), length = md_box_length(&atoms->box, axis);
    if (kind == MD_ATTRIBUTE_SCALED) return (x - atoms->box.lo[axis]) / length;
    return kind == MD_ATTRIBUTE_UNWRAPPED ? x + PORT_AT(atoms->image, i, axis) * length : x;
}

PORT_FOR(md_attribute_fill, i, a) {
    PORT_AT(a->values, i) = md_is_member(&a->members, i) ? attribute_of(a, i) : 0;
}

#else

int md_attribute_find(const char *name) {
    static const char *const names[] = {"id", "type", "mass", "x",  "y",  "z",  "xs",
                                        "ys", "zs",   "xu",   "yu", "zu", "ix", "iy",
                                        "iz", "vx",   "vy",   "vz", "fx", "fy", "fz"};
    for (int k = 0; k < (int)BASE_LENGTH(names); k++)
        if (!strcmp(name, names[k])) return k;
    return -1;
}

Status md_attribute_write(MdSystem *system, int attribute, MdGroup group, PortDoubles values) {
    if (attribute == MD_ATTRIBUTE_MASS) TRY(md_system_upload_masses(system));
    const MdAttributeArgs args = {md_atom_views(system),
                                  system->atoms.f.lean,
                                  md_members_of(&system->atoms, group),
                                  values.lean,
                                  attribute,
                                  system->tallied != MD_TALLY_NONE};
    md_attribute_fill(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

Status md_attribute_column(MdSystem *system, int attribute, MdAtomColumn *column) {
    const int axis = attribute % 3;
    if (attribute - axis == MD_ATTRIBUTE_VELOCITY && sizeof(MdVelocity) == sizeof(double)) {
        column->values = md_column_of((MdColumns){system->atoms.v.any}, axis);
        return STATUS_OK;
    }
    PORT_RESERVE(system->exec, &column->own, "attribute", system->atoms.count);
    column->values = column->own;
    return md_attribute_write(system, attribute, MD_ALL, column->own);
}

#endif
