/* write_restart, read_restart, and the periodic files of `restart`. */
#include "io/restart.h"
#include "io/run.h"

#include "base/memory.h"
#include "io/commands.h"
#include "io/geometry.h"
#include "io/log.h"
#include "io/output.h"
#include "io/schedule.h"
#include "io/step_name.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A series of files named by their steps, or two files written in turn. Both may be on at once. */
typedef struct {
    IoOutput output;
    IoSchedule schedule;
    char *names[2];
    IoFileEntry *claims[2];
    int name_count, turn;
    int64_t written_at; /* the last step written, or -1 */
} Periodic;

/* The outputs' ids, by the number of names less one. */
static const char *const periodic_ids[] = {"series", "alternating"};

static Status write_named(IoSession *session, const char *pattern, bool announce) {
    const MdSystem *system = session->system;
    char *path = io_step_name_expand(pattern, system->step, 0);
    Status status = io_files_add_output(session->files, path, IO_FILE_SAVE, NULL);
    if (!status) status = io_restart_write(session, path);
    if (!status && announce)
        io_log_printf(session->log, "Wrote restart file %s at step %" PRId64 "\n", path,
                      system->step);
    free(path);
    return status;
}

/* As in LAMMPS, none is written on a run's first step. */
static int64_t periodic_next_step(IoOutput *output, IoSession *session, int64_t step) {
    if (session->minimize.ends_early) return step;
    const int64_t first = session->system->run_first;
    return io_schedule_next(&((Periodic *)output)->schedule, session,
                            step > first ? step : first + 1);
}

static Status write_next(Periodic *periodic, IoSession *session, bool announce) {
    TRY(write_named(session, periodic->names[periodic->turn], announce));
    periodic->turn = (periodic->turn + 1) % periodic->name_count;
    periodic->written_at = session->system->step;
    return STATUS_OK;
}

static Status periodic_write(IoOutput *output, IoSession *session) {
    Periodic *periodic = (Periodic *)output;
    TRY(io_schedule_check(&periodic->schedule));
    return write_next(periodic, session, false);
}

static Status periodic_interrupt(IoOutput *output, IoSession *session) {
    Periodic *periodic = (Periodic *)output;
    if (!session->system->atoms.total) return STATUS_OK;
    /* If this step has its file already, keep the older of two files as it is. */
    if (periodic->written_at == session->system->step)
        periodic->turn = (periodic->turn + 1) % periodic->name_count;
    return write_next(periodic, session, true);
}

static void periodic_destroy(IoOutput *output, IoSession *session) {
    (void)session;
    Periodic *periodic = (Periodic *)output;
    base_status_destroy(io_schedule_check(&periodic->schedule));
    for (int k = 0; k < 2; k++) {
        io_files_release(periodic->claims[k]);
        free(periodic->names[k]);
    }
    free(periodic);
}

static const IoOutputStyle periodic_style = {
    .kind = "restart",
    .rebuilds = true,
    .next_step = periodic_next_step,
    .write = periodic_write,
    .interrupt = periodic_interrupt,
    .destroy = periodic_destroy,
};

static bool is_keyword(const char *word) {
    return strcmp(word, "fileper") == 0 || strcmp(word, "nfile") == 0;
}

static Status end_without_keywords(IoWords *words) {
    if (io_words_left(words) && is_keyword(words->word[words->next]))
        return io_words_refuse(words, "the keyword '%s'", words->word[words->next]);
    return io_words_end(words);
}

static Status stop_periodic(IoSession *session, IoWords *words) {
    TRY(io_words_end(words));
    for (int k = 0; k < BASE_LENGTH(periodic_ids); k++) {
        IoOutput *output = io_output_find(session, periodic_style.kind, periodic_ids[k]);
        if (output) io_output_remove(session, output);
    }
    return STATUS_OK;
}

static Status take_names(IoWords *words, IoFiles *files, const char *names[2], int *count) {
    TRY(io_step_name_take_output(words, files, IO_FILE_SAVE, &names[0]));
    *count = io_words_left(words) && !is_keyword(words->word[words->next]) ? 2 : 1;
    if (*count == 1) return STATUS_OK;
    TRY(io_step_name_take_output(words, files, IO_FILE_SAVE, &names[1]));
    if (strchr(names[0], '*') || strchr(names[1], '*'))
        return io_words_refuse(words, "'*' in the names of two alternating files");
    return STATUS_OK;
}

Status io_command_restart(IoSession *session, IoWords *words) {
    IoSchedule schedule;
    TRY(io_schedule_take(words, 0, &schedule));
    if (!schedule.every && !*schedule.variable) return stop_periodic(session, words);
    const char *names[2] = {"", ""};
    int count = 0;
    TRY(take_names(words, session->files, names, &count));
    TRY(end_without_keywords(words));

    Periodic *periodic = BASE_NEW(Periodic, 1);
    *periodic =
        (Periodic){{.style = &periodic_style}, schedule, .name_count = count, .written_at = -1};
    periodic->names[0] =
        base_format("%s%s", names[0], count == 1 && !strchr(names[0], '*') ? ".*" : "");
    periodic->names[1] = base_format("%s", names[1]);
    io_output_add(session, periodic_ids[count - 1], &periodic->output);
    const int distinct = strcmp(names[0], names[1]) ? count : 1;
    for (int k = 0; k < distinct; k++)
        TRY(io_files_add_output(session->files, periodic->names[k], IO_FILE_SAVE,
                                &periodic->claims[k]));
    return STATUS_OK;
}

Status io_command_write_restart(IoSession *session, IoWords *words) {
    const char *pattern = NULL;
    TRY(io_step_name_take_output(words, session->files, IO_FILE_SAVE, &pattern));
    const bool wraps = !io_words_accept(words, "noinit");
    TRY(end_without_keywords(words));
    TRY(io_geometry_require_box(session));
    session->run->saved |= wraps;
    return write_named(session, pattern, true);
}

static Status read_named(IoSession *session, const char *path) {
    TRY(io_geometry_require_no_box(session));
    io_log_printf(session->log, "Reading restart file %s\n", path);
    TRY(io_restart_read(session, path));
    const MdSystem *system = session->system;
    io_geometry_log_box(session);
    io_log_printf(session->log, "  %" PRId64 " atoms at step %" PRId64 ", in %s units\n",
                  system->atoms.total, system->step, system->units.name);
    return STATUS_OK;
}

Status io_command_read_restart(IoSession *session, IoWords *words) {
    const char *pattern = NULL;
    TRY(io_step_name_take(words, &pattern));
    /* Atoms are always wrapped into the box. */
    if (!io_words_accept(words, "remap")) io_words_accept(words, "noremap");
    char *path = NULL;
    TRY(io_step_name_find_latest(session->system->comm, pattern, &path));
    io_files_add_input(session->files, path, IO_FILE_STATE, words->looking_ahead);
    Status status = io_words_end(words);
    if (!status) status = read_named(session, path);
    free(path);
    return status;
}
