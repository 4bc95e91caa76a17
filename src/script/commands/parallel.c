/* The commands that say how to compute, and cannot change what comes out. */
#include "script/commands/commands.h"

#include <limits.h>
#include <string.h>

/* Only a half list has this choice. */
Status script_command_newton(DriverSession *session, ScriptWords *words) {
    const bool pairs = script_take_yes_no(words, "the setting");
    if (script_words_left(words)) script_take_yes_no(words, "the setting for bonds");
    TRY(script_words_end(words));
    if (session->system->options.half_list) session->system->options.ghost_newton = pairs;
    return STATUS_OK;
}

Status script_command_processors(DriverSession *session, ScriptWords *words) {
    enum { GRID, MAP };
    int grid[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        if (!script_words_accept(words, "*"))
            grid[axis] = script_take_int(words, "the number of ranks", 1, INT_MAX);
    while (script_words_left(words)) {
        const int keyword =
            script_take_keyword(words, "the keyword", "grid map", "numa_nodes part file");
        if (keyword == GRID)
            script_take_keyword(words, "the grid", "onelevel", "twolevel numa custom");
        if (keyword == MAP)
            script_take_keyword(words, "the map", "cart xyz", "cart/reorder xzy yxz yzx zxy zyx");
    }
    TRY(script_end_before_box(session, words));
    memcpy(session->processors, grid, sizeof grid);
    return STATUS_OK;
}

/* This changes nothing: ghosts reach as far as the lists, and compute rdf makes its own. */
Status script_command_comm_modify(DriverSession *session, ScriptWords *words) {
    enum { MODE, CUTOFF, VEL };
    (void)session;
    do {
        const int keyword = script_take_keyword(words, "the keyword", "mode cutoff vel",
                                                "cutoff/multi cutoff/multi/old reduce/multi group");
        if (keyword == MODE) script_take_keyword(words, "the mode", "single", "multi multi/old");
        if (keyword == CUTOFF) script_take_not_negative(words, "the cutoff");
        if (keyword == VEL) script_take_yes_no(words, "vel");
    } while (script_words_left(words));
    return script_words_end(words);
}

/* The rest of the words tune one of LAMMPS's accelerator packages. */
static Status accept_accelerator(DriverSession *session, ScriptWords *words, const char *command,
                                 const char *names) {
    const char *name = script_words_peek(words);
    script_take_keyword(words, "the accelerator", names, NULL);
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
