#include "driver/dump.h"

#include "base/memory.h"
#include "driver/atom_values.h"
#include "driver/run.h"
#include "formats/text/text.h"
#include "md/step/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* `mode` applies unless the dump appends. Then any incomplete frame at the end is cut off first. */
static Status open_file(FormatDumpWriter *writer, DriverSession *session,
                        const DriverDumpSettings *settings, const char *path, CommFileMode mode,
                        CommFile **file) {
    Comm *comm = session->system->comm;
    TRY(comm_file_open(comm, path, settings->append ? COMM_FILE_APPEND : mode, file));
    int64_t cut = 0;
    Status status = format_dump_writer_take_file(writer, &settings->frame, *file, path, &cut);
    if (status) {
        status = comm_file_close(*file, status);
        *file = NULL;
    } else if (cut) {
        driver_log_warn(session->log,
                        "cut an incomplete frame of %" PRId64 " bytes off the end of '%s'", cut,
                        path);
    }
    return status;
}

/* The values and the region that a frame's settings name. */
typedef struct {
    FormatDumpInputs inputs;
    MdAtomColumn columns[FORMAT_MAX_VALUES];
} Lookup;

/* If `lookup` is NULL, it only checks the names. */
static Status look_up(DriverSession *session, const DriverDumpSettings *settings, Lookup *lookup) {
    const FormatColumns values = format_dump_values(&settings->frame);
    for (int c = 0; c < values.count; c++) {
        if (values.column[c].quantity != FORMAT_COLUMN_NAMED) continue;
        if (lookup) lookup->columns[c].group = settings->frame.group;
        TRY(driver_atom_column(session, values.column[c].name,
                               lookup ? &lookup->columns[c] : NULL));
        if (lookup) lookup->inputs.named[c] = lookup->columns[c].values.lean;
    }
    if (!*settings->region) return STATUS_OK;
    return driver_region_find(session, settings->region,
                              lookup ? &lookup->inputs.region : &(MdRegion){0});
}

Status driver_dump_check(DriverSession *session, const DriverDumpSettings *settings) {
    return look_up(session, settings, NULL);
}

/* Starts a frame in a file that is opened just for it. */
static Status start_in_own_file(FormatDumpWriter *writer, DriverSession *session,
                                const DriverDumpSettings *settings, const FormatDumpInputs *inputs,
                                const char *pattern, CommFileMode mode) {
    char *path = format_step_name_expand(pattern, session->system->step, settings->pad);
    CommFile *file = NULL;
    Status status = format_files_add_output(session->files, path, FORMAT_FILE_DUMP, NULL);
    if (!status) status = open_file(writer, session, settings, path, mode, &file);
    free(path);
    if (!status) format_dump_writer_start(writer, &settings->frame, inputs, true);
    return status;
}

/* Starts a frame in `file`, or if that is NULL in its own, which is opened in this mode. */
static Status start_frame(FormatDumpWriter *writer, DriverSession *session,
                          const DriverDumpSettings *settings, CommFile *file, const char *pattern,
                          CommFileMode mode) {
    Lookup lookup = {0};
    Status status = look_up(session, settings, &lookup);
    if (!status && file) format_dump_writer_start(writer, &settings->frame, &lookup.inputs, false);
    if (!status && !file)
        status = start_in_own_file(writer, session, settings, &lookup.inputs, pattern, mode);
    for (int c = 0; c < FORMAT_MAX_VALUES; c++) md_atom_column_destroy(&lookup.columns[c]);
    return status;
}

static bool needs_opening(const DriverDump *dump) {
    return !dump->file && !strchr(dump->pattern, '*');
}

static Status ensure_open(DriverDump *dump, DriverSession *session) {
    if (!needs_opening(dump)) return STATUS_OK;
    /* Look-ahead may have found since then that a later line reads the file. */
    TRY(format_files_check_output(session->files, dump->pattern, FORMAT_FILE_DUMP));
    return open_file(dump->writer, session, &dump->settings, dump->pattern, COMM_FILE_TRUNCATE,
                     &dump->file);
}

static int64_t next_frame(DriverDump *dump, DriverSession *session, int64_t step) {
    const bool now = step == session->system->step;
    if (now && dump->settings.first && dump->last_step < 0) return step;
    /* A run starts on the step on which the last one ended. */
    const bool repeats = now && step == dump->last_step;
    if (session->run->ends_early && !(repeats && step == session->system->run_first)) return step;
    return driver_schedule_next(&dump->settings.schedule, session, step + repeats);
}

/* The first run opens the file even if no frame is due, so that no frames of an older job stay. */
static int64_t dump_next_step(DriverOutput *output, DriverSession *session, int64_t step) {
    DriverDump *dump = (DriverDump *)output;
    return needs_opening(dump) ? step : next_frame(dump, session, step);
}

static Status dump_collect(DriverOutput *output, bool waits) {
    DriverDump *dump = (DriverDump *)output;
    if (!waits && format_dump_writer_is_busy(dump->writer)) return STATUS_OK;
    Status status = format_dump_writer_finish(dump->writer);
    if (!status || !dump->file) return status;
    status = comm_file_close(dump->file, status);
    dump->file = NULL;
    return status;
}

