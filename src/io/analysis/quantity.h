/* What computes and fixes offer under their ids, and the list of a session's computes. */
#ifndef IO_ANALYSIS_QUANTITY_H
#define IO_ANALYSIS_QUANTITY_H

#include "io/session.h"

enum { IO_MAX_ID_BYTES = 255 };

/* A scalar, a vector or an array; or a scalar and a vector. */
typedef struct {
    bool has_scalar, scalar_is_extensive;
    int rows;              /* 0 if there is only the scalar */
    int columns;           /* 0 for a vector */
    const bool *extensive; /* for each element of the vector; NULL if none is */
    double scalar;
    double *values;                       /* row after row */
    double fix_values[MD_MAX_FIX_VALUES]; /* where they lie for a fix that keeps none */
} IoQuantity;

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
                                IoQuantity *quantity);

/* Each kind's struct starts with an IoCompute, and is released with free(), as its values are. */
typedef struct IoCompute IoCompute;
struct IoCompute {
    Status (*update)(IoCompute *compute, IoSession *session, IoWant want);
    void (*release)(IoCompute *compute, IoSession *session); /* may be NULL */
    IoQuantity quantity;
    char *id;
    IoCompute *next;
};

IoCompute *io_compute_find(IoSession *session, const char *id);
/* Takes over the compute, whose id must be new, and allocates its values. */
void io_compute_add(IoSession *session, const char *id, IoCompute *compute);
void io_compute_remove(IoSession *session, IoCompute *compute);

#endif
