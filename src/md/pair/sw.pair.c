/* pair_style sw: the potential of Stillinger and Weber (Phys. Rev. B 31, 5262),
 *
 *     U = sum_{i<j} phi(r_ij) + sum_i sum_{j<k} lambda epsilon (cos theta_jik - cos theta0)^2
 * h(r_ij) h(r_ik)
 *
 *     phi(r) = A epsilon [B (sigma / r)^p - (sigma / r)^q] exp(sigma / (r - a sigma))
 *     h(r) = exp(gamma sigma / (r - a sigma))
 *
 * phi and h are 0 from a sigma on. epsilon is an energy and sigma a length. */
#include "md/force/three_body_term.h"

MD_THREE_BODY_DECLARE(sw);

/* The parameters. The first two are for an angle, and the others for a bond. */
enum {
    STIFFNESS,
    COS_THETA0,
    SIGMA = 4,
    GAMMA_SIGMA,
    A_SIGMA,
    CUTOFF,
    REPULSION,
    ATTRACTION,
    P,
    Q
};
enum { HAS_OTHER_POWERS = 1 }; /* than p = 4 and q = 0 */

#ifdef MD_SITE_KERNELS

/* e^x, or 0 beyond the cutoff and where it is so small that its square could underflow. */
PORT_KERNEL_INLINE Pack fade(Pack x, Pack r, Pack cutoff) {
    return pack_below(r, cutoff, pack_below(pack_of(MIXED ? -35 : -70), x, pack_exp(x)));
}

/* Reports phi, and returns h. */
PORT_KERNEL_INLINE Curve add_bond(Site *site, const Bond *bond) {
    Pack p[MD_TRIPLET_PARAMETERS];
    site_parameters(site, bond, bond, p);
    const Pack inverse_gap = pack_of(1) / pack_min(bond->r - p[A_SIGMA], pack_of(-1e-9));
    const Pack exponent = p[SIGMA] * inverse_gap, h_exponent = p[GAMMA_SIGMA] * inverse_gap;
    Curve h;
    h.value = fade(h_exponent, bond->r, p[CUTOFF]);
    h.slope = -h.value * h_exponent * inverse_gap;

    const Pack ratio = p[SIGMA] * bond->inverse_r, ratio2 = ratio * ratio;
    Pack repulsion = p[REPULSION] * ratio2 * ratio2, attraction = p[ATTRACTION];
    if (site->features & HAS_OTHER_POWERS) {
        const Pack log_ratio = pack_log(pack_max(ratio, pack_of(1e-30)));
        repulsion = p[REPULSION] * pack_exp(p[P] * log_ratio);
        attraction *= pack_exp(p[Q] * log_ratio);
    }
    const Pack decay = fade(exponent, bond->r, p[CUTOFF]), phi = (repulsion - attraction) * decay;
    const Pack power_slope = (p[Q] * attraction - p[P] * repulsion) * bond->inverse_r;
    site_add_pair(site, bond, phi, power_slope * decay - phi * exponent * inverse_gap);
    return h;
}

/* Sums over the other bonds k of a site, with s = cos theta_jik - cos theta0. */
typedef struct {
    Pack bend;    /* of lambda epsilon h_k s^2 */
    Pack pull[3]; /* of lambda epsilon h_k s u_k; only its part across bond j counts */
} Angles;

PORT_KERNEL_INLINE Angles sum_angles(const Site *site, const Bond *bond, const Curve h[]) {
    Angles sums = {pack_of(0), {pack_of(0), pack_of(0), pack_of(0)}};
    for (int k = 0; k < site->count; k++) {
        if (k == bond->index) continue;
        const Bond other = site_bond(site, k);
        Pack p[MD_TRIPLET_PARAMETERS];
        site_parameters(site, bond, &other, p);
        const Pack s = dot(bond->u, other.u) - p[COS_THETA0],
                   stress = p[STIFFNESS] * h[k].value * s;
        sums.bend = pack_fma(stress, s, sums.bend);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) sums.pull[d] = pack_fma(stress, other.u[d], sums.pull[d]);
    }
    return sums;
}

/* With one element, those sums are polynomials in u_j. They follow from the sums of h, h u and h u
 * u over all the bonds, and so need no loop over pairs of bonds. */
typedef struct {
    Pack h, u[3], uu[6]; /* xx, yy, zz, xy, xz, yz */
} Moments;

PORT_KERNEL_INLINE void add_moments(Moments *moments, const Bond *bond, Pack h) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    moments->h += h;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) moments->u[d] += h * bond->u[d];
    PORT_UNROLL
    for (int c = 0; c < 6; c++)
        moments->uu[c] = pack_fma(h * bond->u[first[c]], bond->u[second[c]], moments->uu[c]);
}

