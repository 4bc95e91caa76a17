/* A binary dump has a header for each frame, and then every value of every atom as a double.
 * Numbers are in the byte order of the machine. This is revision 2 of the format, with one chunk of
 * atoms. */
#include "formats/dump/frame.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

Status format_dump_check_binary(const FormatDumpSettings *settings) {
    if (settings->style != FORMAT_DUMP_ATOM && settings->style != FORMAT_DUMP_CUSTOM)
        return BAD_INPUT("only the styles atom and custom have a binary form");
    for (int c = 0; c < settings->custom.count; c++)
        if (settings->custom.column[c].quantity == FORMAT_COLUMN_ELEMENT)
            return BAD_INPUT("a binary dump holds only numbers, and so no column 'element'");
    return STATUS_OK;
}

#define PUT(out, Type, value) fwrite(&(Type){(Type)(value)}, sizeof(Type), 1, out)

static void put_text(FILE *out, const char *text) {
    PUT(out, int32_t, strlen(text));
    fputs(text, out);
}

void format_binary_write_header(FILE *out, const MdSystem *system,
                                const FormatDumpSettings *settings, int64_t atoms,
                                bool opens_file) {
    enum { BYTE_ORDER_MARK = 1, REVISION = 2, IS_TILTED = 0, CHUNKS = 1 };
    const char *magic = settings->style == FORMAT_DUMP_ATOM ? "DUMPATOM" : "DUMPCUSTOM";
    PUT(out, int64_t, -(int64_t)strlen(magic));
    fputs(magic, out);
    PUT(out, int32_t, BYTE_ORDER_MARK);
    PUT(out, int32_t, REVISION);
    PUT(out, int64_t, system->step);
    PUT(out, int64_t, atoms);
    PUT(out, int32_t, IS_TILTED);
    for (int face = 0; face < 6; face++) {
        const char *letters = "pfsm";
        const MdBoundary boundary = system->domain.space.boundary[face / 2][face % 2];
        PUT(out, int32_t, strchr(letters, md_boundary_letter(boundary)) - letters);
    }
    for (int axis = 0; axis < 3; axis++) {
        PUT(out, double, system->domain.box.lo[axis]);
        PUT(out, double, system->domain.box.hi[axis]);
    }
    const FormatColumns columns = format_dump_columns(settings);
    PUT(out, int32_t, columns.count);
    put_text(out, settings->units && opens_file ? system->units.name : "");
    PUT(out, char, settings->time);
    if (settings->time) PUT(out, double, system->time);
    char *names = NULL;
    for (int c = 0; c < columns.count; c++)
        base_append(&names, c ? " %s" : "%s", columns.column[c].name);
    put_text(out, names ? names : "");
    free(names);
    PUT(out, int32_t, CHUNKS);
    PUT(out, int32_t, atoms * columns.count);
}

char *format_binary_write_atom(char *out, const FormatFrame *frame, const FormatValue *record) {
    for (int c = 0; c < frame->columns.count; c++) {
        const FormatValue value = record[frame->snapshot.place[c]];
        const double number = format_column_is_integer(&frame->columns.column[c])
                                  ? (double)value.integer
                                  : value.real;
        out = mempcpy(out, &number, sizeof number);
    }
    return out;
}
