/* A block is a few consecutive atoms, whose values a kernel keeps in one PortVd for each column. So
 * the same lines move a SIMD vector of atoms on a CPU, and one atom on a GPU. */
#ifndef MD_ATOMS_BLOCK_H
#define MD_ATOMS_BLOCK_H

#include "md/atoms/types.h"
#include "md/math/sum.h"

#ifdef PORT_TARGET
#include "portability/simd.h"

enum { MD_BLOCK = PORT_VD_LANES };

typedef struct {
    int64_t first;
    int count; /* only the last block of a range has fewer than MD_BLOCK */
} MdBlock;

/* The block that starts with this atom, of those before `end`. */
PORT_KERNEL_INLINE MdBlock md_block_at(int64_t first, int64_t end) {
    const MdBlock block = {first, MD_BLOCK == 1 ? 1 : (int)port_least(end - first, MD_BLOCK)};
    return block;
}

/* If the atoms do not fill the block, the last is repeated. */
PORT_KERNEL_INLINE int64_t md_block_atom(MdBlock block, int k) {
    return block.first + (k < block.count ? k : block.count - 1);
}

/* Calls function(..., block) in such a way that it is compiled for a full block apart. */
#define MD_WITH_BLOCK(first, end, function, ...)                         \
    (MD_BLOCK == 1 || (first) + MD_BLOCK <= (end)                        \
         ? function(__VA_ARGS__, md_block_at(first, (first) + MD_BLOCK)) \
         : function(__VA_ARGS__, md_block_at(first, end)))

/* For a kernel with an index for each atom: the first index of a block does the whole block, and
 * the others do nothing. */
#define MD_AT_BLOCK(i, end, function, ...) \
    if ((i) % MD_BLOCK == 0) MD_WITH_BLOCK(i, end, function, __VA_ARGS__)

/* A loop that is left whole, so that the compiler can make vector instructions of it. */
#define MD_EACH_OF_BLOCK(k, count) \
    PORT_NO_UNROLL                 \
    for (int k = 0; k < (count); k++)

#define MD_EACH_AXIS(d) \
    PORT_UNROLL         \
    for (int d = 0; d < 3; d++)

#define MD_BLOCK_COLUMNS(vectors) ((int)(sizeof(vectors) / sizeof(PortVd)))
#define MD_EACH_COLUMN(c, vectors) \
    PORT_UNROLL                    \
    for (int c = 0; c < MD_BLOCK_COLUMNS(vectors); c++)

/* Whether each column of a block lies in the view just as it does in a vector. */
#define MD_BLOCK_IS_IN_PLACE(view, block)                                              \
    (PORT_LAYOUT(view) == PORT_LAYOUT_LEFT && sizeof *(view).data == sizeof(double) && \
     MD_BLOCK > 1 && (block).count == MD_BLOCK)

/* Loads an array of vectors from the first columns of a view. */
#define MD_BLOCK_LOAD(vectors, view, block)                                                 \
    do {                                                                                    \
        if (MD_BLOCK_IS_IN_PLACE(view, block)) {                                            \
            MD_EACH_COLUMN (c, vectors)                                                     \
                (vectors)[c] =                                                              \
                    port_vd_load((const double *)(void *)&PORT_AT(view, (block).first, c)); \
            break;                                                                          \
        }                                                                                   \
        double lanes[MD_BLOCK_COLUMNS(vectors)][MD_BLOCK];                                  \
        MD_EACH_OF_BLOCK (k, MD_BLOCK) {                                                    \
            const int64_t row =                                                             \
                (block).count == MD_BLOCK ? (block).first + k : md_block_atom(block, k);    \
            MD_EACH_COLUMN (c, vectors) lanes[c][k] = (double)PORT_AT(view, row, c);        \
        }                                                                                   \
        MD_EACH_COLUMN (c, vectors) (vectors)[c] = port_vd_load(lanes[c]);                  \
    } while (0)

