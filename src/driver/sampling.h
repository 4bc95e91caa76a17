/* What the fixes that average over time share: when they sample, how they combine the averages of
 * several blocks, and the file that they write. */
#ifndef DRIVER_SAMPLING_H
#define DRIVER_SAMPLING_H

#include "driver/values.h"
#include "formats/text_file.h"

enum {
    DRIVER_MAX_AVERAGE_INPUTS = 1000,
    DRIVER_MAX_AVERAGE_FORMAT = 256,
    DRIVER_MAX_AVERAGE_NUMBERS = 1 << 24
};

/* ---- The schedule ---- */

/* A block is `repeat` samples, `every` steps apart, that end on a multiple of `frequency`. The
 * script sets the first four members, and leaves the others zero. */
typedef struct {
    int64_t every, repeat, frequency;
    int64_t start; /* no block ends before it */

    int64_t first_step;   /* that this run samples */
    int64_t after_sample; /* the step that follows the last sample; 0 before the first */
    int64_t samples;      /* in the block under way */
} DriverBlocks;

/* For a fix that takes each sample by itself. */
static inline DriverBlocks driver_blocks_of_one(int64_t every, int64_t start) {
    return (DriverBlocks){.every = every, .repeat = 1, .frequency = every, .start = start};
}

/* The first member of a fix that samples in blocks. The two functions are hooks for its style. */
typedef struct {
    MdFix fix;
    DriverBlocks blocks;
} DriverSampler;

/* A run goes on with the block under way, or else waits for a new one. */
MUST_USE Status driver_sampler_setup(MdFix *fix, MdSystem *system);
int64_t driver_sampler_next_step(const MdFix *fix, int64_t step);

/* Adds the fix to the simulation if its preparation has succeeded, and else destroys it. */
MUST_USE Status driver_sampler_add(DriverSession *session, DriverSampler *sampler, Status prepared);

/* Counts a sample of this step, and tells where it stands in its block. */
typedef struct {
    bool is_first, is_last;
} DriverPlace;
DriverPlace driver_blocks_count(DriverBlocks *blocks, int64_t step);

/* ---- The inputs ---- */

/* Expands the wildcards among the names that a fix was given, into an empty list. */
MUST_USE Status driver_expand_inputs(DriverSession *session, const DriverNames *given,
                                     DriverNames *names);
/* The same, and checks that each name is of one number. Unless `extensive` is NULL, it tells there
 * which are extensive. */
MUST_USE Status driver_find_values(DriverSession *session, const DriverNames *given,
                                   DriverNames *names, bool extensive[DRIVER_MAX_AVERAGE_INPUTS]);

/* Looks up each name for a fix, and notes in the fix whether records will do for its later samples.
 * Collective. */
MUST_USE Status driver_sample_values(DriverSession *session, MdFix *fix, const DriverNames *names,
                                     double *values);

/* ---- The mean of the latest blocks ---- */

typedef struct {
    int length;      /* how many blocks it holds; 0 for all so far */
    int64_t size;    /* the numbers in a block */
    int64_t blocks;  /* added so far */
    double *history; /* the blocks in a ring, or else their sum; free it */
} DriverWindow;

MUST_USE Status driver_window_create(DriverWindow *window, int length, int64_t size);
/* Adds a block, and gives the mean of those in the window. The two arrays may be the same. */
void driver_window_add(DriverWindow *window, const double *block, double *mean);

/* ---- The file ---- */

enum { DRIVER_MAX_TITLES = 3 };

typedef struct {
    const char *path; /* or NULL */
    bool append, overwrite;
    const char *format;                    /* of a value; NULL for " %g" */
    const char *titles[DRIVER_MAX_TITLES]; /* NULL for the usual */
} DriverTableSettings;

/* A zeroed table can be closed. */
typedef struct {
    FormatTextFile file;
    bool overwrite;
    long title_bytes; /* what `overwrite` keeps */
    char *format;
} DriverTable;

/* Writes the titles, of which there are as many as of `usual` ones. Open the table after adding its
 * fix, which closes the file of any fix that it replaces. Collective. */
MUST_USE Status driver_table_open(DriverTable *table, FormatFiles *files,
                                  const DriverTableSettings *settings,
                                  const char *const usual[DRIVER_MAX_TITLES]);
void driver_table_close(DriverTable *table);

/* Call this before writing a result to table->file, and flush that file afterwards. Collective. */
MUST_USE Status driver_table_begin_result(DriverTable *table);
/* Ends a line with these values, each after a blank. */
void driver_table_end_row(DriverTable *table, const double *values, int count);

#endif
