/* Allocation that ends the job if memory runs out, and so never returns NULL. Release every result
 * with free(). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/status.h"

#include <stdarg.h>
#include <stddef.h>

#define BASE_NEW(Type, count) ((Type *)base_allocate((size_t)(count), sizeof(Type)))
#define BASE_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#ifdef __cplusplus
extern "C" {
#endif

/* Like calloc and reallocarray. */
void *base_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *base_reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Both print into a new string. */
char *base_format(const char *format, ...) BASE_PRINTF(1, 2) __attribute__((returns_nonnull));
char *base_vformat(const char *format, va_list values) BASE_PRINTF(1, 0)
    __attribute__((returns_nonnull));

/* Prints onto the end of an allocated string, which may start as NULL. */
void base_append(char **text, const char *format, ...) BASE_PRINTF(2, 3);

#ifdef __cplusplus
}
#endif

#endif
