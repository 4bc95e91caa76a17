#include "io/session.h"

#include "base/memory.h"
#include "io/geometry.h"
#include "io/log.h"
#include "io/output.h"
#include "io/report.h"
#include "io/restart.h"
#include "io/run.h"
#include "io/script.h"
#include "io/thermo.h"

#include <stdlib.h>

static void create_simulation(IoSession *session, PortExec *exec, Comm *comm,
                              const MdOptions *options) {
    session->simulation = md_simulation_create(exec, comm, options);
    session->system = session->simulation->system;
    session->thermo = io_thermo_create();
    session->run = BASE_NEW(IoRun, 1);
    session->geometry = io_geometry_create();
}

/* Leaves only what `clear` keeps. */
static void destroy_simulation(IoSession *session) {
    while (session->outputs) io_output_remove(session, session->outputs);
    io_resumed_destroy(session->resumed);
    io_geometry_destroy(session->geometry);
    free(session->run);
    io_thermo_destroy(session->thermo);
    md_simulation_destroy(session->simulation);
    *session = (IoSession){.script = session->script,
                           .files = session->files,
                           .log = session->log,
                           .report = session->report};
}

IoSession *io_session_create(PortExec *exec, Comm *comm, const MdOptions *options) {
    IoSession *session = BASE_NEW(IoSession, 1);
    session->script = io_script_create();
    session->files = BASE_NEW(IoFiles, 1);
    session->files->comm = comm;
    session->log = io_log_create(session->files);
    create_simulation(session, exec, comm, options);
    return session;
}

void io_session_destroy(IoSession *session) {
    destroy_simulation(session);
    io_report_destroy(session->report);
    io_log_destroy(session->log);
    io_files_clear(session->files);
    free(session->files);
    io_script_destroy(session->script);
    free(session);
}

void io_session_clear(IoSession *session) {
    PortExec *exec = session->system->exec;
    Comm *comm = session->system->comm;
    const MdOptions options = session->system->options;
    destroy_simulation(session);
    create_simulation(session, exec, comm, &options);
}

Status io_session_run_text(IoSession *session, const char *name, const char *text) {
    return io_script_run(session, name, text);
}
