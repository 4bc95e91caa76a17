/* Flat walls across the axes, at most one for each face of the box: what fix wall/reflect shares
 * with the walls that have a potential. The faces are numbered xlo, xhi, ylo, yhi, zlo, zhi. */
#ifndef MD_FIX_WALLS_H
#define MD_FIX_WALLS_H

#include "md/fix/fix.h"

enum { MD_FACES = 6 };

typedef struct {
    MdValue at[MD_FACES]; /* EDGE stands for the face as it is when the fix is defined */
    double unit[3];
} MdWalls;

/* ROWS(keyword, face) for each face, to make a table of arguments. */
#define MD_EACH_FACE(ROWS) \
    ROWS("xlo", 0), ROWS("xhi", 1), ROWS("ylo", 2), ROWS("yhi", 3), ROWS("zlo", 4), ROWS("zhi", 5)

extern const char *const md_face_names[MD_FACES];

/* Fails if there is no wall, or if one lies across a periodic axis and that is not allowed. */
MUST_USE Status md_walls_define(MdWalls *walls, const MdSystem *system, bool may_be_periodic);

/* The wall's coordinate on this step. */
double md_wall_position(const MdWalls *walls, int face);

/* 1 if the atoms lie above this face's wall, and -1 if below. */
PORT_INLINE double md_wall_side(int face) {
    return face % 2 ? -1 : 1;
}

#endif
