#include "io/restart/settings.h"

#include "base/memory.h"
#include "io/log.h"
#include "io/run.h"
#include "md/pair_lj.h"
#include "md/pair_none.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool put_system(IoRestartWords *words, const IoSession *session) {
    const MdSystem *system = session->system;
    io_restart_put_text(words, system->units.name);
    io_restart_put_long(words, system->step);
    io_restart_put_doubles(words, &system->timestep, 1);
    io_restart_put_doubles(words, &system->time, 1);
    io_restart_put_doubles(words, system->domain.box.lo, 3);
    io_restart_put_doubles(words, system->domain.box.hi, 3);
    io_restart_put_long(words, system->type_count);
    io_restart_put_doubles(words, system->mass, system->type_count);
    return true;
}

static void require(IoRestartWords *words, bool condition) {
    if (!condition) words->spoilt = true;
}

static double take_not_negative(IoRestartWords *words) {
    double value = 0;
    io_restart_take_doubles(words, &value, 1);
    require(words, value >= 0);
    return value;
}

static MdBox take_box(IoRestartWords *words) {
    MdBox box;
    io_restart_take_doubles(words, box.lo, 3);
    io_restart_take_doubles(words, box.hi, 3);
    for (int axis = 0; axis < 3; axis++) require(words, box.lo[axis] < box.hi[axis]);
    require(words, isnormal(md_box_volume(&box)));
    return box;
}

static Status take_system(IoRestartWords *words, IoSession *session) {
    MdSystem *system = session->system;
    char *name = io_restart_take_text(words);
    const MdUnits *units = md_units_find(name);
    free(name);
    const int64_t step = io_restart_take_between(words, 0, IO_MAX_STEP);
    double timestep = 0, time = 0, mass[MD_MAX_TYPES] = {0};
    io_restart_take_doubles(words, &timestep, 1);
    io_restart_take_doubles(words, &time, 1);
    const MdBox box = take_box(words);
    const int types = (int)io_restart_take_between(words, 1, MD_MAX_TYPES);
    for (int type = 0; type < types; type++) mass[type] = take_not_negative(words);
    require(words, units != NULL);
    if (!units || words->spoilt) return STATUS_OK;

    TRY(md_system_create_box(system, box, types, session->processors));
    if (strcmp(units->name, system->units.name) != 0) system->neighbor.skin = units->skin;
    system->units = *units;
    system->step = step;
    system->timestep = timestep;
    system->time = time;
    memcpy(system->mass, mass, sizeof mass);
    return STATUS_OK;
}

static bool put_offset(IoRestartWords *words, const IoSession *session) {
    if (!session->system->step_offset) return false;
    io_restart_put_long(words, session->system->step + session->system->step_offset);
    return true;
}

static Status take_offset(IoRestartWords *words, IoSession *session) {
    MdSystem *system = session->system;
    system->step_offset = io_restart_take_between(words, 0, INT64_MAX / 4) - system->step;
    return STATUS_OK;
}

static bool has_lj(const MdSystem *system) {
    return system->pair && system->pair->style == &md_pair_lj_style;
}

/* Mixed coefficients are left out, so that they follow a later pair_coeff or pair_modify. */
static bool put_lj(IoRestartWords *words, const IoSession *session) {
    if (!has_lj(session->system)) return false;
    const MdPairLj *lj = (const MdPairLj *)session->system->pair;
    io_restart_put_doubles(words, &lj->default_cutoff, 1);
    io_restart_put_long(words, lj->mix);
    io_restart_put_long(words, lj->shift);
    io_restart_put_long(words, lj->tail);
    for (int i = 0; i < session->system->type_count; i++)
        for (int j = i; j < session->system->type_count; j++) {
            const MdLjCoefficients *own = &lj->coefficients[i][j];
            const double values[3] = {own->epsilon, own->sigma, own->cutoff};
            io_restart_put_long(words, own->given);
            if (own->given) io_restart_put_doubles(words, values, 3);
        }
    return true;
}

static MdLjCoefficients take_coefficients(IoRestartWords *words) {
    MdLjCoefficients coefficients = {.given = io_restart_take_between(words, 0, 1)};
    if (!coefficients.given) return coefficients;
    io_restart_take_doubles(words, &coefficients.epsilon, 1);
    coefficients.sigma = take_not_negative(words);
    coefficients.cutoff = take_not_negative(words);
    return coefficients;
}

static Status take_lj(IoRestartWords *words, IoSession *session) {
    MdSystem *system = session->system;
    MdPairLj *lj = md_pair_lj_create(take_not_negative(words));
    lj->mix = (MdMixRule)io_restart_take_between(words, MD_MIX_GEOMETRIC, MD_MIX_SIXTHPOWER);
    lj->shift = io_restart_take_between(words, 0, 1);
    lj->tail = io_restart_take_between(words, 0, 1);
    for (int i = 0; i < system->type_count; i++)
        for (int j = i; j < system->type_count; j++)
            lj->coefficients[i][j] = take_coefficients(words);
    md_system_set_pair(system, &lj->pair);
    return STATUS_OK;
}

static bool put_other_pair(IoRestartWords *words, const IoSession *session) {
    const MdPair *pair = session->system->pair;
    if (!md_pair_is_missing(pair) && (!md_pair_is_given(pair) || has_lj(session->system)))
        return false;
    io_restart_put_text(words, pair->style->name);
    return true;
}

static Status take_other_pair(IoRestartWords *words, IoSession *session) {
    char *name = io_restart_take_text(words);
    if (!words->spoilt)
        io_log_printf(session->log,
                      "  pair style %s is not kept: give pair_style and pair_coeff again\n", name);
    if (!session->system->pair) md_system_set_pair(session->system, md_pair_none_create(true));
    free(name);
    return STATUS_OK;
}

static const IoRestartSetting settings[] = {
    {"SYSTEM", put_system, take_system},
    {"steps", put_offset, take_offset},
    {"LJ/CUT", put_lj, take_lj},
    {"pair", put_other_pair, take_other_pair},
    {"FIXES", io_restart_put_fixes, io_restart_take_fixes},
    {"fields", io_restart_put_properties, io_restart_take_properties},
};

const IoRestartSetting *io_restart_setting(int index) {
    return index < BASE_LENGTH(settings) ? &settings[index] : NULL;
}
