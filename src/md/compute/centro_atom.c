/* compute centro/atom: the centrosymmetry parameter (Kelchner, Plimpton and Hamilton, Phys. Rev. B
 * 58, 11085), in the square of the script's unit of length:
 *
 *     P = sum |R_j + R_k|^2
 *
 * R points from the atom to one of its N nearest neighbors, and the sum is over the N / 2 pairs of
 * them whose terms are least. It is 0 in a perfect fcc (N = 12) or bcc (N = 8) crystal. Atoms
 * outside the group get 0, and so do those with fewer than N neighbors within the pair style's
 * cutoff. */
#include "md/compute/compute.h"
#include "md/math/elementary.h"
#include "md/neighbor/range.h"
#include "portability/kernel.h"

enum { MD_CENTRO_MOST = 32 };

typedef struct {
    MdRange range;
    MdMembers members;
    MdColumnsLean values;
    double likely; /* a distance within which most atoms have their neighbors */
    int neighbors;
} MdCentroAtomArgs;

PORT_DECLARE_FOR(md_centro_atom_measure, MdCentroAtomArgs);

#ifdef PORT_TARGET

/* The nearest neighbors so far, from the nearest on. */
typedef struct {
    double r2[MD_CENTRO_MOST + 1];
    int row[MD_CENTRO_MOST + 1];
    int count;
} Nearest;

/* Neighbors at the same distance are ordered by their positions, which are the same on any ranks.
 */
PORT_KERNEL_INLINE bool lies_before(const MdRange *range, int row, int other) {
    for (int d = 0; d < 3; d++)
        if (PORT_AT(range->x, row, d) != PORT_AT(range->x, other, d))
            return PORT_AT(range->x, row, d) < PORT_AT(range->x, other, d);
    return false;
}

PORT_KERNEL_INLINE void find_nearest(const MdCentroAtomArgs *a, int i, double within,
                                     Nearest *nearest) {
    const MdRange *range = &a->range;
    nearest->count = 0;
    nearest->r2[0] = HUGE_VAL;
    MD_EACH_WITHIN (pair, range, i, within) {
        if (md_range_is_excluded(range, i, pair.row)) continue;
        int k = nearest->count;
        for (; k > 0 && pair.r2 <= nearest->r2[k - 1]; k--) {
            if (pair.r2 == nearest->r2[k - 1] && !lies_before(range, pair.row, nearest->row[k - 1]))
                break;
            nearest->r2[k] = nearest->r2[k - 1];
            nearest->row[k] = nearest->row[k - 1];
        }
        nearest->r2[k] = pair.r2;
        nearest->row[k] = pair.row;
        nearest->count += nearest->count < a->neighbors;
    }
}

/* The sum of the least terms, or -1 if too few of them are below `limit`. */
PORT_KERNEL_INLINE double sum_least_below(double (*r)[3], int count, double limit) {
    const int last = count / 2 - 1;
    double least[MD_CENTRO_MOST / 2]; /* in rising order */
    for (int n = 0; n < MD_CENTRO_MOST / 2; n++) least[n] = limit;
    for (int j = 0; j < count; j++)
        for (int k = 0; k < j; k++) {
            double term = 0;
            MD_EACH_AXIS (d) term += (r[j][d] + r[k][d]) * (r[j][d] + r[k][d]);
            if (term >= least[last]) continue;
            for (int n = 0; n <= last; n++) {
                const double kept = least[n];
                least[n] = term < kept ? term : kept;
                term = term > kept ? term : kept;
            }
        }
    double sum = 0;
    for (int n = 0; n <= last; n++) sum += least[n];
    return least[last] < limit ? sum : -1;
}

/* Most atoms have enough pairs that are nearly opposite, so the others are first passed over. */
PORT_KERNEL_INLINE double sum_least_pairs(const MdRange *range, int i, const Nearest *nearest) {
    double r[MD_CENTRO_MOST][3], sum = -1;
    for (int j = 0; j < nearest->count; j++)
        MD_EACH_AXIS (d)
            r[j][d] = (double)(PORT_AT(range->x, nearest->row[j], d) - PORT_AT(range->x, i, d));
    PORT_NO_UNROLL
    for (int round = 0; round < 2 && sum < 0; round++)
        sum = sum_least_below(r, nearest->count, round ? HUGE_VAL : nearest->r2[0]);
    return sum;
}

PORT_FOR(md_centro_atom_measure, i, a) {
    PORT_AT(a->values, i, 0) = 0;
    if (!md_is_member(&a->members, i)) return;
    Nearest nearest;
    double within = a->likely;
    for (;; within = a->range.distance) {
        find_nearest(a, (int)i, within, &nearest);
        if (nearest.count == a->neighbors) break;
        if (within == a->range.distance) return;
    }
    PORT_AT(a->values, i, 0) = sum_least_pairs(&a->range, (int)i, &nearest);
}

#else

typedef struct {
    MdCompute compute;
    MdValue lattice;
    int neighbors;
    MdRangeSearch search;
} Centro;

static const MdArgument arguments[] = {
    {NULL, "fcc|bcc|N", MD_CONSTANT, MD_INTO(Centro, lattice), .words = "fcc bcc"},
    {"axes", .kind = MD_ONLY_NO},
    {0}};

static Status check(void *self) {
    Centro *centro = self;
    const MdValue *lattice = &centro->lattice;
    const double count = !lattice->is_word ? lattice->number : lattice->choice ? 8 : 12;
    if (count < 2 || count > MD_CENTRO_MOST || fmod(count, 2) != 0)
        return BAD_INPUT("the number of neighbors must be even, and from 2 to %d", MD_CENTRO_MOST);
    centro->neighbors = (int)count;
    return STATUS_OK;
}

/* At the mean density, this radius holds half as many atoms again as are needed. */
static double likely_distance(const MdSystem *system, int neighbors) {
    const double volume = 1.5 * neighbors * md_system_volume(system) / (double)system->atoms.total;
    return system->domain.space.is_flat ? sqrt(volume / MD_PI) : cbrt(volume / (4 * MD_PI / 3));
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    Centro *centro = (Centro *)compute;
    if (system->cutoff == 0)
        return BAD_INPUT(
            "compute centro/atom needs the cutoff of a pair style that a run has used");
    centro->search.usual = fmin(system->cutoff, likely_distance(system, centro->neighbors));
    TRY(md_range_search_update(&centro->search, system, system->cutoff));
    const MdCentroAtomArgs args = {
        centro->search.range, md_members_of(&system->atoms, compute->group),
        compute->quantity.atom_values.lean, centro->search.usual, centro->neighbors};
    md_centro_atom_measure(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    (void)system;
    md_range_search_destroy(&((Centro *)compute)->search);
}

const MdComputeStyle md_compute_centro_atom = {
    .syntax = {"centro/atom", sizeof(Centro), arguments, .check = check, .takes_group = true},
    .shape.has_atom_values = true,
    .measure = measure,
    .release = release};

#endif
