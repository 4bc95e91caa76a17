#include "io/commands/fix.h"

#include "io/analysis/computes.h"
#include "io/commands.h"
#include "io/geometry.h"
#include "io/restart.h"
#include "md/nve.h"

Status io_fix_add(IoSession *session, const char *id, MdFix *fix) {
    Status status = io_geometry_require_box(session);
    if (status) {
        fix->style->destroy(fix, session->system);
        return status;
    }
    TRY(md_system_add_fix(session->system, id, fix));
    return io_restart_resume_fix(session, id, fix);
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
    const MdFix *fix = md_system_find_fix(session->system, id);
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
    MdFix *fix = md_system_find_fix(session->system, id);
    if (!fix) return base_fail(STATUS_BAD_INPUT, "there is no fix '%.80s'", id);
    md_system_remove_fix(session->system, fix);
    return STATUS_OK;
}

Status io_command_fix_nve(IoSession *session, IoWords *words) {
    TRY(io_words_end(words));
    return io_fix_add(session, words->id, md_fix_nve_create());
}
