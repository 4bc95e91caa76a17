/* The small sections of a restart file, which hold everything but the atoms. Each has its writer
 * beside its reader. A reader that meets a wrong value marks the words invalid, for its caller to
 * report. */
#include "formats/restart/format.h"

#include "base/memory.h"
#include "formats/step_name.h"
#include "formats/text/text.h"
#include "md/force/two_body.h"
#include "md/pair/styles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool put_system(FormatRestartWords *words, const FormatRestart *restart) {
    const MdSystem *system = restart->simulation->system;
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
    if (!condition) words->invalid = true;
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

static Status take_system(FormatRestartWords *words, FormatRestart *restart) {
    MdSystem *system = restart->simulation->system;
    char *name = format_restart_take_text(words);
    const MdUnits *units = md_units_find(name);
    free(name);
    const int64_t step = format_restart_take_between(words, 0, FORMAT_MAX_STEP);
    double timestep = 0, time = 0, mass[MD_MAX_TYPES] = {0};
    format_restart_take_doubles(words, &timestep, 1);
    format_restart_take_doubles(words, &time, 1);
    const MdBox box = take_box(words);
    const int types = (int)format_restart_take_between(words, 1, MD_MAX_TYPES);
    for (int type = 0; type < types; type++) mass[type] = take_not_negative(words);
    require(words, units != NULL);
    if (!units || words->invalid) return STATUS_OK;

    system->domain.space = (MdSpace){0};
    TRY(md_system_create_box(system, box, types, restart->processors));
    if (strcmp(units->name, system->units.name) != 0)
        restart->simulation->neighbor->skin = units->skin;
    system->units = *units;
    system->step = step;
    system->timestep = timestep;
    system->time = time;
    memcpy(system->mass, mass, sizeof mass);
    return STATUS_OK;
}

static bool put_space(FormatRestartWords *words, const FormatRestart *restart) {
    const MdDomain *domain = &restart->simulation->system->domain;
    format_restart_put_long(words, md_space_dimensions(&domain->space));
    for (int face = 0; face < 6; face++)
        format_restart_put_long(words, domain->space.boundary[face / 2][face % 2]);
    format_restart_put_doubles(words, domain->given_box.lo, 3);
    format_restart_put_doubles(words, domain->given_box.hi, 3);
    return domain->space.is_flat || md_space_has_open_face(&domain->space);
}

/* The ranks divide the box anew, since they may not cut z in two dimensions. */
static Status take_space(FormatRestartWords *words, FormatRestart *restart) {
    MdSystem *system = restart->simulation->system;
    MdSpace space = {.is_flat = format_restart_take_between(words, 2, 3) == 2};
    for (int axis = 0; axis < 3; axis++) {
        MdBoundary *faces = space.boundary[axis];
        for (int side = 0; side < 2; side++)
            faces[side] = (MdBoundary)format_restart_take_between(words, 0, MD_SHRUNK_TO_MINIMUM);
        require(words, (faces[0] == MD_PERIODIC) == (faces[1] == MD_PERIODIC));
    }
    const MdBox given = take_box(words), box = system->domain.box;
    require(words, !space.is_flat || md_space_wraps(&space, 2));
    if (words->invalid) return STATUS_OK;

    system->domain.space = space;
    TRY(md_system_create_box(system, box, system->type_count, restart->processors));
    TRY(md_domain_set_box(&system->domain, given));
    system->domain.box = box;
    return STATUS_OK;
}

static bool put_offset(FormatRestartWords *words, const FormatRestart *restart) {
    if (!restart->simulation->system->step_offset) return false;
    format_restart_put_long(words, restart->simulation->system->step +
                                       restart->simulation->system->step_offset);
    return true;
}

static Status take_offset(FormatRestartWords *words, FormatRestart *restart) {
    MdSystem *system = restart->simulation->system;
    system->step_offset = format_restart_take_between(words, 0, INT64_MAX / 4) - system->step;
    return STATUS_OK;
}

/* lj/cut has a section of its own. For any other two-body style, the section starts with a name. */
static const char lj_name[] = "lj/cut";

