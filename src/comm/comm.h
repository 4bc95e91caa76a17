/* The ranks of a job and their reductions. Without MPI there is one rank. All functions but
 * comm_describe and the four that ask for a rank or a size are collective. */
#ifndef COMM_COMM_H
#define COMM_COMM_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Comm Comm;
typedef enum { COMM_SUM, COMM_MIN, COMM_MAX } CommOperation;

/* For a caller that starts and stops MPI itself. The job is the ranks of the MPI_Comm that
 * `communicator` points to, or this process alone if it is NULL. A process may hold several. */
Comm *comm_create_from(const void *communicator);
/* Fails if that function cannot use the communicator. Not collective. */
MUST_USE Status comm_check_communicator(const void *communicator);

/* A job of the ranks that give the same number, in their order. */
Comm *comm_split(Comm *comm, int part);

/* For a program. If a launcher such as mpirun started it, this starts MPI and comm_destroy stops
 * it; otherwise the job is this process alone. It fails if the launcher started several ranks that
 * cannot reach each other, as in a build without MPI. All but rank 0 then exit quietly. */
MUST_USE Status comm_create(int *argc, char ***argv, Comm **comm);
void comm_destroy(Comm *comm);

/* The MPI library's name and version in one line, or "none". Needs no Comm. */
void comm_describe(char *text, size_t size);

int comm_rank(const Comm *comm);
int comm_size(const Comm *comm);
/* These two count only the ranks that share this node's memory. */
int comm_node_rank(const Comm *comm);
int comm_node_size(const Comm *comm);

void comm_barrier(Comm *comm);
void comm_broadcast(Comm *comm, void *data, size_t bytes, int root);

/* Both reduce in place, and every rank gets the result. */
void comm_reduce_doubles(Comm *comm, CommOperation operation, double *values, int count);
void comm_reduce_longs(Comm *comm, CommOperation operation, int64_t *values, int count);

/* The same sum among the `ranks` consecutive ranks from `first` on, which alone call it. */
void comm_sum_among(Comm *comm, int first, int ranks, int64_t *values, int count);

/* Returns the `own` bytes of every rank of this node, in their order, in new host memory. */
void *comm_node_gather(Comm *comm, const void *own, size_t bytes);

/* The sum modulo 2^64, as hashes need. */
uint64_t comm_wrapping_sum(Comm *comm, uint64_t value);

/* The sum of `value` over the lower ranks. */
int64_t comm_prefix_sum(Comm *comm, int64_t value);

/* `items` holds counts[r] items for each rank r in turn. Returns those sent to this rank, in the
 * order of their senders, in new host memory. A rank's messages grow only as the logarithm of the
 * number of ranks. */
void *comm_all_to_all(Comm *comm, const void *items, const int64_t *counts, size_t item_bytes,
                      int64_t *received);

/* If any rank failed, every rank gets the failure of the lowest such rank. Consumes `status`. */
MUST_USE Status comm_agree(Comm *comm, Status status);

#endif
