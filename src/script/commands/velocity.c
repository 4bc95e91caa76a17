#include "script/commands/commands.h"

#include "driver/values.h"
#include "md/math/random.h"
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
    int is_angular;
} Request;

static Status take_components(ScriptWords *words, Request *request) {
    for (int k = 0; k < 3; k++) {
        request->chosen[k] = !script_words_accept(words, "NULL");
        if (!request->chosen[k]) continue;
        if (strncmp(script_words_peek(words), "v_", 2) == 0)
            request->variable[k] = words->word[words->next++] + 2;
        else
            TRY(script_words_double(words, "a velocity component", &request->velocity[k]));
    }
    return STATUS_OK;
}

static Status take_style(ScriptWords *words, Request *request) {
    TRY(script_words_keyword(words, "the style", "create scale set zero", "ramp", &request->style));
    if (request->style == SET) return take_components(words, request);
    if (request->style == ZERO)
        return script_words_choice(words, "the momentum", "linear angular", &request->is_angular);
    TRY(script_words_not_negative(words, "the temperature", &request->recipe.temperature));
    if (request->style == SCALE) return STATUS_OK;
    int seed = 0;
    TRY(script_words_int(words, "the seed", 1, MD_PARK_MILLER_MODULUS - 1, &seed));
    request->recipe.seed = (uint32_t)seed;
    return STATUS_OK;
}

/* Takes one of two names, and says whether it is the second. */
static Status take_either(ScriptWords *words, const char *what, const char *names,
                          const char *lacking, bool *is_second) {
    int index = 0;
    TRY(script_words_keyword(words, what, names, lacking, &index));
    *is_second = index == 1;
    return STATUS_OK;
}

static Status take_option(DriverSession *session, ScriptWords *words, Request *request) {
    enum { DIST, LOOP, SUM, MOM, ROT, TEMP, UNITS };
    MdVelocityRecipe *recipe = &request->recipe;
    int option = 0;
    TRY(script_words_keyword(words, "the keyword", "dist loop sum mom rot temp units", "bias rigid",
                             &option));
    switch (option) {
    case DIST:
        return take_either(words, "the distribution", "uniform gaussian", "", &recipe->gaussian);
    case LOOP:
        return take_either(words, "the loop", "all geom", "local", &recipe->by_position);
    case SUM:
        return script_words_yes_no(words, "sum", &recipe->add);
    case MOM:
        return script_words_yes_no(words, "mom", &recipe->zero_momentum);
    case ROT:
        return script_words_yes_no(words, "rot", &recipe->zero_rotation);
    case TEMP:
        return script_words_text(words, "the ID of a compute", &request->thermometer);
    default:
        return script_take_units(session, words, request->unit);
    }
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
    TRY(script_words_group(words));
    TRY(take_style(words, &request));
    while (script_words_left(words)) TRY(take_option(session, words, &request));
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
