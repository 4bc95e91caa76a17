/* The keywords by which a fix says which axes of the box respond to which pressure: iso, aniso, x,
 * y, z and couple. Where they contradict each other, the later one holds. */
#ifndef MD_FIX_PRESSURE_AXES_H
#define MD_FIX_PRESSURE_AXES_H

#include "md/domain/space.h"
#include "md/syntax.h"

/* The first three are the axes. */
enum { MD_KEYWORD_ISO = 3, MD_KEYWORD_ANISO, MD_PRESSURE_KEYWORDS };

/* What one of those keywords gives. A fix that takes only a pressure fills in only the first. */
typedef struct {
    MdValue start; /* an MD_CONSTANT */
    double stop, period;
} MdPressureTarget;

typedef struct {
    MdPressureTarget target[MD_PRESSURE_KEYWORDS];
    MdValue couple; /* an MD_CONSTANT with MD_COUPLE_WORDS */
} MdPressureKeywords;

#define MD_COUPLE_WORDS "none xyz xy yz xz"

/* What they come to. */
typedef struct {
    int free;          /* the axes that change */
    int coupled;       /* those that change together, by the mean of their pressures */
    bool is_isotropic; /* that is all of them */
    bool is_named;     /* x, y or z was given, so the targets may differ */
    double start[3], stop[3], period[3]; /* 0 along an axis that is not free */
} MdPressureAxes;

/* The mean of the values of some axes. */
PORT_INLINE double md_axes_mean(int axes, const double values[3]) {
    double sum = 0;
    for (int d = 0; d < 3; d++) sum += md_axes_have(axes, d) ? values[d] : 0;
    return sum / md_axes_count(axes);
}

/* The diagonal element of a tensor that an axis responds to. */
PORT_INLINE double md_axes_couple(int coupled, const double diagonal[3], int axis) {
    return md_axes_have(coupled, axis) ? md_axes_mean(coupled, diagonal) : diagonal[axis];
}

bool md_pressure_keywords_are_given(const MdPressureKeywords *keywords);

/* Fails if the keywords do not suit each other or the space. */
MUST_USE Status md_pressure_axes_find(const MdPressureKeywords *keywords, const MdSpace *space,
                                      MdPressureAxes *axes);

#endif
