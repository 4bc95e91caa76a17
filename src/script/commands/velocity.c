/* velocity. */
#include "script/commands/commands.h"

#include "md/compute/group_sums.h"
#include "md/setup/velocity.h"

#include <string.h>

enum { CREATE, SCALE, SET, RAMP, ZERO };

typedef struct {
    int style;
    MdVelocityRecipe recipe;
    const char *thermometer; /* a compute's ID, or NULL */
    double unit[3];
    /* For set: */
    ScriptNumber velocity[3];
    bool chosen[3];
    /* For ramp: */
    MdGradient gradient;
    /* For zero: */
    bool is_angular;
} Request;

static void take_components(ScriptWords *words, Request *request) {
    for (int k = 0; k < 3; k++) {
        request->chosen[k] = !script_words_accept(words, "NULL");
        if (request->chosen[k])
            request->velocity[k] = script_take_number(words, "a velocity component");
    }
}

static void take_style(ScriptWords *words, Request *request) {
    const int style = request->style =
        script_take_keyword(words, "the style", "create scale set ramp zero", NULL);
    if (style == CREATE || style == SCALE)
        request->recipe.temperature = script_take_not_negative(words, "the temperature");
    if (style == CREATE) request->recipe.seed = script_take_seed(words);
    if (style == SET) take_components(words, request);
    if (style == RAMP)
        request->gradient = script_take_gradient(
            words, script_take_keyword(words, "the component", "vx vy vz", NULL));
    if (style == ZERO)
        request->is_angular = script_take_keyword(words, "the momentum", "linear angular", NULL);
}

static void take_option(DriverSession *session, ScriptWords *words, Request *request) {
    enum { DIST, LOOP, SUM, MOM, ROT, TEMP, BIAS, UNITS };
    MdVelocityRecipe *recipe = &request->recipe;
    const int option =
        script_take_keyword(words, "the keyword", "dist loop sum mom rot temp bias units", "rigid");
    if (option == DIST)
        recipe->gaussian = script_take_keyword(words, "the distribution", "uniform gaussian", NULL);
    if (option == LOOP)
        recipe->by_position = script_take_keyword(words, "the loop", "all geom", "local");
    if (option == SUM) recipe->add = script_take_yes_no(words, "sum");
    if (option == MOM) recipe->zero_momentum = script_take_yes_no(words, "mom");
    if (option == ROT) recipe->zero_rotation = script_take_yes_no(words, "rot");
    if (option == TEMP) request->thermometer = script_take_text(words, "the ID of a compute");
    if (option == BIAS) recipe->spares_bias = script_take_yes_no(words, "bias");
    if (option == UNITS) script_take_units(words, session, request->unit);
}

/* All three components are evaluated before any is set. */
static Status assign_components(DriverSession *session, const Request *request,
                                MdAtomColumn columns[3]) {
    const MdGroup group = request->recipe.group;
    MdAssignment velocity[3];
    for (int k = 0; k < 3; k++) {
        TRY(script_number_assignment(session, request->velocity[k], request->unit[k], group,
                                     &columns[k], &velocity[k]));
        velocity[k].adds = request->recipe.add;
    }
    if (session->system->domain.space.is_flat && velocity[2].number != 0)
        return BAD_INPUT("there can be no velocity along z in two dimensions");
    MdSelection selection = md_selection_create(session->system);
    md_select(&selection, MD_SELECT_ALSO, md_criterion_of(md_subset_of(group)));
    for (int k = 0; k < 3; k++)
        if (request->chosen[k]) md_edit_set(&selection, MD_EDIT_VX + k, velocity[k]);
    md_selection_destroy(&selection);
    return STATUS_OK;
}

static Status set_components(DriverSession *session, const Request *request) {
    MdAtomColumn columns[3] = {0};
    Status status = assign_components(session, request, columns);
    for (int k = 0; k < 3; k++) md_atom_column_destroy(&columns[k]);
    return status;
}

static Status carry_out(DriverSession *session, const Request *request) {
    MdSystem *system = session->system;
    const MdVelocityRecipe *recipe = &request->recipe;
    if (request->style == CREATE) return md_velocity_create(system, recipe);
    if (request->style == SET) return set_components(session, request);
    if (request->style == RAMP) {
        if (system->domain.space.is_flat && request->gradient.component == 2)
            return BAD_INPUT("there can be no velocity along z in two dimensions");
        md_velocity_ramp(system, recipe->group,
                         md_gradient_scaled(request->gradient, request->unit), recipe->add);
        return STATUS_OK;
    }
    TRY(md_system_upload_masses(system));
    if (request->style == SCALE) return md_velocity_scale_to(system, recipe);
    if (request->is_angular)
        md_velocity_zero_rotation(system, recipe->group);
    else
        md_velocity_zero_momentum(system, recipe->group, NULL);
    return STATUS_OK;
}

Status script_command_velocity(DriverSession *session, ScriptWords *words) {
    Request request = {.recipe = {.zero_momentum = true}};
    MdVelocityRecipe *recipe = &request.recipe;
    memcpy(request.unit, session->lattice.spacing, sizeof request.unit);
    const char *group = script_take_text(words, "the group");
    take_style(words, &request);
    while (script_words_left(words)) take_option(session, words, &request);
    TRY(script_words_end(words));

    MdSystem *system = session->system;
    TRY(script_require_box(session));
    if (system->atoms.total == 0) return BAD_INPUT("there are no atoms yet");
    TRY(md_group_find(&system->groups, group, &recipe->group));
    MdCompute *compute = NULL;
    if (request.thermometer)
        TRY(md_computes_require(session->simulation->computes, request.thermometer, MD_THERMOMETER,
                                &compute));
    recipe->thermometer = compute ? *compute->thermometer : md_thermometer_of(recipe->group);
    md_thermometer_count(&recipe->thermometer, system);
    if (recipe->spares_bias && !md_thermometer_has_bias(&recipe->thermometer))
        return BAD_INPUT("'bias yes' needs 'temp' with a compute that has a bias");
    if ((request.style == CREATE || request.style == SCALE) &&
        md_group_count(system, md_subset_of(recipe->group)) == 0)
        return BAD_INPUT("group '%.80s' has no atoms, and so no temperature", group);
    return carry_out(session, &request);
}
