/* What the readers of potential files share. A file is looked for in the working directory, beside
 * the file `input` (which may be NULL), and then in LAMMPS_POTENTIALS. */
#ifndef FORMATS_POTENTIAL_FILE_H
#define FORMATS_POTENTIAL_FILE_H

#include "formats/files.h"
#include "md/domain/system.h"

/* As format_files_add_input, for the potential file that `name` leads to. A number is no name. */
void format_potential_add_input(FormatFiles *files, const char *name, const char *input,
                                bool later);

/* Gives every rank the file's text, which the caller frees, and the factor that turns its energies
 * into the system's units. A tag such as `UNITS: metal` on the first line tells the file's own.
 * Collective; the status is agreed. */
MUST_USE Status format_potential_load(MdSystem *system, const char *name, const char *input,
                                      char **text, double *energy_factor);

#endif
