/* The tuned kernels against the all-pairs sum, in each arithmetic, on shapes that are known to be
 * hard and on random ones. MINIMD_FUZZ_CASES sets the number of those, and MINIMD_CASE picks one.
 *
 * Ranks: 1 4 */
#include "app/verify_all_pairs.h"
#include "base/memory.h"
#include "check.h"
#include "md/compute/digest.h"
#include "md/math/random.h"
#include "md/step/run.h"

enum { RANDOM_CASES = 10, MOST_SITES = 700, STEPS = 25 };

typedef struct {
    PortExec *exec;
    Comm *comm;
    int index;
    AppRecipe recipe;
} Trial;

#define LIQUID .spacing = 1.68, .jitter = 0.15, .speed = 3, .skin = 0.3
#define SHRUNK \
    { MD_SHRUNK, MD_SHRUNK }

static const AppRecipe hard_shapes[] = {
    /* Many images of each atom, and of itself. */
    {LIQUID, .cells = {1, 1, 1}, .types = 1, .cutoff = 2.5},
    {LIQUID, .cells = {1, 2, 1}, .types = 2, .cutoff = 2.5, .eam = true},
    /* 108 atoms, some of which see two images of another. */
    {LIQUID, .cells = {3, 3, 3}, .types = 1, .cutoff = 2.5},
    /* Large enough for several tiles and for images without ghosts. */
    {LIQUID, .cells = {7, 6, 8}, .types = 1, .cutoff = 2.5},
    /* Morse, with each way of finding a pair's coefficients. */
    {LIQUID, .cells = {5, 4, 5}, .types = 1, .cutoff = 2.5, .morse = true},
    {LIQUID, .cells = {4, 4, 3}, .types = 2, .cutoff = 2.5, .morse = true},
    {LIQUID, .cells = {4, 3, 4}, .types = 4, .cutoff = 4, .morse = true},
    /* Crowded lists, a needle, a sheet and a thin gas. */
    {LIQUID, .cells = {4, 3, 4}, .types = 1, .cutoff = 6},
    {LIQUID, .cells = {1, 1, 200}, .types = 1, .cutoff = 2.5},
    {LIQUID, .cells = {1, 12, 12}, .types = 2, .cutoff = 2.5},
    {LIQUID, .cells = {14, 14, 14}, .types = 1, .cutoff = 2.5, .vacancies = 0.98},
    /* Droplets. Floats could not hold these coordinates. */
    {LIQUID, .cells = {5, 5, 5}, .types = 1, .cutoff = 2.5, .vacuum = {1e5, 1e5, 1e5}},
    {LIQUID, .cells = {7, 7, 7}, .types = 2, .cutoff = 2.5, .vacuum = {300, 200, 400}},
    {LIQUID, .cells = {4, 4, 4}, .types = 2, .cutoff = 2.5, .vacuum = {0, 3e3, 0}, .eam = true},
    {LIQUID, .cells = {5, 4, 5}, .types = 1, .cutoff = 2.5, .origin = -1e6},
    /* The most types whose coefficients AVX-512 keeps in registers, in double and in float. */
    {LIQUID, .cells = {4, 3, 4}, .types = 5, .cutoff = 2.5},
    {LIQUID, .cells = {3, 4, 4}, .types = 7, .cutoff = 2.5},
    {LIQUID, .cells = {4, 4, 4}, .types = MD_MAX_TYPES, .cutoff = 2.5},
    /* A cluster, a film thinner than the reach, and a wire between distant fixed faces. */
    {LIQUID, .cells = {5, 4, 5}, .types = 1, .cutoff = 2.5,
     .space.boundary = {SHRUNK, SHRUNK, SHRUNK}},
    {LIQUID, .cells = {14, 13, 1}, .types = 2, .cutoff = 2.5, .space.boundary[2] = SHRUNK},
    {LIQUID, .cells = {2, 2, 30}, .types = 2, .cutoff = 2.5, .vacuum = {50, 900, 0}, .eam = true,
     .space.boundary = {{MD_SHRUNK_TO_MINIMUM, MD_FIXED}, {MD_SHRUNK, MD_FIXED}}},
    /* Two dimensions: several tiles, many images, and a droplet. */
    {LIQUID, .cells = {30, 27, 1}, .types = 1, .cutoff = 2.5, .space.is_flat = true},
    {LIQUID, .cells = {1, 2, 1}, .types = 2, .cutoff = 4, .space.is_flat = true},
    {LIQUID, .cells = {15, 14, 1}, .types = 2, .cutoff = 2.5, .vacuum = {4e3, 3e3, 0}, .eam = true,
     .space.is_flat = true},
    /* Exclusions: in lists of several windows, in lists of two parts, and of an atom's own images.
     */
    {LIQUID, .cells = {4, 3, 4}, .types = 1, .cutoff = 5, .excludes_groups = true},
    {LIQUID, .cells = {4, 4, 3}, .types = 3, .cutoff = 2.5, .morse = true, .excludes_types = true,
     .excludes_groups = true},
    {LIQUID, .cells = {1, 2, 1}, .types = 2, .cutoff = 2.5, .eam = true, .excludes_groups = true},
};

