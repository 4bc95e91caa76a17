/* What computes and fixes offer under their ids. */
#ifndef DRIVER_QUANTITY_H
#define DRIVER_QUANTITY_H

#include "driver/session.h"

enum { DRIVER_MAX_ID_BYTES = 255 };

/* c_ID or f_ID with up to two indices, which count from 1. */
typedef struct {
    char prefix; /* 'c' or 'f' */
    char id[DRIVER_MAX_ID_BYTES + 1];
    int index[2], index_count;
} DriverReference;

MUST_USE Status driver_reference_parse(const char *name, DriverReference *reference);

/* How much of a quantity is to be brought up to date. */
typedef enum { DRIVER_WANT_SHAPE, DRIVER_WANT_SCALAR, DRIVER_WANT_VALUES } DriverWant;

/* Borrows the quantity that the prefix and the id name, until it is next asked for. Collective. */
MUST_USE Status driver_quantity_get(DriverSession *session, const DriverReference *reference,
                                    DriverWant want, MdQuantity *quantity);

#endif
