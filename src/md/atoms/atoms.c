#include "md/atoms/atoms.h"

#include "base/memory.h"
#include "portability/kernel.h"

#include <stdlib.h>
#include <string.h>

PORT_VIEW(MdAtomRecords, MdAtom, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    MdAtomRecords records;
    int first; /* the atom that goes with record 0 */
    MdAtoms atoms;
} MdRecordArgs;

PORT_DECLARE_FOR(md_atoms_from_records, MdRecordArgs);
PORT_DECLARE_FOR(md_atoms_to_records, MdRecordArgs);

/* The atoms of each type whose id is not 0. */
typedef struct {
    double count[MD_MAX_TYPES];
} MdTypeCounts;

PORT_DECLARE_REDUCE(md_atoms_sum_types, MdAtoms, MdTypeCounts);

#ifdef PORT_TARGET

PORT_FOR(md_atoms_from_records, k, a) {
    const MdAtom *record = &PORT_AT(a->records, k);
    const int64_t i = a->first + k;
    PORT_AT(a->atoms.id, i) = record->id;
    PORT_AT(a->atoms.x, i, MD_TYPE_COLUMN) = (MdPosition)record->type;
    for (int d = 0; d < 3; d++) {
        PORT_AT(a->atoms.x, i, d) = (MdPosition)record->x[d];
        PORT_AT(a->atoms.v, i, d) = (MdVelocity)record->v[d];
        PORT_AT(a->atoms.f, i, d) = (MdForce)record->f[d];
        PORT_AT(a->atoms.image, i, d) = record->image[d];
    }
}

PORT_FOR(md_atoms_to_records, k, a) {
    MdAtom *record = &PORT_AT(a->records, k);
    const int64_t i = a->first + k;
    record->id = PORT_AT(a->atoms.id, i);
    record->type = MD_TYPE_OF(a->atoms.x, i);
    for (int d = 0; d < 3; d++) {
        record->x[d] = (double)PORT_AT(a->atoms.x, i, d);
        record->v[d] = (double)PORT_AT(a->atoms.v, i, d);
        record->f[d] = (double)PORT_AT(a->atoms.f, i, d);
        record->image[d] = PORT_AT(a->atoms.image, i, d);
    }
}

PORT_SUM(md_atoms_sum_types, i, a, sums) {
    if (PORT_AT(a->id, i)) sums->count[MD_TYPE_OF(a->x, i)] += 1;
}

#else

void md_atoms_create(MdAtoms *atoms, PortExec *exec) {
    *atoms = (MdAtoms){
        .fields = {{.view = &atoms->x.any},
                   {.view = &atoms->v.any},
                   {.view = &atoms->id.any},
                   {.view = &atoms->image.any}},
        .field_count = 4,
    };
    PORT_CREATE(exec, &atoms->x, "position", 1, 4);
    PORT_CREATE(exec, &atoms->v, "velocity", 1, 3);
    PORT_CREATE(exec, &atoms->id, "id", 1);
    PORT_CREATE(exec, &atoms->image, "image", 1, 3);
    PORT_CREATE(exec, &atoms->f, "force", 1, 3);
}

void md_atoms_destroy(MdAtoms *atoms) {
    while (atoms->properties) md_atoms_remove_property(atoms, atoms->properties);
    for (int k = 0; k < atoms->field_count; k++) {
        port_view_destroy(atoms->fields[k].view);
        port_view_destroy(&atoms->fields[k].spare);
    }
    PORT_DESTROY(&atoms->f);
}

/* The first allocation has no spare rows, since on one rank the count never grows after it. */
static void grow(PortExec *exec, PortView *view, int64_t rows) {
    if (view->extent[0] >= rows) return;
    port_view_resize(exec, view, view->extent[0] == 1 ? rows : rows + rows / 8);
}

void md_atoms_check_rows(int64_t rows) {
    if (rows > MD_MAX_RANK_ATOMS)
        base_die("a rank would hold %lld atoms and ghosts, and the limit is %d: use more ranks",
                 (long long)rows, MD_MAX_RANK_ATOMS);
}

void md_atoms_reserve(MdAtoms *atoms, PortExec *exec, int64_t owned, int64_t ghosts) {
    const int64_t rows = owned + ghosts;
    md_atoms_check_rows(rows);
    grow(exec, &atoms->x.any, rows);
    grow(exec, &atoms->f.any, rows);
    for (int k = 1; k < atoms->field_count; k++) grow(exec, atoms->fields[k].view, owned);
}

