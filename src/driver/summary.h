/* Measures the time and work of a run, and prints the summary at its end. */
#ifndef DRIVER_SUMMARY_H
#define DRIVER_SUMMARY_H

#include "driver/profile.h"
#include "driver/session.h"

typedef enum {
    DRIVER_SUMMARY_FULL,
    DRIVER_SUMMARY_BRIEF,    /* `run ... post no` */
    DRIVER_SUMMARY_MINIMIZE, /* without the rates, which are for dynamics */
    DRIVER_SUMMARY_MINIMD
} DriverSummaryStyle;

/* How a value is distributed over the ranks. */
typedef struct {
    double least, mean, most, deviation;
} DriverSpread;

/* The rank that spent the longest in a phase; of several, the lowest. */
typedef struct {
    int rank;
    char host[80];
} DriverSlowest;

/* What the log and the JSON report call each phase. */
extern const char *const driver_phase_titles[MD_PHASE_COUNT],
    *const driver_phase_keys[MD_PHASE_COUNT];

typedef struct {
    DriverTimerLevel level; /* below DRIVER_TIMER_NORMAL, all the time is in the phase Other */
    bool synced, timed_out;
    int64_t steps;
    double seconds; /* the loop time, which the phases' means add up to */
    DriverSpread phases[MD_PHASE_COUNT];
    DriverSlowest slowest[MD_PHASE_COUNT];
    double cpu_seconds;        /* of all the threads of a rank, as a mean over the ranks */
    CommTraffic traffic;       /* summed over the ranks */
    int64_t overlapping_ranks; /* that compute while their halo is updated */
    DriverSpread owned, ghosts;
    DriverSpread pairs; /* in the neighbor lists, each counted once */
    int64_t total_pairs, builds, dangerous, refreshes, rebalances;
    double skin, input_skin;        /* the first is that of the lists at the end */
    DriverSpread peak_bytes;        /* of host memory, since the process began */
    DriverSpread peak_device_bytes; /* that views have held */
    bool has_digest;
    uint64_t digest;
    DriverProfile *profile; /* NULL without --profile; driver_report_end_run takes it over */
} DriverSummary;

/* Reads the timer first, so that the measuring is not counted in the loop time. Collective. */
DriverSummary driver_summary_measure(DriverSession *session);

/* Whether the run measured the time in this phase. */
bool driver_summary_has_phase(const DriverSummary *summary, MdPhase phase);

void driver_summary_print(DriverLog *log, const MdSystem *system, const DriverSummary *summary,
                          DriverSummaryStyle style);

/* The Other of Total / Force / Neigh / Comm / Other, which includes Modify, Output and Sync. */
double driver_summary_other_seconds(const DriverSummary *summary);

/* Atom-steps for each second. */
double driver_summary_rate(const DriverSummary *summary, int64_t atoms);

/* A new string such as 1:02:03. */
char *driver_summary_clock_text(double seconds);

#endif
