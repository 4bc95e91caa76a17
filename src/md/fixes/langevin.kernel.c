#include "md/fixes/langevin.h"

#include "md/random.h"

PORT_KERNEL_INLINE void draw_noise(const MdLangevinArgs *a, int64_t i, int type, double noise[3]) {
    const MdRandomBits bits = md_random_bits(a->seed, PORT_AT(a->id, i), a->steps_taken);
    const double width = PORT_AT(a->types, type).width * a->root_temperature;
    PORT_UNROLL
    for (int k = 0; k < 3; k++) noise[k] = width * (md_random_uniform(bits.word[k]) - 0.5);
}

PORT_SUM(md_langevin_sum_noise, i, a, total) {
    double noise[3];
    draw_noise(a, i, MD_TYPE_OF(a->motion.x, i), noise);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) md_sum_add(&total->axis[k], noise[k], a->motion.exact);
}

/* The whole force on an atom, with friction and noise. */
PORT_KERNEL_INLINE void find_force(const MdLangevinArgs *a, int64_t i, const MdMovingAtom *atom,
                                   MdForce force[3]) {
    const double friction = PORT_AT(a->types, atom->type).friction;
    double noise[3];
    draw_noise(a, i, atom->type, noise);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        if (a->total) noise[k] -= a->share * md_sum_value(&a->total->axis[k]);
        force[k] = PORT_AT(a->motion.f, i, k) + (MdForce)(noise[k] - friction * atom->v[k]);
    }
}

PORT_FOR(md_langevin_add_force, i, a) {
    const MdMovingAtom atom = md_motion_load(&a->motion, i);
    MdForce force[3];
    find_force(a, i, &atom, force);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) PORT_AT(a->motion.f, i, k) = force[k];
}

PORT_FOR(md_langevin_integrate, i, a) {
    MdMovingAtom atom = md_motion_load(&a->motion, i);
    MdForce force[3];
    find_force(a, i, &atom, force);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        const double kick = PORT_AT(a->motion.half_kick, atom.type) * (double)force[k];
        atom.v[k] = atom.v[k] + kick + kick;
        atom.x[k] += a->motion.timestep * atom.v[k];
    }
    md_motion_store(&a->motion, i, &atom, true);
}
