/* dump, dump_modify, undump and write_dump. */
#include "base/memory.h"
#include "driver/log.h"
#include "driver/output.h"
#include "driver/run.h"
#include "formats/dump/frame.h"
#include "formats/dump/torn.h"
#include "formats/text/text.h"
#include "md/step/run.h"
#include "script/commands/commands.h"
#include "script/language/geometry.h"
#include "script/language/step_name.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    DriverOutput output;
    FormatDumpSettings settings;
    char *pattern;
    FormatFileEntry *claim;
    CommFile *file;     /* from the first run on, unless each frame has its own */
    int64_t written_at; /* the last step that was due, or -1 */
} Dump;

static const char dump_kind[] = "dump";

static void cut_torn_frame(DriverSession *session, const FormatDumpSettings *settings,
                           const char *path, CommFile *file) {
    Comm *comm = session->system->comm;
    const int64_t size = comm_file_size(file);
    if (!size || !settings->header) return;
    int64_t kept =
        comm_rank(comm)
            ? 0
            : format_dump_size_without_torn_frame(path, size, settings->style >= FORMAT_DUMP_XYZ);
    comm_broadcast(comm, &kept, sizeof kept, 0);
    if (kept < size) comm_file_rewind(file, kept);
    if (comm_file_size(file) < size)
        driver_log_warn(session->log,
                        "cut an incomplete frame of %" PRId64 " bytes off the end of '%s'",
                        size - kept, path);
}

/* `mode` applies unless the dump appends. */
static Status open_file(DriverSession *session, const FormatDumpSettings *settings,
                        const char *path, CommFileMode mode, CommFile **file) {
    TRY(comm_file_open(session->system->comm, path, settings->append ? COMM_FILE_APPEND : mode,
                       file));
    cut_torn_frame(session, settings, path, *file);
    return STATUS_OK;
}

/* For a file that holds just this frame, or gains it. */
static Status write_once(DriverSession *session, const FormatDumpSettings *settings,
                         const char *pattern, CommFileMode mode) {
    char *path = script_step_name_expand(pattern, session->system->step, settings->pad);
    CommFile *file = NULL;
    Status status = format_files_add_output(session->files, path, FORMAT_FILE_DUMP, NULL);
    if (!status) status = open_file(session, settings, path, mode, &file);
    free(path);
    return status ? status
                  : comm_file_close(file, format_dump_frame_write(session, settings, file));
}

static bool needs_opening(const Dump *dump) {
    return !dump->file && !strchr(dump->pattern, '*');
}

static Status ensure_open(Dump *dump, DriverSession *session) {
    if (!needs_opening(dump)) return STATUS_OK;
    /* A later line may have turned out to read the file. */
    TRY(format_files_check_output(session->files, dump->pattern, FORMAT_FILE_DUMP));
    return open_file(session, &dump->settings, dump->pattern, COMM_FILE_TRUNCATE, &dump->file);
}

static int64_t next_frame(Dump *dump, DriverSession *session, int64_t step) {
    const bool now = step == session->system->step;
    if (now && dump->settings.first && dump->written_at < 0) return step;
    /* A run starts on the step on which the last one ended. */
    const bool repeats = now && step == dump->written_at;
    if (session->minimize.ends_early && !(repeats && step == session->system->run_first))
        return step;
    return driver_schedule_next(&dump->settings.schedule, session, step + repeats);
}

/* The first run opens the file even if it has no frame for it, so that no older frames stay. */
static int64_t dump_next_step(DriverOutput *output, DriverSession *session, int64_t step) {
    Dump *dump = (Dump *)output;
    return needs_opening(dump) ? step : next_frame(dump, session, step);
}

static Status dump_write(DriverOutput *output, DriverSession *session) {
    Dump *dump = (Dump *)output;
    FormatDumpSettings *settings = &dump->settings;
    const int64_t step = session->system->step;
    const bool due = !needs_opening(dump) || next_frame(dump, session, step) == step;
    TRY(base_status_prefix(driver_schedule_check(&settings->schedule), "dump %s: ", output->id));
    TRY(ensure_open(dump, session));
    if (due) dump->written_at = step;
    if (!due || step < settings->delay) return STATUS_OK;
    if (!dump->file) return write_once(session, settings, dump->pattern, COMM_FILE_TRUNCATE);
    Status status = format_dump_frame_write(session, settings, dump->file);
    if (!status) return STATUS_OK;
    status = comm_file_close(dump->file, status);
    dump->file = NULL;
    return status;
}

static void dump_destroy(DriverOutput *output, DriverSession *session) {
    Dump *dump = (Dump *)output;
    /* A network file system may report a failed write only now, when there is no caller to tell. */
    Status status = dump->file ? comm_file_close(dump->file, STATUS_OK) : STATUS_OK;
    if (status && comm_rank(session->system->comm) == 0) base_die("%s", status->message);
    base_status_destroy(status);
    base_status_destroy(driver_schedule_check(&dump->settings.schedule));
    format_files_release(dump->claim);
    free(dump->pattern);
    free(dump);
}

