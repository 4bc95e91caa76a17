/* read_data and write_data. */
#include "io/data/data.h"
#include "io/run.h"

#include "io/commands.h"
#include "io/geometry.h"
#include "io/step_name.h"

#include <stdlib.h>
#include <string.h>

static Status take_read_option(IoWords *words, IoDataReadOptions *options) {
    static const char *const names[] = {"nocoeff", "extra/atom/types", NULL};
    int is_extra = 0;
    TRY(io_words_keyword(words, "the keyword", names,
                         "add offset shift group fix extra/bond/types extra/angle/types "
                         "extra/dihedral/types extra/improper/types extra/bond/per/atom "
                         "extra/angle/per/atom extra/dihedral/per/atom extra/improper/per/atom "
                         "extra/special/per/atom",
                         &is_extra));
    if (is_extra)
        return io_words_int(words, "the number of types", 0, MD_MAX_TYPES, &options->extra_types);
    options->no_coefficients = true;
    return STATUS_OK;
}

Status io_command_read_data(IoSession *session, IoWords *words) {
    IoDataReadOptions options = {0};
    const char *path = NULL;
    TRY(io_words_text(words, "the file name", &path));
    io_files_add_input(session->files, path, IO_FILE_STATE, words->looking_ahead);
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".gz") == 0)
        return io_words_refuse(words, "the compressed file '%s'", path);
    while (io_words_left(words)) TRY(take_read_option(words, &options));
    TRY(io_words_end(words));

    TRY(io_geometry_require_no_box(session));
    return io_data_read(session, path, options);
}

static Status take_write_options(IoWords *words, IoDataPairs *pairs) {
    enum { PAIR, NOCOEFF };
    /* There are no fix sections and no type labels for the last two to leave out. */
    static const char *const names[] = {"pair", "nocoeff", "nofix", "nolabelmap", NULL};
    static const char *const forms[] = {"ii", "ij", NULL};
    int all_pairs = 0;
    bool no_pairs = false;
    while (io_words_left(words)) {
        int option = 0;
        TRY(io_words_keyword(words, "the keyword", names, "types triclinic/general noinit",
                             &option));
        if (option == PAIR) TRY(io_words_choice(words, "the form", forms, &all_pairs));
        no_pairs = no_pairs || option == NOCOEFF;
    }
    *pairs = all_pairs ? IO_DATA_ALL_PAIRS : IO_DATA_LIKE_PAIRS;
    if (no_pairs) *pairs = IO_DATA_NO_PAIRS;
    return STATUS_OK;
}

Status io_command_write_data(IoSession *session, IoWords *words) {
    IoDataPairs pairs = IO_DATA_LIKE_PAIRS;
    const char *pattern = NULL;
    TRY(io_step_name_take_output(words, session->files, IO_FILE_SAVE, &pattern));
    TRY(take_write_options(words, &pairs));
    TRY(io_words_end(words));

    TRY(io_geometry_require_box(session));
    char *path = io_step_name_expand(pattern, session->system->step, 0);
    Status status = io_files_add_output(session->files, path, IO_FILE_SAVE, NULL);
    if (!status) status = io_data_write(session, path, pairs);
    session->run->saved = true;
    free(path);
    return status;
}
