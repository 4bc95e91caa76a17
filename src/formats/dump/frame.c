#include "formats/dump/frame.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIELD_BYTES = FORMAT_NUMBER_BYTES + FORMAT_DUMP_WORD_BYTES };

/* ---- Headers ---- */

static void print_items(FILE *out, const MdSystem *system, const FormatDumpSettings *settings,
                        int64_t atoms, bool opens_file) {
    const MdBox *box = &system->domain.box;
    if (settings->units && opens_file) fprintf(out, "ITEM: UNITS\n%s\n", system->units.name);
    if (settings->time) fprintf(out, "ITEM: TIME\n%.16g\n", system->time);
    fprintf(out, "ITEM: TIMESTEP\n%" PRId64 "\nITEM: NUMBER OF ATOMS\n%" PRId64 "\n", system->step,
            atoms);
    fputs("ITEM: BOX BOUNDS", out);
    for (int axis = 0; axis < 3; axis++) {
        const MdBoundary *faces = system->domain.space.boundary[axis];
        fprintf(out, " %c%c", md_boundary_letter(faces[0]), md_boundary_letter(faces[1]));
    }
    fputc('\n', out);
    for (int axis = 0; axis < 3; axis++)
        fprintf(out, "%.16e %.16e\n", box->lo[axis], box->hi[axis]);
    fputs("ITEM: ATOMS", out);
    const FormatColumns columns = format_dump_columns(settings);
    for (int c = 0; c < columns.count; c++) fprintf(out, " %s", columns.column[c]->name);
}

static void print_xyz_comment(FILE *out, const MdSystem *system,
                              const FormatDumpSettings *settings) {
    fprintf(out, "Atoms. Timestep: %" PRId64, system->step);
    if (settings->time) fprintf(out, " Time: %.6f", system->time);
}

static void print_extxyz_comment(FILE *out, const MdSystem *system,
                                 const FormatDumpSettings *settings) {
    static const char *const properties[] = {
        [FORMAT_COLUMN_ELEMENT] = "Properties=species:S:1",
        [FORMAT_COLUMN_POSITION] = ":pos:R:3",
        [FORMAT_COLUMN_UNWRAPPED] = ":pos:R:3",
        [FORMAT_COLUMN_VELOCITY] = ":vel:R:3",
        [FORMAT_COLUMN_FORCE] = ":forces:R:3",
        [FORMAT_COLUMN_MASS] = ":mass:R:1",
        [FORMAT_COLUMN_TYPE] = ":type:I:1",
        [FORMAT_COLUMN_IMAGE] = ":image:I:3",
    };
    const FormatColumns columns = format_dump_columns(settings);
    const MdBox *box = &system->domain.box;
    fprintf(out, "Lattice=\"%.17g 0 0 0 %.17g 0 0 0 %.17g\" Origin=\"%.17g %.17g %.17g\" ",
            md_box_length(box, 0), md_box_length(box, 1), md_box_length(box, 2), box->lo[0],
            box->lo[1], box->lo[2]);
    for (int c = 0; c < columns.count; c++)
        if (columns.column[c]->axis == 0) fputs(properties[columns.column[c]->quantity], out);
    char pbc[3];
    for (int d = 0; d < 3; d++) pbc[d] = md_space_is_periodic(&system->domain.space, d) ? 'T' : 'F';
    fprintf(out, " pbc=\"%c %c %c\" Timestep=%" PRId64, pbc[0], pbc[1], pbc[2], system->step);
    if (settings->time) fprintf(out, " Time=%.16g", system->time);
}

static void print_header(FILE *out, const MdSystem *system, const FormatDumpSettings *settings,
                         int64_t atoms, bool opens_file) {
    if (settings->style < FORMAT_DUMP_XYZ)
        print_items(out, system, settings, atoms, opens_file);
    else
        fprintf(out, "%" PRId64 "\n", atoms);
    if (settings->style == FORMAT_DUMP_XYZ) print_xyz_comment(out, system, settings);
    if (settings->style == FORMAT_DUMP_EXTXYZ) print_extxyz_comment(out, system, settings);
    fputc('\n', out);
}

