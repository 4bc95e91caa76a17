#include "driver/schedule.h"

#include "script/language/script.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

Status driver_schedule_take(ScriptWords *words, int64_t least, DriverSchedule *schedule) {
    *schedule = (DriverSchedule){.asked_at = INT64_MAX};
    if (!script_words_left(words) || strncmp(words->word[words->next], "v_", 2) != 0)
        return script_words_long(words, "the interval", least, INT64_MAX, &schedule->every);
    const char *name = words->word[words->next++] + 2;
    if (*name && snprintf(schedule->variable, DRIVER_SCHEDULE_NAME_BYTES, "%s", name) <
                     DRIVER_SCHEDULE_NAME_BYTES)
        return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "the name after v_ must have 1 to %d characters",
                     DRIVER_SCHEDULE_NAME_BYTES - 1);
}

static Status ask_variable(DriverSchedule *schedule, DriverSession *session) {
    const int64_t now = session->system->step;
    double value = 0;
    TRY(script_variable(session, schedule->variable, &value));
    /* The ranks must stop on the same step even if the variable reads a clock. */
    comm_broadcast(session->system->comm, &value, sizeof value, 0);
    if (!(floor(value) > (double)now))
        return base_fail(STATUS_BAD_INPUT,
                         "on step %" PRId64 ", v_%s gives %.15g, which is no later step", now,
                         schedule->variable, value);
    schedule->asked_at = now;
    schedule->answer = value < 0x1p63 ? (int64_t)value : INT64_MAX;
    return STATUS_OK;
}

int64_t driver_schedule_next(DriverSchedule *schedule, DriverSession *session, int64_t step) {
    if (schedule->every) return md_next_multiple(step, schedule->every);
    /* Each run asks afresh. */
    const MdSystem *system = session->system;
    const bool stale = schedule->answer < step || schedule->asked_at < system->run_first ||
                       schedule->asked_at > system->step;
    if (stale && !schedule->failure)
        schedule->failure = comm_agree(system->comm, ask_variable(schedule, session));
    return schedule->failure ? step : schedule->answer;
}

Status driver_schedule_check(DriverSchedule *schedule) {
    Status failure = schedule->failure;
    schedule->failure = STATUS_OK;
    return failure;
}
