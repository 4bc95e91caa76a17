#include "driver/session.h"

#include "base/memory.h"
#include "driver/log.h"
#include "driver/output.h"
#include "driver/report.h"
#include "driver/run.h"
#include "driver/thermo.h"
#include "formats/restart/restart.h"
#include "script/language/geometry.h"
#include "script/language/script.h"

#include <stdlib.h>

static void create_simulation(DriverSession *session, PortExec *exec, Comm *comm,
                              const MdOptions *options) {
    session->simulation = md_simulation_create(exec, comm, options);
    session->system = session->simulation->system;
    session->thermo = driver_thermo_create();
    session->run = BASE_NEW(DriverRun, 1);
    session->geometry = script_geometry_create();
}

/* Leaves only what `clear` keeps. */
static void destroy_simulation(DriverSession *session) {
    while (session->outputs) driver_output_remove(session, session->outputs);
    format_resumed_destroy(session->resumed);
    script_geometry_destroy(session->geometry);
    free(session->run);
    driver_thermo_destroy(session->thermo);
    md_simulation_destroy(session->simulation);
    *session = (DriverSession){.script = session->script,
                               .files = session->files,
                               .log = session->log,
                               .report = session->report};
}

DriverSession *driver_session_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    DriverSession *session = BASE_NEW(DriverSession, 1);
    session->script = script_create();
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
    script_destroy(session->script);
    free(session);
}

void driver_session_clear(DriverSession *session) {
    PortExec *exec = session->system->exec;
    Comm *comm = session->system->comm;
    const MdOptions options = session->system->options;
    destroy_simulation(session);
    create_simulation(session, exec, comm, &options);
}

Status driver_session_run_text(DriverSession *session, const char *name, const char *text) {
    return script_run(session, name, text);
}
