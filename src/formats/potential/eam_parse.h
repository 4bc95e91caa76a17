/* The text of an EAM table in one of DYNAMO's formats, as docs/potentials.md describes them. */
#ifndef FORMATS_POTENTIAL_EAM_PARSE_H
#define FORMATS_POTENTIAL_EAM_PARSE_H

#include "md/pair/eam/eam.h"

enum { FORMAT_MAX_EAM_ELEMENTS = 64, FORMAT_MAX_EAM_NAME_BYTES = 15 };

typedef struct {
    /* All but element_of. In a funcfl file, r_phi is the effective charge Z(r). */
    MdEamTables tables;
    char element[FORMAT_MAX_EAM_ELEMENTS][FORMAT_MAX_EAM_NAME_BYTES + 1];
    double mass[FORMAT_MAX_EAM_ELEMENTS];
} FormatEamFile;

/* `name` stands for the file in messages. Destroy the result even after a failure. */
MUST_USE Status format_eam_file_parse(FormatEamFile *file, MdPairInput format, const char *name,
                                      const char *text);
void format_eam_file_destroy(FormatEamFile *file);

/* Gives the tables their three arrays, of the sizes that their counts call for. */
void format_eam_tables_allocate(MdEamTables *tables);

static inline double *format_eam_embedding(const MdEamTables *tables, int element) {
    return tables->embedding + (size_t)element * (size_t)tables->rho_count;
}

/* Where the function of two elements starts in `density` or `r_phi`. */
static inline size_t format_eam_pair_offset(const MdEamTables *tables, int i, int j) {
    return (size_t)(i * tables->elements + j) * (size_t)tables->r_count;
}

/* Resamples funcfl files onto one grid (funcfl.c). The caller has set the cutoff, element_of and
 * the number of elements in `tables`. There is one file for each element. */
void format_eam_funcfl_combine(const FormatEamFile *files, MdEamTables *tables);

#endif
