/* read_data and write_data. */
#include "formats/data/data.h"
#include "driver/run.h"

#include "script/commands/commands.h"
#include "script/language/geometry.h"
#include "script/language/step_name.h"

#include <stdlib.h>
#include <string.h>

static Status take_read_option(ScriptWords *words, FormatDataReadOptions *options) {
    static const char *const names[] = {"nocoeff", "extra/atom/types", NULL};
    int is_extra = 0;
    TRY(script_words_keyword(words, "the keyword", names,
                             "add offset shift group fix extra/bond/types extra/angle/types "
                             "extra/dihedral/types extra/improper/types extra/bond/per/atom "
                             "extra/angle/per/atom extra/dihedral/per/atom extra/improper/per/atom "
                             "extra/special/per/atom",
                             &is_extra));
    if (is_extra)
        return script_words_int(words, "the number of types", 0, MD_MAX_TYPES,
                                &options->extra_types);
    options->no_coefficients = true;
    return STATUS_OK;
}

Status script_command_read_data(DriverSession *session, ScriptWords *words) {
    FormatDataReadOptions options = {0};
    const char *path = NULL;
    TRY(script_words_text(words, "the file name", &path));
    format_files_add_input(session->files, path, FORMAT_FILE_STATE, words->looking_ahead);
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".gz") == 0)
        return script_words_refuse(words, "the compressed file '%s'", path);
    while (script_words_left(words)) TRY(take_read_option(words, &options));
    TRY(script_words_end(words));

    TRY(script_geometry_require_no_box(session));
    return format_data_read(session, path, options);
}

static Status take_write_options(ScriptWords *words, FormatDataPairs *pairs) {
    enum { PAIR, NOCOEFF };
    /* There are no fix sections and no type labels for the last two to leave out. */
    static const char *const names[] = {"pair", "nocoeff", "nofix", "nolabelmap", NULL};
    static const char *const forms[] = {"ii", "ij", NULL};
    int all_pairs = 0;
    bool no_pairs = false;
    while (script_words_left(words)) {
        int option = 0;
        TRY(script_words_keyword(words, "the keyword", names, "types triclinic/general noinit",
                                 &option));
        if (option == PAIR) TRY(script_words_choice(words, "the form", forms, &all_pairs));
        no_pairs = no_pairs || option == NOCOEFF;
    }
    *pairs = all_pairs ? FORMAT_DATA_ALL_PAIRS : FORMAT_DATA_LIKE_PAIRS;
    if (no_pairs) *pairs = FORMAT_DATA_NO_PAIRS;
    return STATUS_OK;
}

Status script_command_write_data(DriverSession *session, ScriptWords *words) {
    FormatDataPairs pairs = FORMAT_DATA_LIKE_PAIRS;
    const char *pattern = NULL;
    TRY(script_step_name_take_output(words, session->files, FORMAT_FILE_SAVE, &pattern));
    TRY(take_write_options(words, &pairs));
    TRY(script_words_end(words));

    TRY(script_geometry_require_box(session));
    char *path = script_step_name_expand(pattern, session->system->step, 0);
    Status status = format_files_add_output(session->files, path, FORMAT_FILE_SAVE, NULL);
    if (!status) status = format_data_write(session, path, pairs);
    session->run->saved = true;
    free(path);
    return status;
}
