/* Keeps one rank's share of a data file's atoms, and matches velocities to them by id. */
#include "formats/data/reader.h"

#include "base/memory.h"
#include "md/setup/distribute.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct FormatDataKey {
    int64_t id, line;
    size_t atom;
    bool has_velocity;
} Key;

static bool is_ours(const FormatDataShare *share, int64_t id) {
    const Comm *comm = share->source->comm;
    const uint64_t hash = (uint64_t)id * 0x9E3779B97F4A7C15U >> 32; /* by the golden ratio */
    return (int)(hash * (uint64_t)comm_size(comm) >> 32) == comm_rank(comm);
}

static void note_fault(FormatDataShare *share, int64_t line, int64_t id, const char *fault) {
    if (share->fault && line >= share->fault_line) return;
    share->fault_line = line;
    share->fault_id = id;
    share->fault = fault;
}

void format_data_share_add_atom(FormatDataShare *share, const MdAtom *atom) {
    if (!is_ours(share, atom->id)) return;
    if (share->count == share->capacity) {
        share->capacity = 2 * share->capacity + 1;
        share->atoms = base_reallocate(share->atoms, share->capacity, sizeof *share->atoms);
        share->keys = base_reallocate(share->keys, share->capacity, sizeof *share->keys);
    }
    share->keys[share->count] =
        (Key){.id = atom->id, .line = share->source->number, .atom = share->count};
    share->atoms[share->count++] = *atom;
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

void format_data_share_add_velocity(FormatDataShare *share, int64_t id, const double velocity[3]) {
    if (!is_ours(share, id)) return;
    Key *key = NULL;
    if (share->keys)
        key = bsearch(&(Key){.id = id}, share->keys, share->count, sizeof *key, compare_ids);
    if (!key || key->has_velocity) {
        note_fault(share, share->source->number, id,
                   key ? "appears twice in Velocities" : "has a velocity but is not in Atoms");
        return;
    }
    key->has_velocity = true;
    memcpy(share->atoms[key->atom].v, velocity, sizeof(double[3]));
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

Status format_data_share_deliver(FormatDataShare *share, MdSystem *system) {
    md_atoms_append(&system->atoms, system->exec, share->atoms, (int)share->count);
    /* Free the share first, since distributing the atoms needs memory too. */
    free(share->atoms);
    free(share->keys);
    *share = (FormatDataShare){.source = share->source};
    return md_distribute_atoms(system);
}
