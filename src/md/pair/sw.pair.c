/* pair_style sw: the potential of Stillinger and Weber (Phys. Rev. B 31, 5262),
 *
 *     U = sum_{i<j} phi(r_ij) + sum_i sum_{j<k} lambda epsilon (cos theta_jik - cos theta0)^2 h(r_ij) h(r_ik)
 *
 *     phi(r) = A epsilon [B (sigma / r)^p - (sigma / r)^q] exp(sigma / (r - a sigma))
 *     h(r) = exp(gamma sigma / (r - a sigma))
 *
 * phi and h are 0 from a sigma on. epsilon is an energy and sigma a length. */
#include "md/force/three_body_term.h"

MD_THREE_BODY_DECLARE(sw);

/* The parameters. The first two are for an angle, and the others for a bond. */
enum { STIFFNESS, COS_THETA0, SIGMA = 4, GAMMA_SIGMA, A_SIGMA, CUTOFF, REPULSION, ATTRACTION, P, Q };
enum { HAS_OTHER_POWERS = 1 }; /* than p = 4 and q = 0 */

#ifdef MD_SITE_KERNELS

/* e^x, or 0 beyond the cutoff and where it is so small that its square could underflow. */
PORT_KERNEL_INLINE Pack fade(Pack x, Pack r, Pack cutoff) {
    return pack_below(r, cutoff, pack_below(pack_of(MIXED ? -35 : -70), x, pack_exp(x)));
}

/* Reports phi, and gives h and its slope. */
PORT_KERNEL_INLINE void add_bond(Site *site, const Bond *bond, int j, Pack *h, Pack *h_slope) {
    Pack p[MD_TRIPLET_PARAMETERS];
    site_parameters(site, j, j, p);
    const Pack inverse_gap = pack_of(1) / pack_min(bond->r - p[A_SIGMA], pack_of(-1e-9));
    const Pack exponent = p[SIGMA] * inverse_gap, h_exponent = p[GAMMA_SIGMA] * inverse_gap;
    *h = fade(h_exponent, bond->r, p[CUTOFF]);
    *h_slope = -*h * h_exponent * inverse_gap;

    const Pack ratio = p[SIGMA] * bond->inverse_r, ratio2 = ratio * ratio;
    Pack repulsion = p[REPULSION] * ratio2 * ratio2, attraction = p[ATTRACTION];
    if (site->features & HAS_OTHER_POWERS) {
        const Pack log_ratio = pack_log(pack_max(ratio, pack_of(1e-30)));
        repulsion = p[REPULSION] * pack_exp(p[P] * log_ratio);
        attraction *= pack_exp(p[Q] * log_ratio);
    }
    const Pack decay = fade(exponent, bond->r, p[CUTOFF]), phi = (repulsion - attraction) * decay;
    const Pack power_slope = (p[Q] * attraction - p[P] * repulsion) * bond->inverse_r;
    site_add_pair(site, j, phi, power_slope * decay - phi * exponent * inverse_gap);
}

/* `strain` is cos theta - cos theta0. */
PORT_KERNEL_INLINE void share_angle(Site *site, const Bond bond[], const Pack h[],
                                    const Pack h_slope[], int j, int k, Pack cosine, Pack strain,
                                    Pack stiffness) {
    const Pack bend = stiffness * strain * strain, by_cosine = 2 * stiffness * strain * h[j] * h[k];
    Pack force_j[3], force_k[3];
    angle_force(&bond[j], &bond[k], cosine, bend * h_slope[j] * h[k], by_cosine, force_j);
    angle_force(&bond[k], &bond[j], cosine, bend * h[j] * h_slope[k], by_cosine, force_k);
    site_share_angle(site, j, k, bend * h[j] * h[k], force_j, force_k);
}

/* Each angle is visited from both its bonds. That takes fewer operations than one visit that
 * updates two forces, since all the work that depends only on j stays out of the inner loop. */
