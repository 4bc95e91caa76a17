/* How a rank's threads get items from other ranks of the node. On a host only. */
#ifndef COMM_FETCH_H
#define COMM_FETCH_H

#include "portability/kernel.h"

/* Consecutive items of one rank. */
typedef struct {
    const char *sheet; /* what that rank has published: its items, or a note on how to make them */
    int64_t first, count;
    size_t item_bytes;
    char *to;
} CommPiece;

typedef struct {
    const CommPiece *pieces;
    int count;
    int64_t share; /* the items of each team */
} CommBatch;

/* A team kernel. */
typedef void CommFetch(PortExec *exec, PortTeams teams, const CommBatch *batch);

/* The part of a piece that falls to a team, which may be empty. */
PORT_INLINE CommPiece comm_batch_part(const CommBatch *batch, int piece, int64_t team) {
    int64_t begin = team * batch->share;
    for (int k = 0; k < piece; k++) begin -= batch->pieces[k].count;
    CommPiece part = batch->pieces[piece];
    const int64_t end = port_least(begin + batch->share, part.count);
    if (begin < 0) begin = 0;
    part.count = end > begin ? end - begin : 0;
    if (part.count == 0) return part;
    part.first += begin;
    part.to += (size_t)begin * part.item_bytes;
    return part;
}

#endif
