#include "md/setup/minimd_start.h"

#include "md/math/random.h"
#include "md/setup/fill.h"
#include "md/setup/velocity.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    int cells[3];
    int type_count;
} MdMinimdStartArgs;

/* Gives each atom a type, and the velocity that its site draws. */
PORT_DECLARE_FOR(md_minimd_start_draw, MdMinimdStartArgs);

#ifdef PORT_TARGET

PORT_FOR(md_minimd_start_draw, i, a) {
    /* Sites are numbered from 1 on a grid of half cells, of which every other point has an atom. */
    int64_t site = 0;
    for (int k = 2; k >= 0; k--) {
        const int64_t points = 2 * (int64_t)a->cells[k];
        const double fraction = (double)PORT_AT(a->atoms.x, i, k) / md_box_length(&a->atoms.box, k);
        site = site * points + (int64_t)floor(fraction * (double)points + 0.5) % points;
    }
    uint32_t state = (uint32_t)(site % (MD_PARK_MILLER_MODULUS - 1) + 1);
    for (int k = 0; k < 3; k++) {
        state = md_park_miller_skip(state, 5);
        PORT_AT(a->atoms.v, i, k) = (MdVelocity)md_park_miller_draw(&state);
    }
    const int type = (int)(md_park_miller_draw(&state) * a->type_count);
    PORT_AT(a->atoms.x, i, MD_TYPE_COLUMN) = (MdPosition)type;
}

#else

Status md_minimd_start_fill(MdSystem *system, const int cells[3], double density, int type_count) {
    MdLattice lattice = md_lattice_create(MD_LATTICE_FCC);
    TRY(md_system_check_size(system, (double)lattice.basis_count * cells[0] * cells[1] * cells[2]));
    TRY(md_lattice_finish(&lattice, density, true, false));
    MdBox box = {0};
    for (int k = 0; k < 3; k++) box.hi[k] = cells[k] * lattice.spacing[k];
    TRY(md_system_create_box(system, box, type_count, (const int[3]){0}));
    TRY(md_fill_lattice(system, &lattice, &(const MdRegion){0}, (const int[MD_MAX_BASIS]){0}));

    const MdMinimdStartArgs args = {
        md_atom_views(system), {cells[0], cells[1], cells[2]}, type_count};
    md_minimd_start_draw(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

Status md_minimd_start_heat(MdSystem *system, double temperature) {
    TRY(md_system_upload_masses(system));
    md_velocity_zero_momentum(system, MD_ALL, NULL);
    MdVelocityRecipe recipe = {.thermometer = md_thermometer_of(MD_ALL),
                               .temperature = temperature};
    md_thermometer_count(&recipe.thermometer, system);
    return md_velocity_scale_to(system, &recipe);
}

#endif
