#include "formats/restart/settings.h"

#include "base/memory.h"
#include "driver/log.h"
#include "driver/run.h"
#include "md/force/two_body.h"
#include "md/pair/styles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool put_system(FormatRestartWords *words, const DriverSession *session) {
    const MdSystem *system = session->system;
    format_restart_put_text(words, system->units.name);
    format_restart_put_long(words, system->step);
    format_restart_put_doubles(words, &system->timestep, 1);
    format_restart_put_doubles(words, &system->time, 1);
    format_restart_put_doubles(words, system->domain.box.lo, 3);
    format_restart_put_doubles(words, system->domain.box.hi, 3);
    format_restart_put_long(words, system->type_count);
    format_restart_put_doubles(words, system->mass, system->type_count);
    return true;
}

static void require(FormatRestartWords *words, bool condition) {
    if (!condition) words->spoilt = true;
}

static double take_not_negative(FormatRestartWords *words) {
    double value = 0;
    format_restart_take_doubles(words, &value, 1);
    require(words, value >= 0);
    return value;
}

static MdBox take_box(FormatRestartWords *words) {
    MdBox box;
    format_restart_take_doubles(words, box.lo, 3);
    format_restart_take_doubles(words, box.hi, 3);
    for (int axis = 0; axis < 3; axis++) require(words, box.lo[axis] < box.hi[axis]);
    require(words, isnormal(md_box_volume(&box)));
    return box;
}

static Status take_system(FormatRestartWords *words, DriverSession *session) {
    MdSystem *system = session->system;
    char *name = format_restart_take_text(words);
    const MdUnits *units = md_units_find(name);
    free(name);
    const int64_t step = format_restart_take_between(words, 0, DRIVER_MAX_STEP);
    double timestep = 0, time = 0, mass[MD_MAX_TYPES] = {0};
    format_restart_take_doubles(words, &timestep, 1);
    format_restart_take_doubles(words, &time, 1);
    const MdBox box = take_box(words);
    const int types = (int)format_restart_take_between(words, 1, MD_MAX_TYPES);
    for (int type = 0; type < types; type++) mass[type] = take_not_negative(words);
    require(words, units != NULL);
    if (!units || words->spoilt) return STATUS_OK;

    TRY(md_system_create_box(system, box, types, session->processors));
    if (strcmp(units->name, system->units.name) != 0)
        session->simulation->neighbor->skin = units->skin;
    system->units = *units;
    system->step = step;
    system->timestep = timestep;
    system->time = time;
    memcpy(system->mass, mass, sizeof mass);
    return STATUS_OK;
}

static bool put_offset(FormatRestartWords *words, const DriverSession *session) {
    if (!session->system->step_offset) return false;
    format_restart_put_long(words, session->system->step + session->system->step_offset);
    return true;
}

static Status take_offset(FormatRestartWords *words, DriverSession *session) {
    MdSystem *system = session->system;
    system->step_offset = format_restart_take_between(words, 0, INT64_MAX / 4) - system->step;
    return STATUS_OK;
}

/* lj/cut has a section of its own. That of any other two-body style starts with the style's name.
 */
static const char lj_name[] = "lj/cut";

/* Mixed coefficients are left out, so that they follow a later pair_coeff or pair_modify. */
static bool put_coefficients(FormatRestartWords *words, const DriverSession *session,
                             bool lj_section) {
    const MdTwoBody *pair = md_two_body_of(md_simulation_pair(session->simulation));
    const char *name = session->simulation->pair->style->syntax.name;
    if (!pair || lj_section != !strcmp(name, lj_name)) return false;
    if (!lj_section) format_restart_put_text(words, name);
    format_restart_put_doubles(words, &pair->default_cutoff, 1);
    format_restart_put_long(words, pair->mix);
    format_restart_put_long(words, pair->shift);
    format_restart_put_long(words, pair->tail);
    for (int i = 0; i < session->system->type_count; i++)
        for (int j = i; j < session->system->type_count; j++) {
            const MdCoefficients *own = &pair->coefficients[i][j];
            format_restart_put_long(words, own->given);
            if (!own->given) continue;
            format_restart_put_doubles(words, own->value, md_two_body_count(pair));
            format_restart_put_doubles(words, &own->cutoff, 1);
        }
    return true;
}

