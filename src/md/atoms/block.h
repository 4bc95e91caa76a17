/* A block is a few consecutive atoms, whose values a kernel keeps in arrays of [column][atom]. A
 * CPU's compiler turns each loop over a block's atoms into SIMD instructions. On a GPU, a block is
 * one atom. */
#ifndef MD_ATOMS_BLOCK_H
#define MD_ATOMS_BLOCK_H

#include "md/atoms/types.h"

#define MD_BLOCK_WIDTH(block) ((int)(sizeof((block)[0]) / sizeof((block)[0][0])))
#define MD_BLOCK_COLUMNS(block) ((int)(sizeof(block) / sizeof((block)[0])))

/* Runs `copy` for each column c of the first `atoms` atoms k. The loop over the atoms must stay a
 * loop until the compiler has vectorised it. */
#define MD_BLOCK_EACH(block, atoms, copy)                         \
    PORT_NO_UNROLL                                                \
    for (int k = 0; k < (atoms); k++) {                           \
        PORT_UNROLL                                               \
        for (int c = 0; c < MD_BLOCK_COLUMNS(block); c++) (copy); \
    }

#define MD_BLOCK_IS_FULL(block, count) \
    (MD_BLOCK_WIDTH(block) == 1 || (count) == MD_BLOCK_WIDTH(block))

/* Loads `count` rows of a view from `first` on. If they do not fill the block, the last is
 * repeated. */
#define MD_BLOCK_LOAD(block, view, first, count)                                            \
    do {                                                                                    \
        if (MD_BLOCK_IS_FULL(block, count))                                                 \
            MD_BLOCK_EACH(block, MD_BLOCK_WIDTH(block),                                     \
                          (block)[c][k] = (double)PORT_AT(view, (int64_t)(first) + k, c))   \
        else                                                                                \
            MD_BLOCK_EACH(block, MD_BLOCK_WIDTH(block),                                     \
                          (block)[c][k] =                                                   \
                              (double)PORT_AT(view, (first) + port_least(k, (count)-1), c)) \
    } while (0)

#define MD_BLOCK_STORE(view, first, count, block)                                          \
    do {                                                                                   \
        typedef __typeof__(*(view).data) Element;                                          \
        if (MD_BLOCK_IS_FULL(block, count))                                                \
            MD_BLOCK_EACH(block, MD_BLOCK_WIDTH(block),                                    \
                          PORT_AT(view, (int64_t)(first) + k, c) = (Element)(block)[c][k]) \
        else                                                                               \
            MD_BLOCK_EACH(block, count,                                                    \
                          PORT_AT(view, (int64_t)(first) + k, c) = (Element)(block)[c][k]) \
    } while (0)

#endif
