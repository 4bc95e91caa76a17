/* To stream the atoms in id order, the whole system is cut into batches, and each round gives the
 * next batch to each rank. Every rank sorts its own atoms, and together they find the id that ends
 * each batch by bisection. So the batches are of equal size even if the ids have gaps. */
#include "formats/atom_stream.h"

#include "base/memory.h"
#include "portability/launch.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_ATOMS = 1 << 15, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

typedef struct {
    int64_t id;
    int index;
} Key;

static void sort_by_digit(const Key *from, Key *to, int count, int shift) {
    int next[DIGITS + 1] = {0};
    for (int i = 0; i < count; i++) next[(from[i].id >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
    for (int i = 0; i < count; i++) to[next[(from[i].id >> shift) % DIGITS]++] = from[i];
}

/* A radix sort, since qsort would take longer than all the rest of a dump. */
static Key *sorted_keys(const char *records, size_t record_bytes, int count) {
    Key *keys = BASE_NEW(Key, count), *spare = BASE_NEW(Key, count);
    int64_t bits = 0;
    for (int i = 0; i < count; i++) {
        keys[i].index = i;
        memcpy(&keys[i].id, records + (size_t)i * record_bytes, sizeof(int64_t));
        bits |= keys[i].id;
    }
    for (int shift = 0; shift < 63 && bits >> shift; shift += DIGIT_BITS) {
        Key *sorted = spare;
        sort_by_digit(keys, sorted, count, shift);
        spare = keys;
        keys = sorted;
    }
    free(spare);
    return keys;
}

static char *gather(const char *records, size_t record_bytes, const Key *keys, int count) {
    char *gathered = base_reallocate(NULL, (size_t)count, record_bytes);
    for (int i = 0; i < count; i++)
        memcpy(gathered + (size_t)i * record_bytes, records + (size_t)keys[i].index * record_bytes,
               record_bytes);
    return gathered;
}

typedef struct {
    Comm *comm;
    const char *records; /* one for each of this rank's atoms, which starts with its id */
    size_t record_bytes;
    Key *keys;
    int count, sent;
    int64_t total, least_id, greatest_id; /* of all ranks */
    int64_t batch_atoms;
    int64_t *low, *high, *counts; /* one entry for each rank's next batch */
} Sorter;

static int count_up_to(const Sorter *sorter, int64_t id) {
    int low = 0, high = sorter->count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (sorter->keys[middle].id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int64_t middle_id(const Sorter *sorter, int rank) {
    return sorter->low[rank] + (sorter->high[rank] - sorter->low[rank]) / 2;
}

/* How many atoms come before the end of this rank's batch, in a round that follows `done` atoms. */
static int64_t batch_end(const Sorter *sorter, int64_t done, int rank) {
    return port_least(done + (rank + 1) * sorter->batch_atoms, sorter->total);
}

/* Halves the range of each batch's last id. Returns false once all of them are known. */
static bool narrow(Sorter *sorter, int64_t done) {
    const int ranks = comm_size(sorter->comm);
    bool open = false;
    for (int rank = 0; rank < ranks; rank++) {
        open |= sorter->low[rank] < sorter->high[rank];
        sorter->counts[rank] = count_up_to(sorter, middle_id(sorter, rank));
    }
    if (!open) return false;
    comm_reduce_longs(sorter->comm, COMM_SUM, sorter->counts, ranks);
    for (int rank = 0; rank < ranks; rank++) {
        if (sorter->low[rank] >= sorter->high[rank]) continue;
        if (sorter->counts[rank] >= batch_end(sorter, done, rank))
            sorter->high[rank] = middle_id(sorter, rank);
        else
            sorter->low[rank] = middle_id(sorter, rank) + 1;
    }
    return true;
}

/* Leaves in `high` the last id of each batch. If the ids have no gaps, this needs no search. */
static void find_cuts(Sorter *sorter, int64_t done) {
    for (int rank = 0; rank < comm_size(sorter->comm); rank++) {
        const int64_t end = batch_end(sorter, done, rank);
        sorter->low[rank] = sorter->least_id + (end - 1);
        sorter->high[rank] = sorter->greatest_id - (sorter->total - end);
    }
    while (narrow(sorter, done)) continue;
}

/* Returns this rank's batch of the round that follows `done` atoms. */
static void *next_batch(Sorter *sorter, int64_t done, int *count) {
    find_cuts(sorter, done);
    const int first = sorter->sent;
    for (int rank = 0; rank < comm_size(sorter->comm); rank++) {
        const int end = count_up_to(sorter, sorter->high[rank]);
        sorter->counts[rank] = end - sorter->sent;
        sorter->sent = end;
    }
    *count = sorter->sent - first;
    const size_t bytes = sorter->record_bytes;
    char *batch = gather(sorter->records, bytes, sorter->keys + first, *count);
    if (comm_size(sorter->comm) == 1) return batch;

    int64_t received = 0;
    char *mixed = comm_all_to_all(sorter->comm, batch, sorter->counts, bytes, &received);
    free(batch);
    *count = (int)received;
    Key *keys = sorted_keys(mixed, bytes, *count);
    batch = gather(mixed, bytes, keys, *count);
    free(keys);
    free(mixed);
    return batch;
}

static Sorter sorter_create(Comm *comm, FormatRecords records) {
    const int count = records.count, ranks = comm_size(comm);
    Sorter sorter = {comm,           records.data,
                     records.bytes,  sorted_keys(records.data, records.bytes, count),
                     .count = count, .total = records.total};
    int64_t ends[2] = {count ? -sorter.keys[0].id : -INT64_MAX,
                       count ? sorter.keys[count - 1].id : 0};
    comm_reduce_longs(sorter.comm, COMM_MAX, ends, 2);
    sorter.least_id = -ends[0];
    sorter.greatest_id = ends[1];
    sorter.batch_atoms = port_least(BATCH_ATOMS, (sorter.total + ranks - 1) / ranks);
    sorter.low = BASE_NEW(int64_t, 3 * ranks);
    sorter.high = sorter.low + ranks;
    sorter.counts = sorter.high + ranks;
    return sorter;
}

static Status stream_by_id(Comm *comm, FormatRecords records, FormatAtomSink *sink, void *context) {
    Sorter sorter = sorter_create(comm, records);
    const int64_t round_atoms = sorter.batch_atoms * comm_size(comm);
    Status status = STATUS_OK;
    for (int64_t done = 0; done < sorter.total && !status; done += round_atoms) {
        int count = 0;
        void *batch = next_batch(&sorter, done, &count);
        status = sink(context, batch, count);
        free(batch);
    }
    free(sorter.keys);
    free(sorter.low);
    return status;
}

static Status stream_as_stored(Comm *comm, FormatRecords records, FormatAtomSink *sink,
                               void *context) {
    int64_t most = records.count;
    comm_reduce_longs(comm, COMM_MAX, &most, 1);
    for (int64_t done = 0; done < most; done += BATCH_ATOMS) {
        const int64_t first = port_least(done, records.count);
        const int count = (int)port_least(BATCH_ATOMS, records.count - first);
        TRY(sink(context, (const char *)records.data + (size_t)first * records.bytes, count));
    }
    return STATUS_OK;
}

Status format_record_stream(Comm *comm, FormatRecords records, FormatAtomOrder order,
                            FormatAtomSink *sink, void *context) {
    return order == FORMAT_ORDER_BY_ID ? stream_by_id(comm, records, sink, context)
                                       : stream_as_stored(comm, records, sink, context);
}

/* Streams a record for each of the system's atoms by id, and frees the records. */
static Status stream_and_free(MdSystem *system, void *data, size_t record_bytes,
                              FormatAtomSink *sink, void *context) {
    const FormatRecords records = {data, record_bytes, system->atoms.count, system->atoms.total};
    Status status = stream_by_id(system->comm, records, sink, context);
    free(data);
    return status;
}

Status format_atom_stream(MdSystem *system, FormatAtomSink *sink, void *context) {
    const int count = system->atoms.count;
    MdAtom *atoms = base_reallocate(NULL, (size_t)count, sizeof(MdAtom));
    for (int first = 0; first < count; first += BATCH_ATOMS)
        md_atoms_read(&system->atoms, system->exec, first,
                      (int)port_least(BATCH_ATOMS, count - first), atoms + first);
    return stream_and_free(system, atoms, sizeof(MdAtom), sink, context);
}

Status format_atom_stream_values(MdSystem *system, MdColumns values, FormatAtomSink *sink,
                                 void *context) {
    PortExec *exec = system->exec;
    const int64_t count = system->atoms.count, columns = PORT_EXTENT(values, 1);
    const PortShape shape = {sizeof(double), 2, PORT_LAYOUT_RIGHT, 0, {count, 1 + columns}};
    double *rows = BASE_NEW(double, count *(1 + columns));
    const PortView table = port_view_unmanaged(exec, PORT_SPACE_HOST, rows, shape);
    port_view_deep_copy(exec, port_view_slice(table, 1, 0),
                        port_view_rows(system->atoms.id.any, 0, count));
    port_view_deep_copy(exec, port_view_range(table, 1, 1, columns),
                        port_view_rows(values.any, 0, count));
    return stream_and_free(system, rows, (size_t)(1 + columns) * sizeof *rows, sink, context);
}
