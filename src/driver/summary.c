#include "driver/summary.h"

#include "base/memory.h"
#include "comm/exchange.h"
#include "driver/run.h"
#include "md/compute/digest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

const char *const driver_phase_titles[MD_PHASE_COUNT] = {"Pair",   "Neigh", "Comm", "Modify",
                                                         "Output", "Sync",  "Other"};
const char *const driver_phase_keys[MD_PHASE_COUNT] = {"force",  "neigh", "comm", "modify",
                                                       "output", "sync",  "other"};

/* The order in which LAMMPS prints them. */
static const MdPhase printed_phases[MD_PHASE_COUNT] = {
    MD_PHASE_FORCE,  MD_PHASE_NEIGH, MD_PHASE_COMM, MD_PHASE_OUTPUT,
    MD_PHASE_MODIFY, MD_PHASE_SYNC,  MD_PHASE_OTHER};

static DriverSpread spread(Comm *comm, double value) {
    double sums[] = {value, value * value}, ends[] = {-value, value};
    comm_reduce_doubles(comm, COMM_SUM, sums, 2);
    comm_reduce_doubles(comm, COMM_MAX, ends, 2);
    const double mean = sums[0] / comm_size(comm);
    const double variance = fmax(sums[1] / comm_size(comm) - mean * mean, 0);
    return (DriverSpread){-ends[0], mean, ends[1], sqrt(variance)};
}

static double peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

/* The ranks agree on which of them it is, and that one broadcasts its host. So none has to gather
 * anything from all the others. */
static DriverSlowest find_slowest(Comm *comm, double own_seconds, double most_seconds) {
    int64_t rank = own_seconds >= most_seconds ? comm_rank(comm) : comm_size(comm) - 1;
    comm_reduce_longs(comm, COMM_MIN, &rank, 1);
    DriverSlowest slowest = {.rank = (int)rank};
    gethostname(slowest.host, sizeof slowest.host - 1);
    comm_broadcast(comm, slowest.host, sizeof slowest.host, slowest.rank);
    return slowest;
}

static CommTraffic sum_traffic(Comm *comm, CommTraffic own) {
    int64_t counts[] = {own.messages, own.bytes, own.collectives};
    comm_reduce_longs(comm, COMM_SUM, counts, BASE_LENGTH(counts));
    return (CommTraffic){counts[0], counts[1], counts[2]};
}

DriverSummary driver_summary_measure(DriverSession *session) {
    MdSystem *system = session->system;
    MdNeighbor *neighbor = session->simulation->neighbor;
    Comm *comm = system->comm;
    double seconds[PORT_TIMER_PHASES];
    port_timer_read(system->timer, seconds);
    const double cpu_seconds = driver_timer_cpu_seconds() - session->run->cpu_at_start;
    const CommTraffic traffic = comm_account_close(comm);
    PortExec *exec = system->exec;
    const PortProfile profile = port_profile_read(exec);
    DriverSummary summary = {.level = session->timer.level,
                             .synced = system->timer_syncs,
                             .timed_out = session->run->timed_out,
                             .steps = system->step - system->run_first,
                             .builds = neighbor->builds,
                             .dangerous = neighbor->dangerous,
                             .refreshes = neighbor->refreshes,
                             .rebalances = neighbor->balance.count,
                             .skin = neighbor->own_skin.listed,
                             .input_skin = neighbor->skin,
                             .has_digest = md_system_is_exact(system)};
    for (int phase = 0; phase < MD_PHASE_COUNT; phase++) {
        summary.phases[phase] = spread(comm, seconds[phase]);
        summary.seconds += summary.phases[phase].mean;
        summary.slowest[phase] = find_slowest(comm, seconds[phase], summary.phases[phase].most);
    }
    summary.cpu_seconds = spread(comm, cpu_seconds).mean;
    summary.traffic = sum_traffic(comm, traffic);
    summary.overlapping_ranks = neighbor->has_overlapped;
    comm_reduce_longs(comm, COMM_SUM, &summary.overlapping_ranks, 1);
    int64_t entries = neighbor->style->count(neighbor);
    summary.pairs = spread(comm, (double)entries / 2);
    comm_reduce_longs(comm, COMM_SUM, &entries, 1);
    summary.total_pairs = entries / 2;
    summary.owned = spread(comm, system->atoms.count);
    summary.ghosts = spread(comm, system->atoms.ghosts);
    summary.peak_bytes = spread(comm, peak_bytes());
    summary.peak_device_bytes = spread(comm, (double)port_exec_peak_bytes(exec, PORT_SPACE_DEVICE));
    if (summary.has_digest) summary.digest = md_digest(system);
    if (exec->is_profiled)
        summary.profile =
            driver_profile_gather(exec, comm, profile, summary.seconds, session->peaks);
    return summary;
}

