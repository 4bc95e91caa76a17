/* pair_style tersoff: the bond-order potential of Tersoff (Phys. Rev. B 37, 6991, and 39, 5566),
 *
 *     U = 1/2 sum_i sum_j fc(r_ij) [A exp(-lambda1 r_ij) - b_ij B exp(-lambda2 r_ij)]
 *
 *     b_ij = (1 + (beta zeta_ij)^n)^(-1 / 2n)
 *     zeta_ij = sum_k fc(r_ik) g(theta_jik) exp(lambda3^m (r_ij - r_ik)^m)
 *     g(theta) = gamma [1 + c^2 / d^2 - c^2 / (d^2 + (cos theta - cos theta0)^2)]
 *
 * fc falls from 1 to 0 as a half wave of a sine, between R - D and R + D. A and B are energies.
 *
 * pair_style tersoff/zbl multiplies each bond's energy by fF = 1 / (1 + exp(-AF (r - rC))), and
 * adds 1 - fF times the screened repulsion of screening.h. */
#include "md/force/three_body_term.h"
#include "md/pair/screening.h"

MD_THREE_BODY_DECLARE(tersoff);

/* The parameters. Those up to COS_THETA0 are for an angle, and the cutoff and the rest for a bond.
 * The exponent in zeta is LINEAR x + CUBIC x^3, and g is GAMMA + HEIGHT x^2 / (D2 + x^2). */
// clang-format off
enum {
    R, INVERSE_D, LINEAR, CUBIC,
    GAMMA, HEIGHT, D2, COS_THETA0,
    A, LAMBDA1, B, LAMBDA2,
    BETA, N, INVERSE_2N, CUTOFF,
    COULOMB, INVERSE_A, FERMI_RADIUS, FERMI_SLOPE
};
// clang-format on
enum { HAS_LAMBDA3 = 1, HAS_ZBL = 2 };

#ifdef MD_SITE_KERNELS

PORT_KERNEL_INLINE Curve product(Curve a, Curve b) {
    const Curve ab = {a.value * b.value, pack_fma(a.value, b.slope, a.slope * b.value)};
    return ab;
}

PORT_KERNEL_INLINE Curve exponential(Pack size, Pack decay, Pack r) {
    const Pack value = size * pack_exp(-decay * r);
    const Curve curve = {value, -decay * value};
    return curve;
}

/* fc. Few bonds lie where it falls, so most packs need no sine. */
PORT_KERNEL_INLINE Curve smooth_cutoff(Pack r, const Pack p[]) {
    const Pack s = (r - p[R]) * p[INVERSE_D], one = pack_of(1);
    const Pack is_falling = pack_below(s * s, one, -one), step = pack_below(s, pack_of(0), one);
    Curve fc = {step, pack_of(0)};
    if (!pack_signs(is_falling)) return fc;
    const Pack angle = pack_below(s * s, one, s * pack_of(MD_PI / 2));
    Pack sinc, cosine;
    pack_sinc_cos(angle * angle, &sinc, &cosine);
    fc.value = pack_pick(is_falling, step, pack_of(0.5) * (one - angle * sinc));
    fc.slope = pack_below(s * s, one, pack_of(-MD_PI / 4) * p[INVERSE_D] * cosine);
    return fc;
}

/* g, as a function of the cosine. This form loses no digits to the large c of most elements. */
PORT_KERNEL_INLINE Curve angular_term(Pack cosine, const Pack p[]) {
    const Pack d2 = pack_max(p[D2], pack_of(1e-30)); /* a hybrid's unused triplets are all 0 */
    const Pack x = cosine - p[COS_THETA0], inverse = pack_of(1) / pack_fma(x, x, d2);
    const Pack rise = p[HEIGHT] * x * inverse;
    const Curve g = {pack_fma(rise, x, p[GAMMA]), 2 * rise * p[D2] * inverse};
    return g;
}