/* A property that all atoms had is still whole, and no other may come to look so. */
void md_atoms_lower_total(MdAtoms *atoms, int64_t total) {
    for (MdProperty *property = atoms->properties; property; property = property->next)
        property->atoms = property->atoms == atoms->total ? total : -1;
    atoms->total = total;
}

Status md_atoms_add_property(MdAtoms *atoms, PortExec *exec, const char *name, int columns,
                             MdProperty **property) {
    if (atoms->field_count == MD_MAX_FIELDS)
        return BAD_INPUT(
            "the atoms' %d spare fields are in use: remove a compute or a fix that keeps "
            "values for each atom, such as msd",
            MD_MAX_FIELDS - 4);
    MdProperty **end = &atoms->properties;
    while (*end) end = &(*end)->next;
    MdProperty *added = *property = *end = BASE_NEW(MdProperty, 1);
    *added = (MdProperty){.name = name ? base_format("%s", name) : NULL, .atoms = atoms->total};
    PORT_CREATE(exec, &added->values, "property", PORT_EXTENT(atoms->id, 0), columns);
    atoms->fields[atoms->field_count++] = (MdField){.view = &added->values.any};
    return STATUS_OK;
}

void md_atoms_remove_property(MdAtoms *atoms, MdProperty *property) {
    if (!property) return;
    int kept = 0;
    for (int k = 0; k < atoms->field_count; k++) {
        if (atoms->fields[k].view == &property->values.any)
            port_view_destroy(&atoms->fields[k].spare);
        else
            atoms->fields[kept++] = atoms->fields[k];
    }
    atoms->field_count = kept;
    MdProperty **link = &atoms->properties;
    while (*link != property) link = &(*link)->next;
    *link = property->next;
    PORT_DESTROY(&property->values);
    free(property->name);
    free(property);
}

MdProperty *md_atoms_claim_property(MdAtoms *atoms, const char *name, int columns) {
    for (MdProperty *property = atoms->properties; property; property = property->next) {
        if (!property->unclaimed || strcmp(property->name, name) != 0 ||
            PORT_EXTENT(property->values, 1) != columns || property->atoms != atoms->total)
            continue;
        property->unclaimed = false;
        return property;
    }
    return NULL;
}

PortView md_field_spare(MdField *field, PortExec *exec) {
    if (field->spare.extent[0] != field->view->extent[0]) {
        port_view_destroy(&field->spare);
        field->spare = port_view_twin(exec, *field->view);
    }
    return field->spare;
}

void md_field_swap(MdField *field) {
    const PortView current = *field->view;
    *field->view = field->spare;
    field->spare = current;
}

void md_atoms_append(MdAtoms *atoms, PortExec *exec, const MdAtom *records, int count) {
    if (count == 0) return;
    md_atoms_reserve(atoms, exec, (int64_t)atoms->count + count, 0);
    MdRecordArgs args = {.first = atoms->count, .atoms = *atoms};
    PORT_CREATE(exec, &args.records, "atom records", count);
    port_copy_bytes(exec, args.records.data, records, (size_t)count * sizeof *records);
    md_atoms_from_records(exec, count, &args);
    PORT_DESTROY(&args.records);
    if (atoms->groups)
        port_view_zero(exec, port_view_rows(atoms->groups->values.any, atoms->count, count));
    atoms->count += count;
    atoms->ghosts = 0;
}

void md_atoms_read(const MdAtoms *atoms, PortExec *exec, int first, int count, MdAtom *records) {
    if (count == 0) return;
    MdRecordArgs args = {.first = first, .atoms = *atoms};
    PORT_CREATE(exec, &args.records, "atom records", count);
    md_atoms_to_records(exec, count, &args);
    port_copy_bytes(exec, records, args.records.data, (size_t)count * sizeof *records);
    PORT_DESTROY(&args.records);
}

int md_atoms_count_types(const MdAtoms *atoms, PortExec *exec, int64_t counts[MD_MAX_TYPES]) {
    const MdTypeCounts sums = md_atoms_sum_types(exec, atoms->count, atoms);
    int total = 0;
    for (int type = 0; type < MD_MAX_TYPES; type++) {
        counts[type] = (int64_t)sums.count[type];
        total += (int)counts[type];
    }
    return total;
}

#endif
