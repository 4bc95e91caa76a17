/* Chooses the size and shape of the tiles. A large tile stages fewer atoms for each of its own, but
 * leaves fewer tiles to share among the cores.
 *
 * A sheet is a system of two dimensions, or one as thin along z. Its columns run along y, so it is
 * planned with y and z swapped. */
#include "md/neighbor/tiles/lists.h"

/* Cells and tiles that suit a kind of team. Lengths are in units of the reach. */
typedef struct {
    double cell[3];
    double sheet_cell[2];    /* along x and y */
    double least_cell_atoms; /* a cell grows until it holds so many */
    int usual_atoms, most_atoms, least_atoms;
    double staging_cost; /* of a staged atom, where an own atom with 80 neighbors costs 1 */
    double unevenness;   /* how far the slowest core typically lags among 16, in tiles */
} Fit;

/* A warp's atoms form a thin slab of a tile; a SIMD group's form a short pencil along x. */
static const Fit wide_fit = {{1.15, 1.15, 0.16}, {1.15, 0.35}, 0, 256, MD_MAX_LANES, 32, 0.04, 0};
static const Fit simd_fit = {
    {0.35, 0.9, 0.9}, {0.6, 1.2}, 4, 1024, MD_MAX_SIMD_ATOMS, 16, 0.045, 0.7,
};

typedef struct {
    const Fit *fit;
    MdBox own;
    double atoms, density, reach;
    int cores;
    bool is_sheet;
} Problem;

static double expected_slots(const Problem *problem, double x, double y, double z) {
    const double halo = 2 * problem->reach;
    return (x + halo) * (y + (problem->is_sheet ? 0 : halo)) * (z + halo) * problem->density;
}

/* The edge of a cube with so many atoms, or of a square in a sheet. */
static double edge_of(const Problem *problem, double atoms) {
    const double volume = atoms / problem->density;
    return problem->is_sheet ? sqrt(volume / md_box_length(&problem->own, 1)) : cbrt(volume);
}

static double slots_of_cube(const Problem *problem, int atoms) {
    const double edge = edge_of(problem, atoms);
    return expected_slots(problem, edge, problem->is_sheet ? md_box_length(&problem->own, 1) : edge,
                          edge);
}

/* A GPU's tile should fit in shared memory, of which AMD's have only 64 kB, unless none can. */
static double slot_limit(const Problem *problem, const PortExec *exec, int least_atoms) {
    enum { FIXED_BYTES = 14000, SLOT_BYTES = 32 }; /* of a build's scratch, as measured */
    const double on_chip = ((double)port_exec_scratch_limit(exec) - FIXED_BYTES) / SLOT_BYTES;
    const bool can_fit = exec->wide_teams && slots_of_cube(problem, least_atoms) <= on_chip;
    return fmin(0.7 * MD_MAX_SLOTS, can_fit ? on_chip : (double)INFINITY);
}

/* The time that the busiest core takes, if the subdomain is cut into x by y by z tiles. */
static double cost(const Problem *problem, double x, double y, double z) {
    const MdBox *own = &problem->own;
    const double slots = expected_slots(problem, md_box_length(own, 0) / x,
                                        md_box_length(own, 1) / y, md_box_length(own, 2) / z);
    const double atoms = fmax(problem->atoms / (x * y * z), problem->fit->least_atoms);
    const double rounds = ceil(x * y * z / problem->cores) +
                          problem->fit->unevenness * fmin((problem->cores - 1) / 15.0, 1);
    return rounds * (atoms + problem->fit->staging_cost * slots);
}

/* With few tiles for each core, their number matters more than their shape. */
static void balance(const Problem *problem, int most_atoms, MdPlan *plan) {
    const double length[2] = {md_box_length(&problem->own, 0), md_box_length(&problem->own, 1)};
    const double atoms =
        fmin(plan->most_atoms, fmax(problem->atoms / problem->cores, problem->fit->least_atoms));
    const double edge = fmax(edge_of(problem, atoms), problem->reach / 2);
    const int usual[2] = {(int)fmin(length[0] / edge, 1e6), (int)fmin(length[1] / edge, 1e6)};
    double least = (double)INFINITY;
    const int first_y = usual[1] && !problem->is_sheet ? usual[1] : 1;
    for (int x = usual[0] ? usual[0] : 1; x <= usual[0] + 2; x++)
        for (int y = first_y; y <= (problem->is_sheet ? 1 : usual[1] + 2); y++) {
            const int fewest = (int)ceil(1.05 * problem->atoms / x / y / most_atoms);
            for (int z = fewest; z <= 2 * fewest + 3; z++) {
                const double time = cost(problem, x, y, z);
                if (time >= least) continue;
                least = time;
                plan->shape.column[0] = length[0] / x;
                plan->shape.column[1] = length[1] / y;
                plan->least_tiles = z;
            }
        }
    plan->most_atoms = most_atoms;
}

/* Gives each column as many tiles as it takes to have about the usual size. */
static void stack_evenly(const Problem *problem, MdPlan *plan) {
    double atoms = problem->atoms;
    for (int d = 0; d < 2; d++)
        atoms /= fmax(1, round(md_box_length(&problem->own, d) / plan->shape.column[d]));
    plan->least_tiles = (int)fmax(1, round(atoms / plan->most_atoms));
    plan->most_atoms = problem->fit->most_atoms;
}

