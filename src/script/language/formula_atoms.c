/* The values in a formula that differ from atom to atom, and those of one atom, such as x[12]. */
#include "script/language/formula.h"

#include "base/memory.h"
#include "driver/atom_values.h"
#include "driver/values.h"
#include "formats/text/text.h"
#include "md/setup/fill.h"
#include "script/language/interpreter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    MdInstruction input;
} attributes[] = {{"id", {.code = MD_INPUT_ID}},           {"type", {.code = MD_INPUT_TYPE}},
                  {"mass", {.code = MD_INPUT_MASS}},       {"x", {MD_INPUT_POSITION, .index = 0}},
                  {"y", {MD_INPUT_POSITION, .index = 1}},  {"z", {MD_INPUT_POSITION, .index = 2}},
                  {"vx", {MD_INPUT_VELOCITY, .index = 0}}, {"vy", {MD_INPUT_VELOCITY, .index = 1}},
                  {"vz", {MD_INPUT_VELOCITY, .index = 2}}, {"fx", {MD_INPUT_FORCE, .index = 0}},
                  {"fy", {MD_INPUT_FORCE, .index = 1}},    {"fz", {MD_INPUT_FORCE, .index = 2}}};

static const MdInstruction *find_attribute(const char *name) {
    for (int k = 0; k < BASE_LENGTH(attributes); k++)
        if (!strcmp(attributes[k].name, name)) return &attributes[k].input;
    return NULL;
}

Status script_formula_input(ScriptFormula *formula, MdInstruction input, ScriptValue *value) {
    MdProgram *program = formula->program;
    if (program->count >= SCRIPT_MAX_INSTRUCTIONS)
        return BAD_INPUT("with its variables, the formula has more parts than the limit of %d",
                         SCRIPT_MAX_INSTRUCTIONS);
    *value = (ScriptValue){.varies = true, .start = program->count};
    md_program_insert(program, program->count, input);
    return STATUS_OK;
}

static Status require_program(const ScriptFormula *formula, const char *name) {
    if (formula->program) return STATUS_OK;
    return BAD_INPUT("'%.80s' " DRIVER_NOT_GLOBAL, name);
}

static Status attribute_value(ScriptFormula *formula, MdInstruction input, ScriptValue *value) {
    DriverSession *session = formula->session;
    if (!session->script->ahead && input.code == MD_INPUT_MASS)
        TRY(md_system_upload_masses(session->system));
    if (input.code == MD_INPUT_FORCE) {
        /* Only a step that tallies is known to have forces. */
        session->needs.tally = true;
        if (session->system->tallied == MD_TALLY_NONE)
            input = (MdInstruction){MD_INPUT_NUMBER, .number = 0};
    }
    return script_formula_input(formula, input, value);
}

/* Whether the name, as it stands, is that of one value for each atom. */
static bool varies(DriverSession *session, const char *name) {
    if (!strncmp(name, "v_", 2)) return script_is_atom_variable(session, name + 2);
    if (!driver_is_compute_or_fix(name)) return find_attribute(name);
    if (session->script->ahead || !driver_is_atom_quantity(session, name)) return false;
    DriverReference reference = {0};
    MdQuantity quantity = {0};
    base_status_destroy(driver_quantity_find(session, name, &reference, &quantity));
    return reference.index_count <= (quantity.atom_columns ? 1 : 0);
}

static Status varying_value(ScriptFormula *formula, const char *name, ScriptValue *value) {
    TRY(require_program(formula, name));
    if (!strncmp(name, "v_", 2)) return script_variable_read(formula, name + 2, value);
    if (find_attribute(name)) return attribute_value(formula, *find_attribute(name), value);
    MdAtomColumn borrowed = {0};
    TRY(driver_atom_column(formula->session, name, &borrowed));
    return script_formula_input(
        formula, (MdInstruction){MD_INPUT_COLUMN, .column = borrowed.values.data}, value);
}

/* Runs the program of `value`, or a program that gives just that number. */
static Status run(ScriptFormula *formula, const char *name, ScriptValue value,
                  MdAtomColumn *column) {
    MdSystem *system = formula->session->system;
    if (!value.varies)
        TRY(script_formula_input(formula, (MdInstruction){MD_INPUT_NUMBER, .number = value.number},
                                 &value));
    md_program_run(formula->program, system, column);
    /* The column keeps a fault until the host next has to wait for the device anyway. */
    const int64_t id = system->is_ahead ? 0 : md_program_fault(system, column);
    if (!id) return STATUS_OK;
    return BAD_INPUT("%.80s has no finite value for atom %" PRId64, name, id);
}

/* During look-ahead, it only reads the formula. */
static Status evaluate(DriverSession *session, const char *name, MdAtomColumn *column) {
    MdProgram program = {0};
    ScriptFormula formula = {session, &program, .user = column->user};
    ScriptValue value = {0};
    Status status = varying_value(&formula, name, &value);
    if (!status && !session->script->ahead) status = run(&formula, name, value, column);
    free(program.instructions);
    return status;
}

