/* compute cna/atom: the common neighbor analysis (Faken and Jonsson, Comput. Mater. Sci. 2, 279).
 *
 * Two atoms are bonded if they are within the cutoff. Each bond of an atom has a signature of four
 * numbers: the common neighbors of its two ends, the bonds among those, and the most and the fewest
 * of these bonds that one common neighbor has. The signatures of all its bonds tell the structure:
 *
 *     1  fcc          12 of (4, 2, 1, 1)
 *     2  hcp           6 of (4, 2, 1, 1) and 6 of (4, 2, 2, 0)
 *     3  bcc           6 of (4, 4, 2, 2) and 8 of (6, 6, 2, 2)
 *     4  icosahedral  12 of (5, 5, 2, 2)
 *     5  any other
 *
 * Atoms outside the group get 0. */
#include "md/compute/compute.h"
#include "md/neighbor/range.h"
#include "portability/kernel.h"

typedef struct {
    MdRange range;
    MdMembers members;
    MdColumnsLean values;
} MdCnaAtomArgs;

PORT_DECLARE_FOR(md_cna_atom_classify, MdCnaAtomArgs);

#ifdef PORT_TARGET

enum { FCC = 1, HCP, BCC, ICOSAHEDRAL, OTHER };
enum { MOST_NEIGHBORS = 14 };

/* The signature of the bond to neighbor j, with a hexadecimal digit for each number, or 0 if it is
 * of no structure. bonded[j] has a bit for each neighbor that j is bonded to. */
PORT_KERNEL_INLINE int signature_of(const uint32_t *bonded, int j) {
    const int common = port_popcount(bonded[j]);
    if (common < 4 || common > 6) return 0;
    int ends = 0, most = 0, fewest = common;
    for (uint32_t left = bonded[j]; left; left &= left - 1) {
        const int bonds = port_popcount(bonded[port_lowest_bit(left)] & bonded[j]);
        ends += bonds;
        most = bonds > most ? bonds : most;
        fewest = bonds < fewest ? bonds : fewest;
    }
    return common << 12 | ends / 2 << 8 | most << 4 | fewest;
}

PORT_KERNEL_INLINE int structure_of(const uint32_t *bonded, int count) {
    int n421 = 0, n422 = 0, n444 = 0, n555 = 0, n666 = 0;
    for (int j = 0; j < count; j++) {
        const int signature = signature_of(bonded, j);
        n421 += signature == 0x4211;
        n422 += signature == 0x4220;
        n444 += signature == 0x4422;
        n555 += signature == 0x5522;
        n666 += signature == 0x6622;
        if (n421 + n422 + n444 + n555 + n666 <= j) return OTHER;
    }
    if (count == 14) return n444 == 6 && n666 == 8 ? BCC : OTHER;
    if (n421 == 6 && n422 == 6) return HCP;
    return n421 == 12 ? FCC : n555 == 12 ? ICOSAHEDRAL : OTHER;
}

PORT_KERNEL_INLINE int classify(const MdRange *range, int i) {
    double r[3][MOST_NEIGHBORS];
    int count = 0;
    MD_EACH_IN_RANGE (pair, range, i) {
        if (md_range_is_excluded(range, i, pair.row)) continue;
        if (count == MOST_NEIGHBORS) return OTHER;
        MD_EACH_AXIS (d) r[d][count] = pair.d[d];
        count++;
    }
    if (count != 12 && count != 14) return OTHER;
    uint32_t bonded[MOST_NEIGHBORS];
    for (int j = 0; j < count; j++) {
        uint32_t own = 0;
        for (int k = 0; k < j; k++) {
            double r2 = 0;
            MD_EACH_AXIS (d) r2 += (r[d][j] - r[d][k]) * (r[d][j] - r[d][k]);
            const uint32_t is_bond = r2 < range->distance * range->distance;
            own |= is_bond << k;
            bonded[k] |= is_bond << j;
        }
        bonded[j] = own;
    }
    return structure_of(bonded, count);
}

PORT_FOR(md_cna_atom_classify, i, a) {
    PORT_AT(a->values, i, 0) = md_is_member(&a->members, i) ? classify(&a->range, (int)i) : 0;
}

#else

typedef struct {
    MdCompute compute;
    double cutoff;
    MdRangeSearch search;
} Cna;

static const MdArgument arguments[] = {{NULL, "cutoff", MD_POSITIVE, MD_INTO(Cna, cutoff)}, {0}};

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    Cna *cna = (Cna *)compute;
    TRY(md_range_check_distance(system, cna->cutoff, "the cutoff of compute cna/atom"));
    TRY(md_range_search_update(&cna->search, system, cna->cutoff));
    const MdCnaAtomArgs args = {cna->search.range, md_members_of(&system->atoms, compute->group),
                                compute->quantity.atom_values.lean};
    md_cna_atom_classify(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    (void)system;
    md_range_search_destroy(&((Cna *)compute)->search);
}

const MdComputeStyle md_compute_cna_atom = {
    .syntax = {"cna/atom", sizeof(Cna), arguments, .takes_group = true},
    .shape.has_atom_values = true,
    .measure = measure,
    .release = release};

#endif
