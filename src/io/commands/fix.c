/* fix, fix_modify and unfix. The styles that act on the atoms are in md/fix/. */
#include "io/commands.h"
#include "io/commands/arguments.h"
#include "io/compute.h"
#include "io/geometry.h"
#include "io/restart.h"

Status io_command_fix(IoSession *session, IoWords *words) {
    MdFix *fix = md_fix_create((const MdFixStyle *)words->syntax, words->id);
    Status status = io_arguments_read(session, words, words->syntax, fix);
    if (!status) status = io_geometry_require_box(session);
    if (status) {
        md_fix_destroy(fix);
        return status;
    }
    TRY(md_fixes_add(&session->simulation->fixes, fix));
    return io_restart_resume_fix(session, fix);
}

Status io_command_fix_modify(IoSession *session, IoWords *words) {
    static const char *const keywords[] = {"temp", "press", NULL};
    const char *id = NULL, *computes[2] = {NULL};
    TRY(io_words_text(words, "the ID", &id));
    do {
        int keyword = 0;
        TRY(io_words_keyword(words, "keyword", keywords,
                             "energy virial respa dynamic/dof bodyforces colname", &keyword));
        TRY(io_words_text(words, "the ID of a compute", &computes[keyword]));
    } while (io_words_left(words));
    TRY(io_words_end(words));
    const MdFix *fix = md_fixes_find(&session->simulation->fixes, id);
    if (!fix || fix->style->samples)
        return base_fail(STATUS_BAD_INPUT, "there is no fix '%.80s' that acts on the atoms", id);
    for (int k = 0; k < 2; k++)
        if (computes[k]) TRY(io_compute_require(session, computes[k], keywords[k]));
    return STATUS_OK;
}

Status io_command_unfix(IoSession *session, IoWords *words) {
    const char *id = NULL;
    TRY(io_words_text(words, "the ID", &id));
    TRY(io_words_end(words));
    MdFix *fix = md_fixes_find(&session->simulation->fixes, id);
    if (!fix) return base_fail(STATUS_BAD_INPUT, "there is no fix '%.80s'", id);
    md_fixes_remove(&session->simulation->fixes, fix);
    return STATUS_OK;
}
