/* velocity. */
#include "script/commands/commands.h"

#include "driver/values.h"
#include "md/setup/velocity.h"

#include <string.h>

enum { CREATE, SCALE, SET, ZERO };

typedef struct {
    int style;
    MdVelocityRecipe recipe;
    const char *thermometer; /* a compute's ID, or NULL */
    /* For set: */
    double velocity[3], unit[3];
    const char *variable[3]; /* that gives a component, or NULL */
    bool chosen[3];
    /* For zero: */
    bool is_angular;
} Request;

static void take_components(ScriptWords *words, Request *request) {
    for (int k = 0; k < 3; k++) {
        request->chosen[k] = !script_words_accept(words, "NULL");
        if (!request->chosen[k]) continue;
        if (strncmp(script_words_peek(words), "v_", 2) == 0)
            request->variable[k] = words->word[words->next++] + 2;
        else
            request->velocity[k] = script_take_double(words, "a velocity component");
    }
}

static void take_style(ScriptWords *words, Request *request) {
    const int style = request->style =
        script_take_keyword(words, "the style", "create scale set zero", "ramp");
    if (style == CREATE || style == SCALE)
        request->recipe.temperature = script_take_not_negative(words, "the temperature");
    if (style == CREATE) request->recipe.seed = script_take_seed(words);
    if (style == SET) take_components(words, request);
    if (style == ZERO)
        request->is_angular = script_take_keyword(words, "the momentum", "linear angular", NULL);
}

static void take_option(DriverSession *session, ScriptWords *words, Request *request) {
    enum { DIST, LOOP, SUM, MOM, ROT, TEMP, UNITS };
    MdVelocityRecipe *recipe = &request->recipe;
    const int option =
        script_take_keyword(words, "the keyword", "dist loop sum mom rot temp units", "bias rigid");
    if (option == DIST)
        recipe->gaussian = script_take_keyword(words, "the distribution", "uniform gaussian", NULL);
    if (option == LOOP)
        recipe->by_position = script_take_keyword(words, "the loop", "all geom", "local");
    if (option == SUM) recipe->add = script_take_yes_no(words, "sum");
    if (option == MOM) recipe->zero_momentum = script_take_yes_no(words, "mom");
    if (option == ROT) recipe->zero_rotation = script_take_yes_no(words, "rot");
    if (option == TEMP) request->thermometer = script_take_text(words, "the ID of a compute");
    if (option == UNITS) script_take_units(words, session, request->unit);
}

static Status set_components(DriverSession *session, Request *request) {
    for (int k = 0; k < 3; k++) {
        request->velocity[k] *= request->unit[k];
        if (request->variable[k]) /* always in box units */
            TRY(script_variable(session, request->variable[k], &request->velocity[k]));
    }
    md_velocity_set(session->system, request->velocity, request->chosen, request->recipe.add);
    return STATUS_OK;
}

Status script_command_velocity(DriverSession *session, ScriptWords *words) {
    Request request = {.recipe = {.zero_momentum = true}};
    memcpy(request.unit, session->lattice.spacing, sizeof request.unit);
    script_take_group(words);
    take_style(words, &request);
    while (script_words_left(words)) take_option(session, words, &request);
    TRY(script_words_end(words));

    MdSystem *system = session->system;
    TRY(script_require_box(session));
    if (system->atoms.total == 0) return BAD_INPUT("there are no atoms yet");
    if (request.thermometer) TRY(driver_compute_require(session, request.thermometer, "temp"));
    if (request.style == CREATE) return md_velocity_create(system, &request.recipe);
    if (request.style == SET) return set_components(session, &request);
    TRY(md_system_upload_masses(system));
    if (request.style == SCALE) return md_velocity_scale_to(system, request.recipe.temperature);
    if (request.is_angular)
        md_velocity_zero_rotation(system);
    else
        md_velocity_zero_momentum(system, NULL);
    return STATUS_OK;
}
