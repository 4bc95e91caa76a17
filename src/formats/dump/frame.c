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
    for (int c = 0; c < columns.count; c++) fprintf(out, " %s", columns.column[c].name);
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
        if (columns.column[c].axis == 0) fputs(properties[columns.column[c].quantity], out);
    char pbc[3];
    for (int d = 0; d < 3; d++) pbc[d] = md_space_is_periodic(&system->domain.space, d) ? 'T' : 'F';
    fprintf(out, " pbc=\"%c %c %c\" Timestep=%" PRId64, pbc[0], pbc[1], pbc[2], system->step);
    if (settings->time) fprintf(out, " Time=%.16g", system->time);
}

/* AtomEye takes coordinates from 0 to 1 only. So unwrapped ones are shrunk about the center of the
 * box by this factor, and the file's unit of length grows by as much. */
enum { CFG_UNWRAPPED_SCALE = 10, CFG_FIRST_COORDINATE = 2, CFG_FIRST_AUXILIARY = 5 };

static bool is_unwrapped_cfg(FormatDumpStyle style, const FormatColumns *columns) {
    return style == FORMAT_DUMP_CFG &&
           columns->column[CFG_FIRST_COORDINATE].quantity == FORMAT_COLUMN_SCALED_UNWRAPPED;
}

static void print_cfg_header(FILE *out, const MdSystem *system, const FormatColumns *columns,
                             int64_t atoms) {
    fprintf(out, "Number of particles = %" PRId64 "\nA = %d Angstrom (basic length-scale)\n", atoms,
            is_unwrapped_cfg(FORMAT_DUMP_CFG, columns) ? CFG_UNWRAPPED_SCALE : 1);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            fprintf(out, "H0(%d,%d) = %g A%s\n", i + 1, j + 1,
                    i == j ? md_box_length(&system->domain.box, i) : 0, i == j ? "" : " ");
    fprintf(out, ".NO_VELOCITY.\nentry_count = %d", columns->count - CFG_FIRST_COORDINATE);
    for (int c = CFG_FIRST_AUXILIARY; c < columns->count; c++) {
        fprintf(out, "\nauxiliary[%d] = ", c - CFG_FIRST_AUXILIARY);
        for (const char *letter = columns->column[c].name; *letter && *letter != ']'; letter++)
            fputc(*letter == '[' ? '_' : *letter, out);
    }
}

static void print_header(FILE *out, const MdSystem *system, const FormatDumpSettings *settings,
                         int64_t atoms, bool opens_file) {
    if (settings->style == FORMAT_DUMP_CFG)
        print_cfg_header(out, system, &settings->custom, atoms);
    else if (settings->style < FORMAT_DUMP_XYZ)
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

/* In a CFG file, the mass and the element have a line each. */
static char *write_species(char *out, const FormatFrame *frame, const FormatValue *record) {
    const int64_t type = record[frame->snapshot.place[1]].integer - 1;
    out = stpcpy(stpcpy(out, frame->masses[type]), " \n");
    return stpcpy(stpcpy(out, frame->elements[type]), " \n");
}

static char *write_line(char *out, const FormatFrame *frame, const FormatValue *record) {
    const bool is_cfg = frame->style == FORMAT_DUMP_CFG;
    const int shrunk_end =
        is_unwrapped_cfg(frame->style, &frame->columns) ? CFG_FIRST_AUXILIARY : 0;
    if (is_cfg) out = write_species(out, frame, record);
    for (int c = is_cfg ? CFG_FIRST_COORDINATE : 0; c < frame->columns.count; c++) {
        const FormatColumn *column = &frame->columns.column[c];
        const FormatNumberStyle *format = &frame->formats[c];
        FormatValue value = record[frame->snapshot.place[c]];
        if (c < shrunk_end) value.real = (value.real - 0.5) / CFG_UNWRAPPED_SCALE + 0.5;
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
                        FormatBytes *text) {
    const size_t line_bytes = (size_t)frame->columns.count * FIELD_BYTES;
    const size_t width = frame->snapshot.records.bytes / sizeof(FormatValue);
    const FormatValue *record = records;
    size_t length = 0; /* local, since other threads' FormatBytes may share a cache line */
    for (int i = 0; i < count; i++, record += width) {
        if (length + line_bytes > text->capacity) {
            text->capacity = 2 * (length + line_bytes);
            text->start = base_reallocate(text->start, text->capacity, 1);
        }
        const char *end = (frame->is_binary ? format_binary_write_atom
                                            : write_line)(text->start + length, frame, record);
        length = (size_t)(end - text->start);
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
                       const FormatDumpSettings *settings, const FormatDumpInputs *inputs,
                       bool opens_file) {
    frame->style = settings->style;
    frame->is_binary = settings->is_binary;
    frame->step = system->step;
    /* A reproducible run writes the same bytes on any ranks. */
    const bool sorts = settings->sort || md_system_is_exact(system);
    frame->order = sorts ? FORMAT_ORDER_BY_ID : FORMAT_ORDER_ANY;
    frame->columns = format_dump_columns(settings);
    for (int c = 0; c < frame->columns.count; c++)
        frame->formats[c] =
            format_number_style(format_dump_column_format(settings, &frame->columns, c));
    name_elements(frame, settings, system->type_count);
    for (int type = 0; type < system->type_count && frame->style == FORMAT_DUMP_CFG; type++)
        snprintf(frame->masses[type], FORMAT_DUMP_WORD_BYTES, "%f", system->mass[type]);
    format_snapshot_take(&frame->snapshot, system, settings, inputs);

    free(frame->header);
    FILE *out = format_text_stream(&frame->header, &frame->header_length);
    if ((settings->header || settings->is_binary) && comm_rank(system->comm) == 0)
        (settings->is_binary ? format_binary_write_header : print_header)(
            out, system, settings, frame->snapshot.records.total, opens_file);
    if (fclose(out) != 0) base_die("out of memory: cannot format a dump's header");
}

void format_frame_destroy(FormatFrame *frame) {
    free(frame->header);
    format_snapshot_destroy(&frame->snapshot);
}