Status script_atom_variable(DriverSession *session, const char *name, MdAtomColumn *column) {
    ScriptVariable *variable = NULL;
    TRY(script_variables_get(&session->script->variables, name, &variable));
    if (variable->style != SCRIPT_VARIABLE_ATOM)
        return BAD_INPUT("v_%.80s has the style %s, where a value for each atom is needed", name,
                         script_variable_styles[variable->style]);
    if (!column) return STATUS_OK;
    char *reference = base_format("v_%s", name);
    Status status = evaluate(session, reference, column);
    free(reference);
    return status;
}

/* ---- One atom ---- */

/* `index` is a number or v_NAME. */
static Status read_id(DriverSession *session, const char *index, double *id) {
    TRY(strncmp(index, "v_", 2) ? format_text_double(index, "an atom's id", id)
                                : script_variable(session, index + 2, id));
    if (isnan(*id) || (*id >= 1 && *id <= (double)MD_MAX_ID && *id == floor(*id))) return STATUS_OK;
    return BAD_INPUT("%g is not an atom's id", *id);
}

static Status pick(DriverSession *session, const char *name, const char *index, double *value) {
    double id = 0;
    TRY(read_id(session, index, &id));
    session->needs.measurement = session->needs.present_state = true;
    *value = (double)NAN;
    if (!session->script->ahead && !session->system->type_count)
        return BAD_INPUT("there are no atoms yet");
    MdAtomColumn column = {0};
    Status status = evaluate(session, name, &column);
    if (!status && !session->script->ahead &&
        !md_column_pick(session->system, column.values, (int64_t)id, value))
        status = BAD_INPUT("there is no atom %.0f", id);
    md_atom_column_destroy(&column);
    return status;
}

Status script_formula_name_of_atoms(ScriptFormula *formula, const char *name, bool *found,
                                    ScriptValue *value) {
    DriverSession *session = formula->session;
    *found = varies(session, name);
    if (*found) return varying_value(formula, name, value);
    /* The first index is the atom's, and the rest names what that atom has. */
    const char *open = strchr(name, '['), *close = open ? strchr(open, ']') : NULL;
    if (!close) return STATUS_OK;
    char *rest = base_format("%.*s%s", (int)(open - name), name, close + 1);
    char *index = base_format("%.*s", (int)(close - open) - 1, open + 1);
    *found = varies(session, rest);
    Status status = *found ? pick(session, rest, index, &value->number) : STATUS_OK;
    free(index);
    free(rest);
    return status;
}

/* ---- gmask(GROUP), rmask(REGION) and grmask(GROUP,REGION) ---- */

static Status in_group(ScriptFormula *formula, const char *name, ScriptValue *value) {
    MdGroup group = MD_ALL;
    TRY(md_group_find(&formula->session->system->groups, name, &group));
    return script_formula_input(formula, (MdInstruction){MD_INPUT_IN_GROUP, .group = group}, value);
}

static Status in_region(ScriptFormula *formula, const char *name, ScriptValue *value) {
    MdRegion region;
    TRY(driver_region_find(formula->session, name, &region));
    return script_formula_input(
        formula, (MdInstruction){MD_INPUT_IN_REGION, region.count, .parts = region.parts.data},
        value);
}

Status script_formula_call_mask(ScriptFormula *formula, const char *function, char *names,
                                ScriptValue *value) {
    TRY(require_program(formula, function));
    const bool has_group = function[0] == 'g', has_region = strchr(function, 'r');
    const char *first = strsep(&names, ",");
    if (!*first || (names != NULL) != (has_group && has_region))
        return BAD_INPUT("%s() takes %s", function,
                         !has_group   ? "a region"
                         : has_region ? "a group and a region"
                                      : "a group");
    value->number = (double)NAN;
    if (formula->session->script->ahead) return STATUS_OK;
    if (!names) return (has_group ? in_group : in_region)(formula, first, value);
    ScriptValue both[2] = {{0}};
    TRY(in_group(formula, first, &both[0]));
    TRY(in_region(formula, names, &both[1]));
    *value = script_formula_operate(formula, MD_OP_MULTIPLY, both);
    return STATUS_OK;
}

bool script_formula_reads_atom_positions(const char *text) {
    const bool is_for_atoms = strstr(text, "variable") && strstr(text, "atom");
    while (*text) {
        const size_t length = format_text_scan_name(text);
        if (length == 1 && strchr("xyz", *text) && (is_for_atoms || text[1] == '[')) return true;
        if (!strncmp(text + (*text == 'g'), "rmask", strlen("rmask"))) return true;
        text += length ? length : 1;
    }
    return false;
}
