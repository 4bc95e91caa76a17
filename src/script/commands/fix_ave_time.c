/* fix ave/time. The averages themselves are in driver/average.c. */
#include "driver/average.h"
#include "script/commands/sampling.h"

static void take_option(ScriptWords *words, DriverAverageSettings *settings) {
    enum { MODE = SCRIPT_TABLE_KEYWORD_COUNT, AVE, START, OFF };
    const int key =
        script_take_keyword(words, "keyword", SCRIPT_TABLE_KEYWORDS " mode ave start off", NULL);
    script_take_table_option(words, key, &settings->table);
    if (key == MODE) settings->vectors = script_take_keyword(words, "mode", "scalar vector", NULL);
    if (key == AVE) settings->window = script_take_window(words);
    if (key == START)
        settings->blocks.start = script_take_long(words, "the starting step", 0, INT64_MAX);
    if (key == OFF) {
        const int column =
            script_take_int(words, "the value after 'off'", 1, DRIVER_MAX_AVERAGE_INPUTS);
        settings->latest_only[column - 1] = true;
    }
}

Status script_command_fix_ave_time(DriverSession *session, ScriptWords *words) {
    DriverAverageSettings settings = {.blocks = script_take_blocks(words), .window = 1};
    settings.names = script_take_value_names(words);
    while (script_words_left(words)) take_option(words, &settings);
    TRY(script_end_with_table(session, words, &settings.table, settings.window));
    return driver_average_add(session, words->id, &settings);
}