bool driver_summary_has_phase(const DriverSummary *summary, MdPhase phase) {
    return summary->level >= DRIVER_TIMER_NORMAL && (phase != MD_PHASE_SYNC || summary->synced);
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

double driver_summary_other_seconds(const DriverSummary *summary) {
    const DriverSpread *phases = summary->phases;
    return phases[MD_PHASE_MODIFY].mean + phases[MD_PHASE_OUTPUT].mean +
           phases[MD_PHASE_SYNC].mean + phases[MD_PHASE_OTHER].mean;
}

double driver_summary_rate(const DriverSummary *summary, int64_t atoms) {
    return ratio((double)atoms * (double)summary->steps, summary->seconds);
}

char *driver_summary_clock_text(double seconds) {
    const double whole = floor(seconds);
    return base_format("%.0f:%02.0f:%02.0f", floor(whole / 3600), floor(fmod(whole, 3600) / 60),
                       fmod(whole, 60));
}

static void print_performance(DriverLog *log, const MdSystem *system,
                              const DriverSummary *summary) {
    const double step_rate = driver_summary_rate(summary, 1);
    const double daily = step_rate * system->timestep * 24 * 3600;
    if (!strcmp(system->units.name, "lj")) {
        driver_log_printf(log, "Performance: %.3f tau/day, ", daily);
    } else {
        /* Metal units count picoseconds, and real units femtoseconds. */
        const double nanoseconds = daily * (strcmp(system->units.name, "metal") ? 1e-6 : 1e-3);
        driver_log_printf(log, "Performance: %.3f ns/day, %.3f hours/ns, ", nanoseconds,
                          ratio(24, nanoseconds));
    }
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    double rate = driver_summary_rate(summary, system->atoms.total);
    int prefix = 0;
    for (; rate >= 1000 && prefix + 1 < BASE_LENGTH(prefixes); prefix++) rate /= 1000;
    driver_log_printf(log, "%.3f timesteps/s, %.3f %satom-step/s\n\n", step_rate, rate,
                      prefixes[prefix]);
}

static void print_breakdown(DriverLog *log, const DriverSummary *summary) {
    driver_log_printf(log, "MPI task timing breakdown:\n"
                           "Section |  min time  |  avg time  |  max time  |%%varavg| %%total\n"
                           "---------------------------------------------------------------\n");
    for (int k = 0; k < MD_PHASE_COUNT; k++) {
        const MdPhase phase = printed_phases[k];
        if (!driver_summary_has_phase(summary, phase)) continue;
        const DriverSpread *time = &summary->phases[phase];
        driver_log_printf(log, "%-8s| %-10.5g | %-10.5g | %-10.5g |%6.1f |%6.2f\n",
                          driver_phase_titles[phase], time->least, time->mean, time->most,
                          100 * ratio(time->deviation, time->mean),
                          100 * ratio(time->mean, summary->seconds));
    }
    const DriverSpread *phases = summary->phases;
    driver_log_printf(log, "\nSeconds: Total %f = Force %f + Neigh %f + Comm %f + Other %f\n\n",
                      summary->seconds, phases[MD_PHASE_FORCE].mean, phases[MD_PHASE_NEIGH].mean,
                      phases[MD_PHASE_COMM].mean, driver_summary_other_seconds(summary));
}

static void print_account(DriverLog *log, const char *prefix, const Comm *comm,
                          const DriverSummary *summary) {
    const CommTraffic *traffic = &summary->traffic;
    driver_log_printf(log,
                      "%sTraffic (channel: %s) = %" PRId64 " messages, %" PRId64 " bytes, %" PRId64
                      " collectives\n",
                      prefix, comm_channel_name(comm), traffic->messages, traffic->bytes,
                      traffic->collectives);
    for (int k = 0; k < MD_PHASE_COUNT && comm_size(comm) > 1; k++) {
        const MdPhase phase = printed_phases[k];
        if (!driver_summary_has_phase(summary, phase)) continue;
        driver_log_printf(log, "%sSlowest in %s = rank %d on %s\n", prefix,
                          driver_phase_titles[phase], summary->slowest[phase].rank,
                          summary->slowest[phase].host);
    }
}

static void print_count(DriverLog *log, const char *label, const DriverSpread *count) {
    driver_log_printf(log, "%-8s %13.1f ave %11.0f max %11.0f min\n", label, count->mean,
                      count->most, count->least);
}

static void print_builds(DriverLog *log, const char *prefix, const DriverSummary *summary) {
    driver_log_printf(log,
                      "%sNeighbor list builds = %" PRId64 "\n%sDangerous builds = %" PRId64 "\n",
                      prefix, summary->builds, prefix, summary->dangerous);
}

/* miniMD's t_extra is time outside its loop's phases, of which there is none here. */
static void print_perf_summary(DriverLog *log, const MdSystem *system,
                               const DriverSummary *summary) {
    const int ranks = comm_size(system->comm), threads = system->exec->threads;
    const double rate = driver_summary_rate(summary, system->atoms.total);
    const DriverSpread *phases = summary->phases;
    driver_log_printf(log,
                      "# Performance Summary:\n"
                      "# MPI_proc OMP_threads nsteps natoms t_total t_force t_neigh t_comm t_other "
                      "performance perf/thread grep_string t_extra\n");
    driver_log_printf(log, "%d %d %" PRId64 " %" PRId64 " %f %f %f %f %f %f %f PERF_SUMMARY %f\n\n",
                      ranks, threads, summary->steps, system->atoms.total, summary->seconds,
                      phases[MD_PHASE_FORCE].mean, phases[MD_PHASE_NEIGH].mean,
                      phases[MD_PHASE_COMM].mean, driver_summary_other_seconds(summary), rate,
                      rate / ranks / threads, 0.0);
}

static void print_times(DriverLog *log, const MdSystem *system, const DriverSummary *summary,
                        DriverSummaryStyle style) {
    const int ranks = comm_size(system->comm);
    driver_log_printf(
        log, "Loop time of %.6f on %d procs for %" PRId64 " steps with %" PRId64 " atoms\n\n",
        summary->seconds, ranks, summary->steps, system->atoms.total);
    if (style == DRIVER_SUMMARY_BRIEF) return;
    if (style == DRIVER_SUMMARY_FULL && summary->steps) print_performance(log, system, summary);
    if (summary->level == DRIVER_TIMER_FULL)
        driver_log_printf(log, "%.1f%% CPU use with %d MPI tasks x %d OpenMP threads\n\n",
                          100 * ratio(summary->cpu_seconds, summary->seconds), ranks,
                          system->exec->threads);
    if (summary->level >= DRIVER_TIMER_NORMAL) print_breakdown(log, summary);
}

static void print_lammps(DriverLog *log, const MdSystem *system, const DriverSummary *summary,
                         DriverSummaryStyle style) {
    if (summary->level == DRIVER_TIMER_OFF)
        driver_log_printf(log, "\n");
    else
        print_times(log, system, summary, style);
    if (style == DRIVER_SUMMARY_BRIEF) return;
    print_count(log, "Nlocal:", &summary->owned);
    print_count(log, "Nghost:", &summary->ghosts);
    print_count(log, "Neighs:", &summary->pairs);
    driver_log_printf(log, "\nTotal # of neighbors = %" PRId64 "\nAve neighs/atom = %.8g\n",
                      summary->total_pairs,
                      ratio((double)summary->total_pairs, (double)system->atoms.total));
    print_builds(log, "", summary);
    if (summary->skin != summary->input_skin)
        driver_log_printf(log, "Skin = %.3g, chosen in place of %g\n", summary->skin,
                          summary->input_skin);
    if (summary->refreshes)
        driver_log_printf(log, "Neighbor list refreshes = %" PRId64 "\n", summary->refreshes);
    if (summary->rebalances)
        driver_log_printf(log, "Rebalances = %" PRId64 "\n", summary->rebalances);
    driver_log_printf(log, "\n");
    print_account(log, "", system->comm, summary);
    driver_log_printf(log, "\n");
}

void driver_summary_print(DriverLog *log, const MdSystem *system, const DriverSummary *summary,
                          DriverSummaryStyle style) {
    if (style == DRIVER_SUMMARY_MINIMD)
        driver_log_printf(log, "\n\n");
    else
        print_lammps(log, system, summary, style);
    if (style != DRIVER_SUMMARY_MINIMIZE && summary->level >= DRIVER_TIMER_NORMAL)
        print_perf_summary(log, system, summary);
    if (style == DRIVER_SUMMARY_MINIMD) {
        print_builds(log, "# ", summary);
        print_account(log, "# ", system->comm, summary);
    }
    if (summary->has_digest)
        driver_log_printf(log, "State digest: %016" PRIx64 "\n", summary->digest);
    if (summary->profile && style != DRIVER_SUMMARY_BRIEF)
        driver_profile_print(summary->profile, log, style == DRIVER_SUMMARY_MINIMD ? "# " : "",
                             summary->seconds);
}
