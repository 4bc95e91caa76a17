/* Every kind of kernel, on whichever back end the arguments name. */
#include "base/clock.h"
#include "base/memory.h"
#include "check.h"
#include "portability/timer.h"
#include "unit/layer_kernels.h"

#include <sched.h>

/* On both sides of the sizes at which back ends change their ways. */
static const int64_t counts[] = {0, 1, 63, 257, 1024, 8192, 8193, 16385, 300007};

/* The host's copy of a view's values, which the caller frees. */
static void *fetch(PortExec *exec, PortView view) {
    void *values = base_allocate((size_t)view.extent[0], (size_t)view.element_size);
    port_copy_bytes(exec, values, view.data, (size_t)(view.extent[0] * view.element_size));
    return values;
}

static void test_for_visits_each_index_once(PortExec *exec, int64_t count) {
    LayerArgs args = {0};
    PORT_CREATE(exec, &args.values, "values", count + 1);
    layer_add_numbers(exec, count, &args);
    int64_t *values = fetch(exec, args.values.any);
    for (int64_t i = 0; i < count; i++) CHECK_EQUAL(values[i], layer_number(i));
    CHECK_EQUAL(values[count], 0);
    free(values);
    PORT_DESTROY(&args.values);
}

/* Each launch reads what other lanes wrote in the one before, and overwrites what they read. */
static void test_launches_keep_their_order(PortExec *exec, int64_t count) {
    enum { LAUNCHES = 60 }; /* more than one batch holds */
    PortLongs buffers[2] = {0};
    for (int k = 0; k < 2; k++) PORT_CREATE(exec, &buffers[k], "buffer", count);
    layer_add_numbers(exec, count, &(LayerArgs){.values = buffers[0]});
    for (int k = 0; k < LAUNCHES; k++)
        layer_reverse(exec, count, &(LayerArgs){buffers[1 - k % 2], {buffers[k % 2].any}, count});
    int64_t *values = fetch(exec, buffers[0].any);
    for (int64_t i = 0; i < count; i++) CHECK_EQUAL(values[i], layer_number(i) + LAUNCHES);
    free(values);
    for (int k = 0; k < 2; k++) PORT_DESTROY(&buffers[k]);
}

static void test_reductions(PortExec *exec, int64_t count) {
    LayerHistogram histogram = {0};
    LayerLeast least = {INT64_MAX, -1, 0};
    double sum = 0;
    double most = -HUGE_VAL;
    for (int64_t i = 0; i < count; i++) {
        histogram.bins[i % LAYER_BINS] += (double)layer_number(i);
        sum += (double)layer_number(i);
        most = fmax(most, (double)layer_number(i));
        if (layer_number(i) < least.least)
            least = (LayerLeast){layer_number(i), i, layer_number(i) < 0};
    }
    const LayerArgs args = {0};
    CHECK_CLOSE(layer_sum(exec, count, &args), sum / 3, 1e-6);
    CHECK(layer_max(exec, count, &args) == most);
    CHECK(layer_min(exec, count, &args) == (count ? (double)least.least : HUGE_VAL));
    const LayerHistogram found = layer_histogram(exec, count, &args);
    for (int k = 0; k < LAYER_BINS; k++) CHECK_CLOSE(found.bins[k], histogram.bins[k], 0);
    const LayerLeast first = layer_first_least(exec, count, &args);
    CHECK_EQUAL(first.where, least.where);
    CHECK_EQUAL(first.any_negative, least.any_negative);
}

static void test_reductions_repeat_exactly(PortExec *exec, int64_t count) {
    enum { REPEATS = 5 };
    const LayerArgs args = {0};
    PortDoubles results = {0};
    PORT_CREATE(exec, &results, "results", REPEATS);
    for (int k = 0; k < REPEATS; k++) layer_sum_into(exec, count, &args, PORT_ADDRESS(results, k));
    double *sums = fetch(exec, results.any);
    for (int k = 0; k < REPEATS; k++) CHECK_CLOSE(sums[k], layer_sum(exec, count, &args), 0);
    free(sums);
    PORT_DESTROY(&results);
}

