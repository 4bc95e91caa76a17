#include "formats/dump/snapshot.h"

#include "portability/kernel.h"

#include <string.h>

typedef struct {
    FormatValues records;
    int first; /* the atom that goes with record 0 */
    int width; /* the values in a record */
    uint8_t quantity[FORMAT_MAX_COLUMNS + 1], axis[FORMAT_MAX_COLUMNS + 1]; /* of each of those */
    MdPositions x;
    MdVelocities v;
    MdForces f;
    MdImages image;
    PortLongs id;
    MdMembers members;
    MdBox box;
    double mass[MD_MAX_TYPES];
    bool wraps[3], has_forces;
} FormatSnapshotArgs;

PORT_DECLARE_FOR(format_snapshot_fill, FormatSnapshotArgs);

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

/* An atom outside the group gets an id of 0. */
PORT_FOR(format_snapshot_fill, record, a) {
    if (!md_is_member(&a->members, a->first + record)) {
        PORT_AT(a->records, record * a->width) = integer_value(0);
        return;
    }
    for (int k = 0; k < a->width; k++)
        PORT_AT(a->records, record * a->width + k) =
            value_of(a, a->first + record, a->quantity[k], a->axis[k]);
}

#else

/* The records pass through a buffer of at most this many values, to spare the device's memory. */
enum { STAGED_VALUES = 1 << 20 };

/* Returns the column's place in a record, to which it is added if it is not there yet. */
static int find_place(FormatSnapshotArgs *args, const FormatColumn *column) {
    for (int k = 0; k < args->width; k++)
        if (args->quantity[k] == column->quantity && args->axis[k] == column->axis) return k;
    args->quantity[args->width] = (uint8_t)column->quantity;
    args->axis[args->width] = (uint8_t)column->axis;
    return args->width++;
}

static void keep_members(FormatSnapshot *snapshot, int64_t width, Comm *comm) {
    FormatRecords *records = &snapshot->records;
    FormatValue *values = snapshot->pinned.data;
    int kept = 0;
    for (int k = 0; k < records->count; k++)
        if (values[k * width].integer)
            memmove(&values[kept++ * width], &values[k * width], (size_t)width * sizeof *values);
    records->total = records->count = kept;
    comm_reduce_longs(comm, COMM_SUM, &records->total, 1);
}

void format_snapshot_take(FormatSnapshot *snapshot, const MdSystem *system, MdGroup group,
                          const FormatColumns *columns, bool wraps) {
    PortExec *exec = system->exec;
    const MdAtoms *atoms = &system->atoms;
    FormatSnapshotArgs args = {.width = 1,
                               .quantity = {FORMAT_COLUMN_ID},
                               .x = atoms->x,
                               .v = atoms->v,
                               .f = atoms->f,
                               .image = atoms->image,
                               .id = atoms->id,
                               .members = md_members_of(atoms, group),
                               .box = system->domain.box,
                               .has_forces = system->tallied != MD_TALLY_NONE};
    for (int d = 0; d < 3; d++) args.wraps[d] = wraps && md_space_wraps(&system->domain.space, d);
    memcpy(args.mass, system->mass, sizeof args.mass);
    for (int c = 0; c < columns->count; c++)
        snapshot->place[c] = find_place(&args, columns->column[c]);

    const int64_t width = args.width, values = atoms->count * width;
    port_view_reserve(exec, PORT_SPACE_PINNED, &snapshot->pinned.any, "snapshot",
                      PORT_SHAPE(snapshot->pinned, values));
    PORT_RESERVE(exec, &snapshot->staged, "staged snapshot", port_least(values, STAGED_VALUES));
    args.records = snapshot->staged;
    const size_t record_bytes = (size_t)width * sizeof(FormatValue);
    while (args.first < atoms->count) {
        const int count = (int)port_least(atoms->count - args.first, STAGED_VALUES / width);
        format_snapshot_fill(exec, count, &args);
        port_copy_bytes(exec, PORT_ADDRESS(snapshot->pinned, args.first * width), args.records.data,
                        (size_t)count * record_bytes);
        args.first += count;
    }
    snapshot->records =
        (FormatRecords){snapshot->pinned.data, record_bytes, atoms->count, atoms->total};
    if (group != MD_ALL) keep_members(snapshot, width, system->comm);
}

void format_snapshot_destroy(FormatSnapshot *snapshot) {
    PORT_DESTROY(&snapshot->pinned);
    PORT_DESTROY(&snapshot->staged);
}

#endif
