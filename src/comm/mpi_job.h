/* Private to this layer, in a build with MPI: what a Comm holds of MPI's. */
#ifndef COMM_MPI_JOB_H
#define COMM_MPI_JOB_H

#include <mpi.h>
#include <stdbool.h>

typedef struct CommMpi {
    MPI_Comm job;     /* a duplicate of the caller's, so that the two never mix their messages */
    MPI_Comm node;    /* its ranks that share this node's memory, in the same order */
    bool finalizes;   /* this Comm started MPI, and so must stop it */
    bool synchronous; /* no send completes before its receive has begun */
    MPI_Request *requests;
    MPI_Status *statuses;
    int pending, capacity;
} CommMpi;

#endif
