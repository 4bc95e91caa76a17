/* Writes one frame of a dump: its header, and a line for each atom. */
#include "formats/dump/dump.h"

#include "base/memory.h"
#include "formats/atom_stream.h"
#include "formats/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIELD_BYTES = FORMAT_NUMBER_BYTES + FORMAT_DUMP_WORD_BYTES };

typedef struct {
    const MdSystem *system;
    const FormatDumpSettings *settings;
    CommFile *file;
    FormatColumns columns;
    bool has_forces; /* false only without a pair style, when they are zero */
    FormatNumberStyle formats[FORMAT_MAX_COLUMNS];
    FormatDumpWord elements[MD_MAX_TYPES];
    char *text; /* this rank's lines of one batch */
    size_t capacity;
} Frame;

/* ---- Headers ---- */

static void print_items(FILE *out, const Frame *frame) {
    const MdSystem *system = frame->system;
    const MdBox *box = &system->domain.box;
    if (frame->settings->units && comm_file_size(frame->file) == 0)
        fprintf(out, "ITEM: UNITS\n%s\n", system->units.name);
    if (frame->settings->time) fprintf(out, "ITEM: TIME\n%.16g\n", frame->system->time);
    fprintf(out, "ITEM: TIMESTEP\n%" PRId64 "\nITEM: NUMBER OF ATOMS\n%" PRId64 "\n", system->step,
            system->atoms.total);
    fputs("ITEM: BOX BOUNDS pp pp pp\n", out);
    for (int axis = 0; axis < 3; axis++)
        fprintf(out, "%.16e %.16e\n", box->lo[axis], box->hi[axis]);
    fputs("ITEM: ATOMS", out);
    for (int c = 0; c < frame->columns.count; c++)
        fprintf(out, " %s", frame->columns.column[c]->name);
}

static void print_xyz_comment(FILE *out, const Frame *frame) {
    fprintf(out, "Atoms. Timestep: %" PRId64, frame->system->step);
    if (frame->settings->time) fprintf(out, " Time: %.6f", frame->system->time);
}

static void print_extxyz_comment(FILE *out, const Frame *frame) {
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
    const MdSystem *system = frame->system;
    const MdBox *box = &system->domain.box;
    fprintf(out, "Lattice=\"%.17g 0 0 0 %.17g 0 0 0 %.17g\" Origin=\"%.17g %.17g %.17g\" ",
            md_box_length(box, 0), md_box_length(box, 1), md_box_length(box, 2), box->lo[0],
            box->lo[1], box->lo[2]);
    for (int c = 0; c < frame->columns.count; c++)
        if (frame->columns.column[c]->axis == 0)
            fputs(properties[frame->columns.column[c]->quantity], out);
    fprintf(out, " pbc=\"T T T\" Timestep=%" PRId64, system->step);
    if (frame->settings->time) fprintf(out, " Time=%.16g", frame->system->time);
}

static Status write_header(const Frame *frame) {
    char *text = NULL;
    size_t length = 0;
    if (comm_rank(frame->system->comm) == 0) {
        FILE *out = format_text_stream(&text, &length);
        const FormatDumpStyle style = frame->settings->style;
        if (style < FORMAT_DUMP_XYZ)
            print_items(out, frame);
        else
            fprintf(out, "%" PRId64 "\n", frame->system->atoms.total);
        if (style == FORMAT_DUMP_XYZ) print_xyz_comment(out, frame);
        if (style == FORMAT_DUMP_EXTXYZ) print_extxyz_comment(out, frame);
        fputc('\n', out);
        if (fclose(out) != 0) base_die("out of memory: cannot format a dump's header");
    }
    Status status = comm_file_append(frame->file, text, length);
    free(text);
    return status;
}

/* ---- Atoms ---- */

static int64_t integer_value(const FormatColumn *column, const MdAtom *atom) {
    if (column->quantity == FORMAT_COLUMN_ID) return atom->id;
    return column->quantity == FORMAT_COLUMN_TYPE ? atom->type + 1 : atom->image[column->axis];
}

static double real_value(const FormatColumn *column, const MdAtom *atom, const MdSystem *system) {
    const int quantity = column->quantity, axis = column->axis;
    const MdBox *box = &system->domain.box;
    const double x = atom->x[axis], length = md_box_length(box, axis);
    if (quantity == FORMAT_COLUMN_MASS) return system->mass[atom->type];
    if (quantity == FORMAT_COLUMN_VELOCITY) return atom->v[axis];
    if (quantity == FORMAT_COLUMN_FORCE) return atom->f[axis];
    if (quantity == FORMAT_COLUMN_POSITION) return x;
    if (quantity == FORMAT_COLUMN_UNWRAPPED) return x + atom->image[axis] * length;
    const double scaled = (x - box->lo[axis]) / length;
    return quantity == FORMAT_COLUMN_SCALED ? scaled : scaled + atom->image[axis];
}

