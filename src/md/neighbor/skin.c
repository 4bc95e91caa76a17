/* With a skin s, an atom has n ~ (cutoff + s)^3 entries, and its list lasts an age that grows about
 * as s does. If a build costs as much as summing B entries, a step costs n + B / age. That is least
 * where
 *
 *     age = B (cutoff + s) / (3 n s)
 *
 * In two dimensions, 2 takes the place of 3. Lists that last less than this best age call for a
 * longer skin, and others for a shorter one. */
#include "md/neighbor/skin.h"

/* Runs that are shorter than this gain too little, and keep the input's skin. */
enum { STEPS_BEFORE_ADAPTING = 60 };

/* What a build costs, in units of one Lennard-Jones entry of one step. These were fitted to an H100
 * and to a Zen 5 core. An error of a factor 2 costs a few percent. */
typedef struct {
    double per_atom, per_entry;
    double fixed;        /* the latency of its launches and waits, whatever the number of atoms */
    double idle_atoms;   /* a step on few atoms costs as if there were so many more */
    double costly_entry; /* the cost of an entry beyond the cutoff, for a costly potential */
} Costs;

static const Costs wide_costs = {170, 2.3, 4.5e7, 6000, 3};
static const Costs simd_costs = {185, 0.6, 2e4, 0, 1.2};

/* Open faces act at the rebuilds, and so show them. */
static bool may_lengthen(const MdSkin *skin, const MdSystem *system) {
    return skin->may_lengthen && !md_space_has_open_face(&system->domain.space);
}

void md_skin_start(MdSkin *skin, const MdSystem *system, double input, bool adapts) {
    const MdSkin fresh = {.adapts = adapts && input > 0 && system->cutoff > 0,
                          .may_lengthen = skin->may_lengthen,
                          .input = input,
                          .cutoff = system->cutoff,
                          .atoms = system->atoms.total,
                          .listed = input};
    const bool is_same =
        skin->input == input && skin->cutoff == fresh.cutoff && skin->atoms == fresh.atoms;
    if (!skin->adapts || !fresh.adapts || !is_same ||
        (skin->listed > input && !may_lengthen(skin, system)))
        *skin = fresh;
}

int64_t md_skin_best_age(const MdSkin *skin, const MdSystem *system, int64_t entries,
                         bool is_costly) {
    const Costs *costs = system->exec->wide_teams ? &wide_costs : &simd_costs;
    const double atoms = system->atoms.count, most = 1e6;
    if (!skin->adapts || entries == 0) return (int64_t)most;
    const double n = (double)entries / atoms;
    const double build =
        costs->per_atom + costs->per_entry * n + costs->fixed / (atoms + costs->idle_atoms);
    /* A list is padded to the longest of its group, and its slots have to be staged. */
    const double step = (n + sqrt(n)) * (is_costly ? costs->costly_entry : 1);
    const int dimensions = md_space_dimensions(&system->domain.space);
    const double age = build * (skin->cutoff + skin->listed) / (dimensions * step * skin->listed);
    return (int64_t)fmin(age, most) + 1;
}

static double shortest(const MdSkin *skin) {
    return fmin(skin->cutoff / 50, skin->input);
}

/* A longer skin must not call for more periodic images or a deeper halo, nor for much memory. */
static double longest(const MdSkin *skin, const MdSystem *system) {
    const double most_entries = 1 << 28;
    if (!may_lengthen(skin, system) || md_system_is_exact(system)) return skin->input;
    const MdSpace *space = &system->domain.space;
    const double growth = most_entries / fmax(skin->entries, 1);
    double reach = (skin->cutoff + skin->listed) * (space->is_flat ? sqrt(growth) : cbrt(growth));
    reach = fmin(reach, 3 * (skin->cutoff + skin->input));
    for (int d = 0; d < md_space_dimensions(space); d++)
        reach = fmin(reach, md_box_length(&system->domain.box, d) * system->domain.thinnest[d] / 2);
    return fmax(reach - skin->cutoff, skin->input);
}

static bool may_change(const MdSkin *skin, int64_t age) {
    return skin->adapts && skin->steps + age >= STEPS_BEFORE_ADAPTING;
}

bool md_skin_has_outlasted(const MdSkin *skin, int64_t age) {
    return may_change(skin, age) && age >= 3 * skin->best_age && skin->listed > shortest(skin) &&
           shortest(skin) < 0.6 * skin->input;
}

void md_skin_adapt(MdSkin *skin, const MdSystem *system, int64_t age, bool used_up, bool rebuilds) {
    const bool is_evidence = may_change(skin, age) && (used_up || age > skin->best_age);
    skin->steps += age;
    if (!may_lengthen(skin, system)) skin->listed = fmin(skin->listed, skin->input);
    if (!is_evidence) return;

    /* The age grows with the skin and the best age falls, so they meet at this multiple of it. */
    const double best = sqrt((double)skin->best_age / (double)age);
    /* It takes strong evidence to leave the input's skin, and less to adjust another. No change is
     * large, since the system may be changing too. */
    double next = skin->listed;
    if (next == skin->input) {
        if (best < 0.6 || best > 1.3) next *= fmin(fmax(best, 0.55), 1.5);
    } else if (best < 0.85 || best > 1.15) { /* one age is a noisy guide, so go halfway */
        next *= fmin(fmax(sqrt(best), 0.75), 1.3);
    }
    next = fmin(fmax(next, shortest(skin)), rebuilds ? longest(skin, system) : skin->input);
    /* A skin that is only a little shorter does not pay for the refreshes. */
    skin->listed = next > 0.7 * skin->input && next < 1.15 * skin->input ? skin->input : next;
}