/* Scans i % 7 times a unit, followed by the total's place and by a value to leave alone. */
static void test_scan(PortExec *exec, int64_t count) {
    const int64_t unit = (int64_t)1 << 33;
    PortInts ints = {0};
    PortLongs longs = {0};
    PORT_CREATE_IN(exec, PORT_SPACE_SHARED, &ints, "ints", count + 2);
    PORT_CREATE_IN(exec, PORT_SPACE_SHARED, &longs, "longs", count + 2);
    for (int64_t i = 0; i < count + 2; i++) {
        PORT_AT(ints, i) = (int32_t)(i % 7);
        PORT_AT(longs, i) = i % 7 * unit;
    }
    port_scan_ints(exec, ints, count);
    port_scan_longs(exec, longs, count);
    port_exec_fence(exec);
    for (int64_t i = 0, sum = 0; i < count + 2; sum += i++ % 7) {
        CHECK_EQUAL(PORT_AT(ints, i), i <= count ? sum : i % 7);
        CHECK_EQUAL(PORT_AT(longs, i), PORT_AT(ints, i) * unit);
    }
    PORT_DESTROY(&ints);
    PORT_DESTROY(&longs);
}

static void check_totals(const LayerTotals *totals, int count) {
    const int64_t unit = (int64_t)1 << 32;
    int64_t sum = 0;
    for (int i = 0; i < count; i++) sum += layer_number(i);
    CHECK_EQUAL(totals->sum_int, count);
    CHECK_EQUAL(totals->sum_long, sum * unit);
    CHECK(totals->min_int == -1000 && totals->min_long == -1000 * unit);
    CHECK(totals->max_int == 1002 && totals->max_long == 1002 * unit);
    CHECK_CLOSE(totals->sum_float, 0.5 * count, 0);
    CHECK_CLOSE(totals->sum_double, 0.25 * count, 0);
    CHECK_CLOSE(totals->sum_generic, 2.0 * count, 0);
    CHECK(totals->winners == 1 && totals->first >= 1 && totals->first <= count);
}

static void test_atomics(PortExec *exec) {
    enum { COUNT = 100000 };
    PortBytes memory = {0};
    PORT_CREATE(exec, &memory, "totals", sizeof(LayerTotals));
    LayerAtomicArgs args = {.totals = memory.any.data};
    PORT_CREATE(exec, &args.tickets, "tickets", COUNT);
    layer_atomics(exec, COUNT, &args);
    LayerTotals *totals = fetch(exec, memory.any);
    int32_t *tickets = fetch(exec, args.tickets.any);
    check_totals(totals, COUNT);
    for (int i = 0; i < COUNT; i++) CHECK_EQUAL(tickets[i], 1);
    free(totals);
    free(tickets);
    PORT_DESTROY(&memory);
    PORT_DESTROY(&args.tickets);
}

static void test_teams(PortExec *exec, PortTeams teams, int length) {
    LayerTeamArgs args = {.length = length,
                          .offset = teams.scratch_bytes / 4 * 4 - 4 * (size_t)(length + 2)};
    PORT_CREATE(exec, &args.rows, "rows", teams.count * (length + 2));
    layer_teams(exec, teams, &args);
    int32_t *rows = fetch(exec, args.rows.any);
    for (int64_t team = 0; team < teams.count; team++) {
        const int32_t *row = rows + team * (length + 2);
        for (int64_t k = 0, sum = 0; k <= length; sum += layer_number(team + k++))
            CHECK_EQUAL(row[length - k], sum);
        CHECK_EQUAL(row[length + 1], teams.lanes * teams.lanes);
    }
    free(rows);
    PORT_DESTROY(&args.rows);
}

typedef struct {
    PortExec *exec;
    LayerErrandArgs args;
} Errand;

/* It cannot end unless the other threads do all the early teams meanwhile, its own share too. */
static void run_errand(void *context) {
    const Errand *errand = context;
    const LayerErrandArgs *args = &errand->args;
    test_for_visits_each_index_once(errand->exec, 5000);
    while (errand->exec->threads > 1 &&
           __atomic_load_n(&PORT_AT(args->early, args->teams), __ATOMIC_ACQUIRE) < args->teams)
        sched_yield();
    PORT_AT(args->late, args->teams) = 7;
}

