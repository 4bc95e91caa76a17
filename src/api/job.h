/* What lies behind the handle of minimd.h: a session, with its hardware, header, logs and JSON
 * report. All these functions are collective. */
#ifndef API_JOB_H
#define API_JOB_H

#include "api/input.h"
#include "api/machine.h"
#include "api/minimd.h"
#include "formats/document.h"
#include "formats/text_file.h"
#include "script/script.h"

#include <stdatomic.h>

struct minimd {
    ApiOptions options;
    ApiPlace place;
    ScriptWorld world;
    DriverInterrupt interrupt;
    double started_at;

    ApiMachine machine;
    ApiInertOptions inert;
    DriverSession *session; /* NULL until the job starts, and once it is closed */
    FormatTextFile json;    /* opened at the start, so that a bad path is found at once */
    char *input_name;       /* of the first input, or NULL */
    const char *dialect;    /* likewise */
    /* Optional: the first is called once the input is read, and the second adds to the report. */
    void (*will_start)(void);
    void (*write_more)(const void *context, FormatDocument *json);
    const void *more;

    Status failure;  /* of the last call */
    int exit_status; /* what `quit` has asked for */
    bool is_closed;
    bool is_wrecked; /* a fatal error has left its memory in an unknown state */

    /* These serve the library alone. */
    char **words;           /* the copies that the options point into */
    bool has_lists;         /* those of api_update_forces, since when only positions have changed */
    double *values;         /* what minimd_get gave last */
    char *text;             /* and minimd_substitute */
    struct ApiLoan *loans;  /* a list */
    atomic_int other_users; /* the loans that are out, less 1 once the caller has freed the job */
};

/* A job that has yet to start. It borrows what the options and the place point to. */
minimd *api_job_create(const ApiOptions *options, ApiPlace place, ScriptWorld world);

/* Chooses the hardware and opens the outputs, none of which may replace what `input` reads. Unless
 * that is in miniMD's dialect, it also prints the header. `input` may be NULL. */
MUST_USE Status api_job_start(minimd *job, const ApiInput *input);

/* Runs a file as minimd_file does, and starts the job for it if need be. */
MUST_USE Status api_job_run_file(minimd *job, const char *path);

/* Takes over the status of a call, logs any failure, and returns its code. */
int api_job_conclude(minimd *job, Status status);

/* Closes every output, and destroys the session. The report tells of the last call's failure. */
MUST_USE Status api_job_close(minimd *job);

/* Drops one user, and after the last frees all that is left. Any thread may call it. */
void api_job_release(minimd *job);

#endif
