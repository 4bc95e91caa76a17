/* fix langevin: the Langevin thermostat (Schneider and Stoll, Phys. Rev. B 17, 1302). It adds a
 * friction and a random force R to the force on each atom:
 *
 *     f += -m v / tau + R,    <R^2> = 2 m kT / (tau dt) for each component
 *
 * tau is the damping time, in time units. R is uniform (Duenweg and Paul, Int. J. Mod. Phys. C 2,
 * 817), and a function of the seed, the atom's id and the number of steps ever taken. So it is the
 * same on any ranks and hardware, and does not repeat when the steps are renumbered.
 *
 * Neither force acts on the bias of the fix's thermometer. With `tally yes`, the fix integrates
 * their power, P = sum f . v at the end of each step, by the trapezoidal rule. */
#include "md/fix/motion.h"
#include "md/math/random.h"
#include "portability/kernel.h"

typedef struct {
    double friction; /* m / tau, as a force for each unit of velocity */
    double width;    /* of the range of R, at a temperature of 1 */
} MdLangevinType;

/* The sum of R over the atoms, and their number. */
typedef struct {
    MdSum axis[3], atoms;
} MdLangevinTotal;

PORT_VIEW(MdLangevinTypes, MdLangevinType, 1, PORT_LAYOUT_RIGHT, 0);

typedef struct {
    MdMotion motion;
    MdThermal thermal;
    PortLongsLean id;
    MdLangevinTypesLean types;
    const MdLangevinTotal *total; /* to be taken off the atoms in equal shares, or NULL */
    MdForcesLean added;           /* gets the fix's own forces, unless its data is NULL */
    uint64_t seed;
    int64_t steps_taken;
    double root_temperature;
} MdLangevinArgs;

/* What `tally yes` keeps in device memory. In exact arithmetic it is of all ranks, and otherwise of
 * this one, which spares each step a message. */
typedef struct {
    MdSum power;
    double last_power;
    double energy; /* taken from the atoms in this run */
} MdLangevinTally;

typedef struct {
    MdVelocitiesLean v;
    MdForcesLean added;
    MdLangevinTally *tally;
    double interval; /* the time since the last power was taken */
    bool exact;
} MdLangevinTallyArgs;

PORT_DECLARE_REDUCE(md_langevin_sum_power, MdLangevinTallyArgs, MdSum);
PORT_DECLARE_FOR(md_langevin_add_work, MdLangevinTallyArgs);
PORT_DECLARE_REDUCE(md_langevin_sum_noise, MdLangevinArgs, MdLangevinTotal);
PORT_DECLARE_FOR(md_langevin_add_force, MdLangevinArgs);
/* Stores no force, but makes velocity Verlet's two half kicks with it, and the drift. */
PORT_DECLARE_FOR(md_langevin_integrate, MdLangevinArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void draw_noise(const MdLangevinArgs *a, int64_t id, double width,
                                   double noise[3]) {
    const MdRandomBits bits = md_random_bits(a->seed, id, a->steps_taken);
    MD_EACH_AXIS (d)
        noise[d] = width * a->root_temperature * (md_random_uniform(bits.word[d]) - 0.5);
}

PORT_SUM(md_langevin_sum_noise, i, a, total) {
    if (!md_is_selected(&a->thermal.selector, a->motion.x, i)) return;
    md_sum_add(&total->atoms, 1, false);
    double noise[3];
    draw_noise(a, PORT_AT(a->id, i), PORT_AT(a->types, MD_TYPE_OF(a->motion.x, i)).width, noise);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) md_sum_add(&total->axis[k], noise[k], a->motion.exact);
}

/* Adds the friction and the noise to the forces on atoms with these velocities. */
PORT_KERNEL_INLINE void add_to(const MdLangevinArgs *a, MdBlock block, const PortVd v[3],
                               PortVd force[3]) {
    PortVd mask[3];
    if (!md_block_any(md_thermal_mask(&a->thermal, a->motion.x, block, mask))) return;
    int64_t id[MD_BLOCK];
    double friction[MD_BLOCK], width[MD_BLOCK], noise[3][MD_BLOCK];
    PORT_UNROLL
    for (int k = 0; k < MD_BLOCK; k++) {
        const int64_t i = md_block_atom(block, k);
        const MdLangevinType type = PORT_AT(a->types, MD_TYPE_OF(a->motion.x, i));
        id[k] = PORT_AT(a->id, i);
        friction[k] = type.friction;
        width[k] = type.width;
    }
    MD_EACH_OF_BLOCK (k, MD_BLOCK) {
        double drawn[3];
        draw_noise(a, id[k], width[k], drawn);
        MD_EACH_AXIS (d) noise[d][k] = drawn[d];
    }
    MD_EACH_AXIS (d) {
        PortVd added = port_vd_load(noise[d]);
        if (a->total)
            added -= 1 / md_sum_value(&a->total->atoms) * md_sum_value(&a->total->axis[d]);
        added = md_block_round(added - port_vd_load(friction) * v[d], sizeof(MdForce));
        force[d] = md_block_round(force[d] + mask[d] * added, sizeof(MdForce));
    }
}

