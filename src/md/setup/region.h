/* A region of space. Its surface belongs to it, and it has no periodic images. */
#ifndef MD_SETUP_REGION_H
#define MD_SETUP_REGION_H

#include "md/domain/domain.h"

#include <math.h>
#include <stdbool.h>

typedef enum { MD_REGION_EVERYWHERE, MD_REGION_BLOCK, MD_REGION_SPHERE } MdRegionShape;

/* A zeroed region is all of space. */
typedef struct {
    MdRegionShape shape;
    bool outside; /* the region is all that the shape does not hold */
    MdBox bounds; /* the block, or the cube around the sphere */
    double center[3], radius;
} MdRegion;

PORT_INLINE bool md_region_holds(const MdRegion *region, const double x[3]) {
    bool inside = true;
    if (region->shape == MD_REGION_BLOCK) {
        for (int k = 0; k < 3; k++)
            inside = inside && x[k] >= region->bounds.lo[k] && x[k] <= region->bounds.hi[k];
    } else if (region->shape == MD_REGION_SPHERE) {
        const double *center = region->center;
        const double dx = x[0] - center[0], dy = x[1] - center[1], dz = x[2] - center[2];
        inside = sqrt(dx * dx + dy * dy + dz * dz) <= region->radius;
    }
    return inside != region->outside;
}

#endif
