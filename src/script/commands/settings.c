/* The commands that set up the kind of simulation and its clock. */
#include "script/commands/commands.h"

#include "formats/step_name.h"

#include <limits.h>
#include <string.h>

Status script_command_units(DriverSession *session, ScriptWords *words) {
    const char *name = script_words_peek(words);
    script_take_keyword(words, "the unit system", "lj metal real", "si cgs electron micro nano");
    TRY(script_end_before_box(session, words));
    MdSystem *system = session->system;
    system->units = *md_units_find(name);
    system->timestep = system->units.timestep;
    session->simulation->neighbor->skin = system->units.skin;
    return STATUS_OK;
}

Status script_command_atom_style(DriverSession *session, ScriptWords *words) {
    script_words_drop_suffix(words);
    script_take_keyword(
        words, "the style", "atomic",
        "amoeba angle body bond bpm/sphere charge dielectric dipole dpd edpd electron "
        "ellipsoid full hybrid line mdpd mesont molecular oxdna peri rheo smd sph "
        "sphere spin tdpd template tri wavepacket");
    return script_end_before_box(session, words);
}

/* This changes nothing, since no box is tilted. ASE's scripts have it. */
Status script_command_box(DriverSession *session, ScriptWords *words) {
    (void)session;
    script_take_keyword(words, "the keyword", "tilt", NULL);
    script_take_keyword(words, "the tilt", "small large", NULL);
    return script_words_end(words);
}

/* This changes nothing: atoms always have ids, are sorted at every rebuild, and need no map. */
Status script_command_atom_modify(DriverSession *session, ScriptWords *words) {
    enum { ID, MAP, SORT };
    (void)session;
    do {
        const int keyword = script_take_keyword(words, "the keyword", "id map sort", "first");
        if (keyword == ID) script_take_keyword(words, "id", "yes", "no");
        if (keyword == MAP) script_take_keyword(words, "the map", "yes array hash", NULL);
        if (keyword == SORT) {
            script_take_int(words, "the sorting interval", 0, INT_MAX);
            script_take_not_negative(words, "the bin size");
        }
    } while (script_words_left(words));
    return script_words_end(words);
}

Status script_command_dimension(DriverSession *session, ScriptWords *words) {
    const bool is_flat = script_take_keyword(words, "dimension", "3 2", NULL);
    TRY(script_end_before_box(session, words));
    session->system->domain.space.is_flat = is_flat;
    return STATUS_OK;
}

void script_take_boundaries(ScriptWords *words, MdSpace *space) {
    for (int axis = 0; axis < 3; axis++) {
        const char *word = script_words_peek(words);
        const bool is_mixed = strlen(word) == 2 && (word[0] == 'p') != (word[1] == 'p');
        if (is_mixed) script_words_reject(words, "'%s': both faces or neither must be p", word);
        /* These are in the order of MdBoundary, and the last nine make a table of two faces. */
        const int choice = script_take_keyword(words, "the boundary",
                                               "p f s m pp ff fs fm sf ss sm mf ms mm", NULL);
        MdBoundary *faces = space->boundary[axis];
        faces[0] = (MdBoundary)(choice < 5 ? choice % 4 : 1 + (choice - 5) / 3);
        faces[1] = (MdBoundary)(choice < 5 ? choice % 4 : 1 + (choice - 5) % 3);
    }
}

Status script_command_boundary(DriverSession *session, ScriptWords *words) {
    MdSpace space = session->system->domain.space;
    script_take_boundaries(words, &space);
    TRY(script_end_before_box(session, words));
    session->system->domain.space = space;
    return STATUS_OK;
}

Status script_command_run_style(DriverSession *session, ScriptWords *words) {
    (void)session;
    script_words_drop_suffix(words);
    script_take_keyword(words, "the style", "verlet", "verlet/split respa");
    return script_words_end(words);
}

Status script_command_timestep(DriverSession *session, ScriptWords *words) {
    const double length = script_take_not_negative(words, "the time step");
    TRY(script_words_end(words));
    session->system->timestep = length;
    return STATUS_OK;
}

Status script_command_reset_timestep(DriverSession *session, ScriptWords *words) {
    const int64_t step = script_take_long(words, "the step", 0, FORMAT_MAX_STEP);
    const double time = script_words_accept(words, "time") ? script_take_double(words, "the time")
                                                           : session->system->time;
    TRY(script_words_end(words));
    session->system->step_offset += session->system->step - step;
    session->system->step = step;
    session->system->time = time;
    return STATUS_OK;
}
