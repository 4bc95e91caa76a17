/* Gives an EAM style its potential from files. The box must exist. Collective; the status is
 * agreed.
 */
#ifndef FORMATS_POTENTIAL_EAM_H
#define FORMATS_POTENTIAL_EAM_H

#include "formats/potential/eam_parse.h"
#include "formats/potential/file.h"

/* The funcfl file of each atom type, or NULL. */
typedef struct {
    char *name[MD_MAX_TYPES];
    double cutoff; /* the longest so far: as in LAMMPS, that of a replaced file still counts */
} FormatEamFuncflSet;

void format_eam_funcfl_set_clear(FormatEamFuncflSet *set);

/* Gives the types from `first` to `last` this file and its mass. The pair style gets its tables
 * anew. */
MUST_USE Status format_eam_assign_funcfl(MdSystem *system, MdPair *pair, FormatEamFuncflSet *set,
                                         int first, int last, const char *name, const char *input);

/* Gives the pair style its tables from a file of several elements, and each type the element that
 * `elements` names and its mass. A type whose name is NULL gets neither. */
MUST_USE Status format_eam_assign_setfl(MdSystem *system, MdPair *pair, const char *name,
                                        char *const *elements, const char *input);

#endif
