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
#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    PortDoublesLean mass; /* for each type */
    MdColumnsLean tally, values;
    MdMembers members;
    MdThermal thermal;
    double kinetic, potential; /* the factors of the two parts, or 0 to leave one out */
    int count;                 /* of atoms */
    bool one_mass;
} MdAtomEnergyArgs;

PORT_DECLARE_FOR(md_atom_energy, MdAtomEnergyArgs);
PORT_DECLARE_FOR(md_atom_stress, MdAtomEnergyArgs);

#ifdef PORT_TARGET

/* Loads the velocities without their bias, and returns the masses times the kinetic factor. */
PORT_KERNEL_INLINE PortVd load_motion(const MdAtomEnergyArgs *a, MdBlock block, PortVd moving[3]) {
    PortVd v[3], mask[3];
    MD_BLOCK_LOAD(v, a->v, block);
    md_thermal_mask(&a->thermal, a->x, block, mask);
    MD_EACH_AXIS (d) moving[d] = mask[d] * v[d];
    return a->kinetic * md_block_look_up(a->mass, a->x, a->one_mass, block);
}

PORT_KERNEL_INLINE void write_energy(const MdAtomEnergyArgs *a, MdBlock block) {
    PortVd energy[1] = {port_vd_splat(0)}, v[3];
    if (a->potential != 0) MD_BLOCK_LOAD(energy, a->tally, block);
    if (a->kinetic != 0) {
        const PortVd mass = load_motion(a, block, v);
        energy[0] = mass * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    }
    energy[0] = port_vd_below(port_vd_splat(0), md_block_members(&a->members, block), energy[0]);
    MD_BLOCK_STORE(a->values, block, energy);
}

PORT_FOR(md_atom_energy, i, a) {
    MD_AT_BLOCK(i, a->count, write_energy, a);
}

PORT_KERNEL_INLINE void write_stress(const MdAtomEnergyArgs *a, MdBlock block) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    PortVd tally[MD_TALLY_TENSOR], stress[6], v[3];
    MD_BLOCK_LOAD(tally, a->tally, block);
    MD_EACH_COLUMN (k, stress) stress[k] = a->potential * tally[MD_TALLY_XX + k];
    if (a->kinetic != 0) {
        const PortVd mass = load_motion(a, block, v);
        MD_EACH_COLUMN (k, stress) stress[k] += mass * v[first[k]] * v[second[k]];
    }
    const PortVd members = md_block_members(&a->members, block);
    MD_EACH_COLUMN (k, stress) stress[k] = port_vd_below(port_vd_splat(0), members, stress[k]);
    MD_BLOCK_STORE(a->values, block, stress);
}

PORT_FOR(md_atom_stress, i, a) {
    MD_AT_BLOCK(i, a->count, write_stress, a);
}

#else

static MdAtomEnergyArgs args_of(const MdSystem *system, MdGroup group, MdColumns values,
                                double kinetic, double potential) {
    return (MdAtomEnergyArgs){.x = system->atoms.x.lean,
                              .v = system->atoms.v.lean,
                              .mass = system->type_mass.lean,
                              .tally = system->tally.lean,
                              .values = values.lean,
                              .members = md_members_of(&system->atoms, group),
                              .thermal.axes = {true, true, true},
                              .kinetic = kinetic,
                              .potential = potential,
                              .count = system->atoms.count,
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
    const MdAtomEnergyArgs args =
        args_of(system, compute->group, compute->quantity.atom_values, system->units.mvv2e / 2, 0);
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
    const MdAtomEnergyArgs args = args_of(system, compute->group, compute->quantity.atom_values, 0,
                                          energy->of_pairs || !energy->of_fixes);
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
    MdAtomEnergyArgs args = args_of(system, compute->group, compute->quantity.atom_values,
                                    has_both || stress->of_motion ? unit * system->units.mvv2e : 0,
                                    has_both || stress->of_pairs ? unit : 0);
    TRY(md_computes_find_thermal(*compute->lookup.computes, system, stress->temperature_id,
                                 &args.thermal));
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
