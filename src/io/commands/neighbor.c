/* neighbor and neigh_modify. */
#include "io/commands.h"

#include <limits.h>

/* The styles are ways to find the same pairs. */
Status io_command_neighbor(IoSession *session, IoWords *words) {
    static const char *const styles[] = {"bin", "nsq", "multi", "multi/old", NULL};
    double skin = 0;
    int style = 0;
    TRY(io_words_not_negative(words, "the skin", &skin));
    TRY(io_words_choice(words, "the style", styles, &style));
    TRY(io_words_end(words));
    session->simulation->neighbor->skin = skin;
    return STATUS_OK;
}

static Status read_modification(IoWords *words, MdNeighbor *neighbor) {
    enum { EVERY, DELAY, CHECK, ONCE, CLUSTER, BINSIZE, PAGE, ONE };
    static const char *const keywords[] = {"every",   "delay", "check", "once", "cluster",
                                           "binsize", "page",  "one",   NULL};
    int keyword = 0, capacity = 0;
    double bin_size = 0;
    TRY(io_words_keyword(words, "the keyword", keywords,
                         "include exclude collection/type collection/interval", &keyword));
    const char *name = keywords[keyword];
    switch (keyword) {
    case EVERY:
        return io_words_int(words, name, 1, INT_MAX, &neighbor->every);
    case DELAY:
        return io_words_int(words, name, 0, INT_MAX, &neighbor->delay);
    case CHECK:
        return io_words_yes_no(words, name, &neighbor->check);
    case ONCE:
    case CLUSTER:
        return io_words_only(words, name, "no", "yes");
    /* The lists choose their own bins, and grow as needed. */
    case BINSIZE:
        return io_words_not_negative(words, name, &bin_size);
    default:
        return io_words_int(words, name, 1, INT_MAX, &capacity);
    }
}

Status io_command_neigh_modify(IoSession *session, IoWords *words) {
    MdNeighbor neighbor = *session->simulation->neighbor;
    do TRY(read_modification(words, &neighbor));
    while (io_words_left(words));
    TRY(io_words_end(words));
    *session->simulation->neighbor = neighbor;
    return STATUS_OK;
}
