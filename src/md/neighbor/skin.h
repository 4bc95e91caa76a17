/* The skin of the engine's own. Under `every 1 delay 0 check yes` no pair is ever missed, so the
 * skin decides only the speed: a longer one makes each step dearer, and the rebuilds rarer. The
 * tuned engine starts with the input's skin, and then follows the one that should be fastest.
 *
 * A longer skin simply takes the place of the input's. A shorter one leaves the input's rebuilds as
 * they are. Between them it has the lists refreshed, which searches the old cells again and neither
 * wraps, migrates nor sorts an atom.
 *
 * The choice rests on counts and never on a clock, so a run repeats exactly. It is the same on
 * every rank. None of these functions is collective. */
#ifndef MD_NEIGHBOR_SKIN_H
#define MD_NEIGHBOR_SKIN_H

#include "md/domain/system.h"

#include <math.h>

typedef struct {
    bool adapts;
    bool may_lengthen; /* false if some output would show that the rebuilds have moved */
    double input;      /* the input's skin */
    double cutoff;     /* the longest */
    int64_t atoms;     /* on all ranks */
    double listed;     /* the skin of the lists */
    int64_t steps;     /* taken with these settings, up to the last build */
    int64_t best_age;  /* how long lists of this skin should last, for the skin to be the best */
    double entries;    /* in the lists of the rank that has the most */
} MdSkin;

/* Starts a run. It keeps what the last run has learnt, if that had the same settings. */
void md_skin_start(MdSkin *skin, const MdSystem *system, double input, bool adapts);

/* The skin that the rebuilds follow. */
static inline double md_skin_of_rebuilds(const MdSkin *skin) {
    return fmax(skin->input, skin->listed);
}

/* This rank's best_age, for lists with so many entries. The ranks take the least. */
int64_t md_skin_best_age(const MdSkin *skin, const MdSystem *system, int64_t entries,
                         bool is_costly);

/* Whether lists of this age have lasted so long that a shorter skin would be faster. */
bool md_skin_has_outlasted(const MdSkin *skin, int64_t age);

/* Chooses the skin of the next lists, as those of this age are given up. `used_up` tells that some
 * atom has moved half their skin. Only a rebuild can take a skin longer than the input's. */
void md_skin_adapt(MdSkin *skin, const MdSystem *system, int64_t age, bool used_up, bool rebuilds);

#endif