PORT_KERNEL_INLINE void site_energy(Site *site, const Bond bond[]) {
    Pack h[MD_MAX_BONDS], h_slope[MD_MAX_BONDS];
    for (int j = 0; j < site->count; j++) add_bond(site, &bond[j], j, &h[j], &h_slope[j]);
    for (int j = 0; j < site->count; j++) {
        const Pack u[3] = {bond[j].u[0], bond[j].u[1], bond[j].u[2]};
        Pack bend = pack_of(0), pull[3] = {bend, bend, bend};
        for (int k = 0; k < site->count; k++) {
            if (k == j) continue;
            Pack p[MD_TRIPLET_PARAMETERS];
            site_parameters(site, j, k, p);
            const Pack cosine = dot(u, bond[k].u), strain = cosine - p[COS_THETA0];
            const Pack stress = p[STIFFNESS] * h[k] * strain;
            bend = pack_fma(stress, strain, bend);
            PORT_UNROLL
            for (int d = 0; d < 3; d++) pull[d] = pack_fma(stress, bond[k].u[d], pull[d]);
            if (site->has_shares && k < j)
                share_angle(site, bond, h, h_slope, j, k, cosine, strain, p[STIFFNESS]);
        }
        const Pack across = -2 * h[j] * bond[j].inverse_r;
        const Pack along = -pack_fma(across, dot(pull, u), h_slope[j] * bend);
        Pack force[3];
        PORT_UNROLL
        for (int d = 0; d < 3; d++) force[d] = pack_fma(along, u[d], across * pull[d]);
        site_add_energy(site, pack_of(0.5) * h[j] * bend);
        site_push(site, j, force);
    }
}

MD_THREE_BODY_KERNELS(sw, 96)

#elif !defined(PORT_TARGET)
#include "md/math/elementary.h"

/* The values of a file's entry. */
enum { F_EPSILON, F_SIGMA, F_A, F_LAMBDA, F_GAMMA, F_COS, F_BIG_A, F_BIG_B, F_P, F_Q, F_TOLERANCE };

/* A tolerance cuts the bond off where the slower of its two exponentials has fallen that far. */
static MdDerivedTriplet derive(const double *v, const double *mirror, const MdUnits *units) {
    (void)units;
    const double sigma = v[F_SIGMA], tolerance = fmin(v[F_TOLERANCE], 0.01);
    const double saving = tolerance > 0 ? -fmin(v[F_GAMMA], 1) * sigma / md_log(tolerance) : 0;
    const double cutoff = fmax(v[F_A] * sigma - saving, 0), depth = v[F_BIG_A] * v[F_EPSILON];
    const double stiffness = v[F_LAMBDA] * v[F_EPSILON] + mirror[F_LAMBDA] * mirror[F_EPSILON];
    const bool is_pair = v == mirror;
    return (MdDerivedTriplet){
        {[STIFFNESS] = stiffness / 2, [COS_THETA0] = v[F_COS], [SIGMA] = sigma,
         [GAMMA_SIGMA] = v[F_GAMMA] * sigma, [A_SIGMA] = v[F_A] * sigma, [CUTOFF] = cutoff,
         [REPULSION] = depth * v[F_BIG_B], [ATTRACTION] = depth, [P] = v[F_P], [Q] = v[F_Q]},
        .cutoff = is_pair ? cutoff : 0,
        .energy = v[F_EPSILON],
        .features = is_pair && (v[F_P] != 4 || v[F_Q] != 0) ? HAS_OTHER_POWERS : 0};
}

enum { PAIR = MD_SAME_FOR_PAIR };
static const MdThreeBodyStyle three_body = {
    {{"epsilon", PAIR | MD_IS_ENERGY}, {"sigma", PAIR}, {"a", PAIR}, {"lambda", 0}, {"gamma", 0},
     {"costheta0", MD_MAY_BE_NEGATIVE | MD_SAME_FOR_ANGLE}, {"A", PAIR}, {"B", PAIR}, {"p", PAIR},
     {"q", PAIR}, {"tol", PAIR}},
    .derive = derive,
    .force = md_sw_force,
    .by_atom = md_sw_by_atom};

const MdPairStyle md_pair_sw = MD_THREE_BODY_PAIR_STYLE("sw", &three_body, "threebody");

#endif
