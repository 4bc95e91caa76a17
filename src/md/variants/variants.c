#include "md/variants/variants.h"

#include "md/force/two_body.h"
#include "md/variants/verlet.h"

#include <string.h>

const MdVariant md_variants[MD_VARIANT_COUNT] = {
    {.engine = &md_engine_tuned,
     .summary = "the fastest: SIMD on CPUs, tiles on GPUs",
     .threads = true,
     .simt = true,
     .any_layout = true,
     .any_arithmetic = true,
     .pairs = MD_PAIRS_ALL,
     .lists = MD_LISTS_FULL},
    {.engine = &md_engine_portable.engine,
     .summary = "simple kernels, written once through views",
     .threads = true,
     .simt = true,
     .any_layout = true,
     .any_number_type = true,
     .pairs = MD_PAIRS_TWO_BODY,
     .lists = MD_LISTS_EITHER},
    {.engine = &md_engine_native.engine,
     .summary = "the same kernels by hand, in OpenMP and in CUDA",
     .backends = "serial, openmp, cuda, hip",
     .threads = true,
     .lists = MD_LISTS_EITHER},
    {.engine = &md_engine_ref,
     .summary = "the textbook loops, on one thread",
     .backends = "serial, openmp, pthreads",
     .any_layout = true,
     .any_number_type = true,
     .lists = MD_LISTS_HALF},
};

const MdVariant *md_variant_find(const char *name) {
    for (int k = 0; k < MD_VARIANT_COUNT; k++)
        if (strcmp(md_variants[k].engine->name, name) == 0) return &md_variants[k];
    return NULL;
}

bool md_variant_has_backend(const MdVariant *variant, const char *backend) {
    return !variant->backends || strstr(variant->backends, backend) != NULL;
}

#define IS_DOUBLE(Type) _Generic((Type)0, double : true, default : false)

static Status check_machine(const MdVariant *variant, const PortExec *exec) {
    const char *name = variant->engine->name;
    if (!md_variant_has_backend(variant, exec->backend))
        return BAD_INPUT("--kernels %s does not run on --backend %s, only on %s", name,
                         exec->backend, variant->backends);
    if (!variant->simt && exec->target == PORT_SIMT)
        return BAD_INPUT("--kernels %s does not run with --isa simt", name);
    const PortLayout usual = exec->on_device ? PORT_LAYOUT_LEFT : PORT_LAYOUT_RIGHT;
    if (!variant->any_layout && exec->layout != usual)
        return BAD_INPUT("--kernels %s is written for another default layout than %s has here",
                         name, exec->isa);
    if (!variant->threads && exec->threads > 1)
        return BAD_INPUT("--kernels %s runs on one thread, not %d: use -t 1 and more ranks", name,
                         exec->threads);
    return STATUS_OK;
}

Status md_variant_check_options(const MdOptions *options, const PortExec *exec) {
    const char *name = options->engine->name;
    const MdVariant *variant = md_variant_find(name);
    const bool all_double = IS_DOUBLE(MdPosition) & IS_DOUBLE(MdVelocity) & IS_DOUBLE(MdForce);
    if (!variant->any_number_type && !all_double)
        return BAD_INPUT("--kernels %s needs a build in which MD_POSITION_TYPE, MD_VELOCITY_TYPE "
                         "and MD_FORCE_TYPE are double: use --kernels portable or ref",
                         name);
    if (!variant->any_arithmetic && options->arithmetic != MD_ARITHMETIC_DOUBLE)
        return BAD_INPUT("--kernels %s does not support %s: use --kernels tuned", name,
                         options->arithmetic == MD_ARITHMETIC_MIXED ? "--precision mixed"
                                                                    : "--reproducible");
    return check_machine(variant, exec);
}

static Status check_pair(const MdPair *pair, const MdSystem *system) {
    const char *name = system->options.engine->name;
    if (md_variant_find(name)->pairs == MD_PAIRS_TWO_BODY && md_two_body_of(pair)) return STATUS_OK;
    if (!md_two_body_of(pair) || pair->style->two_body->is_costly)
        return BAD_INPUT("--kernels %s does not support pair style %s: use --kernels tuned%s", name,
                         pair->style->family, md_two_body_of(pair) ? " or portable" : "");
    if (!md_two_body_is_uniform(md_two_body_of(pair), system->type_count))
        return BAD_INPUT("--kernels %s does not support atom types whose pair coefficients "
                         "differ: use --kernels tuned or portable",
                         name);
    return STATUS_OK;
}

bool md_variant_has_half_lists(const MdOptions *options) {
    const MdLists lists = md_variant_find(options->engine->name)->lists;
    return lists == MD_LISTS_EITHER ? options->half_list : lists == MD_LISTS_HALF;
}

bool md_variant_has_ghost_newton(const MdOptions *options) {
    const MdLists lists = md_variant_find(options->engine->name)->lists;
    if (lists == MD_LISTS_EITHER) return options->half_list && options->ghost_newton;
    return lists == MD_LISTS_HALF;
}

/* Only memory limits these engines' lists. md_system_check_size has allowed for short ones. */
Status md_variant_check_run(const MdPair *pair, MdNeighbor *neighbor) {
    MdSystem *system = neighbor->system;
    TRY(check_pair(pair, system));
    const double neighbors = md_neighbor_expected(neighbor);
    if (!(neighbors > 1000)) return STATUS_OK;
    neighbor->style->release(neighbor); /* so that an earlier run's lists count as free */
    const double entries =
        neighbors * system->atoms.count / (md_variant_has_half_lists(&system->options) ? 2 : 1);
    const PortQuota quota = port_exec_quota(system->exec);
    return base_status_prefix(md_memory_check(system->comm, &quota, entries * sizeof(int32_t)),
                              "lists of some %.3g neighbors for each atom ", neighbors);
}

const char *md_variant_describe_lists(const MdOptions *options) {
    if (!md_variant_has_half_lists(options)) return "full";
    return md_variant_has_ghost_newton(options) ? "half, ghost newton on"
                                                : "half, ghost newton off";
}
