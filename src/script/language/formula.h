/* Formulas and conditions, with the grammar of LAMMPS: see docs/scripts.md. Collective.
 *
 * A formula is read anew at each use. Whatever is the same for all atoms is worked out at once.
 * Whatever is not becomes a program (md/compute/program.h), which one kernel then runs. */
#ifndef SCRIPT_LANGUAGE_FORMULA_H
#define SCRIPT_LANGUAGE_FORMULA_H

#include "driver/session.h"
#include "md/compute/program.h"

enum {
    SCRIPT_MAX_FORMULA_DEPTH = 200, /* parentheses, signs, calls and variables in each other */
    SCRIPT_MAX_FORMULA_REFERENCES = 100000, /* variables looked up for one value */
    SCRIPT_MAX_INSTRUCTIONS = 10000,
    SCRIPT_MAX_ARGUMENTS = 3
};

/* The value is finite. Only during look-ahead may it be NaN, for one that depends on a run. */
MUST_USE Status script_formula_evaluate(DriverSession *session, const char *text, double *value);

/* The condition of an `if`, whose variables have been replaced: 1, 0 or, as above, NaN. */
MUST_USE Status script_formula_decide(DriverSession *session, const char *text, double *value);

/* ---- The parts of a formula ---- */

typedef struct {
    DriverSession *session;
    MdProgram *program; /* NULL unless the formula may have a value for each atom */
    /* For random numbers of the atoms: MdAtomColumn.user, and what the next key is made from. */
    uint64_t user, stream;
} ScriptFormula;

/* The value of a part is a number, unless it varies from atom to atom. It is then given by the
 * program's instructions from `start` up to those of the next part that varies. */
typedef struct {
    double number;
    bool varies;
    int start;
    const char *word; /* in a condition, instead of the number, if not NULL */
    int length;
} ScriptValue;

/* Reads a whole text as one part of the formula. */
MUST_USE Status script_formula_read(ScriptFormula *formula, const char *text, ScriptValue *value);
/* The same for the text of a variable of the style equal or atom (values.c). */
MUST_USE Status script_variable_read(ScriptFormula *formula, const char *name, ScriptValue *value);

/* Joins the latest parts by an operation (formula_names.c). A number that results may not be
 * finite.
 */
ScriptValue script_formula_operate(ScriptFormula *formula, MdOperation operation,
                                   const ScriptValue *operands);

/* ---- What the names in a formula mean (formula_names.c) ---- */

/* A constant, a thermo keyword, a value of the atoms, or a name that starts with v_, c_ or f_. */
MUST_USE Status script_formula_name(ScriptFormula *formula, const char *name, ScriptValue *value);

/* Whether the function takes names, as count(all) does, and not numbers. */
bool script_formula_takes_names(const char *function);
/* `names` is all that stands between the parentheses, without blanks. It may be changed. */
MUST_USE Status script_formula_call_names(ScriptFormula *formula, const char *function, char *names,
                                          ScriptValue *value);

/* How many numbers a function takes. Fails if there is no such function. */
MUST_USE Status script_formula_arity(const char *function, int *count);
MUST_USE Status script_formula_call(ScriptFormula *formula, const char *function,
                                    const ScriptValue *arguments, ScriptValue *value);

/* ---- count, mass, xcm, vcm, fcm and bound (formula_groups.c) ---- */

MUST_USE Status script_formula_call_group(DriverSession *session, const char *function,
                                          const char *names, double *value);

/* Whether any text calls bound, or one of the others with a region. */
bool script_formula_reads_positions(const char *text);

/* ---- sum, ave, min, max, trap and slope (formula_vectors.c) ---- */

bool script_formula_takes_vector(const char *function);
MUST_USE Status script_formula_call_vector(DriverSession *session, const char *function,
                                           const char *name, double *value);

/* ---- random and normal (formula_random.c) ---- */

MUST_USE Status script_formula_call_random(ScriptFormula *formula, bool is_normal,
                                           const ScriptValue arguments[3], ScriptValue *value);

/* ---- Values of the atoms (formula_atoms.c) ---- */

/* Adds an instruction to the program, as a new part. */
MUST_USE Status script_formula_input(ScriptFormula *formula, MdInstruction input,
                                     ScriptValue *value);

/* Gives the value of a name such as vx or c_ID[2] for each atom, or such as x[12] for one. *found
 * tells whether the name is of either kind. */
MUST_USE Status script_formula_name_of_atoms(ScriptFormula *formula, const char *name, bool *found,
                                             ScriptValue *value);

/* gmask, rmask or grmask. */
MUST_USE Status script_formula_call_mask(ScriptFormula *formula, const char *function, char *names,
                                         ScriptValue *value);

/* Whether a command may have a formula that reads where single atoms are. */
bool script_formula_reads_atom_positions(const char *text);

#endif