static double uniform(uint32_t *state, double least, double most) {
    return least + (most - least) * md_park_miller_draw(state);
}

static bool one_in(uint32_t *state, int count) {
    return uniform(state, 0, count) < 1;
}

static AppRecipe random_recipe(uint32_t *state) {
    AppRecipe recipe = {LIQUID};
    do {
        for (int k = 0; k < 3; k++) recipe.cells[k] = (int)uniform(state, 1, 11);
    } while (4 * recipe.cells[0] * recipe.cells[1] * recipe.cells[2] > MOST_SITES);
    for (int k = 0; k < 3; k++) recipe.vacuum[k] = one_in(state, 4) ? uniform(state, 0, 40) : 0;
    recipe.spacing = uniform(state, 1.55, 2.3);
    recipe.vacancies = one_in(state, 3) ? uniform(state, 0, 0.9) : 0;
    recipe.origin = one_in(state, 2) ? uniform(state, -30, 30) : 0;
    recipe.types = one_in(state, 2) ? (int)uniform(state, 2, 6) : 1;
    recipe.eam = one_in(state, 3);
    recipe.morse = !recipe.eam && one_in(state, 3);
    recipe.cutoff = uniform(state, 1.5, 3.8);
    recipe.skin = one_in(state, 8) ? 0 : uniform(state, 0.05, 0.8);
    recipe.space.is_flat = one_in(state, 4);
    for (int k = 0; k < md_space_dimensions(&recipe.space); k++) {
        if (recipe.space.is_flat) recipe.cells[k] = (int)uniform(state, 1, 20);
        if (!one_in(state, 3)) continue;
        MdBoundary *faces = recipe.space.boundary[k];
        for (int side = 0; side < 2; side++)
            faces[side] = one_in(state, 2) ? MD_SHRUNK : MD_SHRUNK_TO_MINIMUM;
        if (recipe.vacuum[k] > 10) faces[1] = MD_FIXED; /* no atom gets so far */
    }
    recipe.excludes_types = recipe.types > 1 && one_in(state, 4);
    recipe.excludes_groups = one_in(state, 4);
    return recipe;
}

/* Deals the prime factors of the rank count out to the axes. */
static void random_grid(uint32_t *state, int ranks, int dimensions, int grid[3]) {
    grid[0] = grid[1] = grid[2] = 1;
    for (int factor = 2; ranks > 1; factor++)
        for (; ranks % factor == 0; ranks /= factor)
            grid[(int)uniform(state, 0, dimensions)] *= factor;
}

/* Each target, thread count and rank count gets random cases of its own. */
static AppRecipe choose_recipe(const Trial *trial) {
    const int index = trial->index, ranks = comm_size(trial->comm);
    const uint32_t seed = 10000 * ranks + 100 * trial->exec->threads + trial->exec->target;
    uint32_t state = md_park_miller_skip(seed, 1000 * (int64_t)(index + 1));
    AppRecipe recipe =
        index < BASE_LENGTH(hard_shapes) ? hard_shapes[index] : random_recipe(&state);
    recipe.seed = (uint32_t)index;
    random_grid(&state, ranks, md_space_dimensions(&recipe.space), recipe.grid);
    return recipe;
}

