#include "md/fix/fix.h"

static Status check(void *self) {
    (void)self;
    return BAD_INPUT("this style is not supported");
}

const MdFixStyle md_fix_deform = {.syntax = {"deform", sizeof(MdFix), .check = check}};
