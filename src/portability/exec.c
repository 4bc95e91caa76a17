/* Creates and destroys execution spaces, and passes calls on to their drivers. */
#include "base/memory.h"
#include "portability/observe.h"

#include <math.h>
#include <stdlib.h>

static bool is_gpu_backend(const char *backend) {
    return port_gpu_backend() && strcmp(backend, port_gpu_backend()) == 0;
}

bool port_backend_is_for_gpus(const char *backend) {
    return strstr(PORT_GPU_BACKENDS, backend) != NULL;
}

bool port_backend_available(const char *backend) {
    return is_gpu_backend(backend) || port_host_find_threads(backend);
}

#define MACHINE_CASE(name, target, unused) \
    case target:                           \
        return port_machine_##name();

static PortMachine machine_of(PortTarget target) {
    switch (target) {
        PORT_EACH_TARGET(MACHINE_CASE, )
    default:
        abort();
    }
}

static Status start(PortExec *exec, PortOptions options) {
    TRY(port_tool_load(&exec->is_observed));
    if (!options.backend)
        options.backend =
            port_gpu_count() > 0 ? port_gpu_backend() : port_host_find_threads(NULL)->name;
    if (!port_backend_available(options.backend))
        return BAD_INPUT("This build has no back end '%s'", options.backend);
    const bool gpu = is_gpu_backend(options.backend);
    TRY(gpu ? port_gpu_start(exec, &options) : port_host_start(exec, &options));
#if defined(PORT_DEBUG) && defined(PORT_HAVE_SCALAR)
    exec->on_device |= exec->target == PORT_SIMT; /* see PORT_ACTS_AS_DEVICE in target.h */
#endif
    if (!exec->on_device) return STATUS_OK;

    /* A device has a second execution space, for work on the host. */
    if (gpu) options.backend = port_host_find_threads(NULL)->name;
    options.isa = "auto";
    options.profiles = false;
    TRY(port_exec_create(&options, &exec->state->host_exec));
    exec->threads = exec->state->host_exec->threads;
    return STATUS_OK;
}

/* Many threads would queue for their GPU's driver if each launch went to it. And since sharers
 * often wait, each plans for twice an even share of the cores, which suited an H100 best. */
static void share(PortExec *exec, int sharers) {
    enum { MANY = 8 };
    const double part = exec->wide_teams && sharers > 2 ? 2.0 / sharers : 1;
    exec->holds_launches = sharers >= MANY && (exec->state->can_hold || exec->target == PORT_SIMT);
    exec->own_cores = (int)fmax(part * exec->cores, 1);
}

Status port_exec_create(const PortOptions *options, PortExec **exec) {
    PortExec *created = BASE_NEW(PortExec, 1);
    struct PortBackend *state = created->state = BASE_NEW(struct PortBackend, 1);
    *exec = NULL;
    Status status = start(created, *options);
    if (status) {
        port_exec_destroy(created);
        return status;
    }
    state->machine = machine_of(created->target);
    state->mark = state->driver->event_create(false);
    created->idle_cores = options->idle_cores;
    created->layout = state->machine.layout;
    if (!created->warp) created->warp = state->machine.warp;
    created->wide_teams = state->machine.wide_teams;
    share(created, options->sharers);
    created->is_profiled = options->profiles;
    created->is_observed |= options->profiles;
    if (options->profiles) state->profiler = port_profiler_create(created);
    *exec = created;
    return STATUS_OK;
}

void port_exec_destroy(PortExec *exec) {
    if (!exec) return;
    struct PortBackend *state = exec->state;
    if (state->driver) {
        port_exec_fence(exec);
        port_profiler_destroy(state->profiler);
        if (state->mark) state->driver->event_destroy(state->mark);
        state->driver->destroy(exec);
    }
    port_exec_destroy(state->host_exec);
    free(state);
    free(exec);
}

PortExec *port_exec_host(PortExec *exec) {
    return exec->on_device ? exec->state->host_exec : exec;
}

void port_exec_fence(PortExec *exec) {
    exec->state->driver->fence(exec);
}

void port_exec_mark(PortExec *exec) {
    exec->state->driver->event_record(exec, exec->state->mark);
}

void port_exec_wait_mark(PortExec *exec) {
    exec->state->driver->event_wait(exec, exec->state->mark);
}

void port_exec_gate(PortExec *exec, const int64_t *shut_from, int64_t ticket) {
    struct PortBackend *state = exec->state;
    if (!shut_from && state->gate.shut_from) port_profiler_leave_gate(exec);
    if (shut_from && !state->gate.shut_from && state->post) *state->post = ticket - 1;
    state->gate = (PortGate){shut_from, ticket, state->post};
}

int64_t port_exec_await_gate(PortExec *exec, int64_t ticket) {
    return exec->state->gate.shut_from ? exec->state->driver->await_gate(exec, ticket) : INT64_MAX;
}

void port_launch_refuse(const PortExec *exec) {
    base_die("this program has no kernels for %s: it was compiled with the portability/config.h of "
             "another build of the library",
             exec->isa);
}

PortQuota port_exec_quota(PortExec *exec) {
    return exec->state->driver->quota(exec);
}

int64_t port_exec_gpu_id(PortExec *exec) {
    return exec->state->gpu ? port_exec_quota(exec).pools[0].id : 0;
}

int64_t port_exec_free_bytes(PortExec *exec) {
    const PortQuota quota = port_exec_quota(exec);
    double least = 1e18;
    for (int k = 0; k < quota.pool_count; k++) least = fmin(least, quota.pools[k].free_bytes);
    return (int64_t)least;
}

int64_t port_exec_peak_bytes(PortExec *exec, PortSpace space) {
    if (space == PORT_SPACE_HOST || space == PORT_SPACE_PINNED) exec = port_exec_host(exec);
    if (space == PORT_SPACE_DEVICE && !exec->on_device) return 0;
    return exec->state->usage.peak;
}

size_t port_exec_scratch_limit(const PortExec *exec) {
    return exec->state->scratch_limit;
}
