#include "io/analysis/quantity.h"

#include "base/memory.h"
#include "io/analysis/average.h"
#include "io/analysis/computes.h"
#include "io/compute.h"
#include "io/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Reads "[12]" and moves the cursor past it. */
static bool scan_index(const char **cursor, int *index) {
    const char *text = *cursor;
    if (text[0] != '[' || !isdigit((unsigned char)text[1])) return false;
    char *end = NULL;
    const long long number = strtoll(text + 1, &end, 10);
    if (*end != ']' || number < 1 || number > INT_MAX) return false;
    *index = (int)number;
    *cursor = end + 1;
    return true;
}

Status io_reference_parse(const char *name, IoReference *reference) {
    *reference = (IoReference){.prefix = name[0]};
    const size_t length = io_compute_is_named(name) ? io_text_scan_name(name + 2) : 0;
    if (length > IO_MAX_ID_BYTES)
        return base_fail(STATUS_BAD_INPUT, "the ID in '%.80s' is longer than %d characters", name,
                         IO_MAX_ID_BYTES);
    if (length > 0) {
        memcpy(reference->id, name + 2, length);
        const char *cursor = name + 2 + length;
        int *count = &reference->index_count;
        while (*count < 2 && scan_index(&cursor, &reference->index[*count])) ++*count;
        if (!*cursor) return STATUS_OK;
    }
    return base_fail(STATUS_BAD_INPUT,
                     "'%.80s' is not of the form c_ID, c_ID[1] or f_ID[1][2], with indices from 1",
                     name);
}

static Status get_compute(IoSession *session, const char *id, IoWant want, IoQuantity *quantity) {
    IoCompute *compute = io_compute_find(session, id);
    if (!compute) return base_fail(STATUS_BAD_INPUT, "there is no compute '%s'", id);
    if (want != IO_WANT_SHAPE) TRY(compute->update(compute, session, want));
    *quantity = compute->quantity;
    return STATUS_OK;
}

static Status get_fix(IoSession *session, const char *id, IoQuantity *quantity) {
    const MdFix *fix = md_system_find_fix(session->system, id);
    if (!fix) return base_fail(STATUS_BAD_INPUT, "there is no fix '%s'", id);
    if (io_average_result(fix, quantity)) return STATUS_OK;
    if (!fix->style->energy) return base_fail(STATUS_BAD_INPUT, "fix %s computes no value", id);
    *quantity = (IoQuantity){.has_scalar = true,
                             .scalar_is_extensive = true,
                             .scalar = fix->style->energy(fix, session->system),
                             .values = quantity->fix_values};
    if (fix->style->vector)
        quantity->rows = fix->style->vector(fix, session->system, quantity->values);
    return STATUS_OK;
}

Status io_quantity_get(IoSession *session, const IoReference *reference, IoWant want,
                       IoQuantity *quantity) {
    if (reference->prefix == 'f') return get_fix(session, reference->id, quantity);
    return get_compute(session, reference->id, want, quantity);
}

IoCompute *io_compute_find(IoSession *session, const char *id) {
    for (IoCompute *compute = session->computes; compute; compute = compute->next)
        if (!strcmp(compute->id, id)) return compute;
    IoCompute *standard = io_compute_create_standard(id);
    if (standard) io_compute_add(session, id, standard);
    return standard;
}

void io_compute_add(IoSession *session, const char *id, IoCompute *compute) {
    IoQuantity *quantity = &compute->quantity;
    quantity->values =
        BASE_NEW(double, quantity->rows *(quantity->columns ? quantity->columns : 1));
    compute->id = base_format("%s", id);
    compute->next = session->computes;
    session->computes = compute;
}

void io_compute_remove(IoSession *session, IoCompute *compute) {
    IoCompute **link = &session->computes;
    while (*link != compute) link = &(*link)->next;
    *link = compute->next;
    if (compute->release) compute->release(compute, session);
    free(compute->quantity.values);
    free(compute->id);
    free(compute);
}