static MdCoefficients take_row(FormatRestartWords *words, const MdTwoBodyStyle *style) {
    MdCoefficients row = {.given = format_restart_take_between(words, 0, 1)};
    if (!row.given) return row;
    for (int k = 0; style->coefficients[k].name; k++) {
        format_restart_take_doubles(words, &row.value[k], 1);
        require(words, style->coefficients[k].dimension != MD_LENGTH || row.value[k] >= 0);
    }
    row.cutoff = take_not_negative(words);
    return row;
}

static Status take_coefficients(FormatRestartWords *words, DriverSession *session,
                                const char *name) {
    const MdPairStyle *style = md_pair_find(name);
    if (words->spoilt) return STATUS_OK;
    if (!style || !style->two_body)
        return base_fail(STATUS_BAD_INPUT, "the restart file needs pair style '%.80s'", name);
    MdTwoBody *pair = md_two_body_of(md_simulation_set_pair(session->simulation, style));
    pair->default_cutoff = take_not_negative(words);
    pair->mix = (MdMixRule)format_restart_take_between(words, MD_MIX_GEOMETRIC, MD_MIX_SIXTHPOWER);
    pair->shift = format_restart_take_between(words, 0, 1);
    pair->tail = format_restart_take_between(words, 0, 1);
    for (int i = 0; i < session->system->type_count; i++)
        for (int j = i; j < session->system->type_count; j++)
            pair->coefficients[i][j] = take_row(words, style->two_body);
    return STATUS_OK;
}

static bool put_lj(FormatRestartWords *words, const DriverSession *session) {
    return put_coefficients(words, session, true);
}

static Status take_lj(FormatRestartWords *words, DriverSession *session) {
    return take_coefficients(words, session, lj_name);
}

static bool put_two_body(FormatRestartWords *words, const DriverSession *session) {
    return put_coefficients(words, session, false);
}

static Status take_two_body(FormatRestartWords *words, DriverSession *session) {
    char *name = format_restart_take_text(words);
    Status status = take_coefficients(words, session, name);
    free(name);
    return status;
}

/* A pair style that the file cannot keep, or that an earlier file could not. */
static bool put_other_pair(FormatRestartWords *words, const DriverSession *session) {
    const MdSimulation *simulation = session->simulation;
    const bool is_missing = simulation->pair_state == MD_PAIR_MISSING;
    if (!is_missing && simulation->pair->style->two_body) return false;
    format_restart_put_text(words,
                            is_missing ? "of the earlier file" : simulation->pair->style->family);
    return true;
}

static Status take_other_pair(FormatRestartWords *words, DriverSession *session) {
    char *name = format_restart_take_text(words);
    if (!words->spoilt)
        driver_log_printf(session->log,
                          "  pair style %s is not kept: give pair_style and pair_coeff again\n",
                          name);
    if (!md_simulation_pair(session->simulation)) session->simulation->pair_state = MD_PAIR_MISSING;
    free(name);
    return STATUS_OK;
}

static const FormatRestartSetting settings[] = {
    {"SYSTEM", put_system, take_system},
    {"steps", put_offset, take_offset},
    {"LJ/CUT", put_lj, take_lj},
    {"TWOBODY", put_two_body, take_two_body},
    {"pair", put_other_pair, take_other_pair},
    {"FIXES", format_restart_put_fixes, format_restart_take_fixes},
    {"fields", format_restart_put_properties, format_restart_take_properties},
};

const FormatRestartSetting *format_restart_setting(int index) {
    return index < BASE_LENGTH(settings) ? &settings[index] : NULL;
}
