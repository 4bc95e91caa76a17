/* The commands that say how to compute, and cannot change what comes out. */
#include "script/commands/commands.h"

#include <limits.h>
#include <string.h>

/* Only a half list has this choice. */
Status script_command_newton(DriverSession *session, ScriptWords *words) {
    bool pairs = false, bonds = false;
    TRY(script_words_yes_no(words, "the setting", &pairs));
    if (script_words_left(words)) TRY(script_words_yes_no(words, "the setting for bonds", &bonds));
    TRY(script_words_end(words));
    if (session->system->options.half_list) session->system->options.ghost_newton = pairs;
    return STATUS_OK;
}

static Status read_placement(ScriptWords *words) {
    int index = 0;
    TRY(script_words_keyword(words, "the keyword", "grid map", "numa_nodes part file", &index));
    if (index == 0) return script_words_only(words, "the grid", "onelevel", "twolevel numa custom");
    return script_words_keyword(words, "the map", "cart xyz", "cart/reorder xzy yxz yzx zxy zyx",
                                &index);
}

Status script_command_processors(DriverSession *session, ScriptWords *words) {
    int grid[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        if (!script_words_accept(words, "*"))
            TRY(script_words_int(words, "the number of ranks", 1, INT_MAX, &grid[axis]));
    while (script_words_left(words)) TRY(read_placement(words));
    TRY(script_end_before_box(session, words));
    memcpy(session->processors, grid, sizeof grid);
    return STATUS_OK;
}

/* The ghosts reach as far as the lists, and compute rdf finds its own. */
static Status read_ghost_setting(ScriptWords *words) {
    enum { MODE, CUTOFF, VEL };
    int keyword = 0;
    double cutoff = 0;
    bool velocities = false;
    TRY(script_words_keyword(words, "the keyword", "mode cutoff vel",
                             "cutoff/multi cutoff/multi/old reduce/multi group", &keyword));
    if (keyword == MODE) return script_words_only(words, "the mode", "single", "multi multi/old");
    if (keyword == CUTOFF) return script_words_not_negative(words, "the cutoff", &cutoff);
    return script_words_yes_no(words, "vel", &velocities);
}

Status script_command_comm_modify(DriverSession *session, ScriptWords *words) {
    (void)session;
    do TRY(read_ghost_setting(words));
    while (script_words_left(words));
    return script_words_end(words);
}

/* The rest of the words tune one of LAMMPS's accelerator packages. */
static Status accept_accelerator(DriverSession *session, ScriptWords *words, const char *command,
                                 const char *names) {
    TRY(script_words_only(words, "the accelerator", names, NULL));
    const char *name = script_words_last(words);
    words->next = words->count;
    TRY(script_words_end(words));
    driver_log_printf(session->log, "Note: '%s %s' changes nothing; the header shows what runs\n",
                      command, name);
    return STATUS_OK;
}

Status script_command_package(DriverSession *session, ScriptWords *words) {
    return accept_accelerator(session, words, "package", "gpu intel kokkos omp");
}

Status script_command_suffix(DriverSession *session, ScriptWords *words) {
    return accept_accelerator(session, words, "suffix", "on off gpu intel kk omp opt hybrid");
}
