#include "script/commands/commands.h"

#include <string.h>

static Status take_vector(ScriptWords *words, const char *what, double vector[3]) {
    for (int k = 0; k < 3; k++) TRY(script_words_double(words, what, &vector[k]));
    return STATUS_OK;
}

static Status take_fractions(ScriptWords *words, const char *what, double fractions[3]) {
    TRY(take_vector(words, what, fractions));
    for (int k = 0; k < 3; k++)
        if (fractions[k] < 0 || fractions[k] >= 1)
            return BAD_INPUT("%s must be at least 0 and below 1, not %g", what, fractions[k]);
    return STATUS_OK;
}

static Status take_orientation(ScriptWords *words, MdLattice *lattice) {
    enum { MAX_INDEX = 10000 }; /* keeps the tests for right angles exact */
    int axis = 0;
    TRY(script_words_choice(words, "the axis", "x y z", &axis));
    for (int k = 0; k < 3; k++) {
        int index = 0;
        TRY(script_words_int(words, "a direction index", -MAX_INDEX, MAX_INDEX, &index));
        lattice->orient[axis][k] = index;
    }
    return STATUS_OK;
}

static Status take_option(ScriptWords *words, bool custom, MdLattice *lattice) {
    enum { ORIGIN, ORIENT, SPACING, A1, A2, A3, BASIS };
    int option = 0;
    TRY(script_words_keyword(words, "the keyword", "origin orient spacing a1 a2 a3 basis",
                             "triclinic/general", &option));
    if (option == ORIGIN) return take_fractions(words, "the origin", lattice->origin);
    if (option == ORIENT) return take_orientation(words, lattice);
    if (option == SPACING) {
        for (int k = 0; k < 3; k++)
            TRY(script_words_positive(words, "the spacing", &lattice->spacing[k]));
        return STATUS_OK;
    }
    if (!custom) return BAD_INPUT("'%s' needs the style custom", script_words_last(words));
    if (option != BASIS)
        return take_vector(words, "an edge's component", lattice->edge[option - A1]);
    if (lattice->basis_count == MD_MAX_BASIS)
        return BAD_INPUT("the limit is %d basis atoms", MD_MAX_BASIS);
    return take_fractions(words, "a basis coordinate", lattice->basis[lattice->basis_count++]);
}

Status script_command_lattice(DriverSession *session, ScriptWords *words) {
    int style = 0;
    double size = 0;
    TRY(script_words_listed(words, "the lattice style", md_lattice_names, "sq sq2 hex", &style));
    TRY(script_words_positive(words, "the scale", &size));
    MdLattice lattice = md_lattice_create((MdLatticeStyle)style);
    while (style != MD_LATTICE_NONE && script_words_left(words))
        TRY(take_option(words, style == MD_LATTICE_CUSTOM, &lattice));
    TRY(script_words_end(words));

    if (style == MD_LATTICE_CUSTOM && lattice.basis_count == 0)
        return BAD_INPUT("a custom lattice needs at least one basis atom");
    TRY(md_lattice_finish(&lattice, size, strcmp(session->system->units.name, "lj") == 0));
    session->lattice = lattice;
    driver_log_printf(session->log, "Lattice spacing in x,y,z = %.8g %.8g %.8g\n",
                      lattice.spacing[0], lattice.spacing[1], lattice.spacing[2]);
    return STATUS_OK;
}