static const DriverOutputStyle dump_style = {
    .kind = dump_kind,
    .next_step = dump_next_step,
    .write = dump_write,
    .destroy = dump_destroy,
};

/* In LAMMPS, the name's ending chooses the encoding. */
static Status take_file_name(const DriverSession *session, ScriptWords *words,
                             const char **pattern) {
    TRY(script_step_name_take_output(words, session->files, FORMAT_FILE_DUMP, pattern));
    const char *ending = strrchr(*pattern, '.');
    if (ending && format_text_is_among(ending, ".gz .zst .bin .lammpsbin"))
        return script_words_refuse(words, "a compressed or binary dump ('%s')", ending);
    return STATUS_OK;
}

Status script_command_dump(DriverSession *session, ScriptWords *words) {
    FormatDumpSettings settings = format_dump_settings_create(words->style);
    const char *pattern = NULL;
    TRY(driver_schedule_take(words, 1, &settings.schedule));
    TRY(take_file_name(session, words, &pattern));
    if (settings.style == FORMAT_DUMP_CUSTOM)
        TRY(format_columns_take(words, NULL, &settings.custom));
    TRY(script_words_end(words));
    TRY(script_geometry_require_box(session));
    if (driver_output_find(session, dump_kind, words->id))
        return base_fail(STATUS_BAD_INPUT, "there is already a dump '%s': undump it first",
                         words->id);

    Dump *dump = BASE_NEW(Dump, 1);
    *dump = (Dump){{.style = &dump_style}, settings, base_format("%s", pattern), .written_at = -1};
    driver_output_add(session, words->id, &dump->output);
    return format_files_add_output(session->files, pattern, FORMAT_FILE_DUMP, &dump->claim);
}

static Status fail_unknown(const char *id) {
    return base_fail(STATUS_BAD_INPUT, "there is no dump '%.80s'", id);
}

Status script_command_dump_modify(DriverSession *session, ScriptWords *words) {
    const char *id = NULL;
    TRY(script_words_text(words, "the dump's ID", &id));
    /* Further on in the script, the ID may belong to another dump. */
    Dump *dump = words->looking_ahead ? NULL : (Dump *)driver_output_find(session, dump_kind, id);
    if (!dump && !words->looking_ahead) return fail_unknown(id);
    FormatDumpSettings settings = dump ? dump->settings : format_dump_settings_create("custom");
    TRY(format_dump_settings_modify(words, dump ? session->system : NULL, &settings));
    if (dump) dump->settings = settings;
    return STATUS_OK;
}

Status script_command_undump(DriverSession *session, ScriptWords *words) {
    const char *id = NULL;
    TRY(script_words_text(words, "the dump's ID", &id));
    TRY(script_words_end(words));
    DriverOutput *output = driver_output_find(session, dump_kind, id);
    if (!output) return fail_unknown(id);
    driver_output_remove(session, output);
    return STATUS_OK;
}

/* Computes the pair forces, if the frame shows them and no run has left them. */
static Status provide_forces(MdSimulation *simulation, const FormatDumpSettings *settings) {
    if (simulation->pair_state == MD_PAIR_NOT_GIVEN || simulation->system->tallied != MD_TALLY_NONE)
        return STATUS_OK;
    const FormatColumns columns = format_dump_settings_columns(settings);
    for (int c = 0; c < columns.count; c++)
        if (columns.column[c]->quantity == FORMAT_COLUMN_FORCE)
            return base_status_prefix(md_run_setup_forces(simulation, 0, MD_TALLY_TENSOR),
                                      "cannot compute the forces: ");
    return STATUS_OK;
}

/* The dump that writes all its frames to this file, or NULL. */
static Dump *find_writer(const DriverSession *session, const char *path) {
    for (DriverOutput *output = session->outputs; output && !strchr(path, '*');
         output = output->next)
        if (output->style == &dump_style && !strcmp(((Dump *)output)->pattern, path))
            return (Dump *)output;
    return NULL;
}

Status script_command_write_dump(DriverSession *session, ScriptWords *words) {
    const char *style = NULL, *pattern = NULL;
    TRY(script_words_group(words));
    TRY(format_dump_take_style(words, &style));
    FormatDumpSettings settings = format_dump_settings_create(style);
    TRY(take_file_name(session, words, &pattern));
    if (settings.style == FORMAT_DUMP_CUSTOM)
        TRY(format_columns_take(words, "modify", &settings.custom));
    TRY(script_geometry_require_box(session));
    if (script_words_accept(words, "modify"))
        TRY(format_dump_settings_modify(words, session->system, &settings));
    TRY(script_words_end(words));

    TRY(provide_forces(session->simulation, &settings));
    /* In LAMMPS, write_data and write_restart wrap the atoms into the box. */
    settings.pbc |= session->run->saved;
    Dump *writer = settings.append ? find_writer(session, pattern) : NULL;
    if (!writer) return write_once(session, &settings, pattern, COMM_FILE_REPLACE);
    TRY(ensure_open(writer, session));
    return format_dump_frame_write(session, &settings, writer->file);
}
