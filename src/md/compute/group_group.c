#include "md/compute/compute.h"

static Status check(void *self) {
    (void)self;
    return BAD_INPUT("this style is not supported");
}

const MdComputeStyle md_compute_group_group = {
    .syntax = {"group/group", sizeof(MdCompute), .check = check}};
