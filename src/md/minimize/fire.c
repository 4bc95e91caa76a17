/* FIRE 2.0, the fast inertial relaxation engine (Guenole et al., Comput. Mater. Sci. 175, 109584).
 * The atoms follow Newton's equations, while their velocities are turned towards the forces:
 *
 *     v <- (1 - alpha) v + alpha |v| f / |f|
 *
 * The lengths are those of the vectors of all atoms. Once f . v has been positive for more than
 * `delay` iterations, the time step grows and alpha shrinks. When it is not positive, the atoms
 * stop, the time step shrinks, and alpha starts over; a round of its own takes them half a step
 * back. An iteration takes a shorter step where the velocities would carry a coordinate further
 * than dmax.
 *
 * The direction h is the velocity. As in LAMMPS, the atoms' own velocities are set to it. */
#include "md/minimize/method.h"

PORT_DECLARE_REDUCE(md_fire_turn, MdRoundArgs, double);
PORT_DECLARE_FOR(md_fire_move, MdMoveArgs);
PORT_DECLARE_FOR(md_fire_close, MdRoundArgs);
PORT_DECLARE_FOR(md_fire_decide, MdDecideArgs);

PORT_INLINE void speed_up(MdFire *fire, const MdFireSettings *settings, const MdDescentSums *here,
                          int64_t iteration) {
    fire->uphill = 0;
    fire->keep = 1 - fire->alpha;
    fire->steer = fire->alpha * sqrt(here->h_h / here->f_f);
    if (iteration - fire->last_uphill <= settings->delay) return;
    fire->dt = fmin(fire->dt * settings->dt_growth, fire->first_dt * settings->longest);
    fire->alpha *= settings->alpha_shrink;
}

PORT_INLINE void slow_down(MdFire *fire, const MdFireSettings *settings, int64_t iteration) {
    fire->uphill++;
    fire->last_uphill = iteration;
    /* At first the atoms are at rest, unless the leapfrog has them half a step earlier. */
    fire->is_backing =
        settings->steps_back && (iteration > 1 || settings->integrator == MD_FIRE_LEAPFROG);
    fire->keep = 1;
    fire->steer = 0;
    if (settings->delays_at_start && iteration < settings->delay) return;
    fire->alpha = settings->first_alpha;
    if (fire->dt * settings->dt_shrink >= fire->first_dt * settings->shortest)
        fire->dt *= settings->dt_shrink;
}

/* The energy hardly changes just after a stop, so it counts only once the atoms have got going. */
PORT_INLINE MdStop criterion_met(const MdDescent *descent) {
    const MdMinimizeSettings *settings = &descent->settings;
    const bool is_going = descent->iterations - descent->fire.last_uphill > settings->fire.delay;
    if (descent->here.f_f == 0) return MD_STOP_NO_FORCE;
    if (is_going && md_descent_has_settled(descent)) return MD_STOP_ENERGY_TOLERANCE;
    if (md_descent_force_norm(descent) < settings->force_tolerance) return MD_STOP_FORCE_TOLERANCE;
    return descent->iterations >= settings->most_iterations ? MD_STOP_ITERATIONS : MD_STOP_NOT_YET;
}

PORT_INLINE void start_iteration(MdDescent *descent) {
    const MdFireSettings *settings = &descent->settings.fire;
    descent->stop = criterion_met(descent);
    if (descent->stop) return;
    if (descent->here.f_h > 0)
        speed_up(&descent->fire, settings, &descent->here, descent->iterations + 1);
    else
        slow_down(&descent->fire, settings, descent->iterations + 1);
    if (settings->most_uphill > 0 && descent->fire.uphill > settings->most_uphill)
        descent->stop = MD_STOP_UPHILL;
    else
        descent->previous_energy = descent->here.energy;
}

PORT_INLINE void visit(MdDescent *descent, MdDescentSums here) {
    descent->here = here;
    descent->evaluations++;
    if (!md_descent_is_finite(&here)) {
        descent->stop = MD_STOP_NOT_FINITE;
        return;
    }
    if (descent->fire.is_backing) {
        descent->fire.is_backing = false;
        return;
    }
    descent->iterations++;
    start_iteration(descent);
}

