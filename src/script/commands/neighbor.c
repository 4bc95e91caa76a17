/* neighbor and neigh_modify. */
#include "script/commands/commands.h"

#include <limits.h>

/* The styles are ways to find the same pairs. */
Status script_command_neighbor(DriverSession *session, ScriptWords *words) {
    double skin = 0;
    int style = 0;
    TRY(script_words_not_negative(words, "the skin", &skin));
    TRY(script_words_choice(words, "the style", "bin nsq multi multi/old", &style));
    TRY(script_words_end(words));
    session->simulation->neighbor->skin = skin;
    return STATUS_OK;
}

static Status read_modification(ScriptWords *words, MdNeighbor *neighbor) {
    enum { EVERY, DELAY, CHECK, ONCE, CLUSTER, BINSIZE, PAGE, ONE };
    int keyword = 0, capacity = 0;
    double bin_size = 0;
    TRY(script_words_keyword(words, "the keyword",
                             "every delay check once cluster binsize page one",
                             "include exclude collection/type collection/interval", &keyword));
    const char *name = script_words_last(words);
    switch (keyword) {
    case EVERY:
        return script_words_int(words, name, 1, INT_MAX, &neighbor->every);
    case DELAY:
        return script_words_int(words, name, 0, INT_MAX, &neighbor->delay);
    case CHECK:
        return script_words_yes_no(words, name, &neighbor->check);
    case ONCE:
    case CLUSTER:
        return script_words_only(words, name, "no", "yes");
    /* The lists choose their own bins, and grow as needed. */
    case BINSIZE:
        return script_words_not_negative(words, name, &bin_size);
    default:
        return script_words_int(words, name, 1, INT_MAX, &capacity);
    }
}

Status script_command_neigh_modify(DriverSession *session, ScriptWords *words) {
    MdNeighbor neighbor = *session->simulation->neighbor;
    do TRY(read_modification(words, &neighbor));
    while (script_words_left(words));
    TRY(script_words_end(words));
    *session->simulation->neighbor = neighbor;
    return STATUS_OK;
}
