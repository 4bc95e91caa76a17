/* Finds the incomplete frame that a killed job may have left at the end of a dump. */
#include "formats/dump/dump.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Whether the text starts with these words, or with as much of them as there is room for. */
static bool starts_like(const char *text, const char *end, const char *words) {
    return memcmp(text, words, strnlen(words, (size_t)(end - text))) == 0;
}

static bool starts_frame(const char *line, const char *end, bool xyz) {
    if (!xyz) return starts_like(line, end, "ITEM: TIME") || starts_like(line, end, "ITEM: UNITS");
    const char *after = line;
    while (after < end && isdigit((unsigned char)*after)) after++;
    return after > line &&
           (starts_like(after, end, "\nAtoms. Timestep") || starts_like(after, end, "\nLattice="));
}

/* Ranks write at the same time, so an incomplete frame may have a gap, which reads as zeros.
 */
static bool is_whole(const char *frame, const char *end, bool xyz) {
    const int header_lines = xyz ? 2 : 9, line_of_count = xyz ? 0 : 3;
    uint64_t atoms = 0;
    int64_t lines = 0;
    for (const char *c = frame; c < end && *c; c++) {
        if (lines == line_of_count && isdigit((unsigned char)*c)) atoms = 10 * atoms + (*c - '0');
        if (*c == '\n' && (uint64_t)++lines == header_lines + atoms) return true;
    }
    return false;
}

int64_t format_dump_complete_size(const char *path, int64_t size, bool xyz) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return size;
    char *text = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (text == MAP_FAILED) return size;
    /* A header has several lines that can start a frame, so go back until a whole one starts. */
    int64_t kept = size;
    for (int64_t at = size - 1; at >= 0; at--) {
        if ((at > 0 && text[at - 1] != '\n') || !starts_frame(text + at, text + size, xyz))
            continue;
        if (is_whole(text + at, text + kept, xyz)) break;
        kept = at;
    }
    munmap(text, (size_t)size);
    return kept;
}
