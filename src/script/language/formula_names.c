/* The constants, keywords and functions of formulas. */
#include "script/language/formula.h"

#include "base/memory.h"
#include "driver/thermo.h"
#include "driver/values.h"
#include "formats/text/text.h"
#include "script/language/interpreter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* `version` is the date of the LAMMPS release whose dialect the tests compare with. */
static const struct {
    const char *name;
    double value;
} constants[] = {{"PI", MD_PI}, {"version", 20210929}, {"yes", 1},  {"no", 0}, {"on", 1},
                 {"off", 0},    {"true", 1},           {"false", 0}};

static double ramp(const MdSystem *system, const double *x) {
    return x[0] + md_system_ramp_fraction(system, system->step) * (x[1] - x[0]);
}

/* The time since the start of a ramp. */
static double elapsed(const MdSystem *system) {
    return (double)(system->step - system->run_first + system->ramp_before) * system->timestep;
}

static double vdisplace(const MdSystem *system, const double *x) {
    return x[0] + x[1] * elapsed(system);
}

/* These two take a value, an amplitude and a period. */
static double swiggle(const MdSystem *system, const double *x) {
    return x[0] + x[1] * md_operate(MD_OP_SIN, 2 * MD_PI / x[2] * elapsed(system), 0, 0);
}

static double cwiggle(const MdSystem *system, const double *x) {
    return x[0] + x[1] * (1 - md_operate(MD_OP_COS, 2 * MD_PI / x[2] * elapsed(system), 0, 0));
}

/* The next three give the first step of a sequence that comes after the present one. */

/* b, a, a + b, 2a, 2a + b, ... */
static double stagger(const MdSystem *system, const double *x) {
    double step = (double)system->step, a = trunc(x[0]), b = trunc(x[1]);
    if (b <= 0 || a <= b) return (double)NAN;
    double past = fmod(step, a);
    return step - past + (past < b ? b : a);
}

/* a, 2a, ..., na, and the same again with a times the factor. */
static double logfreq(const MdSystem *system, const double *x) {
    double step = (double)system->step, a = trunc(x[0]), n = trunc(x[1]), factor = trunc(x[2]);
    if (a <= 0 || n <= 0 || factor <= n) return (double)NAN;
    while (a * factor <= step) a *= factor;
    double multiple = floor(step / a) + 1;
    return a * (multiple <= n ? multiple : factor);
}

/* first, first + gap, ... up to last, and then never. */
static double stride(const MdSystem *system, const double *x) {
    double step = (double)system->step, first = trunc(x[0]), last = trunc(x[1]), gap = trunc(x[2]);
    if (first < 0 || last < first || gap <= 0) return (double)NAN;
    double next = step < first ? first : step - fmod(step - first, gap) + gap;
    return next <= last ? next : (double)INT64_MAX;
}

typedef struct {
    const char *name;
    int arity;
    MdOperation operation;
    double (*of_step)(const MdSystem *, const double *); /* in place of an operation */
    enum { NOT_RANDOM, UNIFORM, NORMAL } distribution;   /* or else this */
} Function;

static const Function functions[] = {
    {"sqrt", 1, .operation = MD_OP_SQRT},      {"exp", 1, .operation = MD_OP_EXP},
    {"ln", 1, .operation = MD_OP_LN},          {"log", 1, .operation = MD_OP_LOG10},
    {"abs", 1, .operation = MD_OP_ABS},        {"sign", 1, .operation = MD_OP_SIGN},
    {"sin", 1, .operation = MD_OP_SIN},        {"cos", 1, .operation = MD_OP_COS},
    {"tan", 1, .operation = MD_OP_TAN},        {"asin", 1, .operation = MD_OP_ASIN},
    {"acos", 1, .operation = MD_OP_ACOS},      {"atan", 1, .operation = MD_OP_ATAN},
    {"ceil", 1, .operation = MD_OP_CEIL},      {"floor", 1, .operation = MD_OP_FLOOR},
    {"round", 1, .operation = MD_OP_ROUND},    {"atan2", 2, .operation = MD_OP_ATAN2},
    {"ternary", 3, .operation = MD_OP_CHOOSE}, {"random", 3, .distribution = UNIFORM},
    {"normal", 3, .distribution = NORMAL},     {"ramp", 2, .of_step = ramp},
    {"stagger", 2, .of_step = stagger},        {"logfreq", 3, .of_step = logfreq},
    {"stride", 3, .of_step = stride},          {"vdisplace", 2, .of_step = vdisplace},
    {"swiggle", 3, .of_step = swiggle},        {"cwiggle", 3, .of_step = cwiggle},
};