static Status dump_write(DriverOutput *output, DriverSession *session) {
    TRY(dump_collect(output, true));
    DriverDump *dump = (DriverDump *)output;
    DriverDumpSettings *settings = &dump->settings;
    const int64_t step = session->system->step;
    const bool due = !needs_opening(dump) || next_frame(dump, session, step) == step;
    TRY(base_status_prefix(driver_schedule_check(&settings->schedule), "dump %s: ", output->id));
    if (needs_opening(dump))
        TRY(base_status_prefix(driver_dump_check(session, settings), "dump %s: ", output->id));
    TRY(ensure_open(dump, session));
    if (due) dump->last_step = step;
    if (!due || step < settings->delay) return STATUS_OK;
    return base_status_prefix(
        start_frame(dump->writer, session, settings, dump->file, dump->pattern, COMM_FILE_TRUNCATE),
        "dump %s: ", output->id);
}

static Status dump_relocate(DriverOutput *output, DriverSession *session) {
    DriverDump *dump = (DriverDump *)output;
    if (dump->file) return STATUS_OK;
    return format_files_renew(session->files, dump->pattern, FORMAT_FILE_DUMP, &dump->claim);
}

static void dump_destroy(DriverOutput *output, DriverSession *session) {
    DriverDump *dump = (DriverDump *)output;
    Status status = dump_collect(output, true);
    /* A network file system may report a failed write only now, when there is no caller to tell. */
    if (dump->file) status = comm_file_close(dump->file, status);
    if (status && comm_rank(session->system->comm) == 0) base_die("%s", status->message);
    base_status_destroy(status);
    format_dump_writer_destroy(dump->writer);
    base_status_destroy(driver_schedule_check(&dump->settings.schedule));
    format_files_release(dump->claim);
    free(dump->pattern);
    free(dump);
}

static const DriverOutputStyle dump_style = {
    .kind = DRIVER_DUMP,
    .next_step = dump_next_step,
    .write = dump_write,
    .collect = dump_collect,
    .relocate = dump_relocate,
    .destroy = dump_destroy,
};

/* Computes the pair forces, if the frame shows them and no run has left them. */
static Status provide_forces(MdSimulation *simulation, const FormatDumpSettings *settings) {
    if (simulation->pair_state == MD_PAIR_NOT_GIVEN || simulation->system->tallied != MD_TALLY_NONE)
        return STATUS_OK;
    const FormatColumns columns = format_dump_values(settings);
    for (int c = 0; c < columns.count; c++) {
        if (columns.column[c].quantity != FORMAT_COLUMN_FORCE) continue;
        Status status = md_run_setup_forces(simulation, 0, MD_TALLY_TENSOR);
        if (!status) status = md_simulation_find_fault(simulation);
        if (!status) status = md_thermo_measure(simulation->system, &(MdThermo){0});
        return base_status_prefix(status, "cannot compute the forces: ");
    }
    return STATUS_OK;
}

/* The dump that writes all its frames to this file, or NULL. */
static DriverDump *find_dump(const DriverSession *session, const char *path) {
    for (DriverOutput *output = session->outputs; output && !strchr(path, '*');
         output = output->next) {
        DriverDump *dump = (DriverDump *)output;
        if (output->style == &dump_style && !strcmp(dump->pattern, path) &&
            (!dump->file || format_files_is_claimed(session->files, path, dump->claim)))
            return dump;
    }
    return NULL;
}

Status driver_dump_add(DriverSession *session, const char *id, const DriverDumpSettings *settings,
                       const char *pattern) {
    if (driver_output_find(session, DRIVER_DUMP, id))
        return BAD_INPUT("there is already a dump '%s': undump it first", id);
    DriverDump *dump = BASE_NEW(DriverDump, 1);
    *dump = (DriverDump){{.style = &dump_style},
                         *settings,
                         base_format("%s", pattern),
                         .writer = format_dump_writer_create(session->system),
                         .last_step = -1};
    driver_output_add(session, id, &dump->output);
    return format_files_add_output(session->files, pattern, FORMAT_FILE_DUMP, &dump->claim);
}

Status driver_dump_write_now(DriverSession *session, DriverDumpSettings *settings,
                             const char *pattern) {
    TRY(provide_forces(session->simulation, &settings->frame));
    /* In LAMMPS, write_data and write_restart wrap the atoms into the box. */
    settings->frame.pbc |= session->run->saved;
    DriverDump *dump = settings->append ? find_dump(session, pattern) : NULL;
    if (dump) {
        TRY(dump_relocate(&dump->output, session));
        TRY(ensure_open(dump, session));
        TRY(start_frame(dump->writer, session, settings, dump->file, pattern, COMM_FILE_APPEND));
        return dump_collect(&dump->output, true);
    }
    FormatDumpWriter *writer = format_dump_writer_create(session->system);
    Status status = start_frame(writer, session, settings, NULL, pattern, COMM_FILE_REPLACE);
    if (!status) status = format_dump_writer_finish(writer);
    format_dump_writer_destroy(writer);
    return status;
}
