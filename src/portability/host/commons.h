/* The host driver's side of portability/commons.h. */
#ifndef PORTABILITY_HOST_COMMONS_H
#define PORTABILITY_HOST_COMMONS_H

#include "portability/commons.h"
#include "portability/host/host.h"

/* As much as a GPU's kernel takes. */
enum { PORT_MAX_OFFERED_ARGS = 4096 };

/* Where a member shows its open launch. A visitor signs in before it trusts `round`, and the owner
 * closes before it counts the visitors, so that the job holds still while any of them reads it. */
typedef struct {
    _Alignas(PORT_CACHE_LINE) _Atomic int64_t round; /* from 1 on; 0 while closed */
    _Atomic int visitors;
    PortJob job;
    uintptr_t anchor; /* where the owner has a known function, to find its kernel from */
    _Alignas(PORT_CACHE_LINE) char args[PORT_MAX_OFFERED_ARGS];
} PortDesk;

typedef struct {
    char *begin, *end;
} PortBlock;

typedef struct PortCommons {
    PortDesk *desks; /* of all the members; the mapping starts here */
    size_t bytes;
    int member, members;

    PortBlock part, *blocks; /* the blocks in use, in order */
    int block_count;

    PortShare *shares;
    PortOffer next;
} PortCommons;

/* Zero-filled whole pages, or NULL. Releasing takes any address in them. */
void *port_commons_allocate(PortCommons *commons, size_t bytes);
void port_commons_release(PortCommons *commons, const void *memory);

/* Opens this member's desk for a job. Closing it waits for the teams that others took. */
void port_commons_open_desk(PortCommons *commons, const PortJob *job);
void port_commons_close_desk(PortCommons *commons);

/* Has a worker that is done with its own job work on what is left of others'. */
void port_commons_help(const PortCommons *commons, const PortWorker *worker);

#endif
