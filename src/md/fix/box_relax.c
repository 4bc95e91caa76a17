#include "md/fix/fix.h"

static Status check(void *self) {
    (void)self;
    return BAD_INPUT("this style is not supported");
}

const MdFixStyle md_fix_box_relax = {.syntax = {"box/relax", sizeof(MdFix), .check = check}};
