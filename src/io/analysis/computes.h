/* The kinds of compute. Each function returns one that is ready for io_compute_add. */
#ifndef IO_ANALYSIS_COMPUTES_H
#define IO_ANALYSIS_COMPUTES_H

#include "io/analysis/quantity.h"
#include "md/analysis/msd.h"
#include "md/analysis/rdf.h"

/* The thermo keyword temp, ke, pe or press. The first and the last have a tensor as their vector.
 */
IoCompute *io_compute_create_thermo(const char *keyword);

/* NULL unless the id is thermo_temp, thermo_pe or thermo_press. */
IoCompute *io_compute_create_standard(const char *id);

/* For the commands that choose a compute for the keyword temp or press. With one group, all that
 * give it are the same, so it is enough that this one does. */
MUST_USE Status io_compute_require(IoSession *session, const char *id, const char *keyword);

/* Takes over `msd`. */
IoCompute *io_compute_create_msd(MdMsd *msd);
IoCompute *io_compute_create_rdf(const MdSystem *system, const MdRdfSettings *settings);

#endif
