/* lattice. */
#include "script/commands/commands.h"

#include <string.h>

static void take_fractions(ScriptWords *words, const char *what, double fractions[3]) {
    script_take_vector(words, what, fractions);
    for (int k = 0; k < 3; k++)
        if (fractions[k] < 0 || fractions[k] >= 1)
            script_words_reject(words, "%s must be at least 0 and below 1, not %g", what,
                                fractions[k]);
}

static void take_orientation(ScriptWords *words, MdLattice *lattice) {
    enum { MAX_INDEX = 10000 }; /* keeps the tests for right angles exact */
    const int axis = script_take_axis(words);
    for (int k = 0; k < 3; k++)
        lattice->orient[axis][k] =
            script_take_int(words, "a direction index", -MAX_INDEX, MAX_INDEX);
}

static void take_option(ScriptWords *words, bool custom, MdLattice *lattice) {
    enum { ORIGIN, ORIENT, SPACING, A1, A2, A3, BASIS };
    const char *name = script_words_peek(words);
    const int option = script_take_keyword(
        words, "the keyword", "origin orient spacing a1 a2 a3 basis", "triclinic/general");
    if (option == ORIGIN) take_fractions(words, "the origin", lattice->origin);
    if (option == ORIENT) take_orientation(words, lattice);
    if (option == SPACING)
        for (int k = 0; k < 3; k++)
            lattice->spacing[k] = script_take_positive(words, "the spacing");
    if (option < A1) return;
    if (!custom)
        script_words_reject(words, "'%s' needs the style custom", name);
    else if (option != BASIS)
        script_take_vector(words, "an edge's component", lattice->edge[option - A1]);
    else if (lattice->basis_count == MD_MAX_BASIS)
        script_words_reject(words, "the limit is %d basis atoms", MD_MAX_BASIS);
    else
        take_fractions(words, "a basis coordinate", lattice->basis[lattice->basis_count++]);
}

Status script_command_lattice(DriverSession *session, ScriptWords *words) {
    const int style = script_take_listed(words, "the lattice style", md_lattice_names, NULL);
    const double size = script_take_positive(words, "the scale");
    MdLattice lattice = md_lattice_create((MdLatticeStyle)style);
    while (style != MD_LATTICE_NONE && script_words_left(words))
        take_option(words, style == MD_LATTICE_CUSTOM, &lattice);
    TRY(script_words_end(words));

    if (style == MD_LATTICE_CUSTOM && lattice.basis_count == 0)
        return BAD_INPUT("a custom lattice needs at least one basis atom");
    const MdSystem *system = session->system;
    const bool is_flat = system->domain.space.is_flat;
    if (style != MD_LATTICE_NONE && style != MD_LATTICE_CUSTOM &&
        is_flat != (style >= MD_LATTICE_SQ))
        return BAD_INPUT("the lattice %s needs 'dimension %d'", md_lattice_names[style],
                         is_flat ? 3 : 2);
    TRY(md_lattice_finish(&lattice, size, strcmp(system->units.name, "lj") == 0, is_flat));
    session->lattice = lattice;
    driver_log_printf(session->log, "Lattice spacing in x,y,z = %.8g %.8g %.8g\n",
                      lattice.spacing[0], lattice.spacing[1], lattice.spacing[2]);
    return STATUS_OK;
}
