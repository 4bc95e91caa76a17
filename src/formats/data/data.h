/* Reads and writes LAMMPS data files of the atomic style. Both functions are collective. They
 * append whole lines for the log to *notes, a string on the heap that may start as NULL. */
#ifndef FORMATS_DATA_DATA_H
#define FORMATS_DATA_DATA_H

#include "md/step/simulation.h"

typedef struct {
    int extra_types;       /* beyond those that the file declares */
    const int *processors; /* the rank grid asked for, with 0 for any */
    /* Is given each line of pair coefficients, as the words of a pair_coeff command. If this is
     * NULL, those lines are skipped. Collective. */
    Status (*set_coefficients)(void *context, char **words, int count);
    void *context;
} FormatDataReadOptions;

/* Creates the box and its atoms in a simulation that has none. */
MUST_USE Status format_data_read(MdSimulation *simulation, const char *path,
                                 FormatDataReadOptions options, char **notes);

/* Which pair coefficients to write: those of like types, those of all pairs of types, or none. */
typedef enum {
    FORMAT_DATA_LIKE_PAIRS,
    FORMAT_DATA_ALL_PAIRS,
    FORMAT_DATA_NO_PAIRS
} FormatDataPairs;

/* Writes the atoms in the order of their ids, with numbers that read back to the same bits. A name
 * that ends in .gz makes it a gzip file. */
MUST_USE Status format_data_write(const MdSimulation *simulation, const char *path,
                                  FormatDataPairs pairs, char **notes);

#endif
