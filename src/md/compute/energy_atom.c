/* compute ke/atom, pe/atom and stress/atom: each atom's share of the energy and of the stress.
 *
 *     K_i = m_i v_i^2 / 2,    U_i = sum_j U(r_ij) / 2
 *     S_i,ab = -m_i v_i,a v_i,b - sum_j r_ij,a F_ij,b / 2
 *
 * The stress is a pressure times a volume, with the columns xx, yy, zz, xy, xz and yz (Thompson,
 * Plimpton and Mattson, J. Chem. Phys. 131, 154107). Its velocities are without the bias of a
 * thermometer, if one is given. The sums over j are the rows of the tally, and lack any tail
 * correction. Atoms outside the group get 0. */
#include "md/compute/compute.h"
#include "md/domain/atom_views.h"
#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    PortDoublesLean mass; /* for each type */
    MdColumnsLean tally, values;
    MdMembers members;
    MdThermal thermal;
    double kinetic, potential; /* the factors of the two parts, or 0 to leave one out */
    bool one_mass;
} MdAtomEnergyArgs;

PORT_DECLARE_FOR(md_atom_energy, MdAtomEnergyArgs);
PORT_DECLARE_FOR(md_atom_stress, MdAtomEnergyArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE double mass_of(const MdAtomEnergyArgs *a, int64_t i) {
    return PORT_AT(a->mass, a->one_mass ? 0 : MD_TYPE_OF(a->x, i));
}

PORT_FOR(md_atom_energy, i, a) {
    double energy = 0;
    if (a->kinetic != 0 && md_is_selected(&a->thermal.selector, a->x, i)) {
        MD_EACH_AXIS (d)
            if (a->thermal.axes[d])
                energy += (double)PORT_AT(a->v, i, d) * (double)PORT_AT(a->v, i, d);
        energy *= a->kinetic * mass_of(a, i);
    } else if (a->potential != 0) {
        energy = PORT_AT(a->tally, i, MD_TALLY_ENERGY);
    }
    PORT_AT(a->values, i, 0) = md_is_member(&a->members, i) ? energy : 0;
}

PORT_FOR(md_atom_stress, i, a) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    const bool is_member = md_is_member(&a->members, i);
    double v[3] = {0, 0, 0}, mass = 0, virial[6];
    if (a->kinetic != 0 && md_is_selected(&a->thermal.selector, a->x, i)) {
        mass = a->kinetic * mass_of(a, i);
        MD_EACH_AXIS (d) v[d] = a->thermal.axes[d] ? (double)PORT_AT(a->v, i, d) : 0;
    }
    PORT_UNROLL
    for (int k = 0; k < 6; k++)
        virial[k] = a->potential != 0 ? a->potential * PORT_AT(a->tally, i, MD_TALLY_XX + k) : 0;
    PORT_UNROLL
    for (int k = 0; k < 6; k++)
        PORT_AT(a->values, i, k) = is_member ? virial[k] + mass * v[first[k]] * v[second[k]] : 0;
}

#else

static MdAtomEnergyArgs args_of(const MdSystem *system, MdGroup group, MdColumns values, double kinetic, double potential) {
    return (MdAtomEnergyArgs){.x = system->atoms.x.lean,
                              .v = system->atoms.v.lean,
                              .mass = system->type_mass.lean,
                              .tally = system->tally.lean,
                              .values = values.lean,
                              .members = md_members_of(&system->atoms, group),
.thermal.axes = {true, true, true},
                              .kinetic = kinetic,
                              .potential = potential,
                              .one_mass = md_system_has_one_mass(system)};
}

Status md_atom_heat_write(MdSystem *system, const MdThermal *thermal, PortDoubles values) {
    TRY(md_system_upload_masses(system));
    MdAtomEnergyArgs args = args_of(system, MD_ALL, md_table_of(values), system->units.mvv2e, 0);
    args.thermal = *thermal;
    md_atom_energy(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

static Status measure_kinetic(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    TRY(md_system_upload_masses(system));
    const MdAtomEnergyArgs args = args_of(system, compute->group, compute->quantity.atom_values, system->units.mvv2e / 2, 0);
    md_atom_energy(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

const MdComputeStyle md_compute_ke_atom = {
    .syntax = {"ke/atom", sizeof(MdCompute), .takes_group = true},
    .shape.has_atom_values = true,
    .measure = measure_kinetic};

static Status measure_potential(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    const MdPotentialEnergy *energy = (MdPotentialEnergy *)compute;
    const MdAtomEnergyArgs args =
        args_of(system, compute->group, compute->quantity.atom_values, 0, energy->of_pairs || !energy->of_fixes);
    md_atom_energy(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

static const MdArgument pe_arguments[] = {
    {"pair", NULL, MD_FLAG, MD_INTO(MdPotentialEnergy, of_pairs)},
    {"fix", NULL, MD_FLAG, MD_INTO(MdPotentialEnergy, of_fixes)},
    {0}};

const MdComputeStyle md_compute_pe_atom = {
    .syntax = {"pe/atom", sizeof(MdPotentialEnergy), pe_arguments,
               .unsupported = "bond angle dihedral improper kspace", .takes_group = true},
    .shape.has_atom_values = true,
    .tally[MD_WANT_ATOMS] = MD_TALLY_SCALARS,
    .reads_atom_tally = true,
    .measure = measure_potential};

/* Without keywords it has both parts. */
typedef struct {
    MdCompute compute;
    char *temperature_id;
    bool of_motion, of_pairs;
} Stress;

static const MdArgument stress_arguments[] = {
    {NULL, "temp-ID", MD_TEMPERATURE_ID, MD_INTO(Stress, temperature_id)},
    {"ke", NULL, MD_FLAG, MD_INTO(Stress, of_motion)},
    {"pair", NULL, MD_FLAG, MD_INTO(Stress, of_pairs)},
    {"virial", NULL, MD_FLAG, MD_INTO(Stress, of_pairs)},
    {0}};

static Status measure_stress(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    const Stress *stress = (Stress *)compute;
    const double unit = -system->units.nktv2p;
    const bool has_both = stress->of_motion == stress->of_pairs;
    TRY(md_system_upload_masses(system));
    MdAtomEnergyArgs args =
        args_of(system, compute->group, compute->quantity.atom_values, has_both || stress->of_motion ? unit * system->units.mvv2e : 0,
                has_both || stress->of_pairs ? unit : 0);
    TRY(md_computes_find_thermal(*compute->lookup.computes, system, stress->temperature_id, &args.thermal));
    md_atom_stress(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

const MdComputeStyle md_compute_stress_atom = {
    .syntax = {"stress/atom", sizeof(Stress), stress_arguments,
               .unsupported = "bond angle dihedral improper kspace fix", .takes_group = true},
    .shape = {.has_atom_values = true, .atom_columns = 6},
    .tally[MD_WANT_ATOMS] = MD_TALLY_TENSOR,
    .reads_atom_tally = true,
    .measure = measure_stress};

#endif
