/* random(lo,hi,seed) and normal(mean,deviation,seed).
 *
 * Global formulas share one generator, which the first call seeds. Every rank has a copy, and makes
 * the same calls. In a formula for each atom there is no generator: a number is a function of the
 * seed, the place of the call, the atom's id and the step. */
#include "script/language/formula.h"

#include "md/compute/digest.h"
#include "script/language/interpreter.h"

static double draw(DriverSession *session, bool is_normal, int seed) {
    MdMarsaglia *generator = &session->script->generator;
    if (!generator->is_seeded) *generator = md_marsaglia_create(seed);
    /* Or else a step that is taken again would use up more numbers. */
    session->needs.present_state = true;
    return is_normal ? md_marsaglia_normal(generator) : md_marsaglia_uniform(generator);
}

static ScriptValue unary(ScriptFormula *formula, MdOperation operation, ScriptValue a) {
    return script_formula_operate(formula, operation, &a);
}

static ScriptValue product(ScriptFormula *formula, ScriptValue a, ScriptValue b) {
    return script_formula_operate(formula, MD_OP_MULTIPLY, (ScriptValue[]){a, b});
}

static Status uniform_for_atoms(ScriptFormula *formula, int seed, ScriptValue *value) {
    formula->stream = md_digest_mix(formula->stream + (uint64_t)seed);
    return script_formula_input(formula, (MdInstruction){MD_INPUT_UNIFORM, .key = formula->stream},
                                value);
}

/* Box and Muller: sqrt(-2 ln u) cos(2 pi w). */
static Status normal_for_atoms(ScriptFormula *formula, int seed, ScriptValue *value) {
    ScriptValue radius = {0}, angle = {0};
    TRY(uniform_for_atoms(formula, seed, &radius));
    radius = product(formula, unary(formula, MD_OP_LN, radius), (ScriptValue){.number = -2});
    radius = unary(formula, MD_OP_SQRT, radius);
    TRY(uniform_for_atoms(formula, seed, &angle));
    angle = product(formula, angle, (ScriptValue){.number = 2 * MD_PI});
    *value = product(formula, radius, unary(formula, MD_OP_COS, angle));
    return STATUS_OK;
}

/* Puts the instructions of a value at the end of the program once more. */
static Status repeat(ScriptFormula *formula, ScriptValue value, ScriptValue next,
                     ScriptValue *copy) {
    *copy = value;
    if (!value.varies) return STATUS_OK;
    const MdProgram *program = formula->program;
    copy->start = program->count;
    for (int n = value.start; n < (next.varies ? next.start : copy->start); n++)
        TRY(script_formula_input(formula, program->instructions[n], &(ScriptValue){0}));
    return STATUS_OK;
}

Status script_formula_call_random(ScriptFormula *formula, bool is_normal,
                                  const ScriptValue arguments[3], ScriptValue *value) {
    const double seed = arguments[2].number;
    if (arguments[2].varies || seed < 1 || seed > MD_MARSAGLIA_MAX_SEED)
        return BAD_INPUT("a seed must be a number from 1 to %d", MD_MARSAGLIA_MAX_SEED);
    if (is_normal && !arguments[1].varies && arguments[1].number < 0)
        return BAD_INPUT("the deviation of normal() must not be negative");
    *value = (ScriptValue){.number = (double)NAN};
    if (formula->session->script->ahead) return STATUS_OK;

    ScriptValue terms[2] = {arguments[0], arguments[1]}, number = {0};
    if (!is_normal) {
        ScriptValue lower = {0};
        TRY(repeat(formula, terms[0], /* which comes before: */ terms[1], &lower));
        terms[1] =
            script_formula_operate(formula, MD_OP_SUBTRACT, (ScriptValue[]){terms[1], lower});
    }
    if (!formula->program)
        number.number = draw(formula->session, is_normal, (int)seed);
    else
        TRY((is_normal ? normal_for_atoms : uniform_for_atoms)(formula, (int)seed, &number));
    terms[1] = product(formula, terms[1], number);
    *value = script_formula_operate(formula, MD_OP_ADD, terms);
    if (value->varies || isfinite(value->number)) return STATUS_OK;
    return BAD_INPUT("the random number is too large");
}
