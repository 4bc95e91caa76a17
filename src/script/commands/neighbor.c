/* neighbor and neigh_modify. */
#include "script/commands/commands.h"

#include <limits.h>
#include <stdlib.h>

Status script_command_neighbor(DriverSession *session, ScriptWords *words) {
    const double skin = script_take_not_negative(words, "the skin");
    script_take_keyword(words, "the style", "bin nsq multi multi/old",
                        NULL); /* all find the same pairs */
    TRY(script_words_end(words));
    session->simulation->neighbor->skin = skin;
    return STATUS_OK;
}

/* The groups can be looked up only once the words are known to be right. */
typedef struct {
    MdExclusions rules;
    const char **groups; /* two for each rule that is still to be added */
    int count;
} Exclusions;

static void take_exclusion(ScriptWords *words, Exclusions *exclusions) {
    enum { TYPE, GROUP, NONE };
    const int style = script_take_keyword(words, "the exclusion", "type group none",
                                          "molecule molecule/intra molecule/inter");
    if (style == NONE) *exclusions = (Exclusions){.groups = exclusions->groups};
    if (style == TYPE) {
        const int one = script_take_int(words, "the atom type", 1, MD_MAX_TYPES);
        const int other = script_take_int(words, "the second atom type", 1, MD_MAX_TYPES);
        md_exclusions_add_types(&exclusions->rules, one - 1, other - 1);
    }
    for (int k = 0; k < 2 && style == GROUP; k++)
        exclusions->groups[exclusions->count++] = script_take_text(words, "the group");
}

static Status modify(DriverSession *session, ScriptWords *words, Exclusions *exclusions) {
    enum { EVERY, DELAY, CHECK, EXCLUDE, ONCE, CLUSTER, BINSIZE, PAGE, ONE };
    MdNeighbor neighbor = *session->simulation->neighbor;
    do {
        const char *name = script_words_peek(words);
        const int keyword = script_take_keyword(
            words, "the keyword", "every delay check exclude once cluster binsize page one",
            "include collection/type collection/interval");
        if (keyword == EVERY) neighbor.every = script_take_int(words, name, 1, INT_MAX);
        if (keyword == DELAY) neighbor.delay = script_take_int(words, name, 0, INT_MAX);
        if (keyword == CHECK) neighbor.check = script_take_yes_no(words, name);
        if (keyword == EXCLUDE) take_exclusion(words, exclusions);
        if (keyword == ONCE || keyword == CLUSTER) script_take_keyword(words, name, "no", "yes");
        /* The lists choose their own bins, and grow as needed. */
        if (keyword == BINSIZE) script_take_not_negative(words, name);
        if (keyword == PAGE || keyword == ONE) script_take_int(words, name, 1, INT_MAX);
    } while (script_words_left(words));
    TRY(script_words_end(words));

    for (int k = 0; k < exclusions->count; k += 2) {
        MdGroup one = MD_ALL, other = MD_ALL;
        TRY(md_group_find(&session->system->groups, exclusions->groups[k], &one));
        TRY(md_group_find(&session->system->groups, exclusions->groups[k + 1], &other));
        md_exclusions_add_groups(&exclusions->rules, one, other);
    }
    session->system->exclusions = exclusions->rules;
    *session->simulation->neighbor = neighbor;
    return STATUS_OK;
}

Status script_command_neigh_modify(DriverSession *session, ScriptWords *words) {
    Exclusions exclusions = {session->system->exclusions,
                             .groups = BASE_NEW(const char *, words->count + 2)};
    Status status = modify(session, words, &exclusions);
    free(exclusions.groups);
    return status;
}
