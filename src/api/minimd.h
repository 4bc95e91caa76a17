/* minimd as a library. docs/library.md explains it, with examples.
 *
 * A function that returns an int gives MINIMD_OK or the kind of its failure, and minimd_error then
 * has the message. The simulation can still be used or closed. Simulations are independent of each
 * other, and each takes one call at a time. Under MPI, all its ranks must make the same calls. */
#ifndef MINIMD_H
#define MINIMD_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct minimd minimd;

enum { MINIMD_OK, MINIMD_RUN_FAILED, MINIMD_BAD_INPUT };

/* Numbers that belong to the simulation, and last until the next call on it. */
typedef struct {
    const double *values;  /* row after row */
    int dimensions;        /* 0 for one number, 1 for a vector, 2 for a table */
    int64_t rows, columns; /* 1 where there is no such dimension */
} minimd_array;

const char *minimd_version(void);

/* `options` are words of the command line, such as {"-t", "4", NULL}, or NULL for none.
 * `communicator` points to the MPI_Comm to run on, or is NULL for this process alone. Even a
 * failure gives a simulation, which holds the message and must be freed. */
int minimd_open(minimd **simulation, const char *const *options, const void *communicator);

/* Finishes the output files and ends the simulation. Any later command fails. */
int minimd_close(minimd *simulation);

/* Frees the simulation, after closing it if it is still open. It takes NULL too. */
void minimd_free(minimd *simulation);

/* The message of the last call's failure, or "". */
const char *minimd_error(const minimd *simulation);

/* Runs one or more lines of a LAMMPS script. */
int minimd_command(minimd *simulation, const char *text);

/* Runs an input file of either dialect. For NULL it runs what the program does without -in. */
int minimd_file(minimd *simulation, const char *path);

/* Gives "positions", "velocities", "forces", "types", "ids", "images", "masses" or "box"; all of a
 * compute, a fix or a variable, such as "c_msd"; or the value of a formula, such as "etotal".
 * Values of the atoms are in the order of their ids. If the forces are needed and out of date, it
 * computes them.
 */
int minimd_get(minimd *simulation, const char *name, minimd_array *array);

/* Replaces "positions", "velocities", "forces", "types" or "box" by values of the same shape. */
int minimd_set(minimd *simulation, const char *name, const double *values, int64_t rows,
               int64_t columns);

/* Gives the thermo rows of the last run, and their keywords with blanks between them. */
int minimd_thermo(minimd *simulation, minimd_array *rows, const char **keywords);

/* Gives the text with each ${name} and $(formula) replaced. It lasts until the next call. */
int minimd_substitute(minimd *simulation, const char *text, const char **result);

/* Lends this rank's "positions", "velocities", "forces" or "ids" where they lie, on a GPU or on the
 * host, without a copy. The tensor keeps its values until its deleter is called, by any thread. */
struct DLManagedTensor;
int minimd_lend(minimd *simulation, const char *name, struct DLManagedTensor **tensor);

/* Commands call `check` now and then on the caller's thread, during a run about every 0.2 s. Once
 * it returns a signal's number in place of 0, they stop between two steps, and fail. */
void minimd_set_interrupt(minimd *simulation, int (*check)(void *context), void *context);

#ifdef __cplusplus
}
#endif

#endif
