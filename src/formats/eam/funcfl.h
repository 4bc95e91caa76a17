/* Makes one set of EAM tables out of funcfl files, which each have one element and their own grid.
 *
 * The common grid has the largest step and the longest range of any file, and is filled by cubic
 * Lagrange interpolation. Two elements repel as their effective charges: r phi = Z_i Z_j. */
#ifndef FORMATS_EAM_FUNCFL_H
#define FORMATS_EAM_FUNCFL_H

#include "formats/eam/parse.h"

/* `tables` comes with its cutoff, its element_of and its number of elements, which is that of the
 * files. */
void format_eam_funcfl_combine(const FormatEamFile *files, MdEamTables *tables);

#endif
