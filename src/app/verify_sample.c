#include "app/verify_sample.h"

#include "base/memory.h"
#include "md/math/random.h"
#include "md/pair/styles.h"
#include "md/setup/distribute.h"
#include "md/setup/edit.h"

#include <stdlib.h>

enum { SAMPLES = 400 };

/* Coordinates are multiples of 2^-30, so a periodic shift rounds nothing, even a million units from
 * the origin. What error remains at step 0 is then the kernels' own. */
static double snap(double x) {
    return floor(x * 0x1p30) * 0x1p-30;
}

static double centred(uint32_t word) {
    return 2 * md_random_uniform(word) - 1;
}

static MdAtom site_atom(const AppRecipe *recipe, int site) {
    const MdRandomBits place = md_random_bits(recipe->seed, site, 0);
    const MdRandomBits motion = md_random_bits(recipe->seed, site, 1);
    const int basis = site % 4;
    MdAtom atom = {.id = md_random_uniform(place.word[3]) >= recipe->vacancies,
                   .type = (int32_t)(motion.word[3] % (uint32_t)recipe->types)};
    for (int k = 0, cell = site / 4; k < 3; cell /= recipe->cells[k++]) {
        const double half = basis > 0 && basis != k + 1 ? 0.5 : 0;
        const double start = md_space_wraps(&recipe->space, k) ? -0.5 * recipe->cells[k] : 0.25;
        const double offset = cell % recipe->cells[k] + half + start;
        atom.x[k] = snap(recipe->origin) +
                    snap(offset * recipe->spacing + recipe->jitter * centred(place.word[k]));
        atom.v[k] = recipe->speed * centred(motion.word[k]);
    }
    if (!recipe->space.is_flat) return atom;
    atom.x[2] = snap(recipe->origin);
    atom.v[2] = 0;
    return atom;
}

static void add_atoms(MdSystem *system, const AppRecipe *recipe) {
    const int sites = 4 * recipe->cells[0] * recipe->cells[1] * recipe->cells[2];
    MdAtom *atoms = BASE_NEW(MdAtom, sites);
    int count = 0;
    for (int site = 0; site < sites; site++) {
        const bool is_in_plane = site < sites / recipe->cells[2] && site % 4 % 3 == 0;
        if (recipe->space.is_flat && !is_in_plane) continue;
        atoms[count] = site_atom(recipe, site);
        if (atoms[count].id == 0 && count > 1) continue;
        atoms[count].id = count + 1;
        count++;
    }
    md_atoms_append(&system->atoms, system->exec, atoms, count);
    free(atoms);
}

static void use_two_body(MdSimulation *simulation, const AppRecipe *recipe) {
    const MdPairStyle *style = md_pair_find(recipe->morse ? "morse" : "lj/cut");
    MdTwoBody *pair = md_two_body_of(md_simulation_set_pair(simulation, style));
    pair->shift = true;
    for (int i = 0; i < recipe->types; i++)
        for (int j = i; j < recipe->types; j++) {
            const double depth = 1 + 0.125 * ((i + 2 * j) % 5), size = 1 - 0.03 * ((2 * i + j) % 4);
            const double cutoff = recipe->cutoff * (1 - 0.06 * ((i + j) % 3));
            pair->coefficients[i][j] =
                recipe->morse
                    ? (MdCoefficients){true, {depth, 5 - 0.25 * (j % 3), 1.125 * size}, cutoff}
                    : (MdCoefficients){true, {depth, size}, cutoff};
        }
}

/* A made-up alloy with a square-root embedding and a core near r = 1, in which no two functions are
 * alike, so that a table used in place of another shows. */
