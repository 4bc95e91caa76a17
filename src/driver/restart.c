#include "driver/restart.h"

#include "base/memory.h"
#include "driver/run.h"
#include "formats/text/text.h"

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
    int64_t last_step; /* the last step written, or -1 */
} Periodic;

/* The ids of the two outputs: that with one file name, and that with two. */
static const char *const periodic_ids[] = {"series", "alternating"};

Status driver_restart_write(DriverSession *session, const char *pattern, bool announce) {
    const MdSystem *system = session->system;
    const FormatRestart restart = {.simulation = session->simulation,
                                   .saved_fixes = &session->saved_fixes};
    char *path = format_step_name_expand(pattern, system->step, 0);
    Status status = format_files_add_output(session->files, path, FORMAT_FILE_SAVE, NULL);
    if (!status) status = format_restart_write(&restart, path);
    if (!status && announce)
        driver_log_printf(session->log, "Wrote restart file %s at step %" PRId64 "\n", path,
                          system->step);
    free(path);
    return status;
}

/* As in LAMMPS, none is written on a run's first step. */
static int64_t periodic_next_step(DriverOutput *output, DriverSession *session, int64_t step) {
    if (session->run->ends_early) return step;
    const int64_t first = session->system->run_first;
    return driver_schedule_next(&((Periodic *)output)->schedule, session,
                                step > first ? step : first + 1);
}

static Status write_next(Periodic *periodic, DriverSession *session, bool announce) {
    TRY(driver_restart_write(session, periodic->names[periodic->turn], announce));
    periodic->turn = (periodic->turn + 1) % periodic->name_count;
    periodic->last_step = session->system->step;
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
    if (periodic->last_step == session->system->step)
        periodic->turn = (periodic->turn + 1) % periodic->name_count;
    return write_next(periodic, session, true);
}

static int distinct_names(const Periodic *periodic) {
    return strcmp(periodic->names[0], periodic->names[1]) ? periodic->name_count : 1;
}

static Status periodic_relocate(DriverOutput *output, DriverSession *session) {
    Periodic *periodic = (Periodic *)output;
    for (int k = 0; k < distinct_names(periodic); k++)
        TRY(format_files_renew(session->files, periodic->names[k], FORMAT_FILE_SAVE,
                               &periodic->claims[k]));
    return STATUS_OK;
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
    .relocate = periodic_relocate,
    .destroy = periodic_destroy,
};

Status driver_restart_start(DriverSession *session, DriverSchedule schedule,
                            const char *const names[2], int count) {
    Periodic *periodic = BASE_NEW(Periodic, 1);
    *periodic =
        (Periodic){{.style = &periodic_style}, schedule, .name_count = count, .last_step = -1};
    periodic->names[0] =
        base_format("%s%s", names[0], count == 1 && !strchr(names[0], '*') ? ".*" : "");
    periodic->names[1] = base_format("%s", names[1]);
    driver_output_add(session, periodic_ids[count - 1], &periodic->output);
    for (int k = 0; k < distinct_names(periodic); k++)
        TRY(format_files_add_output(session->files, periodic->names[k], FORMAT_FILE_SAVE,
                                    &periodic->claims[k]));
    return STATUS_OK;
}

void driver_restart_stop(DriverSession *session) {
    for (int k = 0; k < BASE_LENGTH(periodic_ids); k++) {
        DriverOutput *output = driver_output_find(session, periodic_style.kind, periodic_ids[k]);
        if (output) driver_output_remove(session, output);
    }
}

Status driver_restart_read(DriverSession *session, const char *path) {
    const MdSystem *system = session->system;
    FormatRestart restart = {session->simulation, &session->saved_fixes, session->processors, NULL};
    driver_log_printf(session->log, "Reading restart file %s\n", path);
    Status status = format_restart_read(&restart, path);
    driver_log_notes(session->log, restart.notes);
    TRY(status);
    driver_log_box(session->log, &system->domain);
    driver_log_printf(session->log, "  %" PRId64 " atoms at step %" PRId64 ", in %s units\n",
                      system->atoms.total, system->step, system->units.name);
    return STATUS_OK;
}

Status driver_restart_resume_fix(DriverSession *session, MdFix *fix) {
    const char *id = fix->id;
    int count = 0;
    double *state = md_fix_state(fix, &count);
    FormatSavedFix **link = &session->saved_fixes;
    while (*link &&
           (strcmp((*link)->id, id) != 0 || strcmp((*link)->style, fix->style->syntax.name) != 0))
        link = &(*link)->next;
    const FormatSavedFix *saved = *link;
    if (!saved) return STATUS_OK;
    if (saved->count == count)
        memcpy(state, saved->state, (size_t)count * sizeof(double));
    else if (!fix->style->read_old_state ||
             !fix->style->read_old_state(fix, session->system, saved->state, saved->count))
        return BAD_INPUT("the restart file holds %d values for fix %s, which now has %d: give it "
                         "its old settings, or a new ID to start it afresh",
                         saved->count, id, count);
    driver_log_printf(session->log, "Fix %s (%s) goes on from its state in the restart file\n", id,
                      saved->style);
    format_saved_fix_remove(link);
    return STATUS_OK;
}

void driver_restart_drop_unclaimed(DriverSession *session) {
    MdAtoms *atoms = &session->system->atoms;
    for (MdProperty *property = atoms->properties, *next; property; property = next) {
        next = property->next;
        if (!property->unclaimed) continue;
        driver_log_warn(session->log, "the restart file's state of %s is dropped: %s",
                        property->name,
                        property->atoms == atoms->total ? "nothing has that ID and style"
                                                        : "the number of atoms has changed");
        md_atoms_remove_property(atoms, property);
    }
    while (session->saved_fixes) {
        driver_log_warn(
            session->log,
            "the restart file's state of fix %s (%s) is dropped: no fix has that ID and style",
            session->saved_fixes->id, session->saved_fixes->style);
        format_saved_fix_remove(&session->saved_fixes);
    }
}