#ifdef PORT_TARGET

/* The time step of the round that is under way, once the turn has found largest_h. */
PORT_KERNEL_INLINE double time_step(const MdDescent *descent) {
    if (descent->fire.is_backing) return 0;
    const double dt = descent->fire.dt, speed = descent->line.largest_h;
    return dt * speed > descent->settings.max_move ? descent->settings.max_move / speed : dt;
}

PORT_KERNEL_INLINE double acceleration(const MdRoundArgs *a, int64_t i, int axis) {
    return a->ftm2v / PORT_AT(a->mass, MD_TYPE_OF(a->x, i)) * (double)PORT_AT(a->f, i, axis);
}

PORT_KERNEL_INLINE void set_velocity(const MdRoundArgs *a, int64_t i, int axis, double v) {
    PORT_AT(a->direction, i, axis) = v;
    PORT_AT(a->v, i, axis) = (MdVelocity)v;
}

/* Atoms that start from rest are limited by the speed that this step will give them. */
PORT_MAX(md_fire_turn, i, a, largest) {
    const MdFire *fire = &a->state->descent.fire;
    for (int d = 0; d < 3; d++) {
        const double v =
            fire->uphill ? fire->dt * acceleration(a, i, d) : PORT_AT(a->direction, i, d);
        *largest = fmax(*largest, fabs(v));
    }
}

PORT_KERNEL_INLINE void move_block(const MdMoveArgs *args, MdBlock block) {
    const MdRoundArgs *a = &args->round;
    const MdDescent *descent = &a->state->descent;
    const MdFire fire = descent->fire;
    const MdFireIntegrator integrator = descent->settings.fire.integrator;
    const double dt = time_step(descent);
    const double back = fire.is_backing ? fire.dt / 2 : 0;
    const bool is_first = descent->iterations == 0;
    /* For how long the force kicks before the mix and the drift, and after them. */
    const double after = integrator == MD_FIRE_EULER_EXPLICIT ? dt : 0;
    const double before = integrator == MD_FIRE_VERLET ? dt / 2 : dt - after;
    const MdOrigin origin = md_displacement_origin(&args->test, block);
    for (int64_t i = block.first; i < block.first + block.count; i++) {
        MD_EACH_AXIS (d) {
            const double kick = acceleration(a, i, d);
            const double old = is_first ? -fire.first_dt / 2 * kick : PORT_AT(a->direction, i, d);
            const double v = fire.keep * ((fire.uphill ? 0 : old) + before * kick) +
                             fire.steer * (double)PORT_AT(a->f, i, d);
            PORT_AT(a->x, i, d) += (MdPosition)(dt * v - back * old);
            set_velocity(a, i, d, v + after * kick);
        }
    }
    md_round_check_move(args, block, origin);
}

PORT_FOR(md_fire_move, i, a) {
    MD_AT_BLOCK(i, a->count, move_block, a);
}

/* Velocity Verlet's second half kick. */
PORT_FOR(md_fire_close, i, a) {
    const double half = time_step(&a->state->descent) / 2;
    for (int d = 0; d < 3; d++)
        set_velocity(a, i, d, PORT_AT(a->direction, i, d) + half * acceleration(a, i, d));
}

PORT_FOR(md_fire_decide, i, a) {
    MdDescent descent = a->state->descent;
    visit(&descent, a->state->sums);
    md_round_publish(a, &descent);
}

#else

static void start(MdDescent *descent, MdSimulation *simulation) {
    MdSystem *system = simulation->system;
    port_view_zero(system->exec, system->atoms.v.any);
    descent->fire = (MdFire){.first_dt = system->timestep,
                             .dt = system->timestep,
                             .alpha = descent->settings.fire.first_alpha};
    start_iteration(descent);
}

#define FIRE                                                                         \
    .start = start, .turn = md_fire_turn_into, .move = md_fire_move, .visit = visit, \
    .decide = md_fire_decide

const MdMethod md_method_fire = {FIRE},
               md_method_fire_verlet = {FIRE, .after_forces = md_fire_close};

#endif
