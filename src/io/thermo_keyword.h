/* The quantities that thermo columns and expressions name, such as temp, pe and pxx. */
#ifndef IO_THERMO_KEYWORD_H
#define IO_THERMO_KEYWORD_H

#include "io/session.h"
#include "md/compute/thermo.h"

/* What a keyword is computed from. The last two need a tally of the current forces. */
typedef enum {
    IO_SOURCE_SETTINGS,
    IO_SOURCE_BOX,
    IO_SOURCE_CLOCK,
    IO_SOURCE_VELOCITIES,
    IO_SOURCE_FORCES,
    IO_SOURCE_TENSOR
} IoKeywordSource;

/* What the keywords of one row share, so that it is measured once. */
typedef struct {
    IoSession *session;
    bool measured;
    MdThermo thermo;
} IoSample;

typedef struct {
    const char *name;
    const char *title; /* of its column, as LAMMPS spells it */
    IoKeywordSource source;
    enum { IO_KEYWORD_INTENSIVE, IO_KEYWORD_EXTENSIVE, IO_KEYWORD_INTEGER } kind;
    double (*value)(const IoSample *sample, int argument);
    int argument;
} IoKeyword;

/* NULL if there is none of that name. */
const IoKeyword *io_keyword_find(const char *name);

/* Fills in the sample. Fails if an atom is lost or a value is not finite. Collective. */
MUST_USE Status io_keyword_measure(IoSample *sample);

/* Measures first if need be. Collective. */
MUST_USE Status io_keyword_value(const IoKeyword *keyword, IoSample *sample, double *value);

#endif
