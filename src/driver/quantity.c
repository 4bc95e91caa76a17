#include "driver/quantity.h"

#include "driver/compute.h"
#include "formats/text/text.h"
#include "md/step/run.h"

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

Status driver_reference_parse(const char *name, DriverReference *reference) {
    *reference = (DriverReference){.prefix = name[0]};
    const size_t length = driver_compute_is_named(name) ? format_text_scan_name(name + 2) : 0;
    if (length > DRIVER_MAX_ID_BYTES)
        return base_fail(STATUS_BAD_INPUT, "the ID in '%.80s' is longer than %d characters", name,
                         DRIVER_MAX_ID_BYTES);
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

static Status get_compute(DriverSession *session, const char *id, DriverWant want,
                          MdQuantity *quantity) {
    MdCompute *compute = md_computes_find(&session->simulation->computes, id);
    if (!compute) return base_fail(STATUS_BAD_INPUT, "there is no compute '%s'", id);
    const MdComputeStyle *style = compute->style;
    const MdWant part = want == DRIVER_WANT_SCALAR ? MD_WANT_SCALAR : MD_WANT_VALUES;
    if (want != DRIVER_WANT_SHAPE) {
        TRY(md_run_require_tally(session->simulation, style->tally[part], style->syntax.name));
        TRY(style->measure(compute, session->system, part));
    }
    *quantity = compute->quantity;
    return STATUS_OK;
}

static Status get_fix(DriverSession *session, const char *id, MdQuantity *quantity) {
    MdFix *fix = md_fixes_find(&session->simulation->fixes, id);
    if (!fix) return base_fail(STATUS_BAD_INPUT, "there is no fix '%s'", id);
    const MdFixStyle *style = fix->style;
    if (!style->energy && !style->output)
        return base_fail(STATUS_BAD_INPUT, "fix %s computes no value", id);
    *quantity = (MdQuantity){.has_scalar = style->energy, .scalar_is_extensive = true};
    if (style->energy) quantity->scalar = style->energy(fix, session->system);
    if (style->output) style->output(fix, session->system, quantity);
    return STATUS_OK;
}

Status driver_quantity_get(DriverSession *session, const DriverReference *reference,
                           DriverWant want, MdQuantity *quantity) {
    if (reference->prefix == 'f') return get_fix(session, reference->id, quantity);
    return get_compute(session, reference->id, want, quantity);
}