static void wrap(MdAtom *atom, const MdBox *box) {
    for (int axis = 0; axis < 3; axis++) {
        const double length = md_box_length(box, axis);
        const double turns = floor((atom->x[axis] - box->lo[axis]) / length);
        if (atom->x[axis] >= box->lo[axis] && atom->x[axis] < box->hi[axis]) continue;
        if (!(fabs(atom->image[axis] + turns) < INT32_MAX)) continue;
        atom->x[axis] = fmax(atom->x[axis] - turns * length, box->lo[axis]);
        atom->image[axis] += (int32_t)turns;
    }
}

/* The format is %s with a width, which is negative for a name on the left. */
static char *write_element(char *out, const char *format, const char *name) {
    if (format[1] == 's') return stpcpy(out, name);
    return out + snprintf(out, FIELD_BYTES, "%*s", (int)strtol(format + 1, NULL, 10), name);
}

static char *write_line(char *out, const Frame *frame, const MdAtom *atom) {
    for (int c = 0; c < frame->columns.count; c++) {
        const FormatColumn *column = frame->columns.column[c];
        const FormatNumberStyle *format = &frame->formats[c];
        if (column->quantity == FORMAT_COLUMN_ELEMENT)
            out = write_element(out, format->text, frame->elements[atom->type]);
        else if (format_column_is_integer(column))
            out = format_number_write_long(out, format, integer_value(column, atom));
        else
            out = format_number_write_double(out, format, real_value(column, atom, frame->system));
        *out++ = c + 1 < frame->columns.count ? ' ' : '\n';
    }
    return out;
}

static Status write_batch(void *context, const void *records, int count) {
    const MdAtom *atoms = records;
    Frame *frame = context;
    const size_t line_bytes = (size_t)frame->columns.count * FIELD_BYTES;
    size_t length = 0;
    for (int i = 0; i < count; i++) {
        if (length + line_bytes > frame->capacity) {
            frame->capacity = 2 * (length + line_bytes);
            frame->text = base_reallocate(frame->text, frame->capacity, 1);
        }
        MdAtom atom = atoms[i];
        if (!frame->has_forces) memset(atom.f, 0, sizeof atom.f);
        if (frame->settings->pbc) wrap(&atom, &frame->system->domain.box);
        length = (size_t)(write_line(frame->text + length, frame, &atom) - frame->text);
    }
    return comm_file_append(frame->file, frame->text, length);
}

/* Types without an element are named as in LAMMPS, but readers of extended XYZ need a symbol. */
static void name_elements(Frame *frame) {
    const FormatDumpSettings *settings = frame->settings;
    const char *unnamed = settings->style == FORMAT_DUMP_EXTXYZ ? "X" : "C";
    for (int type = 0; type < frame->system->type_count; type++) {
        const char *name = settings->elements[type];
        if (!*name && settings->style == FORMAT_DUMP_XYZ)
            snprintf(frame->elements[type], FORMAT_DUMP_WORD_BYTES, "%d", type + 1);
        else
            snprintf(frame->elements[type], FORMAT_DUMP_WORD_BYTES, "%s", *name ? name : unnamed);
    }
}

Status format_dump_write(MdSystem *system, const FormatDumpSettings *settings, CommFile *file) {
    Frame frame = {system, settings, file, .columns = format_dump_columns(settings)};
    for (int c = 0; c < frame.columns.count; c++)
        frame.formats[c] =
            format_number_style(format_dump_column_format(settings, &frame.columns, c));
    name_elements(&frame);
    frame.has_forces = system->tallied != MD_TALLY_NONE;
    /* A reproducible run writes the same bytes on any ranks. */
    const bool sorts = settings->sort || md_system_is_exact(system);

    const int64_t start = comm_file_size(file);
    Status status = settings->header ? write_header(&frame) : STATUS_OK;
    if (!status)
        status = format_atom_stream(system, sorts ? FORMAT_ORDER_BY_ID : FORMAT_ORDER_ANY,
                                    write_batch, &frame);
    if (status) comm_file_rewind(file, start);
    free(frame.text);
    return status;
}
