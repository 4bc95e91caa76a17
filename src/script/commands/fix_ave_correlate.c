/* fix ave/correlate. The correlations themselves are in driver/correlate.c. */
#include "driver/correlate.h"
#include "script/commands/sampling.h"

static void take_option(ScriptWords *words, DriverCorrelateSettings *settings) {
    enum { TYPE = SCRIPT_TABLE_KEYWORD_COUNT, AVE, START, PREFACTOR };
    const int key = script_take_keyword(words, "keyword",
                                        SCRIPT_TABLE_KEYWORDS " type ave start prefactor", NULL);
    script_take_table_option(words, key, &settings->table);
    if (key == TYPE) {
        enum { AUTO = DRIVER_PAIRS_AUTO, UPPER = DRIVER_PAIRS_UPPER, LOWER = DRIVER_PAIRS_LOWER };
        const int pairs[] = {AUTO, UPPER, LOWER, AUTO | UPPER, AUTO | LOWER, AUTO | UPPER | LOWER};
        settings->pairs = pairs[script_take_keyword(
            words, "type", "auto upper lower auto/upper auto/lower full", "first")];
    }
    if (key == AVE)
        settings->is_running = script_take_keyword(words, "kind of average", "one running", NULL);
    if (key == START) settings->start = script_take_long(words, "the starting step", 0, INT64_MAX);
    if (key == PREFACTOR) settings->prefactor = script_take_double(words, "the prefactor");
}

Status script_command_fix_ave_correlate(DriverSession *session, ScriptWords *words) {
    const DriverBlocks given = script_take_intervals(words);
    DriverCorrelateSettings settings = {given.every, given.repeat, given.frequency,
                                        .pairs = DRIVER_PAIRS_AUTO, .prefactor = 1};
    settings.names = script_take_value_names(words);
    while (script_words_left(words)) take_option(words, &settings);
    if (given.frequency % given.every)
        script_words_reject(words, "Nfreq must be a multiple of Nevery");
    if (!settings.is_running && (given.repeat - 1) * given.every > given.frequency)
        script_words_reject(words, "with 'ave one', Nfreq must be at least (Nrepeat - 1) * Nevery");
    TRY(script_end_with_table(session, words, &settings.table, /* window: */ !settings.is_running));
    return driver_correlate_add(session, words->id, &settings);
}
