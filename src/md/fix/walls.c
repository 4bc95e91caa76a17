#include "md/fix/walls.h"

const char *const md_face_names[MD_FACES] = {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi"};

Status md_walls_define(MdWalls *walls, const MdSystem *system, bool may_be_periodic) {
    const MdSpace *space = &system->domain.space;
    const MdBox *box = &system->domain.box;
    bool has_wall = false;
    for (int face = 0; face < MD_FACES; face++) {
        MdValue *at = &walls->at[face];
        const int axis = face / 2;
        if (!at->is_given) continue;
        has_wall = true;
        if (axis == md_space_dimensions(space))
            return BAD_INPUT("there can be no wall at %s in two dimensions", md_face_names[face]);
        if (!may_be_periodic && md_space_is_periodic(space, axis))
            return BAD_INPUT("a wall at %s needs a boundary that is not periodic",
                             md_face_names[face]);
        if (at->is_word) at->number = face % 2 ? box->hi[axis] : box->lo[axis];
    }
    return has_wall ? STATUS_OK : BAD_INPUT("a face, such as xlo, is missing");
}

double md_wall_position(const MdWalls *walls, int face) {
    const MdValue *at = &walls->at[face];
    return at->is_word ? at->number : at->number * walls->unit[face / 2];
}