/* Says what is under way, for the reader of a failure or a crash. */
static void announce(const Trial *trial, MdArithmetic arithmetic) {
    static const char *const names[] = {"double", "mixed", "exact"};
    const AppRecipe *r = &trial->recipe;
    if (comm_rank(trial->comm) != 0) return;
    printf("case %d, %s: %s, %d types, %dx%dx%d cells, cutoff %.3g, skin %.3g, grid %dx%dx%d",
           trial->index, names[arithmetic],
           r->eam     ? "EAM"
           : r->morse ? "Morse"
                      : "LJ",
           r->types, r->cells[0], r->cells[1], r->cells[2], r->cutoff, r->skin, r->grid[0],
           r->grid[1], r->grid[2]);
    for (int k = 0; k < md_space_dimensions(&r->space); k++)
        printf(" %c%c", md_boundary_letter(r->space.boundary[k][0]),
               md_boundary_letter(r->space.boundary[k][1]));
    printf("%s\n", r->excludes_types || r->excludes_groups ? ", with exclusions" : "");
    fflush(stdout);
}

static void compare(const AppSample *sample, double tolerance, bool just_rebuilt) {
    AppDeviation deviation;
    CHECK_OK(app_all_pairs_compare(sample, &deviation));
    if (just_rebuilt) CHECK_CLOSE(deviation.pairs, 0, 0);
    CHECK_CLOSE(deviation.force, 0, tolerance);
    CHECK_CLOSE(deviation.energy, 0, tolerance);
    CHECK_CLOSE(deviation.virial, 0, tolerance);
}

static AppSample start(const Trial *trial, MdArithmetic arithmetic) {
    const MdOptions options = {.engine = &md_engine_tuned, .arithmetic = arithmetic};
    AppSample sample;
    CHECK_OK(app_sample_create(&sample, &trial->recipe, trial->exec, trial->comm, &options));
    CHECK_OK(md_run_setup(sample.simulation, STEPS, MD_TALLY_TENSOR));
    return sample;
}

static uint64_t check_arithmetic(const Trial *trial, MdArithmetic arithmetic) {
    const MdOptions options = {.arithmetic = arithmetic};
    const double tolerance = app_all_pairs_tolerance(&options);
    announce(trial, arithmetic);
    AppSample sample = start(trial, arithmetic);
    compare(&sample, tolerance, true);
    CHECK_OK(md_run_advance(sample.simulation, STEPS, MD_TALLY_TENSOR, false));
    compare(&sample, tolerance + app_all_pairs_shift_rounding(&sample),
            sample.simulation->neighbor->built_at == STEPS);
    const uint64_t digest = md_digest(sample.system);
    app_sample_destroy(&sample);
    return digest;
}

/* The same bits from another execution space, another rank grid, and steps that are not fused. */
static void check_digest(Trial trial, uint64_t digest) {
    const PortOptions serial = {.backend = "serial", .isa = "auto", .threads = 1};
    CHECK_OK(port_exec_create(&serial, &trial.exec));
    memset(trial.recipe.grid, 0, sizeof trial.recipe.grid);
    AppSample sample = start(&trial, MD_ARITHMETIC_EXACT);
    for (int step = 0; step < STEPS; step++)
        CHECK_OK(md_run_advance(sample.simulation, 1, MD_TALLY_NONE, false));
    CHECK_EQUAL(md_digest(sample.system), digest);
    app_sample_destroy(&sample);
    port_exec_destroy(trial.exec);
}

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

int main(int argc, char **argv) {
    Trial trial = {.exec = check_exec_create(argc, argv)};
    CHECK_OK(comm_create(&argc, &argv, &trial.comm));
    const int cases = BASE_LENGTH(hard_shapes) + setting("MINIMD_FUZZ_CASES", RANDOM_CASES);
    const int last = setting("MINIMD_CASE", cases - 1);
    for (trial.index = setting("MINIMD_CASE", 0); trial.index <= last; trial.index++) {
        trial.recipe = choose_recipe(&trial);
        check_arithmetic(&trial, MD_ARITHMETIC_DOUBLE);
        check_arithmetic(&trial, MD_ARITHMETIC_MIXED);
        check_digest(trial, check_arithmetic(&trial, MD_ARITHMETIC_EXACT));
    }
    comm_destroy(trial.comm);
    port_exec_destroy(trial.exec);
    return 0;
}