#define MD_BLOCK_STORE(view, block, vectors)                                                     \
    do {                                                                                         \
        if (MD_BLOCK_IS_IN_PLACE(view, block)) {                                                 \
            MD_EACH_COLUMN (c, vectors)                                                          \
                port_vd_store((double *)(void *)&PORT_AT(view, (block).first, c), (vectors)[c]); \
            break;                                                                               \
        }                                                                                        \
        double lanes[MD_BLOCK_COLUMNS(vectors)][MD_BLOCK];                                       \
        MD_EACH_COLUMN (c, vectors) port_vd_store(lanes[c], (vectors)[c]);                       \
        MD_EACH_OF_BLOCK (k, (block).count) {                                                    \
            MD_EACH_COLUMN (c, vectors)                                                          \
                PORT_AT(view, (block).first + k, c) = (__typeof__(*(view).data))lanes[c][k];     \
        }                                                                                        \
    } while (0)

/* Rounds as storing in a type of this size would. */
PORT_KERNEL_INLINE PortVd md_block_round(PortVd value, size_t size) {
    if (size != sizeof(float)) return value;
    double lanes[MD_BLOCK];
    port_vd_store(lanes, value);
    MD_EACH_OF_BLOCK (k, MD_BLOCK) lanes[k] = (double)(float)lanes[k];
    return port_vd_load(lanes);
}

/* Each atom's element of a table that has one for each type. If they are all `alike`, it needs no
 * types. */
PORT_KERNEL_INLINE PortVd md_block_by_type(PortDoublesLean table, const int32_t type[MD_BLOCK],
                                           bool alike) {
    if (alike) return port_vd_splat(PORT_AT(table, 0));
    double lanes[MD_BLOCK];
    PORT_UNROLL
    for (int k = 0; k < MD_BLOCK; k++) lanes[k] = PORT_AT(table, type[k]);
    return port_vd_load(lanes);
}

/* The same where the types are still to be read from the positions. */
PORT_KERNEL_INLINE PortVd md_block_look_up(PortDoublesLean table, MdPositionsLean x, bool alike,
                                           MdBlock block) {
    int32_t type[MD_BLOCK];
    PORT_UNROLL
    for (int k = 0; k < MD_BLOCK; k++) type[k] = alike ? 0 : MD_TYPE_OF(x, md_block_atom(block, k));
    return md_block_by_type(table, type, alike);
}

/* Whether any atom is marked with 1, and not with 0. */
PORT_KERNEL_INLINE bool md_block_any(PortVd marks) {
    return port_vd_signs(0.5 - marks) != 0;
}

/* The factor for each atom that is marked with 1, and 1 for the others. */
PORT_KERNEL_INLINE PortVd md_block_factor(PortVd marks, double factor) {
    return marks * factor + (1 - marks);
}

/* The sum of a term for each atom, added in pairs. */
PORT_KERNEL_INLINE double md_block_total(PortVd terms, MdBlock block) {
    double lanes[MD_BLOCK];
    port_vd_store(lanes, terms);
    for (int k = block.count; k < MD_BLOCK; k++) lanes[k] = 0;
    PORT_UNROLL
    for (int half = MD_BLOCK / 2; half > 0; half /= 2)
        for (int k = 0; k < half; k++) lanes[k] += lanes[half + k];
    return lanes[0];
}

/* md_sum_add for each atom. */
PORT_KERNEL_INLINE void md_block_add(MdSum *sum, PortVd terms, bool exact, MdBlock block) {
    double lanes[MD_BLOCK];
    port_vd_store(lanes, terms);
    if (!exact) md_sum_add(sum, md_block_total(terms, block), false);
    for (int k = 0; exact && k < block.count; k++) md_sum_add(sum, lanes[k], true);
}

/* A CPU moves the type along with a position, since it then writes whole vectors. */
enum { MD_MOVED_COLUMNS = MD_BLOCK > 1 ? 4 : 3 };

#endif

#endif
