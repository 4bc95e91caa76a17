/* What computes and fixes offer under their ids. */
#ifndef IO_ANALYSIS_QUANTITY_H
#define IO_ANALYSIS_QUANTITY_H

#include "io/session.h"

enum { IO_MAX_ID_BYTES = 255 };

/* c_ID or f_ID with up to two indices, which count from 1. */
typedef struct {
    char prefix; /* 'c' or 'f' */
    char id[IO_MAX_ID_BYTES + 1];
    int index[2], index_count;
} IoReference;

MUST_USE Status io_reference_parse(const char *name, IoReference *reference);

/* How much of a quantity is to be brought up to date. */
typedef enum { IO_WANT_SHAPE, IO_WANT_SCALAR, IO_WANT_VALUES } IoWant;

/* Borrows the quantity that the prefix and the id name, until it is next asked for. Collective. */
MUST_USE Status io_quantity_get(IoSession *session, const IoReference *reference, IoWant want,
                                MdQuantity *quantity);

#endif
