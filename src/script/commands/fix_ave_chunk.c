/* fix ave/chunk. The averages themselves are in driver/chunk_average.c. */
#include "driver/chunk_average.h"
#include "script/commands/sampling.h"

#define KEYWORDS SCRIPT_TABLE_KEYWORDS " norm ave bias adof cdof"

static DriverNames take_names(ScriptWords *words) {
    DriverNames names = {.name = &words->word[words->next]};
    for (; script_words_left(words) && !format_is_among(script_words_peek(words), KEYWORDS);
         words->next++)
        names.count++;
    if (!names.count) script_words_reject(words, "a value such as vx or density/mass is missing");
    return names;
}

static void take_option(ScriptWords *words, DriverChunkSettings *settings) {
    enum { NORM = SCRIPT_TABLE_KEYWORD_COUNT, AVE, BIAS, ADOF, CDOF };
    const int key = script_take_keyword(words, "keyword", KEYWORDS, NULL);
    script_take_table_option(words, key, &settings->table);
    if (key == NORM)
        settings->norm = (DriverNorm)script_take_keyword(words, "norm", "all sample none", NULL);
    if (key == AVE) settings->window = script_take_window(words);
    if (key == BIAS) settings->bias_id = script_take_text(words, "the ID of a temperature");
    if (key == ADOF) settings->atom_freedom = script_take_double(words, "adof");
    if (key == CDOF) settings->chunk_freedom = script_take_double(words, "cdof");
}

Status script_command_fix_ave_chunk(DriverSession *session, ScriptWords *words) {
    DriverChunkSettings settings = {.blocks = script_take_blocks(words),
                                    .window = 1,
                                    .group = words->group,
                                    .group_name = words->group_name,
                                    .atom_freedom =
                                        md_space_dimensions(&session->system->domain.space)};
    settings.chunks_id = script_take_text(words, "the ID of a compute chunk/atom");
    settings.names = take_names(words);
    while (script_words_left(words)) take_option(words, &settings);
    TRY(script_end_with_table(session, words, &settings.table, settings.window));
    return driver_chunk_average_add(session, words->id, &settings);
}
