#include "script/commands/sampling.h"

#include <string.h>

DriverBlocks script_take_intervals(ScriptWords *words) {
    DriverBlocks blocks = {0};
    blocks.every = script_take_long(words, "Nevery", 1, INT32_MAX);
    blocks.repeat = script_take_long(words, "Nrepeat", 1, INT32_MAX);
    blocks.frequency = script_take_long(words, "Nfreq", 1, INT32_MAX);
    return blocks;
}

DriverBlocks script_take_blocks(ScriptWords *words) {
    const DriverBlocks blocks = script_take_intervals(words);
    if (blocks.frequency % blocks.every || blocks.repeat * blocks.every > blocks.frequency)
        script_words_reject(words,
                            "Nfreq must be a multiple of Nevery, and at least Nevery * Nrepeat");
    return blocks;
}

DriverNames script_take_value_names(ScriptWords *words) {
    DriverNames names = {.name = &words->word[words->next]};
    for (; driver_is_compute_or_fix(script_words_peek(words)) ||
           !strncmp(script_words_peek(words), "v_", 2);
         words->next++)
        names.count++;
    if (!names.count) script_words_reject(words, "a value is missing: c_ID, f_ID or v_NAME");
    return names;
}

/* The index of "running" and of "one" is also their window. */
int script_take_window(ScriptWords *words) {
    const int kind = script_take_keyword(words, "kind of average", "running one window", NULL);
    return kind < 2 ? kind : script_take_int(words, "the window", 1, DRIVER_MAX_AVERAGE_NUMBERS);
}

static const char *take_format(ScriptWords *words) {
    const char *format = script_take_text(words, "the format");
    if (strlen(format) > DRIVER_MAX_AVERAGE_FORMAT)
        script_words_reject(words, "the format is longer than %d bytes", DRIVER_MAX_AVERAGE_FORMAT);
    script_words_fail(words, format_printf_check(format, FORMAT_PRINTF_DOUBLE));
    return format;
}

void script_take_table_option(ScriptWords *words, int keyword, DriverTableSettings *table) {
    enum { FORMAT = DRIVER_MAX_TITLES, OVERWRITE, FILE_NAME, APPEND };
    if (keyword < DRIVER_MAX_TITLES) table->titles[keyword] = script_take_text(words, "the title");
    if (keyword == FORMAT) table->format = take_format(words);
    if (keyword == OVERWRITE) table->overwrite = true;
    if (keyword == FILE_NAME || keyword == APPEND) {
        table->append = keyword == APPEND;
        table->path = script_take_text(words, "the file");
    }
}

Status script_end_with_table(DriverSession *session, ScriptWords *words,
                             const DriverTableSettings *table, int window) {
    if (table->overwrite && window != 0) return BAD_INPUT("'overwrite' needs 'ave running'");
    script_check_output(words, session->files, FORMAT_FILE_LOG, table->path);
    TRY(script_words_end(words));
    return script_require_box(session);
}