/* Mixed coefficients are left out, so that they follow a later pair_coeff or pair_modify. */
static bool put_coefficients(FormatRestartWords *words, const FormatRestart *restart,
                             bool lj_section) {
    const MdTwoBody *pair = md_two_body_of(md_simulation_pair(restart->simulation));
    const char *name = restart->simulation->pair->style->syntax.name;
    if (!pair || lj_section != !strcmp(name, lj_name)) return false;
    if (!lj_section) format_restart_put_text(words, name);
    format_restart_put_doubles(words, &pair->default_cutoff, 1);
    if (pair->pair.style->two_body->has_inner_cutoff)
        format_restart_put_doubles(words, &pair->inner_cutoff, 1);
    format_restart_put_long(words, pair->mix);
    format_restart_put_long(words, pair->shift);
    format_restart_put_long(words, pair->tail);
    for (int i = 0; i < restart->simulation->system->type_count; i++)
        for (int j = i; j < restart->simulation->system->type_count; j++) {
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

static Status take_coefficients(FormatRestartWords *words, FormatRestart *restart,
                                const char *name) {
    const MdPairStyle *style = md_pair_find(name);
    if (words->invalid) return STATUS_OK;
    if (!style || !style->two_body)
        return BAD_INPUT("the restart file needs pair style '%.80s'", name);
    MdTwoBody *pair = md_two_body_of(md_simulation_set_pair(restart->simulation, style));
    pair->default_cutoff = take_not_negative(words);
    if (style->two_body->has_inner_cutoff) pair->inner_cutoff = take_not_negative(words);
    pair->mix = (MdMixRule)format_restart_take_between(words, MD_MIX_GEOMETRIC, MD_MIX_SIXTHPOWER);
    pair->shift = format_restart_take_between(words, 0, 1);
    pair->tail = format_restart_take_between(words, 0, 1);
    for (int i = 0; i < restart->simulation->system->type_count; i++)
        for (int j = i; j < restart->simulation->system->type_count; j++)
            pair->coefficients[i][j] = take_row(words, style->two_body);
    return STATUS_OK;
}

static bool put_lj(FormatRestartWords *words, const FormatRestart *restart) {
    return put_coefficients(words, restart, true);
}

static Status take_lj(FormatRestartWords *words, FormatRestart *restart) {
    return take_coefficients(words, restart, lj_name);
}

static bool put_two_body(FormatRestartWords *words, const FormatRestart *restart) {
    return put_coefficients(words, restart, false);
}

static Status take_two_body(FormatRestartWords *words, FormatRestart *restart) {
    char *name = format_restart_take_text(words);
    Status status = take_coefficients(words, restart, name);
    free(name);
    return status;
}

/* A pair style that the file cannot keep, or that an earlier file could not. */
static bool put_other_pair(FormatRestartWords *words, const FormatRestart *restart) {
    const MdSimulation *simulation = restart->simulation;
    const bool is_missing = simulation->pair_state == MD_PAIR_MISSING;
    if (!is_missing && simulation->pair->style->two_body) return false;
    format_restart_put_text(words,
                            is_missing ? "of the earlier file" : simulation->pair->style->family);
    return true;
}

static Status take_other_pair(FormatRestartWords *words, FormatRestart *restart) {
    char *name = format_restart_take_text(words);
    if (!words->invalid)
        base_append(&restart->notes,
                    "  pair style %s is not kept: give pair_style and pair_coeff again\n", name);
    if (!md_simulation_pair(restart->simulation)) restart->simulation->pair_state = MD_PAIR_MISSING;
    free(name);
    return STATUS_OK;
}

static void put_state(FormatRestartWords *words, const char *id, const char *style,
                      const double *state, int count) {
    format_restart_put_text(words, id);
    format_restart_put_text(words, style);
    format_restart_put_long(words, count);
    format_restart_put_doubles(words, state, count);
}

/* States that no fix has taken yet are saved again, so that a copy of a file loses none. */
static bool put_fixes(FormatRestartWords *words, const FormatRestart *restart) {
    const int64_t before = words->count;
    for (MdFix *fix = restart->simulation->fixes; fix; fix = fix->next) {
        int count = 0;
        const double *state = md_fix_state(fix, &count);
        if (count) put_state(words, fix->id, fix->style->syntax.name, state, count);
    }
    for (const FormatSavedFix *saved = *restart->saved_fixes; saved; saved = saved->next)
        put_state(words, saved->id, saved->style, saved->state, saved->count);
    return words->count > before;
}

static Status take_fixes(FormatRestartWords *words, FormatRestart *restart) {
    FormatSavedFix **end = restart->saved_fixes;
    while (*end) end = &(*end)->next;
    while (words->next < words->count && !words->invalid) {
        FormatSavedFix *saved = BASE_NEW(FormatSavedFix, 1);
        saved->id = format_restart_take_text(words);
        saved->style = format_restart_take_text(words);
        saved->count = (int)format_restart_take_between(words, 1, words->count - words->next);
        saved->state = BASE_NEW(double, saved->count);
        format_restart_take_doubles(words, saved->state, saved->count);
        *end = saved;
        end = &saved->next;
    }
    return STATUS_OK;
}

void format_saved_fix_remove(FormatSavedFix **link) {
    FormatSavedFix *saved = *link;
    *link = saved->next;
    free(saved->id);
    free(saved->style);
    free(saved->state);
    free(saved);
}

bool format_restart_keeps(const MdProperty *property, const MdAtoms *atoms) {
    return property == atoms->groups || (property->name && property->atoms == atoms->total);
}

int64_t format_restart_property_columns(const MdAtoms *atoms) {
    int64_t columns = 0;
    for (const MdProperty *property = atoms->properties; property; property = property->next)
        if (format_restart_keeps(property, atoms)) columns += PORT_EXTENT(property->values, 1);
    return columns;
}

static bool put_properties(FormatRestartWords *words, const FormatRestart *restart) {
    const MdAtoms *atoms = &restart->simulation->system->atoms;
    for (const MdProperty *property = atoms->properties; property; property = property->next) {
        if (!format_restart_keeps(property, atoms)) continue;
        format_restart_put_text(words, property->name);
        format_restart_put_long(words, PORT_EXTENT(property->values, 1));
    }
    return format_restart_property_columns(atoms) > 0;
}

static Status take_properties(FormatRestartWords *words, FormatRestart *restart) {
    MdSystem *system = restart->simulation->system;
    while (words->next < words->count && !words->invalid) {
        char *name = format_restart_take_text(words);
        const int columns = (int)format_restart_take_between(words, 1, FORMAT_RESTART_MAX_COLUMNS);
        MdProperty *property = NULL;
        Status status =
            md_atoms_add_property(&system->atoms, system->exec, name, columns, &property);
        free(name);
        TRY(status);
        property->unclaimed = true;
    }
    return STATUS_OK;
}

/* A bit that no group has gets an empty name. */
static bool put_groups(FormatRestartWords *words, const FormatRestart *restart) {
    const MdGroupNames *groups = &restart->simulation->system->groups;
    for (int bit = 0; bit < MD_GROUP_BITS; bit++)
        format_restart_put_text(words, groups->name[bit] ? groups->name[bit] : "");
    return md_groups_exist(groups);
}

static Status take_groups(FormatRestartWords *words, FormatRestart *restart) {
    MdSystem *system = restart->simulation->system;
    for (int bit = 0; bit < MD_GROUP_BITS; bit++) {
        char *name = format_restart_take_text(words);
        if (*name)
            system->groups.name[bit] = name;
        else
            free(name);
    }
    system->atoms.groups = md_atoms_claim_property(&system->atoms, MD_GROUPS_PROPERTY, 1);
    words->invalid |= !system->atoms.groups;
    return STATUS_OK;
}

const FormatRestartSetting format_restart_settings[] = {
    {"SYSTEM", put_system, take_system},      {"SPACE", put_space, take_space},
    {"steps", put_offset, take_offset},       {"LJ/CUT", put_lj, take_lj},
    {"TWOBODY", put_two_body, take_two_body}, {"pair", put_other_pair, take_other_pair},
    {"FIXES", put_fixes, take_fixes},         {"fields", put_properties, take_properties},
    {"groups", put_groups, take_groups},      {NULL, NULL, NULL},
};