PORT_KERNEL_INLINE void add_forces(const MdLangevinArgs *a, MdBlock block) {
    PortVd v[3], force[3], added[3];
    MD_BLOCK_LOAD(v, a->motion.v, block);
    MD_BLOCK_LOAD(force, a->motion.f, block);
    /* Adding to 0 first changes no bit of the sum. */
    MD_EACH_AXIS (d) added[d] = port_vd_splat(0);
    add_to(a, block, v, added);
    if (a->added.data) MD_BLOCK_STORE(a->added, block, added);
    MD_EACH_AXIS (d) force[d] += added[d];
    MD_BLOCK_STORE(a->motion.f, block, force);
}

PORT_FOR(md_langevin_add_force, i, a) {
    MD_AT_BLOCK(i, a->motion.count, add_forces, a);
}

PORT_KERNEL_INLINE void integrate(const MdLangevinArgs *a, MdBlock block) {
    MdMoving atoms = md_motion_load(&a->motion, block);
    add_to(a, block, atoms.v, atoms.f);
    md_motion_verlet(&a->motion, block, atoms, port_vd_splat(1), true, true);
}

PORT_FOR(md_langevin_integrate, index, a) {
    const int64_t i = md_motion_atom(&a->motion, index);
    MD_AT_BLOCK(i, a->motion.count, integrate, a);
}

PORT_SUM(md_langevin_sum_power, i, a, sum) {
    double power = 0;
    MD_EACH_AXIS (d) power += (double)PORT_AT(a->added, i, d) * (double)PORT_AT(a->v, i, d);
    md_sum_add(sum, power, a->exact);
}

PORT_FOR(md_langevin_add_work, i, a) {
    const double power = md_sum_value(&a->tally->power);
    a->tally->energy -= a->interval * (a->tally->last_power + power) / 2;
    a->tally->last_power = power;
}

#else

typedef struct {
    MdFix fix;
    MdRamp temperature;
    double period;              /* tau */
    double ratio[MD_MAX_TYPES]; /* of each type's tau to that */
    int64_t seed;
    bool zero; /* make the random forces add up to nothing */
    MdLangevinTypes types;
    PortDoubles total; /* an MdLangevinTotal */
    bool tallies;
    bool lacks_power;  /* that of the run's first step is still to be taken */
    MdForces added;    /* on this step */
    PortDoubles tally; /* an MdLangevinTally */
} Langevin;

static const MdArgument arguments[] = {
    {NULL, "Tstart", MD_NOT_NEGATIVE, MD_INTO(Langevin, temperature.start)},
    {NULL, "Tstop", MD_NOT_NEGATIVE, MD_INTO(Langevin, temperature.stop)},
    {NULL, "damp", MD_POSITIVE, MD_INTO(Langevin, period)},
    {NULL, "seed", MD_INTEGER, MD_INTO(Langevin, seed), .least = 1, .most = INT64_MAX},
    {"scale", "type", .kind = MD_TYPE},
    {"scale", "ratio", MD_POSITIVE, MD_INTO(Langevin, ratio), .initial = 1},
    {"zero", "yes|no", MD_YES_NO, MD_INTO(Langevin, zero)},
    {"tally", "yes|no", MD_YES_NO, MD_INTO(Langevin, tallies)},
    {"gjf", .kind = MD_ONLY_NO},
    {"omega", .kind = MD_ONLY_NO},
    {"angmom", .kind = MD_ONLY_NO},
    {0}};

/* As in LAMMPS, a run counts from 0, unless `run ... start` makes it part of an earlier one. */
static Status begin_run(MdFix *fix, MdSystem *system, bool resumes) {
    Langevin *langevin = (Langevin *)fix;
    if (!langevin->tallies) return STATUS_OK;
    if (!langevin->tally.data)
        PORT_CREATE(system->exec, &langevin->tally, "langevin tally",
                    sizeof(MdLangevinTally) / sizeof(double));
    if (system->ramp_before > 0) return STATUS_OK;
    MdLangevinTally *tally = langevin->tally.any.data;
    port_copy_bytes(system->exec, &tally->energy, &(double){0}, sizeof(double));
    langevin->lacks_power = !resumes;
    return STATUS_OK;
}

