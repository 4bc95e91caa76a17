#include "md/fix/pressure_axes.h"

enum { X = 1, Y = 2, Z = 4 };

bool md_pressure_keywords_are_given(const MdPressureKeywords *keywords) {
    bool any = false;
    for (int k = 0; k < MD_PRESSURE_KEYWORDS; k++) any |= keywords->target[k].start.is_given;
    return any;
}

/* Where a keyword stands in the command, or -1. */
static int place_of(const MdValue *value) {
    return value->is_given ? value->word : -1;
}

static const MdPressureTarget *later_of(const MdPressureTarget *one,
                                        const MdPressureTarget *other) {
    return place_of(&one->start) > place_of(&other->start) ? one : other;
}

static Status check_axes(const MdPressureAxes *axes, const MdSpace *space) {
    const int first = md_axes_have(axes->coupled, 0) ? 0 : 1;
    for (int d = 0; d < 3; d++) {
        const bool is_free = md_axes_have(axes->free, d);
        const bool is_coupled = md_axes_have(axes->coupled, d);
        if ((is_free || is_coupled) && d >= md_space_dimensions(space))
            return BAD_INPUT("there is no pressure along z in two dimensions");
        if (is_free && !md_space_is_periodic(space, d))
            return BAD_INPUT("the pressure along %c cannot be set, since that axis is not "
                             "periodic: name the periodic axes with x, y or z",
                             "xyz"[d]);
        if (is_coupled && !is_free)
            return BAD_INPUT("'couple' names %c, which has no pressure", "xyz"[d]);
        if (is_coupled &&
            (axes->start[d] != axes->start[first] || axes->stop[d] != axes->stop[first] ||
             axes->period[d] != axes->period[first]))
            return BAD_INPUT("%c and %c are coupled, and so need the same settings", "xyz"[first],
                             "xyz"[d]);
    }
    return STATUS_OK;
}

Status md_pressure_axes_find(const MdPressureKeywords *keywords, const MdSpace *space,
                             MdPressureAxes *axes) {
    const MdValue *couple = &keywords->couple;
    if (couple->is_given && !couple->is_word)
        return BAD_INPUT("'couple' takes one of: %s", MD_COUPLE_WORDS);
    if (!md_pressure_keywords_are_given(keywords))
        return BAD_INPUT("a pressure is missing: give iso, aniso, x, y or z");

    const int all = space->is_flat ? X | Y : X | Y | Z;
    const int choices[] = {0, all, X | Y, Y | Z, X | Z};
    const MdPressureTarget *iso = &keywords->target[MD_KEYWORD_ISO];
    const MdPressureTarget *common = later_of(iso, &keywords->target[MD_KEYWORD_ANISO]);
    *axes = (MdPressureAxes){.coupled = common == iso ? all : 0};
    if (place_of(couple) > place_of(&common->start)) axes->coupled = choices[couple->choice];
    axes->is_isotropic = axes->coupled == all;
    for (int d = 0; d < 3; d++) {
        const MdPressureTarget *own = &keywords->target[d], *target = later_of(own, common);
        axes->is_named |= own->start.is_given;
        if (!target->start.is_given || (target == common && !md_axes_have(all, d))) continue;
        axes->free |= 1 << d;
        axes->start[d] = target->start.number;
        axes->stop[d] = target->stop;
        axes->period[d] = target->period;
    }
    return check_axes(axes, space);
}
