/* A team runs the program for a batch of atoms, with a row of scratch for each level of the stack.
 * So a CPU decodes each instruction once for the batch, and then carries it out in a SIMD loop. On
 * a GPU each lane has one atom, and touches only its own place in each row. */
#include "md/compute/program.h"

#include "base/memory.h"
#include "md/math/random.h"
#include "portability/kernel.h"

enum { MD_PROGRAM_BATCH = 256, MD_SHORT_PROGRAM = 64 };

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    MdForcesLean f;
    PortLongsLean id;
    PortDoublesLean type_mass, values;
    MdMembers members; /* with the bits of all groups */
    int64_t *fault;    /* INT64_MAX less the lowest id at fault */
    int64_t step;
    int atoms, count, depth;
    /* A short program comes along with the launch, and a long one lies in device memory. */
    const MdInstruction *long_program;
    MdInstruction short_program[MD_SHORT_PROGRAM];
} MdProgramArgs;

PORT_DECLARE_TEAM(md_program_evaluate, MdProgramArgs);

typedef struct {
    PortLongsLean id;
    PortDoublesLean values;
    int64_t wanted;
} MdPickArgs;

typedef struct {
    double value, matches;
} MdPicked;

PORT_DECLARE_REDUCE(md_column_pick_atom, MdPickArgs, MdPicked);

#ifdef PORT_TARGET

/* Sets a row to an expression, in which k is the place in the row and i the atom. */
#define FILL_ROW(expression)                     \
    PORT_TEAM_RANGE (team, k, count) {           \
        PORT_UNUSED const int64_t i = first + k; \
        row[k] = (double)(expression);           \
    }                                            \
    break

PORT_KERNEL_INLINE bool is_in_group(MdMembers members, MdGroup group, int64_t i) {
    members.group = group;
    return md_is_member(&members, i);
}

PORT_KERNEL_INLINE bool is_in_region(const MdProgramArgs *a, MdInstruction input, int64_t i) {
    double at[3];
    for (int d = 0; d < 3; d++) at[d] = (double)PORT_AT(a->x, i, d);
    return md_region_parts_hold(input.parts, input.index, at);
}

PORT_KERNEL_INLINE void push(PORT_UNUSED PortTeam team, const MdProgramArgs *a, MdInstruction input,
                             int64_t first, int count, double *__restrict__ row) {
    switch (input.code) {
    case MD_INPUT_NUMBER:
        FILL_ROW(input.number);
    case MD_INPUT_ID:
        FILL_ROW(PORT_AT(a->id, i));
    case MD_INPUT_TYPE:
        FILL_ROW(MD_TYPE_OF(a->x, i) + 1);
    case MD_INPUT_MASS:
        FILL_ROW(PORT_AT(a->type_mass, MD_TYPE_OF(a->x, i)));
    case MD_INPUT_POSITION:
        FILL_ROW(PORT_AT(a->x, i, input.index));
    case MD_INPUT_VELOCITY:
        FILL_ROW(PORT_AT(a->v, i, input.index));
    case MD_INPUT_FORCE:
        FILL_ROW(PORT_AT(a->f, i, input.index));
    case MD_INPUT_COLUMN:
        FILL_ROW(input.column[i]);
    case MD_INPUT_IN_GROUP:
        FILL_ROW(is_in_group(a->members, input.group, i));
    case MD_INPUT_IN_REGION:
        FILL_ROW(is_in_region(a, input, i));
    default:
        FILL_ROW(md_random_uniform(md_random_bits(input.key, PORT_AT(a->id, i), a->step).word[0]));
    }
}

/* The operands lie in `row` and the rows after it. The common operations get a loop each, which the
 * compiler can turn into vector instructions. */
PORT_KERNEL_INLINE void operate(PORT_UNUSED PortTeam team, int operation, int count, double *row) {
#define OPERAND(code, n) (md_operation_arity(code) > (n) ? row[k + (n)*MD_PROGRAM_BATCH] : 0)
#define BRIEF(code) \
    case code:      \
        FILL_ROW(md_operate_briefly(code, row[k], OPERAND(code, 1), OPERAND(code, 2)))
    const int64_t first = 0;
    switch (operation) {
        BRIEF(MD_OP_NEGATE);
        BRIEF(MD_OP_ABS);
        BRIEF(MD_OP_SQUARE);
        BRIEF(MD_OP_SQRT);
        BRIEF(MD_OP_ADD);
        BRIEF(MD_OP_SUBTRACT);
        BRIEF(MD_OP_MULTIPLY);
        BRIEF(MD_OP_DIVIDE);
        BRIEF(MD_OP_LESS);
        BRIEF(MD_OP_GREATER);
        BRIEF(MD_OP_EQUAL);
    case MD_OP_LN:
        FILL_ROW(md_log(row[k]));
    case MD_OP_SIN:
    case MD_OP_COS:
        FILL_ROW(md_sine_after(row[k], operation - MD_OP_SIN));
    default:
        FILL_ROW(md_operate(operation, row[k], OPERAND(operation, 1), OPERAND(operation, 2)));
    }
}

