/* The table of options, and what its rows use to take their values. */
#ifndef API_OPTION_TABLE_H
#define API_OPTION_TABLE_H

#include "api/options.h"

typedef struct ApiOption ApiOption;

/* The command line while one option takes its values. */
typedef struct {
    ApiOptions *options;
    const ApiOption *option;
    int next;       /* in argv */
    char *attached; /* the VALUE of --name=VALUE, until it is taken */
} ApiCursor;

typedef enum {
    OPTION_PER_RANK = 1, /* may differ from rank to rank */
    OPTION_OUTPUT = 2,   /* rank 0 acts on it, and the others may leave it out */
    OPTION_LAMMPS = 4,   /* means something only with an input in that dialect */
    OPTION_MINIMD = 8,
    OPTION_INPUT = 16,       /* means nothing with --verify */
    OPTION_INERT = 32,       /* is accepted for old job scripts, and has no effect */
    OPTION_PROGRAM = 4096,   /* is none of the library's */
    OPTION_PARTITION = 8192, /* means something only with -partition */

    /* An option with one of these has an effect in some jobs only. It is about: */
    OPTION_THREADS = 64,       /* the number of threads, which some back ends fix */
    OPTION_GPU_CHOICE = 128,   /* which GPUs the ranks share out */
    OPTION_LIST_KIND = 256,    /* half or full lists, of which some kernels have only one */
    OPTION_GHOST_NEWTON = 512, /* a choice that only half lists have */
    OPTION_CRYSTAL = 1024,     /* miniMD's crystal, which a data file replaces */
    OPTION_PACKAGE = 2048      /* a package of LAMMPS, of which only a count is used */
} ApiOptionTrait;

struct ApiOption {
    const char *names[3]; /* unused ones are NULL */
    const char *values;   /* for the help; alternatives such as a|b are also what is accepted */
    const char *help;
    /* `field` points `offset` bytes into the options; for an inert option it is NULL. */
    Status (*take)(ApiCursor *cursor, void *field);
    size_t offset;
    int traits;
    int least, most;
    const char *heading; /* of the part of the help that starts here */
};

extern const ApiOption api_option_table[];
extern const int api_option_count;

/* NULL if no option has that name. */
const ApiOption *api_option_find(const char *name, size_t length);

#endif
