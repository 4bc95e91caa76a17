/* The commands that set up the kind of simulation and its clock. */
#include "script/commands/commands.h"

#include "formats/step_name.h"

#include <limits.h>

Status script_command_units(DriverSession *session, ScriptWords *words) {
    TRY(script_words_only(words, "the unit system", "lj metal real", "si cgs electron micro nano"));
    TRY(script_end_before_box(session, words));
    MdSystem *system = session->system;
    system->units = *md_units_find(script_words_last(words));
    system->timestep = system->units.timestep;
    session->simulation->neighbor->skin = system->units.skin;
    return STATUS_OK;
}

Status script_command_atom_style(DriverSession *session, ScriptWords *words) {
    script_words_drop_suffix(words);
    TRY(script_words_only(
        words, "the style", "atomic",
        "amoeba angle body bond bpm/sphere charge dielectric dipole dpd edpd electron "
        "ellipsoid full hybrid line mdpd mesont molecular oxdna peri rheo smd sph "
        "sphere spin tdpd template tri wavepacket"));
    return script_end_before_box(session, words);
}

/* Atoms always have ids and are sorted at every rebuild, and nothing needs a map. */
static Status read_atom_modification(ScriptWords *words) {
    enum { ID, MAP, SORT };
    int keyword = 0, unused = 0;
    double bin_size = 0;
    TRY(script_words_keyword(words, "the keyword", "id map sort", "first", &keyword));
    if (keyword == ID) return script_words_only(words, "id", "yes", "no");
    if (keyword == MAP) return script_words_choice(words, "the map", "yes array hash", &unused);
    TRY(script_words_int(words, "the sorting interval", 0, INT_MAX, &unused));
    return script_words_not_negative(words, "the bin size", &bin_size);
}

Status script_command_atom_modify(DriverSession *session, ScriptWords *words) {
    (void)session;
    do TRY(read_atom_modification(words));
    while (script_words_left(words));
    return script_words_end(words);
}

Status script_command_dimension(DriverSession *session, ScriptWords *words) {
    TRY(script_words_only(words, "dimension", "3", "2"));
    return script_end_before_box(session, words);
}

Status script_command_boundary(DriverSession *session, ScriptWords *words) {
    for (int axis = 0; axis < 3; axis++)
        if (!script_words_accept(words, "pp"))
            TRY(script_words_only(words, "the boundary", "p", "f s m ff fs fm sf ss sm mf ms mm"));
    return script_end_before_box(session, words);
}

Status script_command_run_style(DriverSession *session, ScriptWords *words) {
    (void)session;
    script_words_drop_suffix(words);
    TRY(script_words_only(words, "the style", "verlet", "verlet/split respa"));
    return script_words_end(words);
}

Status script_command_timestep(DriverSession *session, ScriptWords *words) {
    double length = 0;
    TRY(script_words_not_negative(words, "the time step", &length));
    TRY(script_words_end(words));
    session->system->timestep = length;
    return STATUS_OK;
}

Status script_command_reset_timestep(DriverSession *session, ScriptWords *words) {
    int64_t step = 0;
    TRY(script_words_long(words, "the step", 0, FORMAT_MAX_STEP, &step));
    double time = session->system->time;
    if (script_words_accept(words, "time")) TRY(script_words_double(words, "the time", &time));
    TRY(script_words_end(words));
    session->system->step_offset += session->system->step - step;
    session->system->step = step;
    session->system->time = time;
    return STATUS_OK;
}
