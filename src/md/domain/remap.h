/* Changes the box, and takes atoms along so that each keeps its place as a fraction of the box. */
#ifndef MD_DOMAIN_REMAP_H
#define MD_DOMAIN_REMAP_H

#include "md/domain/system.h"

typedef struct {
    MdBox box;
    int axes; /* those that take their faces from `box` */
    bool moves_atoms;
    MdGroup group;         /* of the atoms that move */
    MdOriginsLean origins; /* these move too, unless their data is NULL */
} MdRemap;

/* Changes the host's box and the device's. It launches one kernel, and does not wait. The ghosts
 * and the neighbor lists are left as they were. */
void md_remap(MdSystem *system, const MdRemap *remap);

#endif
