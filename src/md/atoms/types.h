/* The number types of positions, velocities and forces, and the views that hold them. */
#ifndef MD_ATOMS_TYPES_H
#define MD_ATOMS_TYPES_H

#include "portability/view.h"

/* Each may be float, double or, on a host, long double. The tuned kernels need double. */
#ifndef MD_POSITION_TYPE
#define MD_POSITION_TYPE double
#endif
#ifndef MD_VELOCITY_TYPE
#define MD_VELOCITY_TYPE double
#endif
#ifndef MD_FORCE_TYPE
#define MD_FORCE_TYPE double
#endif

typedef MD_POSITION_TYPE MdPosition;
typedef MD_VELOCITY_TYPE MdVelocity;
typedef MD_FORCE_TYPE MdForce;

/* A position is padded to four numbers. The fourth is the atom's type, counted from 0, so the type
 * comes along with every load of a neighbor's position and with every halo message. */
enum { MD_TYPE_COLUMN = 3, MD_MAX_TYPES = 64 };

PORT_VIEW(MdPositions, MdPosition, 2, PORT_LAYOUT_RIGHT, 4);
/* The others are stored by columns, so that one load serves a SIMD vector of atoms, or a warp. */
PORT_VIEW(MdVelocities, MdVelocity, 2, PORT_LAYOUT_LEFT, 3);
PORT_VIEW(MdForces, MdForce, 2, PORT_LAYOUT_LEFT, 3);
PORT_VIEW(MdOrigins, double, 2, PORT_LAYOUT_LEFT, 3); /* where the atoms were earlier */
PORT_VIEW(MdImages, int32_t, 2, PORT_LAYOUT_DEFAULT, 3);
PORT_VIEW(MdColumns, double, 2, PORT_LAYOUT_LEFT, 0);
PORT_VIEW(MdWholeColumns, int64_t, 2, PORT_LAYOUT_LEFT, 0);

#define MD_TYPE_OF(positions, atom) ((int)PORT_AT(positions, atom, MD_TYPE_COLUMN))

#endif
