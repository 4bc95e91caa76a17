/* The commands that set up the kind of simulation and its clock. */
#include "io/commands.h"
#include "io/run.h"

#include <limits.h>

Status io_command_units(IoSession *session, IoWords *words) {
    static const char *const names[] = {"lj", "metal", "real", NULL};
    int index = 0;
    TRY(io_words_keyword(words, "the unit system", names, "si cgs electron micro nano", &index));
    TRY(io_words_end_before_box(session, words));
    MdSystem *system = session->system;
    system->units = *md_units_find(names[index]);
    system->timestep = system->units.timestep;
    session->simulation->neighbor->skin = system->units.skin;
    return STATUS_OK;
}

Status io_command_atom_style(IoSession *session, IoWords *words) {
    io_words_drop_suffix(words);
    TRY(io_words_only(
        words, "the style", "atomic",
        "amoeba angle body bond bpm/sphere charge dielectric dipole dpd edpd electron "
        "ellipsoid full hybrid line mdpd mesont molecular oxdna peri rheo smd sph "
        "sphere spin tdpd template tri wavepacket"));
    return io_words_end_before_box(session, words);
}

/* Atoms always have ids and are sorted at every rebuild, and nothing needs a map. */
static Status read_atom_modification(IoWords *words) {
    enum { ID, MAP, SORT };
    static const char *const keywords[] = {"id", "map", "sort", NULL};
    static const char *const maps[] = {"yes", "array", "hash", NULL};
    int keyword = 0, unused = 0;
    double bin_size = 0;
    TRY(io_words_keyword(words, "the keyword", keywords, "first", &keyword));
    if (keyword == ID) return io_words_only(words, "id", "yes", "no");
    if (keyword == MAP) return io_words_choice(words, "the map", maps, &unused);
    TRY(io_words_int(words, "the sorting interval", 0, INT_MAX, &unused));
    return io_words_not_negative(words, "the bin size", &bin_size);
}

Status io_command_atom_modify(IoSession *session, IoWords *words) {
    (void)session;
    do TRY(read_atom_modification(words));
    while (io_words_left(words));
    return io_words_end(words);
}

Status io_command_dimension(IoSession *session, IoWords *words) {
    TRY(io_words_only(words, "dimension", "3", "2"));
    return io_words_end_before_box(session, words);
}

Status io_command_boundary(IoSession *session, IoWords *words) {
    for (int axis = 0; axis < 3; axis++)
        if (!io_words_accept(words, "pp"))
            TRY(io_words_only(words, "the boundary", "p", "f s m ff fs fm sf ss sm mf ms mm"));
    return io_words_end_before_box(session, words);
}

Status io_command_run_style(IoSession *session, IoWords *words) {
    (void)session;
    io_words_drop_suffix(words);
    TRY(io_words_only(words, "the style", "verlet", "verlet/split respa"));
    return io_words_end(words);
}

Status io_command_timestep(IoSession *session, IoWords *words) {
    double length = 0;
    TRY(io_words_not_negative(words, "the time step", &length));
    TRY(io_words_end(words));
    session->system->timestep = length;
    return STATUS_OK;
}

Status io_command_reset_timestep(IoSession *session, IoWords *words) {
    int64_t step = 0;
    TRY(io_words_long(words, "the step", 0, IO_MAX_STEP, &step));
    double time = session->system->time;
    if (io_words_accept(words, "time")) TRY(io_words_double(words, "the time", &time));
    TRY(io_words_end(words));
    session->system->step_offset += session->system->step - step;
    session->system->step = step;
    session->system->time = time;
    return STATUS_OK;
}
