/* dump, dump_modify, undump and write_dump. */
#include "base/memory.h"
#include "io/commands.h"
#include "io/dump/frame.h"
#include "io/dump/torn.h"
#include "io/geometry.h"
#include "io/log.h"
#include "io/output.h"
#include "io/run.h"
#include "io/step_name.h"
#include "io/text.h"
#include "md/step/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    IoOutput output;
    IoDumpSettings settings;
    char *pattern;
    IoFileEntry *claim;
    CommFile *file;     /* from the first run on, unless each frame has its own */
    int64_t written_at; /* the last step that was due, or -1 */
} Dump;

static const char dump_kind[] = "dump";

static void cut_torn_frame(IoSession *session, const IoDumpSettings *settings, const char *path,
                           CommFile *file) {
    Comm *comm = session->system->comm;
    const int64_t size = comm_file_size(file);
    if (!size || !settings->header) return;
    int64_t kept =
        comm_rank(comm)
            ? 0
            : io_dump_size_without_torn_frame(path, size, settings->style >= IO_DUMP_XYZ);
    comm_broadcast(comm, &kept, sizeof kept, 0);
    if (kept < size) comm_file_rewind(file, kept);
    if (comm_file_size(file) < size)
        io_log_warn(session->log,
                    "cut an incomplete frame of %" PRId64 " bytes off the end of '%s'", size - kept,
                    path);
}

/* `mode` applies unless the dump appends. */
static Status open_file(IoSession *session, const IoDumpSettings *settings, const char *path,
                        CommFileMode mode, CommFile **file) {
    TRY(comm_file_open(session->system->comm, path, settings->append ? COMM_FILE_APPEND : mode,
                       file));
    cut_torn_frame(session, settings, path, *file);
    return STATUS_OK;
}

/* For a file that holds just this frame, or gains it. */
static Status write_once(IoSession *session, const IoDumpSettings *settings, const char *pattern,
                         CommFileMode mode) {
    char *path = io_step_name_expand(pattern, session->system->step, settings->pad);
    CommFile *file = NULL;
    Status status = io_files_add_output(session->files, path, IO_FILE_DUMP, NULL);
    if (!status) status = open_file(session, settings, path, mode, &file);
    free(path);
    return status ? status : comm_file_close(file, io_dump_frame_write(session, settings, file));
}

static bool needs_opening(const Dump *dump) {
    return !dump->file && !strchr(dump->pattern, '*');
}

static Status ensure_open(Dump *dump, IoSession *session) {
    if (!needs_opening(dump)) return STATUS_OK;
    /* A later line may have turned out to read the file. */
    TRY(io_files_check_output(session->files, dump->pattern, IO_FILE_DUMP));
    return open_file(session, &dump->settings, dump->pattern, COMM_FILE_TRUNCATE, &dump->file);
}

static int64_t next_frame(Dump *dump, IoSession *session, int64_t step) {
    const bool now = step == session->system->step;
    if (now && dump->settings.first && dump->written_at < 0) return step;
    /* A run starts on the step on which the last one ended. */
    const bool repeats = now && step == dump->written_at;
    if (session->minimize.ends_early && !(repeats && step == session->system->run_first))
        return step;
    return io_schedule_next(&dump->settings.schedule, session, step + repeats);
}

/* The first run opens the file even if it has no frame for it, so that no older frames stay. */
static int64_t dump_next_step(IoOutput *output, IoSession *session, int64_t step) {
    Dump *dump = (Dump *)output;
    return needs_opening(dump) ? step : next_frame(dump, session, step);
}

static Status dump_write(IoOutput *output, IoSession *session) {
    Dump *dump = (Dump *)output;
    IoDumpSettings *settings = &dump->settings;
    const int64_t step = session->system->step;
    const bool due = !needs_opening(dump) || next_frame(dump, session, step) == step;
    TRY(base_status_prefix(io_schedule_check(&settings->schedule), "dump %s: ", output->id));
    TRY(ensure_open(dump, session));
    if (due) dump->written_at = step;
    if (!due || step < settings->delay) return STATUS_OK;
    if (!dump->file) return write_once(session, settings, dump->pattern, COMM_FILE_TRUNCATE);
    Status status = io_dump_frame_write(session, settings, dump->file);
    if (!status) return STATUS_OK;
    status = comm_file_close(dump->file, status);
    dump->file = NULL;
    return status;
}

static void dump_destroy(IoOutput *output, IoSession *session) {
    Dump *dump = (Dump *)output;
    /* A network file system may report a failed write only now, when there is no caller to tell. */
    Status status = dump->file ? comm_file_close(dump->file, STATUS_OK) : STATUS_OK;
    if (status && comm_rank(session->system->comm) == 0) base_die("%s", status->message);
    base_status_destroy(status);
    base_status_destroy(io_schedule_check(&dump->settings.schedule));
    io_files_release(dump->claim);
    free(dump->pattern);
    free(dump);
}

