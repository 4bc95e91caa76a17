/* A program gives a value for each atom. It is a formula in postfix order, for a machine with a
 * stack: an input pushes a number, and an operation replaces its operands by its result. So
 * 2 * (x + vx) is the program `2 x vx + *`. */
#ifndef MD_COMPUTE_PROGRAM_H
#define MD_COMPUTE_PROGRAM_H

#include "md/compute/attributes.h"
#include "md/domain/region.h"
#include "md/math/operations.h"

typedef enum {
    MD_INPUT_NUMBER = MD_OPERATIONS,
    MD_INPUT_ID,
    MD_INPUT_TYPE, /* from 1 */
    MD_INPUT_MASS,
    MD_INPUT_POSITION, /* these three are along the axis `index` */
    MD_INPUT_VELOCITY,
    MD_INPUT_FORCE,
    MD_INPUT_COLUMN,
    MD_INPUT_IN_GROUP,  /* 1 or 0 */
    MD_INPUT_IN_REGION, /* the same, for a region of `index` parts */
    MD_INPUT_UNIFORM /* a random number in (0, 1), given by the key, the atom's id and the step */
} MdInput;

typedef struct {
    int code; /* an MdOperation or an MdInput */
    int index;
    union {
        double number;
        const double *column; /* in device memory, with a value for each owned atom */
        MdGroup group;
        const MdRegionPart *parts;
        uint64_t key;
    };
} MdInstruction;

/* A zeroed program is empty. Free its instructions. */
typedef struct {
    MdInstruction *instructions;
    int count;
} MdProgram;

void md_program_insert(MdProgram *program, int place, MdInstruction instruction);

/* Fills in the column. A value that is not finite becomes 0, and the column remembers the atom if
 * it is in the column's group. It does not wait for the device. */
void md_program_run(const MdProgram *program, MdSystem *system, MdAtomColumn *column);

/* The lowest id of an atom for which any run into this column has had no finite value, or 0.
 * Collective. */
int64_t md_program_fault(MdSystem *system, const MdAtomColumn *column);

/* Gives one atom's value, or returns false if there is no atom of that id. Collective. */
bool md_column_pick(MdSystem *system, PortDoubles values, int64_t id, double *value);

#endif
