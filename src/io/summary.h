/* What a run cost, and the lines that say so at its end. */
#ifndef IO_SUMMARY_H
#define IO_SUMMARY_H

#include "io/log.h"
#include "io/session.h"

typedef enum {
    IO_SUMMARY_FULL,
    IO_SUMMARY_BRIEF,    /* `run ... post no` */
    IO_SUMMARY_MINIMIZE, /* without the rates, which are for dynamics */
    IO_SUMMARY_MINIMD
} IoSummaryStyle;

/* Over the ranks. */
typedef struct {
    double least, mean, most, deviation;
} IoSpread;

typedef struct {
    int64_t steps;
    double seconds; /* the loop time, which the phases' means add up to */
    IoSpread phases[MD_PHASE_COUNT];
    IoSpread owned, ghosts;
    IoSpread pairs; /* in the neighbor lists, each counted once */
    int64_t total_pairs, builds, dangerous;
    IoSpread peak_bytes;        /* of host memory, since the process began */
    IoSpread peak_device_bytes; /* that views have held */
    bool has_digest;
    uint64_t digest;
} IoSummary;

/* Reads the timer first, so the rest costs the loop nothing. Collective. */
IoSummary io_summary_measure(MdSimulation *simulation);

void io_summary_print(IoLog *log, const MdSystem *system, const IoSummary *summary,
                      IoSummaryStyle style);

/* The Other of Total / Force / Neigh / Comm / Other, which includes Modify and Output. */
double io_summary_other_seconds(const IoSummary *summary);

/* Atom-steps for each second. */
double io_summary_rate(const IoSummary *summary, int64_t atoms);

/* A new string such as 1:02:03. */
char *io_summary_clock_text(double seconds);

#endif