static Status setup(MdFix *fix, MdSystem *system) {
    Langevin *langevin = (Langevin *)fix;
    const MdUnits *units = &system->units;
    const double timestep = system->timestep;
    MdLangevinType types[MD_MAX_TYPES] = {0};
    for (int t = 0; t < system->type_count; t++) {
        const double period = langevin->period * langevin->ratio[t];
        if (timestep >= 2 * period)
            return BAD_INPUT("fix %s: a damping time of %g is unstable with a time step of %g",
                             fix->id, period, timestep);
        const double friction = system->mass[t] / (period * units->ftm2v);
        const double variance = timestep > 0 ? 2 * friction * units->boltzmann / timestep : 0;
        types[t] = (MdLangevinType){friction, .width = sqrt(12 * variance)};
    }
    PORT_RESERVE(system->exec, &langevin->types, "langevin types", MD_MAX_TYPES);
    PORT_RESERVE(system->exec, &langevin->total, "langevin total",
                 sizeof(MdLangevinTotal) / sizeof(double));
    port_copy_bytes(system->exec, langevin->types.data, types, sizeof types);
    return STATUS_OK;
}

/* The kernels' arguments for the forces of the present step. */
static MdLangevinArgs prepare_step(const Langevin *langevin, MdSystem *system) {
    const double temperature = fmax(0, md_ramp_at(langevin->temperature, system, system->step));
    MdLangevinTotal *total = langevin->zero ? langevin->total.any.data : NULL;
    const MdLangevinArgs args = {
        .motion = md_motion_of(system, MD_ALL),
        .thermal = md_thermometer_thermal(langevin->fix.thermometer, system, langevin->fix.group),
        .id = system->atoms.id.lean,
        .types = langevin->types.lean,
        .total = total,
        .added = langevin->added.lean,
        .seed = (uint64_t)langevin->seed,
        .steps_taken = system->step + system->step_offset,
        .root_temperature = sqrt(temperature)};
    if (total) {
        md_langevin_sum_noise_into(system->exec, system->atoms.count, &args, total);
        md_motion_total(system, langevin->total.data, 4);
    }
    return args;
}

static void tally_work(const Langevin *langevin, MdSystem *system, double interval) {
    const MdLangevinTallyArgs args = {system->atoms.v.lean, langevin->added.lean,
                                      langevin->tally.any.data, interval,
                                      md_system_is_exact(system)};
    md_langevin_sum_power_into(system->exec, system->atoms.count, &args, &args.tally->power);
    if (args.exact) md_motion_total(system, langevin->tally.data, 1);
    md_langevin_add_work(system->exec, 1, &args);
}

static void post_force(MdFix *fix, MdSystem *system) {
    Langevin *langevin = (Langevin *)fix;
    if (langevin->tallies)
        PORT_RESERVE(system->exec, &langevin->added, "langevin forces", system->atoms.count, 3);
    const MdLangevinArgs args = prepare_step(langevin, system);
    md_langevin_add_force(system->exec, system->atoms.count, &args);
    if (langevin->lacks_power) tally_work(langevin, system, 0);
    langevin->lacks_power = false;
}

static int64_t next_step(const MdFix *fix, int64_t step) {
    return ((const Langevin *)fix)->tallies ? step : INT64_MAX;
}

static Status end_of_step(MdFix *fix, MdSystem *system) {
    tally_work((Langevin *)fix, system, system->timestep);
    return STATUS_OK;
}

static double energy(const MdFix *fix, const MdSystem *system) {
    const Langevin *langevin = (const Langevin *)fix;
    if (!langevin->tally.data) return 0;
    MdLangevinTally tally;
    port_copy_bytes(system->exec, &tally, langevin->tally.data, sizeof tally);
    if (!md_system_is_exact(system)) comm_reduce_doubles(system->comm, COMM_SUM, &tally.energy, 1);
    return tally.energy;
}

static void fused_pass(MdFix *fix, MdSystem *system) {
    MdLangevinArgs args = prepare_step((Langevin *)fix, system);
    args.motion.test = md_neighbor_test_for(fix->neighbor, system->step + 1);
    md_langevin_integrate(system->exec, system->atoms.count, &args);
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    PORT_DESTROY(&((Langevin *)fix)->types);
    PORT_DESTROY(&((Langevin *)fix)->total);
    PORT_DESTROY(&((Langevin *)fix)->added);
    PORT_DESTROY(&((Langevin *)fix)->tally);
}

const MdFixStyle md_fix_langevin = {
    .syntax = {"langevin", sizeof(Langevin), arguments, .takes_group = true},
    .has_thermometer = true,
    .begin_run = begin_run,
    .setup = setup,
    .post_force = post_force,
    .end_of_step = end_of_step,
    .next_step = next_step,
    .energy = energy,
    .release = release,
    .can_run_ahead = true,
    .fused_pass = fused_pass};

#endif