static MdEamTables eam_tables(const AppRecipe *recipe) {
    const int elements = recipe->types, values = elements * SAMPLES,
              pair_values = elements * values;
    MdEamTables tables = {.elements = elements,
                          .rho_count = SAMPLES,
                          .r_count = SAMPLES,
                          .rho_step = 0.125,
                          .r_step = recipe->cutoff / (SAMPLES - 1),
                          .rho_max = 0.125 * (SAMPLES - 1),
                          .cutoff = recipe->cutoff,
                          .embedding = BASE_NEW(double, values),
                          .density = BASE_NEW(double, pair_values),
                          .r_phi = BASE_NEW(double, pair_values)};
    for (int a = 0; a < elements; a++) tables.element_of[a] = elements - 1 - a;
    for (int n = 0; n < SAMPLES; n++) {
        const double r = n * tables.r_step, r4 = r * r * r * r;
        const double fade = 1 - r * r / (recipe->cutoff * recipe->cutoff);
        for (int a = 0; a < elements; a++) {
            tables.embedding[a * SAMPLES + n] =
                (2 + 0.25 * a) * (1 - sqrt(1 + n * tables.rho_step));
            for (int b = 0; b < elements; b++) {
                const int at = (a * elements + b) * SAMPLES + n;
                tables.density[at] = (2 + 0.25 * a + 0.125 * b) * fade * fade / (1 + r4);
                tables.r_phi[at] = (1 + 0.125 * (a + b)) * fade * fade * r / (0.01 + r4 * r4);
            }
        }
    }
    return tables;
}

static void use_eam(MdSimulation *simulation, const AppRecipe *recipe) {
    const MdEamTables tables = eam_tables(recipe);
    md_pair_eam_set_tables(md_simulation_set_pair(simulation, md_pair_find("eam/fs")), &tables);
}

static Status group_multiples(MdSystem *system, const char *name, int factor, MdGroup *group) {
    TRY(md_group_create(&system->groups, &system->atoms, system->exec, name, group));
    MdSelection selection = md_selection_create(system);
    const MdCriterion multiples = {md_subset_of(MD_ALL), .sequence = {factor, INT64_MAX, factor}};
    md_select(&selection, MD_SELECT_ALSO, multiples);
    md_edit_group(&selection, *group, true);
    md_selection_destroy(&selection);
    return STATUS_OK;
}

static Status exclude_groups(MdSystem *system) {
    MdGroup thirds = MD_ALL, fifths = MD_ALL, loners = MD_ALL;
    TRY(group_multiples(system, "thirds", 3, &thirds));
    TRY(group_multiples(system, "fifths", 5, &fifths));
    TRY(group_multiples(system, "loners", 16, &loners));
    md_exclusions_add_groups(&system->exclusions, thirds, thirds);
    md_exclusions_add_groups(&system->exclusions, thirds, fifths);
    md_exclusions_add_groups(&system->exclusions, loners, MD_ALL);
    return STATUS_OK;
}

Status app_sample_create(AppSample *sample, const AppRecipe *recipe, PortExec *exec, Comm *comm,
                         const MdOptions *options) {
    MdSimulation *simulation = md_simulation_create(exec, comm, options);
    MdSystem *system = simulation->system;
    *sample = (AppSample){.simulation = simulation,
                          .system = system,
                          .morse = recipe->morse,
                          .excludes_types = recipe->excludes_types,
                          .excludes_groups = recipe->excludes_groups};
    if (recipe->eam) sample->eam = eam_tables(recipe);

    MdBox box;
    for (int k = 0; k < 3; k++) {
        box.lo[k] = snap(recipe->origin);
        box.hi[k] = box.lo[k] + snap(recipe->cells[k] * recipe->spacing + recipe->vacuum[k]);
    }
    system->domain.space = recipe->space;
    TRY(md_system_create_box(system, box, recipe->types, recipe->grid));
    for (int type = 0; type < recipe->types; type++) system->mass[type] = 1 + 0.5 * (type % 4);
    if (comm_rank(comm) == 0) add_atoms(system, recipe);
    TRY(md_distribute_atoms(system));
    if (recipe->excludes_types) md_exclusions_add_types(&system->exclusions, 0, 1);
    if (recipe->excludes_groups) TRY(exclude_groups(system));

    (recipe->eam ? use_eam : use_two_body)(simulation, recipe);
    sample->two_body = md_two_body_of(simulation->pair);
    simulation->neighbor->skin = recipe->skin;
    system->timestep = 0.002;
    return md_simulation_add_fix(simulation, md_fix_create(&md_fix_nve, "nve"));
}

void app_sample_destroy(AppSample *sample) {
    md_simulation_destroy(sample->simulation);
    free(sample->eam.embedding);
    free(sample->eam.density);
    free(sample->eam.r_phi);
}