/* Makes a tile of the planned height a whole number of layers. */
static void fit_layers(const Problem *problem, MdPlan *plan) {
    const double height = md_box_length(&problem->own, 2) / plan->least_tiles;
    const double layers = round(height / plan->shape.cell[2]);
    if (layers >= 1) plan->shape.cell[2] = height / layers;
}

/* A group of atoms is about a cell thick along y and z. With cells as thick as the reach, only
 * those of the first cells behind a face have to wait for the halo. */
static void fit_to_halo(const MdNeighbor *neighbor, const Problem *problem, MdCellShape *shape) {
    for (int d = 1; d < 3; d++) {
        if (!md_domain_has_ghosts(&neighbor->system->domain, neighbor->wraps, d)) continue;
        const double length = md_box_length(&problem->own, d);
        const double cells = floor(1.01 * length / problem->reach); /* a little less is enough */
        if (cells >= 3) shape->cell[d] = fmax(shape->cell[d], length / cells);
    }
}

static Problem pose(const MdNeighbor *neighbor) {
    const MdSystem *system = neighbor->system;
    const MdSpace *space = &system->domain.space;
    const double reach = md_neighbor_list_reach(neighbor);
    const MdBox own = md_neighbor_thicken(space, md_domain_own(&system->domain), reach);
    const bool is_sheet = space->is_flat || (!md_space_wraps(space, 2) &&
                                             md_box_length(&system->domain.box, 2) < reach);
    const MdBox swapped = {{own.lo[0], own.lo[2], own.lo[1]}, {own.hi[0], own.hi[2], own.hi[1]}};
    return (Problem){system->exec->wide_teams ? &wide_fit : &simd_fit,
                     is_sheet ? swapped : own,
                     fmax(system->atoms.count - system->atoms.departed, 1),
                     .reach = reach,
                     .cores = system->exec->own_cores,
                     .is_sheet = is_sheet};
}

/* A cell grows until it holds `least_atoms`. */
static void shape_cells(const Problem *problem, double least_atoms, MdCellShape *shape) {
    const double *cell = problem->fit->cell, *flat = problem->fit->sheet_cell;
    if (!problem->is_sheet) {
        const double unit = fmax(
            problem->reach, cbrt(least_atoms / (problem->density * cell[0] * cell[1] * cell[2])));
        for (int d = 0; d < 3; d++) shape->cell[d] = cell[d] * unit;
        return;
    }
    const double unit = fmax(problem->reach, edge_of(problem, least_atoms / (flat[0] * flat[1])));
    shape->cell[0] = flat[0] * unit;
    shape->cell[1] = shape->column[1] = md_box_length(&problem->own, 1);
    shape->cell[2] = flat[1] * unit;
}

/* Gives a sheet's plan the axes of the box. */
static MdPlan swap_back(const Problem *problem, MdPlan plan) {
    if (!problem->is_sheet) return plan;
    const MdCellShape shape = plan.shape;
    plan.shape =
        (MdCellShape){{shape.cell[0], shape.cell[2], shape.cell[1]}, {shape.column[0], HUGE_VAL}};
    plan.axis = 1;
    return plan;
}

MdPlan md_plan_tiles(const MdNeighbor *neighbor, const MdTileLists *lists) {
    const MdSystem *system = neighbor->system;
    Problem problem = pose(neighbor);
    const double mean_density = problem.atoms / md_box_volume(&problem.own);
    const bool clustered = lists->density > 1.3 * mean_density;
    problem.density = clustered ? lists->density : mean_density;

    MdPlan plan = {.density = problem.density,
                   .most_atoms = problem.fit->usual_atoms,
                   .least_tiles = 1,
                   .axis = 2};
    const double most_slots = slot_limit(&problem, system->exec, lists->group);
    while (plan.most_atoms > lists->group && slots_of_cube(&problem, plan.most_atoms) > most_slots)
        plan.most_atoms /= 2;
    /* Floats that count from a tile's center need the tile to be small. */
    const bool is_mixed = system->options.arithmetic == MD_ARITHMETIC_MIXED;
    if (is_mixed && problem.is_sheet) plan.most_atoms = (int)fmin(plan.most_atoms, 256);
    const double edge = edge_of(&problem, plan.most_atoms);
    plan.height = (is_mixed ? 2 : 4) * edge;
    /* In a film, a column must be wider to hold most of a tile. */
    const bool is_film = !problem.is_sheet && !md_space_wraps(&system->domain.space, 2);
    const double widening = is_film ? sqrt(0.9 * edge / md_box_length(&problem.own, 2)) : 1;
    plan.shape.column[0] = plan.shape.column[1] = fmax(edge * fmax(widening, 1), problem.reach / 2);
    /* Until a build has measured the density, a thin gas cannot be told from a droplet. */
    shape_cells(&problem, lists->density > 0 ? problem.fit->least_cell_atoms : 0, &plan.shape);
    if (clustered || plan.most_atoms < problem.fit->usual_atoms) return swap_back(&problem, plan);

    if (problem.atoms < 8.0 * problem.cores * plan.most_atoms)
        balance(&problem, problem.fit->most_atoms, &plan);
    else if (!system->exec->wide_teams)
        stack_evenly(&problem, &plan);
    if (!system->exec->wide_teams) fit_layers(&problem, &plan);
    if (md_tiles_can_hide_halo(system) && !problem.is_sheet)
        fit_to_halo(neighbor, &problem, &plan.shape);
    return swap_back(&problem, plan);
}
