/* neighbor and neigh_modify. */
#include "script/commands/commands.h"

#include <limits.h>

Status script_command_neighbor(DriverSession *session, ScriptWords *words) {
    const double skin = script_take_not_negative(words, "the skin");
    script_take_keyword(words, "the style", "bin nsq multi multi/old",
                        NULL); /* all find the same pairs */
    TRY(script_words_end(words));
    session->simulation->neighbor->skin = skin;
    return STATUS_OK;
}

Status script_command_neigh_modify(DriverSession *session, ScriptWords *words) {
    enum { EVERY, DELAY, CHECK, ONCE, CLUSTER, BINSIZE, PAGE, ONE };
    MdNeighbor neighbor = *session->simulation->neighbor;
    do {
        const char *name = script_words_peek(words);
        const int keyword = script_take_keyword(
            words, "the keyword", "every delay check once cluster binsize page one",
            "include exclude collection/type collection/interval");
        if (keyword == EVERY) neighbor.every = script_take_int(words, name, 1, INT_MAX);
        if (keyword == DELAY) neighbor.delay = script_take_int(words, name, 0, INT_MAX);
        if (keyword == CHECK) neighbor.check = script_take_yes_no(words, name);
        if (keyword == ONCE || keyword == CLUSTER) script_take_keyword(words, name, "no", "yes");
        /* The lists choose their own bins, and grow as needed. */
        if (keyword == BINSIZE) script_take_not_negative(words, name);
        if (keyword == PAGE || keyword == ONE) script_take_int(words, name, 1, INT_MAX);
    } while (script_words_left(words));
    TRY(script_words_end(words));
    *session->simulation->neighbor = neighbor;
    return STATUS_OK;
}
