#include "md/fix/fix.h"

static Status check(void *self) {
    (void)self;
    return BAD_INPUT("this style is not supported");
}

const MdFixStyle md_fix_nph = {.syntax = {"nph", sizeof(MdFix), .check = check}};
