/* Keeps one rank's share of a data file's atoms, and matches velocities to them by id. */
#include "formats/data/reader.h"

#include "base/memory.h"
#include "md/domain/faces.h"
#include "md/setup/distribute.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct FormatDataKey {
    int64_t id, line;
    size_t atom;
    int64_t velocity_line; /* the earliest so far, or 0 */
} Key;

static int rank_of(const Comm *comm, const FormatDataRecord *record) {
    /* Fibonacci hashing: the constant is 2^64 divided by the golden ratio. */
    const uint64_t hash = (uint64_t)record->atom.id * 0x9E3779B97F4A7C15U >> 32;
    return (int)(hash * (uint64_t)comm_size(comm) >> 32);
}

/* Sends each record to the rank of its id, which adds it to its share. Collective. */
static void send_to_shares(FormatDataShare *share, const FormatDataRecord *records, int count,
                           void (*add)(FormatDataShare *, const FormatDataRecord *)) {
    Comm *comm = share->source->comm;
    const int ranks = comm_size(comm);
    int64_t *counts = BASE_NEW(int64_t, 2 * ranks), *next = counts + ranks;
    for (int k = 0; k < count; k++) counts[rank_of(comm, &records[k])]++;
    for (int rank = 1; rank < ranks; rank++) next[rank] = next[rank - 1] + counts[rank - 1];
    FormatDataRecord *sorted = BASE_NEW(FormatDataRecord, count);
    for (int k = 0; k < count; k++) sorted[next[rank_of(comm, &records[k])]++] = records[k];
    int64_t received = 0;
    FormatDataRecord *arrived = comm_all_to_all(comm, sorted, counts, sizeof *sorted, &received);
    free(sorted);
    free(counts);
    for (int64_t k = 0; k < received; k++) add(share, &arrived[k]);
    free(arrived);
}

static void note_fault(FormatDataShare *share, int64_t line, int64_t id, const char *fault) {
    if (share->fault && line >= share->fault_line) return;
    share->fault_line = line;
    share->fault_id = id;
    share->fault = fault;
}

static void add_atom(FormatDataShare *share, const FormatDataRecord *record) {
    if (share->count == share->capacity) {
        share->capacity = 2 * share->capacity + 1;
        share->atoms = base_reallocate(share->atoms, share->capacity, sizeof *share->atoms);
        share->keys = base_reallocate(share->keys, share->capacity, sizeof *share->keys);
    }
    share->keys[share->count] =
        (Key){.id = record->atom.id, .line = record->line, .atom = share->count};
    share->atoms[share->count++] = record->atom;
}

void format_data_share_add_atoms(FormatDataShare *share, const FormatDataRecord *records,
                                 int count) {
    send_to_shares(share, records, count, add_atom);
}

static int compare_ids(const void *first, const void *second) {
    const Key *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static int compare_ids_then_lines(const void *first, const void *second) {
    const Key *a = first, *b = second;
    return a->id != b->id ? compare_ids(a, b) : (a->line > b->line) - (a->line < b->line);
}

void format_data_share_sort(FormatDataShare *share) {
    const Key *keys = share->keys;
    if (!keys) return;
    qsort(share->keys, share->count, sizeof *keys, compare_ids_then_lines);
    for (size_t k = 1; k < share->count; k++)
        if (keys[k].id == keys[k - 1].id)
            note_fault(share, keys[k].line, keys[k].id, "appears twice in Atoms");
}

static void add_velocity(FormatDataShare *share, const FormatDataRecord *record) {
    const int64_t id = record->atom.id;
    Key *key = NULL;
    if (share->keys)
        key = bsearch(&(Key){.id = id}, share->keys, share->count, sizeof *key, compare_ids);
    if (!key) {
        note_fault(share, record->line, id, "has a velocity but is not in Atoms");
    } else if (key->velocity_line) {
        /* Lines arrive in any order, and the later of the two is at fault. */
        const bool is_later = record->line > key->velocity_line;
        note_fault(share, is_later ? record->line : key->velocity_line, id,
                   "appears twice in Velocities");
        if (!is_later) key->velocity_line = record->line;
    } else {
        key->velocity_line = record->line;
        memcpy(share->atoms[key->atom].v, record->atom.v, sizeof record->atom.v);
    }
}

void format_data_share_add_velocities(FormatDataShare *share, const FormatDataRecord *records,
                                      int count) {
    send_to_shares(share, records, count, add_velocity);
}

Status format_data_share_check(FormatDataShare *share) {
    int64_t line = share->fault ? share->fault_line : INT64_MAX;
    comm_reduce_longs(share->source->comm, COMM_MIN, &line, 1);
    Status status = STATUS_OK;
    if (share->fault && share->fault_line == line)
        status = BAD_INPUT("%s:%" PRId64 ": atom id %" PRId64 " %s", share->source->path, line,
                           share->fault_id, share->fault);
    return comm_agree(share->source->comm, status);
}

void format_data_share_destroy(FormatDataShare *share) {
    free(share->atoms);
    free(share->keys);
    *share = (FormatDataShare){.source = share->source};
}

Status format_data_share_deliver(FormatDataShare *share, MdSystem *system) {
    md_atoms_append(&system->atoms, system->exec, share->atoms, (int)share->count);
    format_data_share_destroy(share); /* first, since distributing the atoms needs memory too */
    const int64_t outside = md_faces_find_escaped(system);
    TRY(md_distribute_shrink_wrapped(system));
    if (!outside) return STATUS_OK;
    return BAD_INPUT("%s: atom %" PRId64 " lies beyond a fixed face of the box, or on an upper one",
                     share->source->path, outside);
}
