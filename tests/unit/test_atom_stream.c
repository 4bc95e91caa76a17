/* Atoms in id order, and the digest, however the atoms are spread over the ranks. Ranks: 1 3 */
#include "base/memory.h"
#include "check.h"
#include "formats/atom_stream.h"
#include "md/compute/digest.h"

typedef struct {
    int64_t total;
    int64_t gap;    /* between the ids of the upper half */
    int64_t stride; /* so many atoms in a row are on one rank */
} Spread;

static MdAtom atom_at(const Spread *spread, int64_t index) {
    const int64_t upper = index > spread->total / 2 ? index - spread->total / 2 : 0;
    return (MdAtom){.id = 5 + index + upper * spread->gap,
                    .type = (int32_t)(index % 3),
                    .image = {1, -2, 3},
                    .x = {(double)index, 0.25, -0.5},
                    .v = {1.5, 0, -(double)index}};
}

/* `changed` stands in for the first atom if it is not NULL. */
static void fill(MdSystem *system, const Spread *spread, const MdAtom *changed) {
    MdAtom *atoms = BASE_NEW(MdAtom, spread->total);
    int count = 0;
    for (int64_t k = 0; k < spread->total; k++) {
        const int64_t index = k * 7919 % spread->total;
        if (index / spread->stride % comm_size(system->comm) != comm_rank(system->comm)) continue;
        atoms[count++] = changed && index == 0 ? *changed : atom_at(spread, index);
    }
    system->atoms.count = 0;
    md_atoms_append(&system->atoms, system->exec, atoms, count);
    system->atoms.total = spread->total;
    free(atoms);
}

typedef struct {
    Comm *comm;
    const Spread *spread;
    FormatAtomOrder order;
    int64_t seen[2]; /* atoms, and the sum of their x */
} Sink;

static Status check_batch(void *context, const void *records, int count) {
    const MdAtom *atoms = records;
    Sink *sink = context;
    const int ranks = comm_size(sink->comm);
    const int64_t first = sink->seen[0] + comm_prefix_sum(sink->comm, count);
    int64_t seen[2] = {count, 0};
    for (int i = 0; i < count; i++) {
        seen[1] += (int64_t)atoms[i].x[0];
        CHECK_EQUAL(atoms[i].id, atom_at(sink->spread, (int64_t)atoms[i].x[0]).id);
        if (sink->order == FORMAT_ORDER_BY_ID) CHECK_EQUAL(atoms[i].x[0], first + i);
    }
    if (sink->order == FORMAT_ORDER_BY_ID)
        CHECK(count <= (sink->spread->total + ranks - 1) / ranks);
    comm_reduce_longs(sink->comm, COMM_SUM, seen, 2);
    sink->seen[0] += seen[0];
    sink->seen[1] += seen[1];
    return STATUS_OK;
}

static void test_stream(MdSystem *system, Spread spread) {
    fill(system, &spread, NULL);
    MdAtom *atoms = BASE_NEW(MdAtom, system->atoms.count);
    md_atoms_read(&system->atoms, system->exec, 0, system->atoms.count, atoms);
    const FormatRecords records = {atoms, sizeof *atoms, system->atoms.count, spread.total};
    for (FormatAtomOrder order = FORMAT_ORDER_ANY; order <= FORMAT_ORDER_BY_ID; order++) {
        Sink sink = {system->comm, &spread, order, {0, 0}};
        CHECK_OK(order == FORMAT_ORDER_BY_ID
                     ? format_atom_stream(system, check_batch, &sink)
                     : format_record_stream(system->comm, records, order, check_batch, &sink));
        CHECK_EQUAL(sink.seen[0], spread.total);
        CHECK_EQUAL(sink.seen[1], spread.total * (spread.total - 1) / 2);
    }
    free(atoms);
}

static uint64_t digest_of(MdSystem *system, int64_t stride, const MdAtom *changed) {
    fill(system, &(Spread){1000, 0, stride}, changed);
    return md_digest(system);
}

static void test_digest(MdSystem *system) {
    const uint64_t digest = digest_of(system, 1, NULL);
    /* From the recipe in docs/restarts.md, worked out in Python. */
    CHECK(digest == 0xA34F1E0EEE92AFE6U);
    CHECK(digest_of(system, 600, NULL) == digest);

    MdAtom changed[11];
    for (int c = 0; c < BASE_LENGTH(changed); c++) changed[c] = atom_at(&(Spread){1000, 0, 1}, 0);
    for (int k = 0; k < 3; k++) {
        changed[k].x[k] = (double)nextafterf((float)changed[k].x[k], 9);
        changed[3 + k].v[k] -= 1;
        changed[6 + k].image[k]++;
    }
    changed[9].id--;
    changed[10].type++;
    for (int c = 0; c < BASE_LENGTH(changed); c++)
        CHECK(digest_of(system, 1, &changed[c]) != digest);
}

int main(int argc, char **argv) {
    MdSystem system = {.exec = check_exec_create(argc, argv)};
    CHECK_OK(comm_create(&argc, &argv, &system.comm));
    md_atoms_create(&system.atoms, system.exec);
    test_stream(&system, (Spread){0, 0, 1});
    test_stream(&system, (Spread){2, 1000, 1});
    test_stream(&system, (Spread){1000, INT64_C(1) << 43, 600});
    test_stream(&system, (Spread){100003, 0, 40000});
    test_stream(&system, (Spread){100003, 2, 7});
    test_digest(&system);
    md_atoms_destroy(&system.atoms);
    comm_destroy(system.comm);
    port_exec_destroy(system.exec);
    return 0;
}
