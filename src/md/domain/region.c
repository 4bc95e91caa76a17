#include "md/domain/region.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void upload(PortExec *exec, MdRegion *region) {
    PORT_CREATE(exec, &region->parts, "region", region->count);
    port_copy_bytes(exec, region->parts.data, region->host_parts,
                    (size_t)region->count * sizeof(MdRegionPart));
}

MdRegion md_region_create(PortExec *exec, MdRegionPart part) {
    for (int k = 0; k < 3; k++)
        if (part.shape == MD_SPHERE || (part.shape == MD_CYLINDER && k != part.axis)) {
            part.block.lo[k] = part.center[k] - part.radius;
            part.block.hi[k] = part.center[k] + part.radius;
        }
    MdRegion region = {.count = 1,
                       .depth = 1,
                       .host_parts = BASE_NEW(MdRegionPart, 1),
                       .is_bounded = !part.outside && part.shape != MD_PLANE,
                       .bounds = part.block};
    region.host_parts[0] = part;
    upload(exec, &region);
    return region;
}

MdBox md_region_clip(const MdRegion *region, MdBox box) {
    for (int k = 0; k < 3 && region->is_bounded; k++) {
        box.lo[k] = fmax(box.lo[k], region->bounds.lo[k]);
        box.hi[k] = fmin(box.hi[k], region->bounds.hi[k]);
    }
    return box;
}

static void join_bounds(MdRegion *joined, MdShape shape, const MdRegion *other) {
    if (shape == MD_INTERSECTION) {
        joined->bounds = joined->is_bounded ? md_region_clip(other, joined->bounds) : other->bounds;
        joined->is_bounded |= other->is_bounded;
        return;
    }
    joined->is_bounded &= other->is_bounded;
    for (int k = 0; k < 3; k++) {
        joined->bounds.lo[k] = fmin(joined->bounds.lo[k], other->bounds.lo[k]);
        joined->bounds.hi[k] = fmax(joined->bounds.hi[k], other->bounds.hi[k]);
    }
}

Status md_region_join(PortExec *exec, MdShape shape, bool outside, const MdRegion *regions,
                      int count, MdRegion *joined) {
    int64_t parts = count - 1;
    int depth = 0;
    for (int r = 0; r < count; r++) {
        parts += regions[r].count;
        if (regions[r].depth + (r > 0) > depth) depth = regions[r].depth + (r > 0);
    }
    if (parts > MD_MAX_REGION_PARTS || depth > MD_MAX_REGION_DEPTH)
        return BAD_INPUT("a region may be made of at most %d shapes, nested %d deep",
                         MD_MAX_REGION_PARTS / 2, MD_MAX_REGION_DEPTH);

    *joined = (MdRegion){.depth = depth,
                         .host_parts = BASE_NEW(MdRegionPart, parts),
                         .is_bounded = regions[0].is_bounded,
                         .bounds = regions[0].bounds};
    for (int r = 0; r < count; r++) {
        memcpy(joined->host_parts + joined->count, regions[r].host_parts,
               (size_t)regions[r].count * sizeof(MdRegionPart));
        joined->count += regions[r].count;
        if (r == 0) continue;
        joined->host_parts[joined->count++].shape = shape;
        join_bounds(joined, shape, &regions[r]);
    }
    joined->host_parts[joined->count - 1].outside = outside;
    joined->is_bounded &= !outside;
    upload(exec, joined);
    return STATUS_OK;
}

MdRegion md_region_copy(PortExec *exec, const MdRegion *region, const char *name) {
    MdRegion copy = *region;
    copy.name = base_format("%s", name);
    copy.host_parts = BASE_NEW(MdRegionPart, region->count);
    memcpy(copy.host_parts, region->host_parts, (size_t)region->count * sizeof(MdRegionPart));
    upload(exec, &copy);
    return copy;
}

void md_region_destroy(MdRegion *region) {
    PORT_DESTROY(&region->parts);
    free(region->host_parts);
    free(region->name);
}