/* The first loop serves almost every atom, and is simple enough for vector instructions. */
PORT_KERNEL_INLINE void store(PORT_UNUSED PortTeam team, const MdProgramArgs *a, int64_t first,
                              int count, const double *__restrict__ row) {
    int64_t faults = 0;
    PORT_TEAM_RANGE (team, k, count) {
        PORT_AT(a->values, first + k) = row[k];
        faults += !(fabs(row[k]) < HUGE_VAL);
    }
    if (!faults) return;
    PORT_TEAM_RANGE (team, k, count) {
        const int64_t i = first + k;
        if (fabs(row[k]) < HUGE_VAL) continue;
        PORT_AT(a->values, i) = 0;
        if (md_is_member(&a->members, i) && PORT_AT(a->id, i) > 0)
            port_atomic_max_long(a->fault, INT64_MAX - PORT_AT(a->id, i));
    }
}

PORT_TEAM(md_program_evaluate, team, a) {
    const int64_t first = team.index * MD_PROGRAM_BATCH;
    const int count = (int)port_least(a->atoms - first, MD_PROGRAM_BATCH);
    PORT_SPAN(double) stack;
    PORT_SPAN_OVER(stack, "stack", team.scratch, a->depth * MD_PROGRAM_BATCH);
    int height = 0;
    for (int n = 0; n < a->count; n++) {
        MdInstruction instruction = a->short_program[n % MD_SHORT_PROGRAM];
        if (a->long_program) instruction = a->long_program[n];
        const bool is_input = instruction.code >= MD_OPERATIONS;
        if (!is_input) height -= md_operation_arity(instruction.code);
        double *row = PORT_ITEMS(stack, (int64_t)height * MD_PROGRAM_BATCH, MD_PROGRAM_BATCH);
        if (is_input)
            push(team, a, instruction, first, count, row);
        else
            operate(team, instruction.code, count, row);
        height++;
    }
    store(team, a, first, count, stack.data);
}

PORT_SUM(md_column_pick_atom, i, a, picked) {
    if (PORT_AT(a->id, i) != a->wanted) return;
    picked->value += PORT_AT(a->values, i);
    picked->matches++;
}

#else

PORT_VIEW(MdInstructions, MdInstruction, 1, PORT_LAYOUT_RIGHT, 0);

void md_program_insert(MdProgram *program, int place, MdInstruction instruction) {
    const size_t count = (size_t)program->count++;
    MdInstruction *all = program->instructions =
        base_reallocate(program->instructions, count + 1, sizeof instruction);
    memmove(all + place + 1, all + place, (count - (size_t)place) * sizeof instruction);
    all[place] = instruction;
}

static int stack_depth(const MdProgram *program) {
    int height = 0, depth = 0;
    for (int n = 0; n < program->count; n++) {
        const int code = program->instructions[n].code;
        height += 1 - (code < MD_OPERATIONS ? md_operation_arity(code) : 0);
        if (height > depth) depth = height;
    }
    return depth;
}

static void launch(PortExec *exec, const MdProgram *program, MdProgramArgs *args) {
    const size_t bytes = (size_t)program->count * sizeof(MdInstruction);
    const PortTeams teams = {(args->atoms + MD_PROGRAM_BATCH - 1) / MD_PROGRAM_BATCH,
                             MD_PROGRAM_BATCH,
                             (size_t)args->depth * MD_PROGRAM_BATCH * sizeof(double)};
    if (program->count <= MD_SHORT_PROGRAM) {
        memcpy(args->short_program, program->instructions, bytes);
        md_program_evaluate(exec, teams, args);
        return;
    }
    MdInstructions copy;
    PORT_CREATE(exec, &copy, "long program", program->count);
    port_copy_bytes(exec, copy.data, program->instructions, bytes);
    args->long_program = copy.data;
    md_program_evaluate(exec, teams, args);
    port_exec_fence(exec);
    PORT_DESTROY(&copy);
}

void md_program_run(const MdProgram *program, MdSystem *system, MdAtomColumn *column) {
    const MdAtoms *atoms = &system->atoms;
    PORT_RESERVE(system->exec, &column->own, "values of a formula", atoms->count);
    if (!column->fault.data) PORT_CREATE(system->exec, &column->fault, "fault of a formula", 1);
    column->values = column->own;
    MdProgramArgs args = {.x = atoms->x.lean,
                          .v = atoms->v.lean,
                          .f = atoms->f.lean,
                          .id = atoms->id.lean,
                          .type_mass = system->type_mass.lean,
                          .values = column->own.lean,
                          .members.group = column->group,
                          .fault = column->fault.data,
                          .step = system->step + system->step_offset,
                          .atoms = atoms->count,
                          .count = program->count,
                          .depth = stack_depth(program)};
    if (atoms->groups) args.members.bits = atoms->groups->values.lean;
    launch(system->exec, program, &args);
}

int64_t md_program_fault(MdSystem *system, const MdAtomColumn *column) {
    int64_t fault = 0;
    port_copy_bytes(system->exec, &fault, column->fault.data, sizeof fault);
    comm_reduce_longs(system->comm, COMM_MAX, &fault, 1);
    return fault ? INT64_MAX - fault : 0;
}

bool md_column_pick(MdSystem *system, PortDoubles values, int64_t id, double *value) {
    const MdPickArgs args = {system->atoms.id.lean, values.lean, id};
    const MdPicked own = md_column_pick_atom(system->exec, system->atoms.count, &args);
    double totals[] = {own.value, own.matches};
    comm_reduce_doubles(system->comm, COMM_SUM, totals, BASE_LENGTH(totals));
    *value = totals[0];
    return totals[1] > 0;
}

#endif
