/* fix momentum: every N steps, stops a group as a whole from drifting or turning. It subtracts
 * the velocity of the centre of mass, or the rotation about it, from every atom:
 *
 *     v_i -= sum_j m_j v_j / sum_j m_j,    v_i -= omega x (x_i - x_cm) */
#include "md/fix/fix.h"
#include "md/setup/velocity.h"

typedef struct {
    MdFix fix;
    bool linear, axes[3];
    bool angular;
    bool rescale; /* gives the kinetic energy that this removes back to the atoms */
} Momentum;

static const MdArgument arguments[] = {
    {NULL, "N", MD_INTEGER, MD_INTO(Momentum, fix.every), .least = 1, .most = INT64_MAX},
    {"linear", NULL, MD_FLAG, MD_INTO(Momentum, linear)},
    {"linear", "xflag", MD_YES_NO, MD_INTO(Momentum, axes[0])},
    {"linear", "yflag", MD_YES_NO, MD_INTO(Momentum, axes[1])},
    {"linear", "zflag", MD_YES_NO, MD_INTO(Momentum, axes[2])},
    {"angular", NULL, MD_FLAG, MD_INTO(Momentum, angular)},
    {"rescale", NULL, MD_FLAG, MD_INTO(Momentum, rescale)},
    {0}};

static Status check(void *self) {
    const Momentum *momentum = self;
    if (momentum->linear || momentum->angular) return STATUS_OK;
    return BAD_INPUT("'linear X Y Z' or 'angular' is missing");
}

static double kinetic_energy(const MdFix *fix, MdSystem *system) {
    const MdThermometer thermometer = md_thermometer_of(fix->group);
    return md_thermometer_read(&thermometer, system).kinetic_energy;
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    const Momentum *momentum = (Momentum *)fix;
    const double before = momentum->rescale ? kinetic_energy(fix, system) : 0;
    md_velocity_zero_momentum(system, fix->group, momentum->axes);
    if (momentum->angular) md_velocity_zero_rotation(system, fix->group);
    const double after = momentum->rescale ? kinetic_energy(fix, system) : 0;
    if (after > 0) md_velocity_multiply(system, fix->group, sqrt(before / after));
    return STATUS_OK;
}

const MdFixStyle md_fix_momentum = {
    .syntax = {"momentum", sizeof(Momentum), arguments, .check = check, .takes_group = true},
    .end_of_step = end_of_step};
