#include "unit/tile_faults_kernels.h"

PORT_TEAM(touch_layout, team, a) {
    PortScratch scratch = {team.scratch, 0};
    PORT_SPAN(int32_t) ten, next;
    PORT_CARVE(&scratch, ten, "ten in scratch", 10);
    PORT_CARVE(&scratch, next, "next in scratch", 10);
    const MdList list = md_tiles_list(&a->tiles, 0);
    const int segment = a->index * MD_SEGMENTS_IN_CHUNK;
    PORT_TEAM_RANGE (team, once, 1) {
        PORT_ITEM(next, 0) = 1;
        if (a->kind == TOUCH_SCRATCH) PORT_ITEM(ten, a->index) = 1;
        if (a->kind == TOUCH_VECTOR) PORT_ITEMS(ten, a->index, 4)[3] = 1;
        if (a->kind == TOUCH_STAGED) PORT_ITEM(md_tiles_staged(&a->tiles, 0), a->index) = 1;
        if (a->kind == TOUCH_LIST) md_list_segments(list, segment, 1)->entry[0] = 1;
    }
}