static const char lacking_functions[] =
    "logfreq2 logfreq3 stride2 charge gyration ke angmom torque inertia "
    "omega sort rsort next is_file is_os is_active is_available extract_setting label2type "
    "is_typelabel";

static const Function *find_function(const char *name) {
    for (int i = 0; i < BASE_LENGTH(functions); i++)
        if (!strcmp(functions[i].name, name)) return &functions[i];
    return NULL;
}

Status script_formula_arity(const char *function, int *count) {
    const Function *found = find_function(function);
    *count = found ? found->arity : 0;
    if (found) return STATUS_OK;
    if (format_is_among(function, lacking_functions))
        return BAD_INPUT("the function %s() is not supported", function);
    const char *names[BASE_LENGTH(functions) + 1] = {NULL};
    for (int i = 0; i < BASE_LENGTH(functions); i++) names[i] = functions[i].name;
    return format_text_unknown("function", function, names);
}

/* The C library's functions give LAMMPS's very digits, but their last bit depends on the machine.
 */
static double operate_on_numbers(const MdSystem *system, MdOperation operation, const double *x) {
    static double (*const library[MD_OPERATIONS])(double) = {
        [MD_OP_EXP] = exp,   [MD_OP_LN] = log,    [MD_OP_LOG10] = log10,
        [MD_OP_SIN] = sin,   [MD_OP_COS] = cos,   [MD_OP_TAN] = tan,
        [MD_OP_ASIN] = asin, [MD_OP_ACOS] = acos, [MD_OP_ATAN] = atan};
    if (isnan(x[0]) || isnan(x[1]) || isnan(x[2])) return (double)NAN;
    if (!md_system_is_exact(system)) {
        if (library[operation]) return library[operation](x[0]);
        if (operation == MD_OP_POWER) return pow(x[0], x[1]);
        if (operation == MD_OP_ATAN2) return atan2(x[0], x[1]);
    }
    return md_operate(operation, x[0], x[1], x[2]);
}

/* Gives the operands' numbers, and returns whether any operand varies instead. */
static bool any_varies(const ScriptValue *operands, int count, double *numbers) {
    bool varies = false;
    for (int k = 0; k < count; k++) {
        numbers[k] = operands[k].number;
        varies |= operands[k].varies;
    }
    return varies;
}

ScriptValue script_formula_operate(ScriptFormula *formula, MdOperation operation,
                                   const ScriptValue *operands) {
    double numbers[SCRIPT_MAX_ARGUMENTS] = {0};
    if (!any_varies(operands, md_operation_arity(operation), numbers))
        return (ScriptValue){.number =
                                 operate_on_numbers(formula->session->system, operation, numbers)};
    if (operation == MD_OP_POWER && !operands[1].varies && numbers[1] == 2)
        operation = MD_OP_SQUARE;
    /* The operands that vary are in the program already. The numbers go in among them. */
    MdProgram *program = formula->program;
    int start = program->count;
    for (int k = md_operation_arity(operation) - 1; k >= 0; k--)
        if (operands[k].varies)
            start = operands[k].start;
        else
            md_program_insert(program, start,
                              (MdInstruction){MD_INPUT_NUMBER, .number = numbers[k]});
    md_program_insert(program, program->count, (MdInstruction){.code = operation});
    return (ScriptValue){.varies = true, .start = start};
}

Status script_formula_call(ScriptFormula *formula, const char *function,
                           const ScriptValue *arguments, ScriptValue *value) {
    const DriverSession *session = formula->session;
    const Function *found = find_function(function);
    if (found->distribution)
        return script_formula_call_random(formula, found->distribution == NORMAL, arguments, value);
    double numbers[SCRIPT_MAX_ARGUMENTS] = {0};
    if (any_varies(arguments, found->arity, numbers) && found->of_step)
        return BAD_INPUT("%s() takes no values that differ from atom to atom", function);
    *value = (ScriptValue){.number = (double)NAN};
    if (found->of_step && session->script->ahead) return STATUS_OK;
    for (int i = 0; i < found->arity; i++)
        if (isnan(numbers[i])) return STATUS_OK;
    if (found->of_step)
        value->number = found->of_step(session->system, numbers);
    else
        *value = script_formula_operate(formula, found->operation, arguments);
    if (value->varies || isfinite(value->number)) return STATUS_OK;
    return BAD_INPUT("%s(%g%s) has no finite value", function, numbers[0],
                     found->arity > 1 ? ", ..." : "");
}