PORT_KERNEL_INLINE Angles angles_from_moments(const Site *site, const Bond *bond, Pack h,
                                              const Moments *moments) {
    Pack p[MD_TRIPLET_PARAMETERS];
    site_parameters(site, bond, bond, p);
    const Pack *uu = moments->uu, cosine = p[COS_THETA0], own = h * (1 - cosine) * (1 - cosine);
    const Pack rows[3][3] = {{uu[0], uu[3], uu[4]}, {uu[3], uu[1], uu[5]}, {uu[4], uu[5], uu[2]}};
    Angles sums;
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        sums.pull[d] = p[STIFFNESS] * pack_fma(-cosine, moments->u[d], dot(rows[d], bond->u));
    const Pack stress = pack_fma(-cosine, moments->h, dot(moments->u, bond->u));
    sums.bend = dot(sums.pull, bond->u) - p[STIFFNESS] * pack_fma(cosine, stress, own);
    return sums;
}

PORT_KERNEL_INLINE void share_angles(Site *site, const Bond *bond, const Curve h[]) {
    for (int k = 0; k < bond->index; k++) {
        const Bond other = site_bond(site, k);
        const Curve h_j = h[bond->index], h_k = h[k];
        Pack p[MD_TRIPLET_PARAMETERS], force_j[3], force_k[3];
        site_parameters(site, bond, &other, p);
        const Pack cosine = dot(bond->u, other.u), s = cosine - p[COS_THETA0],
                   bend = p[STIFFNESS] * s * s;
        const Pack by_cosine = 2 * p[STIFFNESS] * s * h_j.value * h_k.value;
        angle_force(bond, &other, cosine, bend * h_j.slope * h_k.value, by_cosine, force_j);
        angle_force(&other, bond, cosine, bend * h_j.value * h_k.slope, by_cosine, force_k);
        site_share_angle(site, bond, &other, bend * h_j.value * h_k.value, force_j, force_k);
    }
}

/* Each angle counts under both its bonds, so that a bond's force is complete after one visit. */
PORT_KERNEL_INLINE void site_energy(Site *site) {
    Curve h[MD_MAX_BONDS];
    Moments moments;
    moments.h = pack_of(0);
    PORT_UNROLL
    for (int c = 0; c < 6; c++) moments.u[c % 3] = moments.uu[c] = pack_of(0);
    for (int j = 0; j < site->count; j++) {
        const Bond bond = site_bond(site, j);
        const Curve own = h[j] = add_bond(site, &bond);
        if (site->is_pure) add_moments(&moments, &bond, own.value);
    }
    for (int j = 0; j < site->count; j++) {
        const Curve own = h[j];
        const Bond bond = site_bond(site, j);
        const Angles sums = site->is_pure ? angles_from_moments(site, &bond, own.value, &moments)
                                          : sum_angles(site, &bond, h);
        const Pack across = -2 * own.value * bond.inverse_r;
        const Pack along = -pack_fma(across, dot(sums.pull, bond.u), own.slope * sums.bend);
        Pack force[3];
        PORT_UNROLL
        for (int d = 0; d < 3; d++) force[d] = pack_fma(along, bond.u[d], across * sums.pull[d]);
        site_add_energy(site, pack_of(0.5) * own.value * sums.bend);
        site_push(site, &bond, force);
        if (site->has_shares) share_angles(site, &bond, h);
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
    return (MdDerivedTriplet){{[STIFFNESS] = stiffness / 2,
                               [COS_THETA0] = v[F_COS],
                               [SIGMA] = sigma,
                               [GAMMA_SIGMA] = v[F_GAMMA] * sigma,
                               [A_SIGMA] = v[F_A] * sigma,
                               [CUTOFF] = cutoff,
                               [REPULSION] = depth * v[F_BIG_B],
                               [ATTRACTION] = depth,
                               [P] = v[F_P],
                               [Q] = v[F_Q]},
                              .cutoff = is_pair ? cutoff : 0,
                              .energy = v[F_EPSILON],
                              .features =
                                  is_pair && (v[F_P] != 4 || v[F_Q] != 0) ? HAS_OTHER_POWERS : 0};
}

enum { PAIR = MD_SAME_FOR_PAIR };
static const MdThreeBodyStyle three_body = {{{"epsilon", PAIR | MD_IS_ENERGY},
                                             {"sigma", PAIR},
                                             {"a", PAIR},
                                             {"lambda", 0},
                                             {"gamma", 0},
                                             {"costheta0", MD_MAY_BE_NEGATIVE | MD_SAME_FOR_ANGLE},
                                             {"A", PAIR},
                                             {"B", PAIR},
                                             {"p", PAIR},
                                             {"q", PAIR},
                                             {"tol", PAIR}},
                                            .derive = derive,
                                            .force = md_sw_force,
                                            .by_atom = md_sw_by_atom};

const MdPairStyle md_pair_sw = MD_THREE_BODY_PAIR_STYLE("sw", &three_body, "threebody");

#endif
