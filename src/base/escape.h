/* A library must not end its host's process. So it may give base_die a place to jump to. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include <setjmp.h>

typedef struct {
    jmp_buf place;
    char message[1024];
} BaseEscape;

/* That of this thread, or NULL. */
extern _Thread_local BaseEscape *base_escape;

#endif