static void test_errand(PortExec *exec, int64_t teams) {
    Errand errand = {exec, {.teams = teams}};
    LayerErrandArgs *args = &errand.args;
    PORT_CREATE(exec, &args->early, "early", teams + 1);
    PORT_CREATE(exec, &args->late, "late", teams + 1);
    port_exec_errand(exec, run_errand, &errand);
    layer_around_errand(exec, (PortTeams){teams, 1, 0}, args);
    layer_around_errand(exec, (PortTeams){teams, 1, 0}, args); /* which has no errand */
    CHECK_EQUAL(PORT_AT(args->late, teams), 7);
    for (int64_t team = 0; team < teams; team++) {
        CHECK_EQUAL(PORT_AT(args->early, team), 1);
        CHECK_EQUAL(PORT_AT(args->late, team), 14);
    }
    PORT_DESTROY(&args->early);
    PORT_DESTROY(&args->late);
}

static void test_team_shapes(PortExec *exec) {
    const size_t limit = port_exec_scratch_limit(exec);
    test_teams(exec, (PortTeams){0, 32, 64}, 1);
    test_teams(exec, (PortTeams){1, 1, 64}, 0);
    test_teams(exec, (PortTeams){2, 1, 4096}, 1000);
    test_teams(exec, (PortTeams){1000, 45, 4096}, 100);
    test_teams(exec, (PortTeams){7, 1024, 32768}, 5000);
    test_teams(exec, (PortTeams){7, 256, limit / 2}, 3);
    test_teams(exec, (PortTeams){7, 256, limit}, 700);
    test_teams(exec, (PortTeams){700, 128, limit + 1}, 300);
    test_teams(exec, (PortTeams){3, 64, 4 * limit}, 300);
}

static void test_box(PortExec *exec) {
    const PortBox box = {{1, 0, 2, 3}, {12, 9, 7, 11}};
    LayerBoxArgs args = {0};
    PORT_CREATE_IN(exec, PORT_SPACE_SHARED, &args.codes, "codes", 13, 9, 8, 11);
    layer_add_codes(exec, box, &args);
    layer_add_codes(exec, (PortBox){{0, 5, 5, 0}, {3, 2, 2, 3}}, &args);
    port_exec_fence(exec);
    for (int n = 0; n < 13 * 9 * 8 * 11; n++) {
        const int at[] = {n % 13, n / 13 % 9, n / (13 * 9) % 8, n / (13 * 9 * 8)};
        bool inside = true;
        for (int d = 0; d < 4; d++) inside &= at[d] >= box.begin[d] && at[d] < box.end[d];
        CHECK_EQUAL(PORT_AT(args.codes, at[0], at[1], at[2], at[3]),
                    inside ? layer_code(at[0], at[1], at[2], at[3]) : 0);
    }
    PORT_DESTROY(&args.codes);
}

static void test_hand_written_kernel(PortExec *exec) {
    LayerArgs args = {0};
    PORT_CREATE_IN(exec, PORT_SPACE_PINNED, &args.values, "values", 3);
    layer_replaced(exec, 3, &args);
    port_exec_mark(exec);
    port_exec_wait_mark(exec);
    CHECK_EQUAL(PORT_AT(args.values, 2), exec->wide_teams ? 1 : 2);
    PORT_DESTROY(&args.values);
}

static void test_scalar_operations(PortExec *exec) {
    const double error = layer_estimate_error(exec, 100000, &(LayerArgs){0});
    CHECK_THAT(error > 0 && error < ldexp(1, -19), "an estimate is off by %g", error);
    CHECK_CLOSE(layer_bit_errors(exec, (int64_t)64 * 64, &(LayerArgs){0}), 0, 0);
    CHECK_CLOSE(layer_reciprocal_errors(exec, exec->on_device ? 1 << 28 : 4010, &(LayerArgs){0}), 0,
                0);
}

