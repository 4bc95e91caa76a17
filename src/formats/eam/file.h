/* Gives a system its EAM potential from files. A file is looked for in the working directory,
 * beside the file `input` (which may be NULL), and then in LAMMPS_POTENTIALS. The box must exist.
 * Collective; the status is agreed. */
#ifndef FORMATS_EAM_FILE_H
#define FORMATS_EAM_FILE_H

#include "formats/eam/parse.h"
#include "formats/files.h"
#include "md/step/simulation.h"

/* The funcfl file of each atom type, or NULL. */
typedef struct {
    char *name[MD_MAX_TYPES];
    double cutoff; /* the longest so far: as in LAMMPS, that of a replaced file still counts */
} FormatEamFuncflSet;

void format_eam_funcfl_set_clear(FormatEamFuncflSet *set);

/* As format_files_add_input, for the potential file that `name` leads to. A number is no name. */
void format_eam_add_input(FormatFiles *files, const char *name, const char *input, bool later);

/* Gives the types from `first` to `last` this file and its mass. Once every type has a file, the
 * system's pair style, which must be EAM, gets its tables. */
MUST_USE Status format_eam_assign_funcfl(MdSimulation *simulation, FormatEamFuncflSet *set,
                                         int first, int last, const char *name, const char *input);

/* Gives the pair style its tables from a file of several elements, and each type the element that
 * `elements` names and its mass. */
MUST_USE Status format_eam_assign_setfl(MdSimulation *simulation, const char *name,
                                        char *const *elements, const char *input);

#endif
