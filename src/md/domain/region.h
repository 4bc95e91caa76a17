/* A region of space: a simple shape, or a union or an intersection of regions. A shape's surface
 * belongs to it, and it has no periodic images. */
#ifndef MD_DOMAIN_REGION_H
#define MD_DOMAIN_REGION_H

#include "md/domain/box.h"
#include "portability/view.h"

typedef enum {
    MD_BLOCK_SHAPE,
    MD_SPHERE,
    MD_CYLINDER,
    MD_PLANE,
    MD_UNION,
    MD_INTERSECTION
} MdShape;

/* A region is a formula in postfix order: a union or an intersection joins the two before it. */
typedef struct {
    MdShape shape;
    bool outside;             /* the part is all that the shape does not hold */
    MdBox block;              /* or the block around a sphere or a cylinder */
    double center[3], radius; /* of a sphere, or of a cylinder along `axis` */
    int axis;
    double
        normal[3]; /* a plane passes through the center, and holds the side that this points to */
} MdRegionPart;

PORT_VIEW(MdRegionParts, MdRegionPart, 1, PORT_LAYOUT_RIGHT, 0);

enum { MD_MAX_REGION_PARTS = 10000, MD_MAX_REGION_DEPTH = 64 };

/* A zeroed region is all of space. An assigned one borrows the memory of the original. */
typedef struct {
    int count;                /* of parts */
    int depth;                /* how many results wait to be joined, at most */
    MdRegionParts parts;      /* for kernels */
    MdRegionPart *host_parts; /* the same for host code */
    bool is_bounded;
    MdBox bounds; /* if so */
    char *name;   /* that of the original, if md_region_copy has made it */
} MdRegion;

PORT_INLINE bool md_shape_holds(const MdRegionPart *part, const double x[3]) {
    bool in_block = true;
    double square = 0, height = 0;
    for (int k = 0; k < 3; k++) {
        const double d = x[k] - part->center[k];
        const bool is_round =
            part->shape == MD_SPHERE || (part->shape == MD_CYLINDER && k != part->axis);
        if (is_round)
            square += d * d;
        else
            in_block = in_block && x[k] >= part->block.lo[k] && x[k] <= part->block.hi[k];
        height += d * part->normal[k];
    }
    return part->shape == MD_PLANE ? height >= 0 : in_block && sqrt(square) <= part->radius;
}

PORT_INLINE bool md_region_parts_hold(const MdRegionPart *parts, int count, const double x[3]) {
    uint64_t results = 1; /* a stack of bits, with the latest in the lowest */
    for (int k = 0; k < count; k++) {
        const MdRegionPart *part = &parts[k];
        if (part->shape < MD_UNION)
            results = results << 1 | md_shape_holds(part, x);
        else if (part->shape == MD_UNION)
            results = results >> 1 | (results & 1);
        else
            results = results >> 1 & (results | ~(uint64_t)1);
        results ^= part->outside;
    }
    return results & 1;
}

#ifdef PORT_TARGET
PORT_KERNEL_INLINE bool md_region_holds(const MdRegion *region, const double x[3]) {
    return md_region_parts_hold(region->parts.data, region->count, x);
}
#else
static inline bool md_region_holds(const MdRegion *region, const double x[3]) {
    return md_region_parts_hold(region->host_parts, region->count, x);
}

/* A region of one simple shape. It works out the block around a round one, except along a
 * cylinder's axis. */
MdRegion md_region_create(PortExec *exec, MdRegionPart part);

/* The union or the intersection of two or more regions, which are copied. */
MUST_USE Status md_region_join(PortExec *exec, MdShape shape, bool outside, const MdRegion *regions,
                               int count, MdRegion *joined);

MdRegion md_region_copy(PortExec *exec, const MdRegion *region, const char *name);
void md_region_destroy(MdRegion *region);

/* The part of a box that the region may reach. It may be empty, with hi below lo. */
MdBox md_region_clip(const MdRegion *region, MdBox box);
#endif

#endif
