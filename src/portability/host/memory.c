/* Host memory. Large blocks are mapped: the system supplies each page when it is first written,
 * close to the thread that writes it, and pages that are never written cost nothing. The blocks
 * are whole huge pages, since lookups all over a table would otherwise miss the TLB. */
#include "portability/host/host.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    MAPPED_BYTES = 512 * 1024, /* blocks of this size or more are mapped */
    HUGE_PAGE_BYTES = 2 * 1024 * 1024,
    STAGGER_BYTES = 64 * 1024, /* a block starts up to so far into its first page */
    PIECE_BYTES = 128          /* threads divide a copy in units of this size */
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

static size_t mapped_length(size_t bytes) {
    return (size_t)port_round_up((int64_t)bytes + STAGGER_BYTES, HUGE_PAGE_BYTES);
}

static void *map(PortHost *host, size_t bytes) {
    const size_t length = mapped_length(bytes);
    char *room = mmap(NULL, length + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) return NULL;
    const size_t before = -(uintptr_t)room % HUGE_PAGE_BYTES;
    char *pages = room + before;
    if (before) munmap(room, before);
    munmap(pages + length, HUGE_PAGE_BYTES - before);
#ifdef MADV_HUGEPAGE
    madvise(pages, length, MADV_HUGEPAGE);
#endif
    /* Arrays that all began on a page boundary would compete for the same sets of the caches. */
    return pages + host->mappings++ * 197 * PORT_CACHE_LINE % STAGGER_BYTES;
}

void *port_host_allocate(PortExec *exec, PORT_UNUSED PortSpace space, size_t bytes) {
    if (bytes >= MAPPED_BYTES) return map(exec->state->host, bytes);
    void *memory = allocate_lines(bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void port_host_release(PORT_UNUSED PortExec *exec, PORT_UNUSED PortSpace space, void *memory,
                       size_t bytes) {
    if (bytes >= MAPPED_BYTES)
        munmap((char *)memory - (uintptr_t)memory % HUGE_PAGE_BYTES, mapped_length(bytes));
    else
        free(memory);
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
