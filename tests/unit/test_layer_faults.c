/* Misuse of a view or a span ends the program with a message that names it. Each case runs in a
 * child process that starts the back end itself. The checks of indices need a build with DEBUG=1.
 */
#include "base/memory.h"
#include "check.h"
#include "portability/dual.h"
#include "unit/layer_kernels.h"
#include "unit/tile_faults_kernels.h"

#include <sys/wait.h>
#include <unistd.h>

static PortLongs create(PortExec *exec, PortSpace space, const char *label, int64_t count) {
    PortLongs view = {0};
    PORT_CREATE_IN(exec, space, &view, label, count);
    return view;
}

static void exhaust_memory(PortExec *exec) {
    create(exec, PORT_SPACE_DEFAULT, "vast", (int64_t)1 << 55);
}

static void overflow_extents(PortExec *exec) {
    LayerDefault view = {0};
    PORT_CREATE(exec, &view, "endless", 1 << 20, 1 << 20, 1 << 20, 1 << 20);
}

static void copy_unequal_views(PortExec *exec) {
    port_view_deep_copy(exec, create(exec, PORT_SPACE_DEFAULT, "short", 3).any,
                        create(exec, PORT_SPACE_DEFAULT, "long", 4).any);
}

static void take_too_many_rows(PortExec *exec) {
    port_view_rows(create(exec, PORT_SPACE_DEFAULT, "few", 3).any, 2, 2);
}

static void modify_both_sides(PortExec *exec) {
    PortLongs type;
    PortDual dual = port_dual_create(exec, "torn", PORT_SHAPE(type, 3));
    port_dual_modify(&dual, PORT_SIDE_HOST);
    port_dual_modify(&dual, PORT_SIDE_DEVICE);
}

#ifdef PORT_DEBUG
static void pass_the_end(PortExec *exec) {
    layer_add_numbers(exec, 11,
                      &(LayerArgs){.values = create(exec, PORT_SPACE_DEFAULT, "ten", 10)});
}

static void ignore_the_stride(PortExec *exec) {
    LayerStrided table = {0};
    PORT_CREATE(exec, &table, "table", 2, 5);
    layer_add_numbers(exec, 2, &(LayerArgs){.values = {port_view_slice(table.any, 1, 0)}});
}

static void touch_device_from_host(PortExec *exec) {
    if (!exec->on_device) exit(CHECK_SKIPPED);
    const PortLongs view = create(exec, PORT_SPACE_DEVICE, "far", 10);
    PORT_AT(view, 7) = 1;
}

static void touch_host_from_device(PortExec *exec) {
    if (!exec->on_device) exit(CHECK_SKIPPED);
    layer_add_numbers(exec, 1, &(LayerArgs){.values = create(exec, PORT_SPACE_HOST, "near", 10)});
}

/* Uses a good index and then a bad one. Both lie within the memory that holds the layout, so no
 * check of a whole view or allocation could tell them apart. */
static void touch(PortExec *exec, TouchKind kind, int good, int bad) {
    MdStaged staged;
    MdChunks chunks;
    PORT_CREATE(exec, &staged, "all staged atoms", 1000);
    PORT_CREATE(exec, &chunks, "all lists", 1000);
    TouchArgs args = {
        .tiles = {.staged = staged.lean, .chunks = chunks.lean, .slot_room = 32, .chunk_room = 2},
        .kind = kind,
        .index = good};
    const PortTeams team = {1, 1, 80};
    dup2(STDERR_FILENO, STDOUT_FILENO); /* a GPU prints its message there */
    setvbuf(stdout, NULL, _IONBF, 0);
    touch_layout(exec, team, &args);
    port_exec_fence(exec);
    fputs("passed\n", stderr);
    args.index = bad;
    touch_layout(exec, team, &args);
    port_exec_fence(exec);
}

static void pass_a_span(PortExec *exec) {
    touch(exec, TOUCH_SCRATCH, 9, 10);
}

static void precede_a_span(PortExec *exec) {
    touch(exec, TOUCH_SCRATCH, 0, -1);
}

static void end_a_vector_past_a_span(PortExec *exec) {
    touch(exec, TOUCH_VECTOR, 6, 7);
}

static void pass_the_slots(PortExec *exec) {
    touch(exec, TOUCH_STAGED, 31, 32);
}

static void pass_a_list(PortExec *exec) {
    touch(exec, TOUCH_LIST, 1, 2);
}
#endif

typedef struct {
    void (*misuse)(PortExec *exec);
    const char *message;
} Case;

static const Case cases[] = {
    {exhaust_memory, "memory: 'vast' needs"},
    {overflow_extents, "'endless' has extents that are negative or too large"},
    {copy_unequal_views, "Cannot copy view 'long' to 'short'"},
    {take_too_many_rows, "'few' has no 2 indices from 2 on"},
    {modify_both_sides, "'torn' was modified on both sides"},
#ifdef PORT_DEBUG
    {pass_the_end, "'ten': index (10) is outside its extents (10)"},
    {ignore_the_stride, "'table': index (1) is used through a type of another rank or layout"},
    {touch_device_from_host, "'far': index (7) is in device memory"},
    {touch_host_from_device, "'near': index (0) is in host memory"},
    {pass_a_span, "passed\nERROR: Span 'ten in scratch': index (10) is outside its extent (10)"},
    {precede_a_span, "passed\nERROR: Span 'ten in scratch': index (-1) is outside"},
    {end_a_vector_past_a_span, "passed\nERROR: Span 'ten in scratch': index (10) is outside"},
    {pass_the_slots, "passed\nERROR: Span 'staged atoms': index (32) is outside its extent (32)"},
    {pass_a_list, "passed\nERROR: Span 'neighbor list': index ("},
#endif
};

/* Returns whether the case applies to this back end. */
static bool run_case(Case tried, int argc, char **argv) {
    FILE *errors = tmpfile();
    CHECK(errors);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(errors), STDERR_FILENO);
        tried.misuse(check_exec_create(argc, argv));
        _exit(0);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    char text[4096] = "";
    CHECK(pread(fileno(errors), text, sizeof text - 1, 0) >= 0);
    fclose(errors);
    if (WEXITSTATUS(status) == CHECK_SKIPPED) return false;
    CHECK_THAT(WEXITSTATUS(status) != 0 && strstr(text, tried.message),
               "got \"%s\", without \"%s\"", text, tried.message);
    return true;
}

int main(int argc, char **argv) {
    int tried = 0;
    for (int k = 0; k < BASE_LENGTH(cases); k++) tried += run_case(cases[k], argc, argv);
    return tried > 0 ? 0 : CHECK_SKIPPED;
}
