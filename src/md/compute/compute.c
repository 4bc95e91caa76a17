#include "md/compute/compute.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

MdCompute *md_compute_create(const MdComputeStyle *style, const char *id) {
    MdCompute *compute = base_allocate(1, style->syntax.size);
    *compute = (MdCompute){style, base_format("%s", id), .quantity = style->shape};
    return compute;
}

void md_compute_destroy(MdCompute *compute, MdSystem *system) {
    if (compute->style->release) compute->style->release(compute, system);
    free(compute->quantity.values);
    free(compute->id);
    free(compute);
}

/* The link in the list that points to the compute of this id, or else the list's end. */
static MdCompute **find_link(MdCompute **list, const char *id) {
    while (*list && strcmp((*list)->id, id) != 0) list = &(*list)->next;
    return list;
}

Status md_computes_add(MdCompute **list, MdCompute *compute, MdSystem *system) {
    MdCompute **end = find_link(list, compute->id);
    Status status = STATUS_OK;
    if (*end) status = BAD_INPUT("there is already a compute '%s'", compute->id);
    if (!status && compute->style->setup) status = compute->style->setup(compute, system);
    if (status) {
        md_compute_destroy(compute, system);
        return status;
    }
    MdQuantity *quantity = &compute->quantity;
    quantity->values =
        BASE_NEW(double, quantity->rows *(quantity->columns ? quantity->columns : 1));
    *end = compute;
    return STATUS_OK;
}

MdCompute *md_computes_find(MdCompute **list, const char *id) {
    return *find_link(list, id);
}

void md_computes_remove(MdCompute **list, MdCompute *compute, MdSystem *system) {
    *find_link(list, compute->id) = compute->next;
    md_compute_destroy(compute, system);
}