static void test_gate(PortExec *exec) {
    enum { SHUT_FROM = 4 };
    PortLongs gate = {0};
    LayerArgs args = {0};
    PORT_CREATE(exec, &gate, "gate", 1);
    PORT_CREATE(exec, &args.values, "values", 1);
    port_copy_bytes(exec, gate.data, &(int64_t){SHUT_FROM}, sizeof(int64_t));
    for (int64_t ticket = 1; ticket <= SHUT_FROM + 1; ticket++) {
        port_exec_gate(exec, gate.data, ticket);
        layer_add_numbers(exec, 1, &args);
        if (ticket == 2) CHECK_EQUAL(port_exec_await_gate(exec, ticket), INT64_MAX);
    }
    CHECK_EQUAL(port_exec_await_gate(exec, SHUT_FROM), SHUT_FROM);
    port_exec_gate(exec, NULL, 0);
    layer_add_numbers(exec, 1, &args);
    int64_t *values = fetch(exec, args.values.any);
    CHECK_EQUAL(values[0], SHUT_FROM * layer_number(0)); /* three tickets, and the last launch */
    free(values);
    PORT_DESTROY(&gate);
    PORT_DESTROY(&args.values);
}

/* Enough switches to go round the timer's ring. */
static void test_timer(PortExec *exec) {
    PortTimer *timer = port_timer_create(exec);
    port_timer_switch(timer, 5);
    port_exec_fence(exec);
    const double start = base_clock_seconds();
    port_timer_reset(timer, 1);
    layer_sum(exec, 100000, &(LayerArgs){0});
    for (int k = 0; k < 1000; k++) port_timer_switch(timer, 2 + k % 2);
    port_timer_switch(timer, 4);
    port_exec_fence(exec);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    double seconds[PORT_TIMER_PHASES];
    port_timer_read(timer, seconds);
    const double elapsed = base_clock_seconds() - start;
    CHECK(seconds[0] == 0 && seconds[5] == 0);
    CHECK(seconds[1] > 0 && seconds[2] > 0 && seconds[3] > 0 && seconds[4] > 0.0199);
    CHECK(seconds[1] + seconds[2] + seconds[3] + seconds[4] < 1.01 * elapsed);
    port_timer_destroy(timer);
}

/* Launches that are held back must keep their order, and start whenever the host waits. */
static void test_among_sharers(const PortExec *alone) {
    const char *isa = alone->target == PORT_SIMT ? "simt" : "auto";
    PortExec *exec = NULL;
    CHECK_OK(port_exec_create(
        &(PortOptions){.backend = alone->backend, .isa = isa, .threads = 1, .sharers = 8}, &exec));
    CHECK(!alone->holds_launches && (exec->holds_launches || exec->target != PORT_SIMT));
    test_launches_keep_their_order(exec, 5000);
    test_reductions(exec, 5000);
    test_scan(exec, 5000);
    test_team_shapes(exec);
    test_gate(exec);
    test_timer(exec);
    test_hand_written_kernel(exec);
    port_exec_destroy(exec);
}

static void test_bad_options(PortExec *working) {
    PortExec *exec = NULL;
    CHECK_FAILS(port_exec_create(&(PortOptions){.backend = "abacus"}, &exec), "abacus");
    CHECK_FAILS(port_exec_create(&(PortOptions){.backend = "serial", .isa = "mmx"}, &exec), "mmx");
    CHECK_FAILS(port_exec_create(&(PortOptions){.backend = "pthreads", .threads = 1 << 30}, &exec),
                "limit");
    if (port_exec_stream(working))
        CHECK_FAILS(
            port_exec_create(&(PortOptions){.backend = working->backend, .device = 999}, &exec),
            "999");
    CHECK(!exec);
}

int main(int argc, char **argv) {
    PortExec *exec = check_exec_create(argc, argv);
    for (int k = 0; k < BASE_LENGTH(counts); k++) {
        test_for_visits_each_index_once(exec, counts[k]);
        test_launches_keep_their_order(exec, counts[k]);
        test_reductions(exec, counts[k]);
        test_reductions_repeat_exactly(exec, counts[k]);
        test_scan(exec, counts[k]);
        test_errand(port_exec_host(exec), counts[k]);
    }
    test_scan(exec, 2200001);
    test_atomics(exec);
    test_team_shapes(exec);
    test_box(exec);
    test_hand_written_kernel(exec);
    test_scalar_operations(exec);
    test_gate(exec);
    test_timer(exec);
    test_for_visits_each_index_once(port_exec_host(exec), 5000);
    test_among_sharers(exec);
    test_bad_options(exec);
    port_exec_destroy(exec);
    return 0;
}