/* The exponential in zeta, as a function of r_ij - r_ik. As in LAMMPS, it stays below 1e30. */
PORT_KERNEL_INLINE Curve length_term(const Site *site, Pack x, const Pack p[]) {
    Curve e = {pack_of(1), pack_of(0)};
    if (!(site->features & HAS_LAMBDA3)) return e;
    const Pack bend = p[CUBIC] * x * x, most = pack_of(MIXED ? 35 : 69.0776);
    e.value = pack_exp(pack_max(pack_min(x * (p[LINEAR] + bend), most), -most));
    e.slope = e.value * pack_fma(bend, pack_of(3), p[LINEAR]);
    return e;
}

/* b as a function of zeta. With t = (beta zeta)^n, it works from ln t, so nothing overflows. */
PORT_KERNEL_INLINE Curve bond_order(Pack zeta, const Pack p[]) {
    const Pack zero = pack_of(0), least = pack_of(1e-30);
    const Pack log_t = p[N] * pack_log(pack_max(p[BETA] * zeta, least));
    const Pack small = pack_exp(pack_max(pack_min(log_t, -log_t), pack_of(MIXED ? -35 : -70)));
    const Pack log_sum = pack_max(log_t, zero) + pack_log(1 + small);
    const Pack top = pack_below(least, p[BETA] * zeta, pack_pick(log_t + zero, pack_of(1), small));
    Curve b;
    b.value = pack_exp(-p[INVERSE_2N] * log_sum);
    b.slope = pack_of(-0.5) * b.value * top / ((1 + small) * pack_max(zeta, least));
    return b;
}

/* Blends the two parts of a bond's energy with the screened repulsion. */
PORT_KERNEL_INLINE void add_zbl(const Bond *bond, const Pack p[], Curve *repulsion,
                                Curve *attraction) {
    const Screening screening = {{0.1818, 0.5099, 0.2802, 0.02817}, {3.2, 0.9423, 0.4029, 0.2016}};
    const Pack e = pack_exp(pack_min(p[FERMI_SLOPE] * (p[FERMI_RADIUS] - bond->r), pack_of(80)));
    const Pack inverse = pack_of(1) / (1 + e), rest = pack_below(bond->r, p[CUTOFF], e * inverse);
    const Curve fermi = {inverse, p[FERMI_SLOPE] * rest * inverse}, others = {rest, -fermi.slope};
    const Repulsion u =
        screened_repulsion(screening, p[COULOMB], p[INVERSE_A], bond->r, bond->inverse_r);
    const Curve nuclei = {u.energy, u.slope}, core = product(nuclei, others);
    *attraction = product(*attraction, fermi);
    *repulsion = product(*repulsion, fermi);
    repulsion->value += core.value;
    repulsion->slope += core.slope;
}

/* NOLINTBEGIN(clang-analyzer-core.*): it misses that all loops over bonds are equally long */

/* The derivatives of one term of zeta_ij. */
typedef struct {
    Pack by_r_ij, by_r_ik, by_cosine;
} Angle;

/* `fc` is that of each bond. With several elements, it depends on the other bond too. */
PORT_KERNEL_INLINE Pack sum_zeta(const Site *site, const Bond *bond, const Curve fc[],
                                 Angle angle[]) {
    Pack zeta = pack_of(0);
    for (int k = 0; k < site->count; k++) {
        if (k == bond->index) continue;
        const Bond other = site_bond(site, k);
        Pack p[MD_TRIPLET_PARAMETERS];
        site_parameters(site, bond, &other, p);
        const Curve cut = site->has_kinds ? smooth_cutoff(other.r, p) : fc[k];
        const Curve g = angular_term(dot(bond->u, other.u), p);
        const Curve e = length_term(site, bond->r - other.r, p);
        const Pack cut_g = cut.value * g.value, by_r_ij = cut_g * e.slope;
        zeta = pack_fma(cut_g, e.value, zeta);
        angle[k].by_r_ij = by_r_ij;
        angle[k].by_r_ik = pack_fma(cut.slope * g.value, e.value, -by_r_ij);
        angle[k].by_cosine = cut.value * g.slope * e.value;
    }
    return zeta;
}

