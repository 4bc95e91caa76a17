/* read_data and write_data. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include "formats/data/data.h"

#include <stdlib.h>
#include <string.h>

static Status take_read_option(ScriptWords *words, FormatDataReadOptions *options) {
    int is_extra = 0;
    TRY(script_words_keyword(words, "the keyword", "nocoeff extra/atom/types",
                             "add offset shift group fix extra/bond/types extra/angle/types "
                             "extra/dihedral/types extra/improper/types extra/bond/per/atom "
                             "extra/angle/per/atom extra/dihedral/per/atom extra/improper/per/atom "
                             "extra/special/per/atom",
                             &is_extra));
    if (is_extra)
        return script_words_int(words, "the number of types", 0, MD_MAX_TYPES,
                                &options->extra_types);
    options->set_coefficients = NULL;
    return STATUS_OK;
}

static Status set_coefficients(void *session, char **words, int count) {
    return script_command_pair_coeff(session, &(ScriptWords){.count = count, .word = words});
}

Status script_command_read_data(DriverSession *session, ScriptWords *words) {
    FormatDataReadOptions options = {.processors = session->processors,
                                     .set_coefficients = set_coefficients,
                                     .context = session};
    const char *path = NULL;
    TRY(script_words_text(words, "the file name", &path));
    format_files_add_input(session->files, path, FORMAT_FILE_STATE, words->looking_ahead);
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".gz") == 0)
        return script_words_refuse(words, "the compressed file '%s'", path);
    while (script_words_left(words)) TRY(take_read_option(words, &options));
    TRY(script_words_end(words));

    TRY(script_require_no_box(session));
    char *notes = NULL;
    Status status = format_data_read(session->simulation, path, options, &notes);
    if (session->system->type_count) driver_log_box(session->log, &session->system->domain);
    driver_log_notes(session->log, notes);
    return status;
}

static Status take_write_options(ScriptWords *words, FormatDataPairs *pairs) {
    enum { PAIR, NOCOEFF };
    /* There are no fix sections and no type labels for the last two to leave out. */
    int all_pairs = 0;
    bool no_pairs = false;
    while (script_words_left(words)) {
        int option = 0;
        TRY(script_words_keyword(words, "the keyword", "pair nocoeff nofix nolabelmap",
                                 "types triclinic/general noinit", &option));
        if (option == PAIR) TRY(script_words_choice(words, "the form", "ii ij", &all_pairs));
        no_pairs = no_pairs || option == NOCOEFF;
    }
    *pairs = all_pairs ? FORMAT_DATA_ALL_PAIRS : FORMAT_DATA_LIKE_PAIRS;
    if (no_pairs) *pairs = FORMAT_DATA_NO_PAIRS;
    return STATUS_OK;
}

Status script_command_write_data(DriverSession *session, ScriptWords *words) {
    FormatDataPairs pairs = FORMAT_DATA_LIKE_PAIRS;
    const char *pattern = NULL;
    TRY(script_take_output(session, words, FORMAT_FILE_SAVE, &pattern));
    TRY(take_write_options(words, &pairs));
    TRY(script_words_end(words));

    TRY(script_require_box(session));
    char *path = format_step_name_expand(pattern, session->system->step, 0), *notes = NULL;
    Status status = format_files_add_output(session->files, path, FORMAT_FILE_SAVE, NULL);
    if (!status) status = format_data_write(session->simulation, path, pairs, &notes);
    driver_log_notes(session->log, notes);
    session->run->saved = true;
    free(path);
    return status;
}
