/* read_data and write_data. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include "formats/data/data.h"
#include "md/setup/distribute.h"

#include <stdlib.h>

static void take_read_option(ScriptWords *words, FormatDataReadOptions *options) {
    enum { NOCOEFF, EXTRA_TYPES };
    static const char lacking[] =
        "add offset shift group fix extra/bond/types extra/angle/types extra/dihedral/types "
        "extra/improper/types extra/bond/per/atom extra/angle/per/atom extra/dihedral/per/atom "
        "extra/improper/per/atom extra/special/per/atom";
    const int option =
        script_take_keyword(words, "the keyword", "nocoeff extra/atom/types", lacking);
    if (option == NOCOEFF) options->set_coefficients = NULL;
    if (option == EXTRA_TYPES)
        options->extra_types = script_take_int(words, "the number of types", 0, MD_MAX_TYPES);
}

static Status set_coefficients(void *session, char **words, int count) {
    return script_call(script_command_pair_coeff, session,
                       &(ScriptWords){.count = count, .word = words});
}

Status script_command_read_data(DriverSession *session, ScriptWords *words) {
    FormatDataReadOptions options = {.processors = session->processors,
                                     .set_coefficients = set_coefficients,
                                     .context = session};
    const char *path = script_take_text(words, "the file name");
    format_files_add_input(session->files, path, FORMAT_FILE_STATE, words->looking_ahead);
    while (script_words_left(words)) take_read_option(words, &options);
    TRY(script_words_end(words));

    TRY(script_require_no_box(session));
    char *notes = NULL;
    Status status = format_data_read(session->simulation, path, options, &notes);
    if (session->system->type_count) driver_log_box(session->log, &session->system->domain);
    driver_log_notes(session->log, notes);
    return status;
}

/* nofix and nolabelmap change nothing: there are no fix sections or type labels to omit. */
static FormatDataPairs take_write_options(ScriptWords *words) {
    enum { PAIR, NOCOEFF };
    bool all_pairs = false, no_pairs = false;
    while (script_words_left(words)) {
        const int option =
            script_take_keyword(words, "the keyword", "pair nocoeff nofix nolabelmap",
                                "types triclinic/general noinit");
        if (option == PAIR) all_pairs = script_take_keyword(words, "the form", "ii ij", NULL);
        if (option == NOCOEFF) no_pairs = true;
    }
    if (no_pairs) return FORMAT_DATA_NO_PAIRS;
    return all_pairs ? FORMAT_DATA_ALL_PAIRS : FORMAT_DATA_LIKE_PAIRS;
}

Status script_command_write_data(DriverSession *session, ScriptWords *words) {
    const char *pattern = script_take_output(words, session->files, FORMAT_FILE_SAVE);
    script_ends_in_gz(words, pattern);
    const FormatDataPairs pairs = take_write_options(words);
    TRY(script_words_end(words));

    TRY(script_require_box(session));
    TRY(md_distribute_before_saving(session->system));
    char *path = format_step_name_expand(pattern, session->system->step, 0), *notes = NULL;
    Status status = format_files_add_output(session->files, path, FORMAT_FILE_SAVE, NULL);
    if (!status) status = format_data_write(session->simulation, path, pairs, &notes);
    driver_log_notes(session->log, notes);
    session->run->saved = true;
    free(path);
    return status;
}
