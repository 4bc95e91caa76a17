/* The text of an EAM table in one of DYNAMO's formats, as docs/potentials.md describes them. */
#ifndef IO_EAM_PARSE_H
#define IO_EAM_PARSE_H

#include "md/pair/eam/eam.h"

enum { IO_MAX_EAM_ELEMENTS = 64, IO_MAX_EAM_NAME_BYTES = 15 };

typedef struct {
    /* All but element_of. In a funcfl file, r_phi is the effective charge Z(r). */
    MdEamTables tables;
    char units[IO_MAX_EAM_NAME_BYTES + 1]; /* from the first line's UNITS tag, or "" */
    char element[IO_MAX_EAM_ELEMENTS][IO_MAX_EAM_NAME_BYTES + 1];
    double mass[IO_MAX_EAM_ELEMENTS];
} IoEamFile;

/* `name` stands for the file in messages. Destroy the result even after a failure. */
MUST_USE Status io_eam_file_parse(IoEamFile *file, MdPairInput format, const char *name,
                                  const char *text);
void io_eam_file_destroy(IoEamFile *file);

/* Gives the tables their three arrays, of the sizes that their counts call for. */
void io_eam_tables_allocate(MdEamTables *tables);

static inline double *io_eam_embedding(const MdEamTables *tables, int element) {
    return tables->embedding + (size_t)element * (size_t)tables->rho_count;
}

/* Where the function of two elements starts in `density` or `r_phi`. */
static inline size_t io_eam_pair_offset(const MdEamTables *tables, int i, int j) {
    return (size_t)(i * tables->elements + j) * (size_t)tables->r_count;
}

#endif