/* Adds the forces that follow from zeta_ij, by which the energy has the derivative `by_zeta`. */
PORT_KERNEL_INLINE void add_angles(Site *site, const Bond *bond, const Angle angle[], Pack by_zeta,
                                   Pack own[3], Pack force[][3]) {
    for (int k = 0; k < site->count; k++) {
        if (k == bond->index) continue;
        const Bond other = site_bond(site, k);
        const Pack cosine = dot(bond->u, other.u), by_cosine = by_zeta * angle[k].by_cosine;
        Pack force_j[3], force_k[3];
        angle_force(bond, &other, cosine, by_zeta * angle[k].by_r_ij, by_cosine, force_j);
        angle_force(&other, bond, cosine, by_zeta * angle[k].by_r_ik, by_cosine, force_k);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) {
            own[d] += force_j[d];
            force[k][d] += force_k[d];
        }
        site_share_angle(site, bond, &other, pack_of(0), force_j, force_k);
    }
}

PORT_KERNEL_INLINE void site_energy(Site *site) {
    Curve fc[MD_MAX_BONDS];
    Angle angle[MD_MAX_BONDS];
    Pack force[MD_MAX_BONDS][3], p[MD_TRIPLET_PARAMETERS];
    for (int j = 0; j < site->count; j++) {
        const Bond bond = site_bond(site, j);
        site_parameters(site, &bond, &bond, p);
        fc[j] = smooth_cutoff(bond.r, p);
        force[j][0] = force[j][1] = force[j][2] = pack_of(0);
    }
    for (int j = 0; j < site->count; j++) {
        const Bond bond = site_bond(site, j);
        const Pack zeta = sum_zeta(site, &bond, fc, angle);
        site_parameters(site, &bond, &bond, p);
        const Curve b = bond_order(zeta, p);
        Curve repulsion = product(fc[j], exponential(p[A], p[LAMBDA1], bond.r));
        Curve attraction = product(fc[j], exponential(pack_of(-0.5) * p[B], p[LAMBDA2], bond.r));
        if (site->features & HAS_ZBL) add_zbl(&bond, p, &repulsion, &attraction);
        site_add_pair(site, &bond, repulsion.value, repulsion.slope);

        const Pack energy = b.value * attraction.value, slope = b.value * attraction.slope;
        site_add_energy(site, energy);
        site_share_bond(site, &bond, energy, slope);
        Pack own[3];
        PORT_UNROLL
        for (int d = 0; d < 3; d++) own[d] = pack_fma(-slope, bond.u[d], force[j][d]);
        add_angles(site, &bond, angle, b.slope * attraction.value, own, force);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) force[j][d] = own[d];
    }
    for (int j = 0; j < site->count; j++) {
        const Bond bond = site_bond(site, j);
        site_push(site, &bond, force[j]);
    }
}
/* NOLINTEND(clang-analyzer-core.*) */

MD_THREE_BODY_KERNELS(tersoff, 128)

#elif !defined(PORT_TARGET)

/* The values of a file's entry. Only tersoff/zbl has the last four. */
// clang-format off
enum {
    F_M, F_GAMMA, F_LAMBDA3, F_C, F_D, F_COS, F_N, F_BETA, F_LAMBDA2, F_B, F_R, F_BIG_D, F_LAMBDA1,
    F_A, F_Z_I, F_Z_J, F_FERMI_RADIUS, F_FERMI_SLOPE
};
// clang-format on

static Status check(const double *v) {
    if (v[F_M] != 1 && v[F_M] != 3) return BAD_INPUT("m must be 1 or 3, not %g", v[F_M]);
    if (v[F_BIG_D] > v[F_R]) return BAD_INPUT("D must not be more than R");
    return v[F_D] == 0 && v[F_C] != 0 ? BAD_INPUT("d must not be 0") : STATUS_OK;
}

