/* The kind of space that the box encloses: two or three dimensions, and a boundary on each face. */
#ifndef MD_DOMAIN_SPACE_H
#define MD_DOMAIN_SPACE_H

#include "md/domain/box.h"

/* LAMMPS's p, f, s and m. The last two follow the atoms, but an m face never moves inside the place
 * where it was put. An axis is periodic on both of its faces or on neither. */
typedef enum { MD_PERIODIC, MD_FIXED, MD_SHRUNK, MD_SHRUNK_TO_MINIMUM } MdBoundary;

/* A zeroed one is periodic, and has three dimensions. */
typedef struct {
    MdBoundary boundary[3][2]; /* of the lower and the upper face of each axis */
    bool is_flat;              /* it has two dimensions, x and y */
} MdSpace;

PORT_INLINE int md_space_dimensions(const MdSpace *space) {
    return space->is_flat ? 2 : 3;
}

/* In two dimensions, z has no periodic images. */
PORT_INLINE bool md_space_is_periodic(const MdSpace *space, int axis) {
    return axis < md_space_dimensions(space) && space->boundary[axis][0] == MD_PERIODIC;
}

/* Whether atoms that pass a face of this axis come back through the other. In two dimensions that
 * holds for z too, so that a plane of atoms can be given anywhere. */
PORT_INLINE bool md_space_wraps(const MdSpace *space, int axis) {
    return space->boundary[axis][0] == MD_PERIODIC;
}

static inline bool md_space_has_open_face(const MdSpace *space) {
    return !(md_space_wraps(space, 0) && md_space_wraps(space, 1) && md_space_wraps(space, 2));
}

/* The letter by which a script names a boundary. */
static inline char md_boundary_letter(MdBoundary boundary) {
    return "pfsm"[boundary];
}

/* Those with a face that follows the atoms. */
static inline int md_space_shrunk_axes(const MdSpace *space) {
    int axes = 0;
    for (int face = 0; face < 6; face++)
        axes |= (space->boundary[face / 2][face % 2] >= MD_SHRUNK) << face / 2;
    return axes;
}

static inline bool md_space_is_shrink_wrapped(const MdSpace *space) {
    return md_space_shrunk_axes(space) != 0;
}

/* In two dimensions, this is the area. */
PORT_INLINE double md_space_volume(const MdSpace *space, const MdBox *box) {
    return space->is_flat ? md_box_length(box, 0) * md_box_length(box, 1) : md_box_volume(box);
}

#endif