static const IoOutputStyle dump_style = {
    .kind = dump_kind,
    .next_step = dump_next_step,
    .write = dump_write,
    .destroy = dump_destroy,
};

/* In LAMMPS, the name's ending chooses the encoding. */
static Status take_file_name(const IoSession *session, IoWords *words, const char **pattern) {
    TRY(io_step_name_take_output(words, session->files, IO_FILE_DUMP, pattern));
    const char *ending = strrchr(*pattern, '.');
    if (ending && io_text_is_among(ending, ".gz .zst .bin .lammpsbin"))
        return io_words_refuse(words, "a compressed or binary dump ('%s')", ending);
    return STATUS_OK;
}

Status io_command_dump(IoSession *session, IoWords *words) {
    IoDumpSettings settings = io_dump_settings_create(words->style);
    const char *pattern = NULL;
    TRY(io_schedule_take(words, 1, &settings.schedule));
    TRY(take_file_name(session, words, &pattern));
    if (settings.style == IO_DUMP_CUSTOM) TRY(io_columns_take(words, NULL, &settings.custom));
    TRY(io_words_end(words));
    TRY(io_geometry_require_box(session));
    if (io_output_find(session, dump_kind, words->id))
        return base_fail(STATUS_BAD_INPUT, "there is already a dump '%s': undump it first",
                         words->id);

    Dump *dump = BASE_NEW(Dump, 1);
    *dump = (Dump){{.style = &dump_style}, settings, base_format("%s", pattern), .written_at = -1};
    io_output_add(session, words->id, &dump->output);
    return io_files_add_output(session->files, pattern, IO_FILE_DUMP, &dump->claim);
}

static Status fail_unknown(const char *id) {
    return base_fail(STATUS_BAD_INPUT, "there is no dump '%.80s'", id);
}

Status io_command_dump_modify(IoSession *session, IoWords *words) {
    const char *id = NULL;
    TRY(io_words_text(words, "the dump's ID", &id));
    /* Further on in the script, the ID may belong to another dump. */
    Dump *dump = words->looking_ahead ? NULL : (Dump *)io_output_find(session, dump_kind, id);
    if (!dump && !words->looking_ahead) return fail_unknown(id);
    IoDumpSettings settings = dump ? dump->settings : io_dump_settings_create("custom");
    TRY(io_dump_settings_modify(words, dump ? session->system : NULL, &settings));
    if (dump) dump->settings = settings;
    return STATUS_OK;
}

Status io_command_undump(IoSession *session, IoWords *words) {
    const char *id = NULL;
    TRY(io_words_text(words, "the dump's ID", &id));
    TRY(io_words_end(words));
    IoOutput *output = io_output_find(session, dump_kind, id);
    if (!output) return fail_unknown(id);
    io_output_remove(session, output);
    return STATUS_OK;
}

/* Computes the pair forces, if the frame shows them and no run has left them. */
static Status provide_forces(MdSimulation *simulation, const IoDumpSettings *settings) {
    if (simulation->pair_state == MD_PAIR_NOT_GIVEN || simulation->system->tallied != MD_TALLY_NONE)
        return STATUS_OK;
    const IoColumns columns = io_dump_settings_columns(settings);
    for (int c = 0; c < columns.count; c++)
        if (columns.column[c]->quantity == IO_COLUMN_FORCE)
            return base_status_prefix(md_run_setup_forces(simulation, 0, MD_TALLY_TENSOR),
                                      "cannot compute the forces: ");
    return STATUS_OK;
}

/* The dump that writes all its frames to this file, or NULL. */
static Dump *find_writer(const IoSession *session, const char *path) {
    for (IoOutput *output = session->outputs; output && !strchr(path, '*'); output = output->next)
        if (output->style == &dump_style && !strcmp(((Dump *)output)->pattern, path))
            return (Dump *)output;
    return NULL;
}

Status io_command_write_dump(IoSession *session, IoWords *words) {
    const char *style = NULL, *pattern = NULL;
    TRY(io_words_group(words));
    TRY(io_dump_take_style(words, &style));
    IoDumpSettings settings = io_dump_settings_create(style);
    TRY(take_file_name(session, words, &pattern));
    if (settings.style == IO_DUMP_CUSTOM) TRY(io_columns_take(words, "modify", &settings.custom));
    TRY(io_geometry_require_box(session));
    if (io_words_accept(words, "modify"))
        TRY(io_dump_settings_modify(words, session->system, &settings));
    TRY(io_words_end(words));

    TRY(provide_forces(session->simulation, &settings));
    /* In LAMMPS, write_data and write_restart wrap the atoms into the box. */
    settings.pbc |= session->run->saved;
    Dump *writer = settings.append ? find_writer(session, pattern) : NULL;
    if (!writer) return write_once(session, &settings, pattern, COMM_FILE_REPLACE);
    TRY(ensure_open(writer, session));
    return io_dump_frame_write(session, &settings, writer->file);
}
