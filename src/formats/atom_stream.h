/* Hands all atoms to a writer in batches of bounded size, with no rank gathering the system. */
#ifndef FORMATS_ATOM_STREAM_H
#define FORMATS_ATOM_STREAM_H

#include "md/domain/system.h"

typedef enum { FORMAT_ORDER_ANY, FORMAT_ORDER_BY_ID } FormatAtomOrder;

/* Takes this rank's batch of records, which may be empty. Collective; returns an agreed status. */
typedef Status FormatAtomSink(void *context, const void *records, int count);

/* One record for each atom of this rank, which starts with the atom's id in 8 bytes. */
typedef struct {
    const void *data;
    size_t bytes;  /* in a record */
    int count;     /* on this rank */
    int64_t total; /* on all ranks */
} FormatRecords;

/* Calls `sink` equally often on every rank, until it has had every record. The order is that of the
 * calls and, within a call, of the ranks, as comm_file_append lays them out. Collective. */
MUST_USE Status format_record_stream(Comm *comm, FormatRecords records, FormatAtomOrder order,
                                     FormatAtomSink *sink, void *context);

/* The same by id, where a record is an MdAtom. */
MUST_USE Status format_atom_stream(MdSystem *system, FormatAtomSink *sink, void *context);

/* The same by id, where a record is the atom's id and then its row of `values`. */
MUST_USE Status format_atom_stream_values(MdSystem *system, MdColumns values, FormatAtomSink *sink,
                                          void *context);

#endif
