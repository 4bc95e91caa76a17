/* The steps on which a thermo row, a dump or a restart file is due: the multiples of N, or those
 * that a variable names one after another. */
#ifndef DRIVER_SCHEDULE_H
#define DRIVER_SCHEDULE_H

#include "script/language/words.h"

enum { DRIVER_SCHEDULE_NAME_BYTES = 256 };

typedef struct {
    int64_t every;                             /* 0 with a variable */
    char variable[DRIVER_SCHEDULE_NAME_BYTES]; /* without its v_ */
    int64_t asked_at, answer;                  /* the variable's last evaluation */
    Status failure; /* of that evaluation: the output is due at once, and reports it */
} DriverSchedule;

/* Takes the next word: an interval of at least `least`, or v_NAME. */
MUST_USE Status driver_schedule_take(ScriptWords *words, int64_t least, DriverSchedule *schedule);

/* The first step due from `step` on, or INT64_MAX. Collective. */
int64_t driver_schedule_next(DriverSchedule *schedule, DriverSession *session, int64_t step);

/* Hands over the failure, if there is one. */
MUST_USE Status driver_schedule_check(DriverSchedule *schedule);

#endif
