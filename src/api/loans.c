#include "api/loans.h"

#include "api/values.h"
#include "base/memory.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>

/* The layout and the codes that the DLPack specification lays down. */
struct DLManagedTensor {
    struct {
        void *data;
        int32_t device_type, device_id, dimensions;
        uint8_t code, bits;
        uint16_t lanes;
        int64_t *shape, *strides;
        uint64_t byte_offset;
    } tensor;
    void *context;
    void (*deleter)(struct DLManagedTensor *self);
};
enum { DL_CPU = 1, DL_CUDA = 2, DL_ROCM = 10, DL_INTEGER = 0, DL_FLOAT = 2 };

typedef struct ApiLoan {
    struct DLManagedTensor managed;
    PortView view;
    int64_t shape[2];
    atomic_bool is_returned;
    struct ApiLoan *next;
} ApiLoan;

enum { POSITIONS, VELOCITIES, FORCES, IDS, ARRAYS };
static const char *const names[ARRAYS + 1] = {"positions", "velocities", "forces", "ids"};

static PortView *array_of(const minimd *job, int kind) {
    MdAtoms *atoms = &job->session->system->atoms;
    return (PortView *[]){&atoms->x.any, &atoms->v.any, &atoms->f.any, &atoms->id.any}[kind];
}

/* The simulation may be running on another thread, so this leaves the memory to its next call. */
static void give_back(struct DLManagedTensor *managed) {
    minimd *job = managed->context;
    atomic_store(&((ApiLoan *)managed)->is_returned, true);
    api_job_release(job);
}

Status api_loans_lend(minimd *job, const char *name, struct DLManagedTensor **tensor) {
    int kind = 0;
    while (kind < ARRAYS && strcmp(name, names[kind]) != 0) kind++;
    if (kind == ARRAYS) return format_text_unknown("array to lend", name, names);
    PortExec *exec = job->machine.exec;
    const int device = !exec->on_device                 ? DL_CPU
                       : !strcmp(exec->backend, "cuda") ? DL_CUDA
                       : !strcmp(exec->backend, "hip")  ? DL_ROCM
                                                        : 0;
    if (!device) return BAD_INPUT("the %s back end cannot lend its arrays", exec->backend);
    const MdSystem *system = job->session->system;
    TRY(api_require_box(system));
    /* Computing the forces may sort the atoms, so any loan does that first, if it can. */
    Status status = api_update_forces(job);
    if (status && kind == FORCES) return status;
    base_status_destroy(status);
    api_loans_collect(job);
    port_exec_fence(exec);

    ApiLoan *loan = BASE_NEW(ApiLoan, 1);
    *loan = (ApiLoan){.view = port_view_share(*array_of(job, kind)),
                      .shape = {system->atoms.count, 3},
                      .next = job->loans};
    loan->managed = (struct DLManagedTensor){
        {loan->view.data, device, exec->on_device ? job->machine.device : 0, kind == IDS ? 1 : 2,
         kind == IDS ? DL_INTEGER : DL_FLOAT, (uint8_t)(8 * loan->view.element_size), 1,
         loan->shape, loan->view.stride, 0},
        job,
        give_back};
    job->loans = loan;
    atomic_fetch_add(&job->other_users, 1);
    *tensor = &loan->managed;
    return STATUS_OK;
}

void api_loans_collect(minimd *job) {
    for (ApiLoan **link = &job->loans, *loan; (loan = *link);) {
        if (!atomic_load(&loan->is_returned)) {
            link = &loan->next;
            continue;
        }
        *link = loan->next;
        port_view_destroy(&loan->view);
        free(loan);
    }
}

void api_loans_detach(minimd *job) {
    api_loans_collect(job);
    for (const ApiLoan *loan = job->loans; loan; loan = loan->next)
        for (int kind = 0; kind < ARRAYS; kind++) {
            PortView *array = array_of(job, kind);
            if (!array->data || array->data != loan->view.data) continue;
            const PortView copy = port_view_twin(job->machine.exec, *array);
            port_view_deep_copy(job->machine.exec, copy, *array);
            port_view_destroy(array);
            *array = copy;
        }
}
