/* The commons' file and its memory: a desk for each member, and then a part for each one's views.
 * A part is address space; only the pages that are written take memory. */
#include "portability/host/commons.h"

#include "base/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* A whole number of pages on every machine. */
enum { GRAIN = 64 * 1024 };

/* From here to twice as high, Linux puts no programs, heaps or mappings. */
static const uintptr_t address = (uintptr_t)1 << 45;

static size_t desk_bytes(int64_t members) {
    return (size_t)port_round_up(members * (int64_t)sizeof(PortDesk), GRAIN);
}

static size_t total_bytes(const PortCommonsKey *key) {
    return desk_bytes(key->members) + (size_t)(key->members * key->part_bytes);
}

static bool identify(const char *path, int64_t identity[2]) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    identity[0] = (int64_t)status.st_dev;
    identity[1] = (int64_t)status.st_ino;
    return true;
}

static bool is_same_file(const char *path, const int64_t identity[2]) {
    int64_t found[2];
    return identify(path, found) && found[0] == identity[0] && found[1] == identity[1];
}

static char *path_of(const PortCommonsKey *key) {
    return base_format("/proc/%lld/fd/%lld", (long long)key->process, (long long)key->descriptor);
}

/* Under a limit on address space, the parts would use up what the run itself needs. Under strict
 * accounting, a lack of memory would show as a bus error and not as a failed allocation. */
static bool is_unlimited(void) {
    struct rlimit space, file;
    return port_host_read_number("/proc/sys/vm/overcommit_memory", "", 0) != 2 &&
           getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur == RLIM_INFINITY &&
           getrlimit(RLIMIT_FSIZE, &file) == 0 && file.rlim_cur == RLIM_INFINITY;
}

/* Unlike a file in /dev/shm, which is tiny in a container, this one may take all the memory. */
PortCommonsKey port_commons_found(int members) {
    const int descriptor = is_unlimited() ? memfd_create("minimd", MFD_CLOEXEC) : -1;
    if (descriptor < 0) return (PortCommonsKey){0};
    const int64_t memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    PortCommonsKey key = {getpid(), descriptor, members,
                          .part_bytes =
                              port_least(2 * memory, (int64_t)address / members) / GRAIN * GRAIN};
    char *path = path_of(&key);
    const bool founded = ftruncate(descriptor, (off_t)total_bytes(&key)) == 0 &&
                         identify(path, key.file) && identify("/proc/self/exe", key.program);
    free(path);
    if (founded) return key;
    close(descriptor);
    return (PortCommonsKey){0};
}

void port_commons_retire(const PortCommonsKey *key) {
    if (key->members) close((int)key->descriptor);
}

/* In another container the founder's number may be a stranger's, whose file must stay unopened. */
static char *map_commons(const PortCommonsKey *key) {
    char *path = path_of(key);
    const int descriptor = is_same_file(path, key->file) ? open(path, O_RDWR | O_CLOEXEC) : -1;
    free(path);
    if (descriptor < 0) return NULL;
    void *const wanted = (void *)address; // NOLINT(performance-no-int-to-ptr)
    void *memory =
        mmap(wanted, total_bytes(key), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (memory == wanted && madvise(memory, total_bytes(key), MADV_DONTDUMP) == 0) return memory;
    if (memory != MAP_FAILED) munmap(memory, total_bytes(key));
    return NULL;
}

void port_commons_join(PortExec *exec, const PortCommonsKey *key, int member) {
#ifdef PORT_DEBUG
    const bool possible = false; /* a failed check reads the view's label, which is private */
#else
    const bool possible = key->members && !exec->on_device && is_unlimited() &&
                          is_same_file("/proc/self/exe", key->program);
#endif
    char *memory = possible ? map_commons(key) : NULL;
    if (!memory) return;

    PortCommons *commons = exec->state->host->commons = BASE_NEW(PortCommons, 1);
    char *part = memory + desk_bytes(key->members) + member * key->part_bytes;
    *commons = (PortCommons){.desks = (PortDesk *)(void *)memory,
                             .bytes = total_bytes(key),
                             .member = member,
                             .members = (int)key->members,
                             .part = {part, part + key->part_bytes}};
    commons->shares = port_commons_allocate(commons, (size_t)exec->threads * sizeof(PortShare));
    exec->in_commons = true;
}

void port_commons_leave(PortExec *exec) {
    if (!exec->in_commons) return;
    PortCommons *commons = exec->state->host->commons;
    exec->state->host->commons = NULL;
    exec->in_commons = false;
    munmap(commons->desks, commons->bytes);
    free(commons->blocks);
    free(commons);
}

void port_commons_offer_next(PortExec *exec, int64_t round, bool helps) {
    if (exec->in_commons) exec->state->host->commons->next = (PortOffer){round + 1, helps};
}

/* In the first gap that is wide enough. */
void *port_commons_allocate(PortCommons *commons, size_t bytes) {
    const int64_t size = port_round_up((int64_t)bytes, GRAIN);
    char *begin = commons->part.begin;
    int k = 0;
    for (; k < commons->block_count && commons->blocks[k].begin - begin < size; k++)
        begin = commons->blocks[k].end;
    if (commons->part.end - begin < size) return NULL;
    const size_t later = (size_t)(commons->block_count++ - k);
    commons->blocks =
        base_reallocate(commons->blocks, (size_t)commons->block_count, sizeof(PortBlock));
    memmove(commons->blocks + k + 1, commons->blocks + k, later * sizeof(PortBlock));
    commons->blocks[k] = (PortBlock){begin, begin + size};
    return begin;
}

/* Not fallocate: MPI libraries watch madvise, to forget pages that a network card has pinned. */
void port_commons_release(PortCommons *commons, const void *memory) {
    for (int k = 0; k < commons->block_count; k++) {
        const PortBlock block = commons->blocks[k];
        const size_t bytes = (size_t)(block.end - block.begin);
        if ((uintptr_t)memory - (uintptr_t)block.begin >= bytes) continue;
        if (madvise(block.begin, bytes, MADV_REMOVE) != 0) memset(block.begin, 0, bytes);
        const size_t later = (size_t)(--commons->block_count - k);
        memmove(commons->blocks + k, commons->blocks + k + 1, later * sizeof(PortBlock));
        return;
    }
}
