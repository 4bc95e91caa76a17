/* The atoms of one rank, in the default memory space. Their order changes at every rebuild. */
#ifndef MD_ATOMS_ATOMS_H
#define MD_ATOMS_ATOMS_H

#include "md/atoms/types.h"

#include <math.h>

/* MD_MAX_RANK_ATOMS limits owned atoms and ghosts together. It leaves 5 bits of a 32-bit index free
 * to name a periodic shift. */
enum { MD_MAX_RANK_ATOMS = (1 << 27) - 1, MD_MAX_FIELDS = 12, MD_FIELD_X = 0 };

/* A field is a view with a row for each atom. The row stays with the atom when the atoms are sorted
 * or migrate. Its elements have 4, 8 or 16 bytes. */
typedef struct {
    PortView *view;
    PortView spare; /* a sort or a fused step writes here, and then swaps it with `view` */
} MdField;

/* A field that a command has asked for, such as the origins of a compute msd. */
typedef struct MdProperty {
    MdColumns values; /* (atom, column) */
    char *name;       /* under which a restart file keeps it, or NULL if none does */
    int64_t atoms;    /* the total when it was filled in; later atoms have no values */
    /* What md_origins_extend gives to new atoms. */
    enum { MD_GIVES_NOTHING, MD_GIVES_POSITION, MD_GIVES_VELOCITY } gives;
    bool unclaimed; /* it comes from a restart file, and no command has asked for it again */
    struct MdProperty *next;
} MdProperty;

typedef struct {
    int64_t total; /* on all ranks */
    int count;     /* owned by this rank */
    int departed;  /* of those, the rows with an id of 0, which the next sort drops */
    int ghosts;    /* their positions follow those of the owned atoms */

    MdPositions x;
    MdVelocities v;
    PortLongs id;   /* from 1 */
    MdImages image; /* the unwrapped position is x + image * box length */
    MdForces f;     /* not a field, since it is computed anew after each rebuild */

    MdField fields[MD_MAX_FIELDS]; /* x first, then v, id, image and the properties */
    int field_count;
    MdProperty *properties; /* a list */
    MdProperty *groups;     /* the one that has their bits, or NULL: see md/domain/groups.h */
} MdAtoms;

/* One atom as host code sees it. */
typedef struct {
    int64_t id;
    int32_t type; /* from 0 */
    int32_t image[3];
    double x[3], v[3], f[3];
} MdAtom;

/* The field table points into `atoms`, which therefore must not move. */
void md_atoms_create(MdAtoms *atoms, PortExec *exec);
void md_atoms_destroy(MdAtoms *atoms);

/* Ends the job if so many owned atoms and ghosts are too many for one rank. */
void md_atoms_check_rows(int64_t rows);

/* Makes room for so many owned atoms and ghosts, keeping every field and the forces. */
void md_atoms_reserve(MdAtoms *atoms, PortExec *exec, int64_t owned, int64_t ghosts);

/* Sets the total, once atoms have been deleted or lost. */
void md_atoms_lower_total(MdAtoms *atoms, int64_t total);

/* Leaves an atom's row for the next sort to drop. Until then it lies in no region. */
PORT_INLINE void md_atom_depart(MdPositionsLean x, PortLongsLean id, int64_t i) {
    PORT_AT(id, i) = 0;
    for (int d = 0; d < 3; d++) PORT_AT(x, i, d) = (MdPosition)NAN;
}

/* Adds a property whose values are all 0. Its name may be NULL, and is copied. */
MUST_USE Status md_atoms_add_property(MdAtoms *atoms, PortExec *exec, const char *name, int columns,
                                      MdProperty **property);
/* `property` may be NULL. */
void md_atoms_remove_property(MdAtoms *atoms, MdProperty *property);

/* Claims the property of that name and width that a restart file held for these very atoms. Returns
 * NULL if there is none. */
MdProperty *md_atoms_claim_property(MdAtoms *atoms, const char *name, int columns);

/* The field's second buffer, with as many rows as the first, and the swap of the two. */
PortView md_field_spare(MdField *field, PortExec *exec);
void md_field_swap(MdField *field);

/* Adds atoms to this rank, wherever they are; md_distribute_atoms must follow. */
void md_atoms_append(MdAtoms *atoms, PortExec *exec, const MdAtom *records, int count);

/* Copies out `count` owned atoms from `first` on. Between rebuilds they may lie outside the box. */
void md_atoms_read(const MdAtoms *atoms, PortExec *exec, int first, int count, MdAtom *records);

/* Counts this rank's atoms of each type, and returns the sum. It skips rows whose id is 0, which
 * are left over from atoms that have migrated. */
int md_atoms_count_types(const MdAtoms *atoms, PortExec *exec, int64_t counts[MD_MAX_TYPES]);

#endif
