/* Which of the binary's instruction sets this CPU runs. */
#include "base/memory.h"
#include "portability/host/host.h"

#include <stdio.h>

typedef struct {
    const char *name;
    PortTarget target;
} Isa;

/* The best first. */
static const Isa isas[] = {
    {"avx512", PORT_AVX512}, {"avx2", PORT_AVX2}, {"neon", PORT_NEON},
    {"scalar", PORT_SCALAR}, {"simt", PORT_SIMT},
};

#define TARGET_BIT(name, target, unused) | 1U << (target)
static bool is_built_in(PortTarget target) {
    return (0 PORT_EACH_TARGET(TARGET_BIT, )) >> target & 1;
}

static bool cpu_runs(PORT_UNUSED PortTarget target) {
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (target == PORT_AVX2) return avx2;
    if (target == PORT_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
#endif
    return true;
}

static bool is_automatic(const char *name) {
    return !name || strcmp(name, "auto") == 0;
}

static const Isa *find(const char *name) {
    for (const Isa *isa = isas; isa < isas + BASE_LENGTH(isas); isa++)
        if (is_automatic(name) ? is_built_in(isa->target) && cpu_runs(isa->target)
                               : strcmp(name, isa->name) == 0)
            return isa;
    return NULL;
}

bool port_isa_available(const char *isa) {
    const Isa *found = find(isa);
    return found && is_built_in(found->target) && cpu_runs(found->target);
}

Status port_host_choose_isa(PortExec *exec, const char *isa) {
    const Isa *found = find(isa);
    if (!found && is_automatic(isa))
        return BAD_INPUT("This CPU has none of this build's instruction sets");
    if (!found) return BAD_INPUT("Unknown instruction set '%s'", isa);
    if (!is_built_in(found->target))
        return BAD_INPUT("This build does not hold the instruction set %s", isa);
    if (!cpu_runs(found->target))
        return BAD_INPUT("This CPU does not have the instruction set %s", isa);
    exec->target = found->target;
    exec->isa = found->name;
    return STATUS_OK;
}

void port_host_name_cpu(char *name, size_t size) {
    char line[256];
    char model[256] = "CPU";
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %255[^\n]", model) == 1) break;
    if (file) fclose(file);
    snprintf(name, size, "%s", model);
}
