/* An attribute is a number that every atom has without any compute, such as its type, xu or vx. */
#ifndef MD_COMPUTE_ATTRIBUTES_H
#define MD_COMPUTE_ATTRIBUTES_H

#include "md/domain/system.h"

/* One value for each owned atom, in device memory. It is valid until the atoms next change. A
 * zeroed one is empty, and one that is filled again keeps its memory. */
typedef struct MdAtomColumn {
    PortDoubles values; /* borrowed from the atoms, a compute, a fix or `own` */
    PortDoubles own;

    /* For a formula (program.h). Whoever asks for the column may set the first two. */
    MdGroup group; /* only these atoms need a value */
    uint64_t user; /* different users get different random numbers */
    PortLongs fault;
} MdAtomColumn;

static inline void md_atom_column_destroy(MdAtomColumn *column) {
    PORT_DESTROY(&column->own);
    PORT_DESTROY(&column->fault);
}

/* Borrows one column of a table. */
static inline PortDoubles md_column_of(MdColumns table, int column) {
    return (PortDoubles){port_view_slice(table.any, 1, column)};
}

/* The reverse, for a kernel that loads blocks of atoms. */
static inline MdColumns md_table_of(PortDoubles column) {
    MdColumns table = {column.any};
    table.any.rank = 2;
    return table;
}

/* The number of the attribute of this name, or -1. */
int md_attribute_find(const char *name);

/* Writes the attribute of the atoms of the group, and 0 for the others. The forces are 0 unless
 * they are current. Fails if it needs a mass that is not set. */
MUST_USE Status md_attribute_write(MdSystem *system, int attribute, MdGroup group,
                                   PortDoubles values);

/* The same for all atoms, without a copy where the atoms hold such a column already. */
MUST_USE Status md_attribute_column(MdSystem *system, int attribute, MdAtomColumn *column);

#endif
