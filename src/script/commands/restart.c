/* write_restart, read_restart, and the periodic files of `restart`. */
#include "formats/restart/restart.h"
#include "driver/run.h"

#include "base/memory.h"
#include "driver/log.h"
#include "driver/output.h"
#include "driver/schedule.h"
#include "script/commands/commands.h"
#include "script/language/geometry.h"
#include "script/language/step_name.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A series of files named by their steps, or two files written in turn. Both may be on at once. */
typedef struct {
    DriverOutput output;
    DriverSchedule schedule;
    char *names[2];
    FormatFileEntry *claims[2];
    int name_count, turn;
    int64_t written_at; /* the last step written, or -1 */
} Periodic;

/* The outputs' ids, by the number of names less one. */
static const char *const periodic_ids[] = {"series", "alternating"};

static Status write_named(DriverSession *session, const char *pattern, bool announce) {
    const MdSystem *system = session->system;
    char *path = script_step_name_expand(pattern, system->step, 0);
    Status status = format_files_add_output(session->files, path, FORMAT_FILE_SAVE, NULL);
    if (!status) status = format_restart_write(session, path);
    if (!status && announce)
        driver_log_printf(session->log, "Wrote restart file %s at step %" PRId64 "\n", path,
                          system->step);
    free(path);
    return status;
}

/* As in LAMMPS, none is written on a run's first step. */
static int64_t periodic_next_step(DriverOutput *output, DriverSession *session, int64_t step) {
    if (session->minimize.ends_early) return step;
    const int64_t first = session->system->run_first;
    return driver_schedule_next(&((Periodic *)output)->schedule, session,
                                step > first ? step : first + 1);
}

static Status write_next(Periodic *periodic, DriverSession *session, bool announce) {
    TRY(write_named(session, periodic->names[periodic->turn], announce));
    periodic->turn = (periodic->turn + 1) % periodic->name_count;
    periodic->written_at = session->system->step;
    return STATUS_OK;
}

static Status periodic_write(DriverOutput *output, DriverSession *session) {
    Periodic *periodic = (Periodic *)output;
    TRY(driver_schedule_check(&periodic->schedule));
    return write_next(periodic, session, false);
}

static Status periodic_interrupt(DriverOutput *output, DriverSession *session) {
    Periodic *periodic = (Periodic *)output;
    if (!session->system->atoms.total) return STATUS_OK;
    /* If this step has its file already, keep the older of two files as it is. */
    if (periodic->written_at == session->system->step)
        periodic->turn = (periodic->turn + 1) % periodic->name_count;
    return write_next(periodic, session, true);
}

static void periodic_destroy(DriverOutput *output, DriverSession *session) {
    (void)session;
    Periodic *periodic = (Periodic *)output;
    base_status_destroy(driver_schedule_check(&periodic->schedule));
    for (int k = 0; k < 2; k++) {
        format_files_release(periodic->claims[k]);
        free(periodic->names[k]);
    }
    free(periodic);
}

static const DriverOutputStyle periodic_style = {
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

static Status end_without_keywords(ScriptWords *words) {
    if (script_words_left(words) && is_keyword(words->word[words->next]))
        return script_words_refuse(words, "the keyword '%s'", words->word[words->next]);
    return script_words_end(words);
}

static Status stop_periodic(DriverSession *session, ScriptWords *words) {
    TRY(script_words_end(words));
    for (int k = 0; k < BASE_LENGTH(periodic_ids); k++) {
        DriverOutput *output = driver_output_find(session, periodic_style.kind, periodic_ids[k]);
        if (output) driver_output_remove(session, output);
    }
    return STATUS_OK;
}

static Status take_names(ScriptWords *words, FormatFiles *files, const char *names[2], int *count) {
    TRY(script_step_name_take_output(words, files, FORMAT_FILE_SAVE, &names[0]));
    *count = script_words_left(words) && !is_keyword(words->word[words->next]) ? 2 : 1;
    if (*count == 1) return STATUS_OK;
    TRY(script_step_name_take_output(words, files, FORMAT_FILE_SAVE, &names[1]));
    if (strchr(names[0], '*') || strchr(names[1], '*'))
        return script_words_refuse(words, "'*' in the names of two alternating files");
    return STATUS_OK;
}

Status script_command_restart(DriverSession *session, ScriptWords *words) {
    DriverSchedule schedule;
    TRY(driver_schedule_take(words, 0, &schedule));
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
    driver_output_add(session, periodic_ids[count - 1], &periodic->output);
    const int distinct = strcmp(names[0], names[1]) ? count : 1;
    for (int k = 0; k < distinct; k++)
        TRY(format_files_add_output(session->files, periodic->names[k], FORMAT_FILE_SAVE,
                                    &periodic->claims[k]));
    return STATUS_OK;
}

Status script_command_write_restart(DriverSession *session, ScriptWords *words) {
    const char *pattern = NULL;
    TRY(script_step_name_take_output(words, session->files, FORMAT_FILE_SAVE, &pattern));
    const bool wraps = !script_words_accept(words, "noinit");
    TRY(end_without_keywords(words));
    TRY(script_geometry_require_box(session));
    session->run->saved |= wraps;
    return write_named(session, pattern, true);
}

static Status read_named(DriverSession *session, const char *path) {
    TRY(script_geometry_require_no_box(session));
    driver_log_printf(session->log, "Reading restart file %s\n", path);
    TRY(format_restart_read(session, path));
    const MdSystem *system = session->system;
    script_geometry_log_box(session);
    driver_log_printf(session->log, "  %" PRId64 " atoms at step %" PRId64 ", in %s units\n",
                      system->atoms.total, system->step, system->units.name);
    return STATUS_OK;
}

Status script_command_read_restart(DriverSession *session, ScriptWords *words) {
    const char *pattern = NULL;
    TRY(script_step_name_take(words, &pattern));
    /* Atoms are always wrapped into the box. */
    if (!script_words_accept(words, "remap")) script_words_accept(words, "noremap");
    char *path = NULL;
    TRY(script_step_name_find_latest(session->system->comm, pattern, &path));
    format_files_add_input(session->files, path, FORMAT_FILE_STATE, words->looking_ahead);
    Status status = script_words_end(words);
    if (!status) status = read_named(session, path);
    free(path);
    return status;
}