/* ---- Atoms ---- */

/* The format is %s with a width, which is negative for a name on the left. */
static char *write_element(char *out, const char *format, const char *name) {
    if (format[1] == 's') return stpcpy(out, name);
    return out + snprintf(out, FIELD_BYTES, "%*s", (int)strtol(format + 1, NULL, 10), name);
}

static char *write_line(char *out, const FormatFrame *frame, const FormatValue *record) {
    for (int c = 0; c < frame->columns.count; c++) {
        const FormatColumn *column = frame->columns.column[c];
        const FormatNumberStyle *format = &frame->formats[c];
        const FormatValue value = record[frame->snapshot.place[c]];
        if (column->quantity == FORMAT_COLUMN_ELEMENT)
            out = write_element(out, format->text, frame->elements[value.integer - 1]);
        else if (format_column_is_integer(column))
            out = format_number_write_long(out, format, value.integer);
        else
            out = format_number_write_double(out, format, value.real);
        *out++ = ' ';
    }
    out[-1] = '\n';
    return out;
}

void format_frame_print(const FormatFrame *frame, const void *records, int count,
                        FormatFrameText *text) {
    const size_t line_bytes = (size_t)frame->columns.count * FIELD_BYTES;
    const size_t width = frame->snapshot.records.bytes / sizeof(FormatValue);
    const FormatValue *record = records;
    size_t length = 0; /* local, since other threads' FormatFrameText may share a cache line */
    for (int i = 0; i < count; i++, record += width) {
        if (length + line_bytes > text->capacity) {
            text->capacity = 2 * (length + line_bytes);
            text->start = base_reallocate(text->start, text->capacity, 1);
        }
        length = (size_t)(write_line(text->start + length, frame, record) - text->start);
    }
    text->length = length;
}

/* ---- The frame ---- */

/* Types without an element are named as in LAMMPS, but readers of extended XYZ need a symbol. */
static void name_elements(FormatFrame *frame, const FormatDumpSettings *settings, int type_count) {
    const char *unnamed = settings->style == FORMAT_DUMP_EXTXYZ ? "X" : "C";
    for (int type = 0; type < type_count; type++) {
        const char *name = settings->elements[type];
        if (!*name && settings->style == FORMAT_DUMP_XYZ)
            snprintf(frame->elements[type], FORMAT_DUMP_WORD_BYTES, "%d", type + 1);
        else
            snprintf(frame->elements[type], FORMAT_DUMP_WORD_BYTES, "%s", *name ? name : unnamed);
    }
}

void format_frame_take(FormatFrame *frame, const MdSystem *system,
                       const FormatDumpSettings *settings, bool opens_file) {
    frame->step = system->step;
    /* A reproducible run writes the same bytes on any ranks. */
    const bool sorts = settings->sort || md_system_is_exact(system);
    frame->order = sorts ? FORMAT_ORDER_BY_ID : FORMAT_ORDER_ANY;
    frame->columns = format_dump_columns(settings);
    for (int c = 0; c < frame->columns.count; c++)
        frame->formats[c] =
            format_number_style(format_dump_column_format(settings, &frame->columns, c));
    name_elements(frame, settings, system->type_count);
    format_snapshot_take(&frame->snapshot, system, settings->group, &frame->columns, settings->pbc);

    free(frame->header);
    FILE *out = format_text_stream(&frame->header, &frame->header_length);
    if (settings->header && comm_rank(system->comm) == 0)
        print_header(out, system, settings, frame->snapshot.records.total, opens_file);
    if (fclose(out) != 0) base_die("out of memory: cannot format a dump's header");
}

void format_frame_destroy(FormatFrame *frame) {
    free(frame->header);
    format_snapshot_destroy(&frame->snapshot);
}