/* In eV and angstroms, e^2 / (4 pi epsilon0) is 1 / (4 pi 0.00552635), and an eV is 1 / 0.043365121
 * kcal/mol. These are the roundings for which the files were made. */
static MdDerivedTriplet derive(const double *v, const double *mirror, const MdUnits *units) {
    const double lambda3 = v[F_LAMBDA3], d2 = v[F_D] > 0 ? v[F_D] * v[F_D] : 1;
    const double permittivity = 0.00552635 * (strcmp(units->name, "real") ? 1 : 0.043365121);
    const bool has_zbl = v == mirror && v[F_Z_I] > 0 && v[F_Z_J] > 0;
    return (MdDerivedTriplet){
        {[R] = v[F_R],
         [INVERSE_D] = 1 / fmax(v[F_BIG_D], 1e-15),
         [LINEAR] = v[F_M] == 1 ? lambda3 : 0,
         [CUBIC] = v[F_M] == 3 ? lambda3 * lambda3 * lambda3 : 0,
         [GAMMA] = v[F_GAMMA],
         [HEIGHT] = v[F_GAMMA] * v[F_C] * v[F_C] / d2,
         [D2] = d2,
         [COS_THETA0] = v[F_COS],
         [A] = v[F_A],
         [LAMBDA1] = v[F_LAMBDA1],
         [B] = v[F_B],
         [LAMBDA2] = v[F_LAMBDA2],
         [BETA] = v[F_BETA],
         [N] = v[F_N],
         [INVERSE_2N] = v[F_N] > 0 ? 0.5 / v[F_N] : 0,
         [CUTOFF] = v[F_R] + v[F_BIG_D],
         [COULOMB] = v[F_Z_I] * v[F_Z_J] / (4 * MD_PI * permittivity),
         [INVERSE_A] = has_zbl ? screening_inverse_length(0.8854 * 0.529, v[F_Z_I], v[F_Z_J]) : 0,
         [FERMI_RADIUS] = v[F_FERMI_RADIUS],
         [FERMI_SLOPE] = v[F_FERMI_SLOPE]},
        .cutoff = v[F_R] + v[F_BIG_D],
        .energy = v[F_B] * md_exp(-v[F_LAMBDA2] * v[F_R]),
        .features = (lambda3 != 0 ? HAS_LAMBDA3 : 0) | (has_zbl ? HAS_ZBL : 0)};
}

enum { PAIR = MD_SAME_FOR_PAIR, SIGNED = MD_MAY_BE_NEGATIVE };
#define TERSOFF_VALUES                                                                        \
    {"m", 0}, {"gamma", 0}, {"lambda3", SIGNED}, {"c", 0}, {"d", 0}, {"costheta0", SIGNED},   \
        {"n", 0}, {"beta", 0}, {"lambda2", 0}, {"B", MD_IS_ENERGY}, {"R", PAIR}, {"D", PAIR}, \
        {"lambda1", PAIR}, {                                                                  \
        "A", PAIR | MD_IS_ENERGY                                                              \
    }

static const MdThreeBodyStyle plain = {
    {TERSOFF_VALUES}, check, derive, md_tersoff_force, md_tersoff_by_atom};
static const MdThreeBodyStyle with_zbl = {
    {TERSOFF_VALUES, {"Z_i", 0}, {"Z_j", 0}, {"ZBLcut", PAIR}, {"ZBLexpscale", PAIR}},
    check,
    derive,
    md_tersoff_force,
    md_tersoff_by_atom};

const MdPairStyle md_pair_tersoff = MD_THREE_BODY_PAIR_STYLE("tersoff", &plain, "shift");
const MdPairStyle md_pair_tersoff_zbl = MD_THREE_BODY_PAIR_STYLE("tersoff/zbl", &with_zbl, "shift");

#endif
