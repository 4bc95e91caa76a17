#include "formats/dump/snapshot.h"

#include "md/domain/subset.h"
#include "portability/kernel.h"

#include <string.h>

typedef struct {
    FormatValues records;
    int first; /* the atom that goes with record 0 */
    int width; /* the values in a record */
    uint8_t quantity[FORMAT_MAX_VALUES + 1], axis[FORMAT_MAX_VALUES + 1]; /* of each of those */
    MdPositions x;
    MdVelocities v;
    MdForces f;
    MdImages image;
    PortLongs id;
    MdSelector selector;
    MdBox box;
    double mass[MD_MAX_TYPES];
    bool wraps[3], has_forces;
} FormatSnapshotArgs;

typedef struct {
    FormatValuesLean records;
    int first, width, place;
    PortDoublesLean values;
} FormatNamedArgs;

PORT_DECLARE_FOR(format_snapshot_fill, FormatSnapshotArgs);
PORT_DECLARE_FOR(format_snapshot_fill_named, FormatNamedArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE FormatValue integer_value(int64_t integer) {
    FormatValue value;
    value.integer = integer;
    return value;
}

PORT_KERNEL_INLINE FormatValue real_value(double real) {
    FormatValue value;
    value.real = real;
    return value;
}

/* Moves a coordinate into the box, unless it is not finite or its image flag would overflow. */
PORT_KERNEL_INLINE void wrap(const MdBox *box, int axis, double *x, int32_t *image) {
    if (*x >= box->lo[axis] && *x < box->hi[axis]) return;
    const double length = md_box_length(box, axis);
    const double turns = floor((*x - box->lo[axis]) / length);
    if (!(fabs(*image + turns) < INT32_MAX)) return;
    *x = fmax(*x - turns * length, box->lo[axis]);
    *image += (int32_t)turns;
}

/* Any quantity that follows from the position and the image flag. */
PORT_KERNEL_INLINE FormatValue coordinate(const FormatSnapshotArgs *a, int64_t i, int quantity,
                                          int axis) {
    double x = (double)PORT_AT(a->x, i, axis);
    int32_t image = PORT_AT(a->image, i, axis);
    if (a->wraps[axis]) wrap(&a->box, axis, &x, &image);
    if (quantity == FORMAT_COLUMN_POSITION) return real_value(x);
    if (quantity == FORMAT_COLUMN_IMAGE) return integer_value(image);
    const double length = md_box_length(&a->box, axis);
    if (quantity == FORMAT_COLUMN_UNWRAPPED) return real_value(x + image * length);
    const double scaled = (x - a->box.lo[axis]) / length;
    return real_value(quantity == FORMAT_COLUMN_SCALED ? scaled : scaled + image);
}

PORT_KERNEL_INLINE FormatValue value_of(const FormatSnapshotArgs *a, int64_t i, int quantity,
                                        int axis) {
    switch (quantity) {
    case FORMAT_COLUMN_ID:
        return integer_value(PORT_AT(a->id, i));
    case FORMAT_COLUMN_TYPE:
    case FORMAT_COLUMN_ELEMENT:
        return integer_value(MD_TYPE_OF(a->x, i) + 1);
    case FORMAT_COLUMN_MASS:
        return real_value(a->mass[MD_TYPE_OF(a->x, i)]);
    case FORMAT_COLUMN_VELOCITY:
        return real_value((double)PORT_AT(a->v, i, axis));
    case FORMAT_COLUMN_FORCE:
        return real_value(a->has_forces ? (double)PORT_AT(a->f, i, axis) : 0);
    default:
        return coordinate(a, i, quantity, axis);
    }
}

/* An atom outside the group or the region gets an id of 0. */
PORT_FOR(format_snapshot_fill, record, a) {
    if (!md_is_selected(&a->selector, a->x.lean, a->first + record)) {
        PORT_AT(a->records, record * a->width) = integer_value(0);
        return;
    }
    for (int k = 0; k < a->width; k++)
        if (a->quantity[k] != FORMAT_COLUMN_NAMED)
            PORT_AT(a->records, record * a->width + k) =
                value_of(a, a->first + record, a->quantity[k], a->axis[k]);
}

PORT_FOR(format_snapshot_fill_named, record, a) {
    PORT_AT(a->records, record * a->width + a->place) =
        real_value(PORT_AT(a->values, a->first + record));
}

#else

/* The records pass through a buffer of at most this many values, to spare the device's memory. */
enum { STAGED_VALUES = 1 << 20 };

/* Returns the column's place in a record, to which it is added if it is not there yet. */
static int find_place(FormatSnapshotArgs *args, const FormatColumn *column) {
    for (int k = 0; k < args->width && column->quantity != FORMAT_COLUMN_NAMED; k++)
        if (args->quantity[k] == column->quantity && args->axis[k] == column->axis) return k;
    args->quantity[args->width] = (uint8_t)column->quantity;
    args->axis[args->width] = (uint8_t)column->axis;
    return args->width++;
}

static bool meets(const FormatThreshold *threshold, FormatValue recorded) {
    const double own =
        format_column_is_integer(&threshold->column) ? (double)recorded.integer : recorded.real;
    const double value = threshold->value;
    const bool outcomes[] = {
        [FORMAT_LESS] =
            own<value, [FORMAT_LESS_OR_EQUAL] = own <= value, [FORMAT_GREATER] = own> value,
        [FORMAT_GREATER_OR_EQUAL] = own >= value,
        [FORMAT_EQUAL] = own == value,
        [FORMAT_UNEQUAL] = own != value,
        [FORMAT_EXCLUSIVE_OR] = (own == 0) != (value == 0)};
    return outcomes[threshold->comparison];
}

/* `places` has the place of each threshold's value. */
static bool is_shown(const FormatValue *record, const FormatDumpSettings *settings,
                     const int *places) {
    if (!record->integer) return false;
    for (int k = 0; k < settings->threshold_count; k++)
        if (!meets(&settings->thresholds[k], record[places[k]])) return false;
    return true;
}

static void keep_shown(FormatSnapshot *snapshot, const FormatDumpSettings *settings,
                       const int *places, Comm *comm) {
    FormatRecords *records = &snapshot->records;
    FormatValue *values = snapshot->pinned.data;
    const int64_t width = (int64_t)(records->bytes / sizeof *values);
    int kept = 0;
    for (int k = 0; k < records->count; k++)
        if (is_shown(&values[k * width], settings, places))
            memmove(&values[kept++ * width], &values[k * width], (size_t)width * sizeof *values);
    records->total = records->count = kept;
    comm_reduce_longs(comm, COMM_SUM, &records->total, 1);
}

void format_snapshot_take(FormatSnapshot *snapshot, const MdSystem *system,
                          const FormatDumpSettings *settings, const FormatDumpInputs *inputs) {
    const FormatColumns columns = format_dump_values(settings);
    PortExec *exec = system->exec;
    const MdAtoms *atoms = &system->atoms;
    FormatSnapshotArgs args = {.width = 1,
                               .quantity = {FORMAT_COLUMN_ID},
                               .x = atoms->x,
                               .v = atoms->v,
                               .f = atoms->f,
                               .image = atoms->image,
                               .id = atoms->id,
                               .selector = md_selector_of(atoms, settings->group, &inputs->region),
                               .box = system->domain.box,
                               .has_forces = system->tallied != MD_TALLY_NONE};
    for (int d = 0; d < 3; d++)
        args.wraps[d] = settings->pbc && md_space_wraps(&system->domain.space, d);
    memcpy(args.mass, system->mass, sizeof args.mass);
    for (int c = 0; c < columns.count; c++)
        snapshot->place[c] = find_place(&args, &columns.column[c]);

    const int64_t width = args.width, values = atoms->count * width;
    port_view_reserve(exec, PORT_SPACE_PINNED, &snapshot->pinned.any, "snapshot",
                      PORT_SHAPE(snapshot->pinned, values));
    PORT_RESERVE(exec, &snapshot->staged, "staged snapshot", port_least(values, STAGED_VALUES));
    args.records = snapshot->staged;
    const size_t record_bytes = (size_t)width * sizeof(FormatValue);
    while (args.first < atoms->count) {
        const int count = (int)port_least(atoms->count - args.first, STAGED_VALUES / width);
        format_snapshot_fill(exec, count, &args);
        for (int c = 0; c < columns.count; c++) {
            const FormatNamedArgs named = {args.records.lean, args.first, args.width,
                                           snapshot->place[c], inputs->named[c]};
            if (columns.column[c].quantity == FORMAT_COLUMN_NAMED)
                format_snapshot_fill_named(exec, count, &named);
        }
        port_copy_bytes(exec, PORT_ADDRESS(snapshot->pinned, args.first * width), args.records.data,
                        (size_t)count * record_bytes);
        args.first += count;
    }
    snapshot->records =
        (FormatRecords){snapshot->pinned.data, record_bytes, atoms->count, atoms->total};
    if (settings->group != MD_ALL || inputs->region.count || settings->threshold_count)
        keep_shown(snapshot, settings, &snapshot->place[columns.count - settings->threshold_count],
                   system->comm);
}

void format_snapshot_destroy(FormatSnapshot *snapshot) {
    PORT_DESTROY(&snapshot->pinned);
    PORT_DESTROY(&snapshot->staged);
}

#endif
