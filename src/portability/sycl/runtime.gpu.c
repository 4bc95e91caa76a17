/* What gpu/runtime.h asks for, through SYCL 2020. The stream is a queue that keeps its order. */
#include "portability/gpu/gpu.h"
#include "portability/gpu/shim.h"
#include "portability/sycl/devices.h"

#include <math.h>

struct PortRuntime {
    sycl::queue queue;
    sycl::event latest; /* of what was last put into the queue */
};

typedef struct {
    sycl::event event;
    bool is_timed;
} Event;

/* No exception may reach the C code that calls these functions. */
template <typename Call> static auto checked(const PortExec *exec, Call call) {
    try {
        return call();
    } catch (const std::exception &error) {
        port_gpu_fail(exec, error.what());
    }
}

static void fail_later(sycl::exception_list errors) {
    for (const std::exception_ptr &error : errors)
        checked(NULL, [&] { std::rethrow_exception(error); });
}

static sycl::queue &queue_of(const PortExec *exec) {
    return exec->state->runtime->queue;
}

template <typename Call> static void enqueue(PortExec *exec, Call call) {
    checked(exec, [&] { exec->state->runtime->latest = queue_of(exec).submit(call); });
}

/* --- Devices. */

int port_gpu_count(void) {
    return checked(NULL, find_devices).gpus;
}

int port_device_count(void) {
    return (int)checked(NULL, find_devices).all.size();
}

int64_t port_gpu_id(int device) {
    const std::string name =
        checked(NULL, [&] { return name_uniquely(find_devices().all.at(device), device); });
    return port_gpu_hash(name.data(), name.size());
}

void port_gpu_describe(int number, char *text, size_t size) {
    checked(NULL, [&] {
        const sycl::device device = find_devices().all.at(number);
        const std::string lack = find_lack(device);
        snprintf(text, size, "%s, %s through %s, %.1f GiB%s%s",
                 device.get_info<info::name>().c_str(),
                 device.is_gpu()   ? "a GPU"
                 : device.is_cpu() ? "a CPU"
                                   : "an accelerator",
                 device.get_platform().get_info<sycl::info::platform::name>().c_str(),
                 (double)device.get_info<info::global_mem_size>() / (1 << 30),
                 lack.empty() ? "" : "; it lacks ", lack.c_str());
    });
}

static Status open_device(PortExec *exec, int number) {
    const std::vector<sycl::device> devices = find_devices().all;
    if (devices.empty()) return BAD_INPUT("No GPU for the sycl back end: SYCL finds no device");
    if (number < 0 || number >= (int)devices.size())
        return BAD_INPUT("There is no SYCL device %d: found %zu, counted from 0", number,
                         devices.size());
    const sycl::device &device = devices[number];
    const std::string name = device.get_info<info::name>(), lack = find_lack(device);
    if (!lack.empty())
        return BAD_INPUT("SYCL device %d, %s, lacks %s", number, name.c_str(), lack.c_str());

    const sycl::property_list properties = {sycl::property::queue::in_order(),
                                            sycl::property::queue::enable_profiling()};
    exec->state->runtime =
        new PortRuntime{sycl::queue(device, fail_later, properties), sycl::event()};
    exec->state->scratch_limit = device.get_info<info::local_mem_size>();
    exec->target = PORT_SYCL;
    exec->isa = "sub-groups of " PORT_STRING(PORT_WARP);
    exec->cores = count_cores(device);
    exec->warp = PORT_WARP;
    snprintf(exec->device_name, sizeof exec->device_name, "%s", name.c_str());
    return STATUS_OK;
}

Status port_runtime_open(PortExec *exec, int device) {
    return checked(NULL, [&] { return open_device(exec, device); });
}

void port_runtime_close(PortExec *exec) {
    delete exec->state->runtime;
}

double port_runtime_joules(PortExec *) {
    return (double)NAN;
}

/* --- Memory. */

void *port_runtime_allocate(PortExec *exec, PortSpace space, size_t bytes) {
    using sycl::usm::alloc;
    const alloc kind = space == PORT_SPACE_PINNED   ? alloc::host
                       : space == PORT_SPACE_SHARED ? alloc::shared
                                                    : alloc::device;
    return checked(
        exec, [&] { return sycl::aligned_alloc(PORT_VECTOR_BYTES, bytes, queue_of(exec), kind); });
}

void port_runtime_release(PortExec *exec, PortSpace, void *memory, size_t) {
    checked(exec, [&] { sycl::free(memory, queue_of(exec)); });
}

/* SYCL 2020 does not tell what other processes hold. */
int64_t port_runtime_free_bytes(PortExec *exec) {
    const auto total = [&] {
        return queue_of(exec).get_device().get_info<info::global_mem_size>();
    };
    return (int64_t)checked(exec, total) - exec->state->usage.held;
}

PortSpace port_runtime_space_of(PortExec *exec, const void *memory) {
    const sycl::usm::alloc kind =
        checked(exec, [&] { return sycl::get_pointer_type(memory, queue_of(exec).get_context()); });
    if (kind == sycl::usm::alloc::device) return PORT_SPACE_DEVICE;
    return kind == sycl::usm::alloc::host ? PORT_SPACE_PINNED : PORT_SPACE_HOST;
}

void port_runtime_zero(PortExec *exec, void *memory, size_t bytes) {
    enqueue(exec, [&](sycl::handler &handler) { handler.memset(memory, 0, bytes); });
}

void port_runtime_copy(PortExec *exec, void *to, const void *from, size_t bytes) {
    enqueue(exec, [&](sycl::handler &handler) { handler.memcpy(to, from, bytes); });
}

/* --- Launches and the queue. */

void port_runtime_start(PortExec *exec, const void *kernel, PortGrid grid,
                        const void *const *parameters) {
    enqueue(exec,
            [&](sycl::handler &handler) { ((PortSyclKernel *)kernel)(handler, grid, parameters); });
}

void port_runtime_submit(PortExec *) {
}

void port_runtime_fence(PortExec *exec) {
    checked(exec, [&] { queue_of(exec).wait_and_throw(); });
}

/* SYCL promises neither that a kernel starts nor that the host sees its writes, before a wait. */
bool port_runtime_is_idle(PortExec *exec) {
    port_runtime_fence(exec);
    return true;
}

void port_exec_enter(PortExec *) {
}

void *port_exec_stream(PortExec *exec) {
    return exec->state->runtime ? &queue_of(exec) : NULL;
}

/* The one queue serves as the second stream too. */
void *port_exec_fork(PortExec *exec) {
    return port_exec_stream(exec);
}

void port_exec_join(PortExec *) {
}

/* --- Events. SYCL has them only for commands, so a timed one gets an empty kernel. */

void *port_runtime_event_create(bool timed) {
    return new Event{sycl::event(), timed};
}

void port_runtime_event_destroy(void *event) {
    delete (Event *)event;
}

void port_runtime_event_record(PortExec *exec, void *event) {
    if (((Event *)event)->is_timed)
        enqueue(exec, [](sycl::handler &handler) { handler.single_task([] {}); });
    ((Event *)event)->event = exec->state->runtime->latest;
}

void port_runtime_event_wait(PortExec *exec, void *event) {
    checked(exec, [&] { ((Event *)event)->event.wait_and_throw(); });
}

static uint64_t nanoseconds(void *event) {
    return ((Event *)event)->event.get_profiling_info<sycl::info::event_profiling::command_end>();
}

double port_runtime_event_seconds(void *from, void *to) {
    return 1e-9 * (double)checked(NULL, [&] { return nanoseconds(to) - nanoseconds(from); });
}
