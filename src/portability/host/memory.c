/* Host memory. Large blocks are mapped: the system supplies each page when it is first written,
 * close to the thread that writes it, and pages that are never written cost nothing. */
#include "portability/host/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAPPED_BYTES = 256 * 1024, /* and more */
    PAGE_BYTES = 4096,
    PIECE_BYTES = 128 /* a copy is a range of such pieces */
};

static void *allocate_lines(size_t bytes) {
    void *memory = NULL;
    return posix_memalign(&memory, PORT_CACHE_LINE, bytes ? bytes : 1) == 0 ? memory : NULL;
}

void *port_host_allocate_lines(size_t bytes, const char *purpose) {
    void *memory = allocate_lines(bytes);
    if (!memory) base_die("Out of host memory: %zu bytes for %s", bytes, purpose);
    return memory;
}

/* Arrays that all began a page would compete for the same sets of the cache. */
static void *stagger(PortHost *host, char *pages) {
    return pages + host->mappings++ * 5 * PORT_CACHE_LINE % PAGE_BYTES;
}

static void *map(PortHost *host, size_t bytes) {
    char *pages =
        mmap(NULL, bytes + PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return NULL;
#ifdef MADV_HUGEPAGE
    madvise(pages, bytes + PAGE_BYTES, MADV_HUGEPAGE);
#endif
    return stagger(host, pages);
}

void *port_host_allocate(PortExec *exec, PORT_UNUSED PortSpace space, size_t bytes) {
    if (bytes >= MAPPED_BYTES) return map(exec->state->host, bytes);
    void *memory = allocate_lines(bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void port_host_release(PORT_UNUSED PortExec *exec, PORT_UNUSED PortSpace space, void *memory,
                       size_t bytes) {
    if (bytes >= MAPPED_BYTES)
        munmap((char *)memory - (uintptr_t)memory % PAGE_BYTES, bytes + PAGE_BYTES);
    else
        free(memory);
}

int64_t port_host_read_number(const char *path, const char *key, int64_t otherwise) {
    FILE *file = fopen(path, "r");
    if (!file) return otherwise;
    char line[256];
    int64_t number = otherwise;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0) number = strtoll(line + strlen(key), NULL, 10);
    fclose(file);
    return number;
}

int64_t port_host_free_bytes(PORT_UNUSED PortExec *exec) {
    /* Unlike the free pages, Linux's estimate counts the file cache that it would give up. */
    const int64_t free_kib = sysconf(_SC_AVPHYS_PAGES) * (sysconf(_SC_PAGESIZE) / 1024);
    return 1024 * port_host_read_number("/proc/meminfo", "MemAvailable:", free_kib);
}

typedef struct {
    char *to;
    const char *from; /* NULL for zeros */
    size_t bytes;
} Transfer;

static void transfer_share(const PortLaunch *launch, PortWorker *worker) {
    const Transfer *transfer = launch->args;
    const size_t begin = (size_t)worker->begin * PIECE_BYTES;
    const size_t end =
        worker->end == launch->count ? transfer->bytes : (size_t)worker->end * PIECE_BYTES;
    if (end <= begin) return;
    if (transfer->from)
        memcpy(transfer->to + begin, transfer->from + begin, end - begin);
    else
        memset(transfer->to + begin, 0, end - begin);
}

void port_host_copy(PortExec *exec, void *to, const void *from, size_t bytes) {
    const Transfer transfer = {to, from, bytes};
    const PortLaunch launch = {
        .label = "a copy", .args = &transfer, .count = port_divide_up((int64_t)bytes, PIECE_BYTES)};
    port_host_for(exec, &launch, transfer_share);
}

void port_host_zero(PortExec *exec, void *memory, size_t bytes) {
    port_host_copy(exec, memory, NULL, bytes);
}