static bool is_mask(const char *function) {
    return format_is_among(function, "gmask rmask grmask");
}

bool script_formula_takes_names(const char *function) {
    return format_is_among(function, "count mass xcm vcm fcm bound is_defined is_timeout") ||
           is_mask(function) || script_formula_takes_vector(function);
}

static Status is_timeout(DriverSession *session, const char *names, double *value) {
    if (*names) return BAD_INPUT("is_timeout() takes no arguments");
    *value = (double)NAN;
    if (!session->script->ahead)
        *value = driver_timer_seconds_left(&session->timer, session->system->comm) < 0;
    return STATUS_OK;
}

static Status is_defined(const Script *script, const char *names, double *value) {
    static const char variable[] = "variable,";
    if (strncmp(names, variable, strlen(variable)) != 0)
        return BAD_INPUT("is_defined(%.80s) is not supported, only is_defined(variable,NAME)",
                         names);
    *value = script_variables_find(&script->variables, names + strlen(variable)) != NULL;
    return STATUS_OK;
}

Status script_formula_call_names(ScriptFormula *formula, const char *function, char *names,
                                 ScriptValue *value) {
    DriverSession *session = formula->session;
    if (is_mask(function)) return script_formula_call_mask(formula, function, names, value);
    if (script_formula_takes_vector(function))
        return script_formula_call_vector(session, function, names, &value->number);
    if (!strcmp(function, "is_timeout")) return is_timeout(session, names, &value->number);
    if (!strcmp(function, "is_defined")) return is_defined(session->script, names, &value->number);
    return script_formula_call_group(session, function, names, &value->number);
}

static Status variable_value(DriverSession *session, const char *name, double *value) {
    if (!strchr(name, '[')) return script_variable(session, name, value);
    char *stem = base_format("%.*s", (int)strcspn(name, "["), name);
    const bool may_lack = script_may_lack(session->script, stem);
    free(stem);
    *value = (double)NAN;
    if (may_lack) return STATUS_OK;
    return BAD_INPUT(
        "an element of a variable (v_%.80s) is not supported, unless its style is atom", name);
}

static Status measured_value(DriverSession *session, const char *name, double *value) {
    *value = (double)NAN;
    if (session->script->ahead) return STATUS_OK;
    const DriverKeyword *keyword = driver_keyword_find(name);
    DriverSample sample = {.session = session, .system = session->system};
    TRY(keyword ? driver_keyword_value(keyword, &sample, value)
                : driver_value(session, name, value, NULL));
    return isfinite(*value) ? STATUS_OK : BAD_INPUT("%s is not finite", name);
}

static Status refuse_name(const Script *script, const char *name) {
    if (script_variables_find(&script->variables, name))
        return BAD_INPUT("write v_%.80s for the variable '%.80s'", name, name);
    if (strchr(name, '[') || format_is_among(name, "q mol radius"))
        return BAD_INPUT("the value '%.80s' of the atoms is not supported", name);
    const char *names[DRIVER_MAX_KEYWORDS + 2] = {"PI"};
    driver_keyword_names(names + 1);
    return format_text_unknown("or unsupported keyword", name, names);
}

static Status global_value(DriverSession *session, const char *name, double *value) {
    if (!strncmp(name, "v_", 2)) return variable_value(session, name + 2, value);
    if (driver_is_compute_or_fix(name) || driver_keyword_find(name))
        return measured_value(session, name, value);
    for (int i = 0; i < BASE_LENGTH(constants); i++)
        if (!strcmp(constants[i].name, name)) {
            *value = constants[i].value;
            return STATUS_OK;
        }
    return refuse_name(session->script, name);
}

Status script_formula_name(ScriptFormula *formula, const char *name, ScriptValue *value) {
    Script *script = formula->session->script;
    if (!strncmp(name, "v_", 2) && ++script->formula_references > SCRIPT_MAX_FORMULA_REFERENCES)
        return BAD_INPUT("the value needs more than the limit of %d look-ups of variables",
                         SCRIPT_MAX_FORMULA_REFERENCES);
    bool found = false;
    TRY(script_formula_name_of_atoms(formula, name, &found, value));
    return found ? STATUS_OK : global_value(formula->session, name, &value->number);
}
