#include "md/fix/box_relax.h"

#include "md/domain/remap.h"

#define TARGET(keyword, k) \
    { keyword, "Ptarget", MD_CONSTANT, MD_INTO(MdBoxRelax, keywords.target[k].start) }
#define FIXED_POINT(name, d) \
    { "fixedpoint", name, MD_NUMBER, MD_INTO(MdBoxRelax, fixed_point[d]), .initial = (double)NAN }

static const MdArgument arguments[] = {
    TARGET("iso", MD_KEYWORD_ISO),
    TARGET("aniso", MD_KEYWORD_ANISO),
    TARGET("x", 0),
    TARGET("y", 1),
    TARGET("z", 2),
    {"couple", "couple", MD_CONSTANT, MD_INTO(MdBoxRelax, keywords.couple),
     .words = MD_COUPLE_WORDS},
    {"vmax", "vmax", MD_POSITIVE, MD_INTO(MdBoxRelax, most_strain), .initial = 1e-4},
    {"nreset", "nreset", MD_INTEGER, MD_INTO(MdBoxRelax, reset_every), .most = INT64_MAX},
    {"dilate", "dilate", MD_CHOICE, MD_INTO(MdBoxRelax, dilates), .words = "all partial"},
    FIXED_POINT("x", 0),
    FIXED_POINT("y", 1),
    FIXED_POINT("z", 2),
    {"scalexy", "yes|no", MD_YES_NO, MD_INTO(MdBoxRelax, scales_tilts)},
    {"scalexz", "yes|no", MD_YES_NO, MD_INTO(MdBoxRelax, scales_tilts)},
    {"scaleyz", "yes|no", MD_YES_NO, MD_INTO(MdBoxRelax, scales_tilts)},
    {0}};

static bool is_free(const MdBoxRelax *relax, int axis) {
    return md_axes_have(relax->axes.free, axis);
}

/* Every run starts with this, since change_box may have opened an axis. */
static Status setup(MdFix *fix, MdSystem *system) {
    MdBoxRelax *relax = (MdBoxRelax *)fix;
    const double *target = relax->axes.start;
    TRY(md_pressure_axes_find(&relax->keywords, &system->domain.space, &relax->axes));
    relax->mean_target = (target[0] + target[1] + target[2]) / md_axes_count(relax->axes.free);
    relax->reference = system->domain.box;
    return STATUS_OK;
}

static Status define(MdFix *fix, MdSystem *system) {
    double *point = ((MdBoxRelax *)fix)->fixed_point;
    const MdBox *box = &system->domain.box;
    for (int d = 0; d < 3; d++)
        if (isnan(point[d])) point[d] = (box->lo[d] + box->hi[d]) / 2;
    return setup(fix, system);
}

/* Fills in each s, and returns their product. */
static double find_scales(const MdBoxRelax *relax, const MdSystem *system, double s[3]) {
    for (int d = 0; d < 3; d++)
        s[d] = is_free(relax, d)
                   ? md_box_length(&system->domain.box, d) / md_box_length(&relax->reference, d)
                   : 1;
    return s[0] * s[1] * s[2];
}

/* V0, in units of energy over pressure. */
static double reference_volume(const MdBoxRelax *relax, const MdSystem *system) {
    return md_space_volume(&system->domain.space, &relax->reference) / system->units.nktv2p;
}

static double deviation(const MdBoxRelax *relax, int axis) {
    return is_free(relax, axis) ? relax->axes.start[axis] - relax->mean_target : 0;
}

double md_box_relax_energy(const MdBoxRelax *relax, const MdSystem *system) {
    double s[3], density = relax->mean_target * (find_scales(relax, system, s) - 1);
    /* The deviations add up to 0, so subtracting 1 only saves digits. */
    for (int d = 0; d < 3; d++) density += deviation(relax, d) * (s[d] * s[d] - 1) / 2;
    return reference_volume(relax, system) * density;
}

Status md_box_relax_forces(const MdBoxRelax *relax, MdSystem *system, double force[3]) {
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    md_thermometer_correct_pressure(relax->fix.pressure_thermometer, system, &thermo);
    double s[3], own[3];
    const double expansion = find_scales(relax, system, s);
    for (int d = 0; d < 3; d++) {
        const double excess = thermo.pressure_tensor[d] - relax->mean_target;
        own[d] = reference_volume(relax, system) *
                 (excess * expansion / s[d] - deviation(relax, d) * s[d]);
    }
    for (int d = 0; d < 3; d++)
        force[d] = is_free(relax, d) ? md_axes_couple(relax->axes.coupled, own, d) : 0;
    return STATUS_OK;
}

void md_box_relax_strain(const MdBoxRelax *relax, MdSystem *system, const double change[3]) {
    MdRemap remap = {system->domain.box, relax->axes.free, .moves_atoms = true,
                     .group = md_box_relax_group(relax)};
    double s[3];
    find_scales(relax, system, s);
    for (int d = 0; d < 3; d++) {
        remap.box.lo[d] += (remap.box.lo[d] - relax->fixed_point[d]) * (change[d] / s[d]);
        remap.box.hi[d] += (remap.box.hi[d] - relax->fixed_point[d]) * (change[d] / s[d]);
    }
    md_remap(system, &remap);
}

bool md_box_relax_resets(const MdBoxRelax *relax) {
    bool differ = false;
    for (int d = 0; d < 3; d++) differ |= fabs(deviation(relax, d)) > 1e-6;
    return differ && relax->reset_every > 0;
}

static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    *quantity = (MdQuantity){.has_scalar = true,
                             .scalar_is_extensive = true,
                             .scalar = md_box_relax_energy((MdBoxRelax *)fix, system)};
}

const MdFixStyle md_fix_box_relax = {
    .syntax = {"box/relax", sizeof(MdBoxRelax), arguments, "tri xy xz yz", .takes_group = true},
    .changes_box = true,
    .has_thermometer = true,
    .has_barometer = true,
    .acts_in_minimize = true,
    .define = define,
    .setup = setup,
    .output = output};
