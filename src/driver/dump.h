/* Dumps: which steps get a frame, and which file each frame goes to. Collective. */
#ifndef DRIVER_DUMP_H
#define DRIVER_DUMP_H

#include "driver/output.h"
#include "formats/dump/writer.h"

#define DRIVER_DUMP "dump" /* the kind of output */

/* What `dump` and `dump_modify` have set. All but the first two are keywords of dump_modify. */
typedef struct {
    FormatDumpSettings frame;
    DriverSchedule schedule;
    FormatDumpWord region;
    int64_t delay;
    int pad;
    bool append, first;
} DriverDumpSettings;

typedef struct {
    DriverOutput output;
    DriverDumpSettings settings;
    char *pattern; /* the file's name, in which a `*` stands for the step */
    FormatFileEntry *claim;
    FormatDumpWriter *writer;
    CommFile *file;    /* from the first run on, unless each frame has its own */
    int64_t last_step; /* the last step that was due, or -1 */
} DriverDump;

/* Fails unless all that the settings name exists, and has a value for each atom. */
MUST_USE Status driver_dump_check(DriverSession *session, const DriverDumpSettings *settings);

/* Adds a dump to the session's outputs. The next run opens its file. */
MUST_USE Status driver_dump_add(DriverSession *session, const char *id,
                                const DriverDumpSettings *settings, const char *pattern);

/* Writes one frame of the present state, and waits for it. May change the settings. */
MUST_USE Status driver_dump_write_now(DriverSession *session, DriverDumpSettings *settings,
                                      const char *pattern);

#endif
