/* LAMMPS data files of the atomic style. Both functions are collective. */
#ifndef FORMATS_DATA_DATA_H
#define FORMATS_DATA_DATA_H

#include "driver/session.h"

typedef struct {
    int extra_types;      /* beyond those that the file declares */
    bool no_coefficients; /* pass over the pair coefficients */
} FormatDataReadOptions;

/* Creates the box and its atoms in a session that has none. */
MUST_USE Status format_data_read(DriverSession *session, const char *path,
                                 FormatDataReadOptions options);

typedef enum {
    FORMAT_DATA_LIKE_PAIRS,
    FORMAT_DATA_ALL_PAIRS,
    FORMAT_DATA_NO_PAIRS
} FormatDataPairs;

/* Writes the atoms in the order of their ids, with numbers that read back to the same bits. */
MUST_USE Status format_data_write(DriverSession *session, const char *path, FormatDataPairs pairs);

#endif
