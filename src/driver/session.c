#include "driver/session.h"

#include "base/memory.h"
#include "driver/report.h"
#include "driver/run.h"
#include "driver/thermo.h"

#include <stdlib.h>
#include <string.h>

DriverRegion **driver_region_link(DriverSession *session, const char *name) {
    DriverRegion **link = &session->regions;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    return link;
}

Status driver_region_find(DriverSession *session, const char *name, MdRegion *region) {
    const DriverRegion *named = name ? *driver_region_link(session, name) : NULL;
    *region = named ? named->region : (MdRegion){0};
    return named || !name ? STATUS_OK : BAD_INPUT("there is no region '%.80s'", name);
}

void driver_region_remove(DriverRegion **link) {
    DriverRegion *region = *link;
    *link = region->next;
    md_region_destroy(&region->region);
    free(region->name);
    free(region);
}

static void create_simulation(DriverSession *session, PortExec *exec, Comm *comm,
                              const MdOptions *options) {
    session->simulation = md_simulation_create(exec, comm, options);
    session->system = session->simulation->system;
    session->thermo = driver_thermo_create();
    session->run = BASE_NEW(DriverRun, 1);
    session->lattice = md_lattice_create(MD_LATTICE_NONE);
    base_status_destroy(md_lattice_finish(&session->lattice, 1, false, false));
    session->minimize = md_minimize_defaults();
    session->timer = driver_timer_default();
}

/* Leaves only what `clear` keeps. */
static void destroy_simulation(DriverSession *session) {
    while (session->outputs) driver_output_remove(session, session->outputs);
    while (session->saved_fixes) format_saved_fix_remove(&session->saved_fixes);
    while (session->regions) driver_region_remove(&session->regions);
    free(session->run);
    driver_thermo_destroy(session->thermo);
    md_simulation_destroy(session->simulation);
    DriverSession kept = {.script = session->script,
                          .variable = session->variable,
                          .atom_variable = session->atom_variable,
                          .is_atom_variable = session->is_atom_variable,
                          .files = session->files,
                          .log = session->log,
                          .report = session->report,
                          .interrupt = session->interrupt,
                          .partition = session->partition,
                          .outlives_errors = session->outlives_errors,
                          .shows_rebuilds = session->shows_rebuilds};
    memcpy(kept.peaks, session->peaks, sizeof kept.peaks);
    *session = kept;
}

DriverSession *driver_session_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    DriverSession *session = BASE_NEW(DriverSession, 1);
    session->files = BASE_NEW(FormatFiles, 1);
    session->files->comm = comm;
    session->log = driver_log_create(session->files);
    create_simulation(session, exec, comm, options);
    return session;
}

void driver_session_destroy(DriverSession *session) {
    destroy_simulation(session);
    driver_report_destroy(session->report);
    driver_log_destroy(session->log);
    format_files_clear(session->files);
    free(session->files);
    free(session);
}

void driver_session_clear(DriverSession *session) {
    PortExec *exec = session->system->exec;
    Comm *comm = session->system->comm;
    const MdOptions options = session->system->options;
    destroy_simulation(session);
    create_simulation(session, exec, comm, &options);
}
