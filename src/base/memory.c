#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void *checked(void *memory, size_t count, size_t size) {
    if (!memory) base_die("out of memory: cannot allocate %zu items of %zu bytes", count, size);
    return memory;
}

void *base_allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size), count, size);
}

void *base_reallocate(void *memory, size_t count, size_t size) {
    return checked(reallocarray(memory, count ? count : 1, size), count, size);
}

char *base_vformat(const char *format, va_list values) {
    char *text = NULL;
    if (vasprintf(&text, format, values) < 0) base_die("out of memory: cannot format a message");
    return text;
}

char *base_format(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = base_vformat(format, values);
    va_end(values);
    return text;
}

void base_append(char **text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *start = *text, *end = base_vformat(format, values);
    va_end(values);
    *text = base_format("%s%s", start ? start : "", end);
    free(start);
    free(end);
}
