/* timer. */
#include "script/commands/commands.h"

#include "base/clock.h"

#include <math.h>

/* Takes "off", "unlimited" or [[HOURS:]MINUTES:]SECONDS. No limit is an infinite one. */
static double take_limit(ScriptWords *words) {
    const char *word = script_take_text(words, "the time limit"), *cursor = word;
    if (format_is_among(word, "off unlimited")) return HUGE_VAL;
    double seconds = 0;
    for (int fields = 0; fields < 3; fields++) {
        double field = 0;
        const size_t length = format_text_scan_double(cursor, &field);
        if (!length || signbit(field)) break;
        seconds = 60 * seconds + field;
        cursor += length;
        if (!*cursor) return seconds;
        if (*cursor++ != ':') break;
    }
    script_words_reject(
        words, "the time limit must be [[HOURS:]MINUTES:]SECONDS, off or unlimited, not '%.80s'",
        word);
    return HUGE_VAL;
}

Status script_command_timer(DriverSession *session, ScriptWords *words) {
    enum { SYNC = DRIVER_TIMER_FULL + 1, NOSYNC, TIMEOUT, EVERY };
    DriverTimer timer = session->timer;
    while (script_words_left(words)) {
        const int keyword = script_take_keyword(
            words, "keyword", "off loop normal full sync nosync timeout every", NULL);
        if (keyword <= DRIVER_TIMER_FULL) timer.level = (DriverTimerLevel)keyword;
        if (keyword == SYNC || keyword == NOSYNC) timer.syncs = keyword == SYNC;
        if (keyword == TIMEOUT) timer.deadline = base_clock_seconds() + take_limit(words);
        if (keyword == EVERY) timer.every = script_take_int(words, "the interval", 1, INT32_MAX);
    }
    TRY(script_words_end(words));
    session->timer = timer;
    return STATUS_OK;
}
