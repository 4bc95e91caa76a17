/* The words of a command: how a script's text divides into them, and how a command takes them. */
#ifndef SCRIPT_LANGUAGE_WORDS_H
#define SCRIPT_LANGUAGE_WORDS_H

#include "driver/session.h"

/* The words after a command's name, with variables replaced and quotes removed. */
typedef struct {
    int count;
    char **word;
    int next; /* the first one not yet taken */

    /* In a command that has styles, the interpreter has taken the words up to the style. */
    const char *id;         /* of a fix, compute or dump, whose group is "all" */
    const char *style;      /* without any accelerator suffix */
    const MdSyntax *syntax; /* if the style is from a table in md/: its first member */

    /* The interpreter's own: see script_words_end. */
    bool looking_ahead;
    bool at_fault; /* the words are wrong, whatever the state of the session */
} ScriptWords;

/* Each takes the next word, and fails if it is missing or ill-formed. `what` names it. */
MUST_USE Status script_words_text(ScriptWords *words, const char *what, const char **text);
MUST_USE Status script_words_double(ScriptWords *words, const char *what, double *value);
MUST_USE Status script_words_positive(ScriptWords *words, const char *what, double *value);
MUST_USE Status script_words_not_negative(ScriptWords *words, const char *what, double *value);
MUST_USE Status script_words_long(ScriptWords *words, const char *what, int64_t least, int64_t most,
                                  int64_t *value);
MUST_USE Status script_words_int(ScriptWords *words, const char *what, int least, int most,
                                 int *value);
MUST_USE Status script_words_yes_no(ScriptWords *words, const char *what, bool *value);
/* A type or a range such as 2*4 or *, as types counted from 0, both ends included. */
MUST_USE Status script_words_types(ScriptWords *words, int type_count, int *first, int *last);
/* A group, which must be "all". */
MUST_USE Status script_words_group(ScriptWords *words);
/* Takes the next word if it is this one. */
bool script_words_accept(ScriptWords *words, const char *word);
/* Cuts /kk, /omp, /opt, /gpu or /intel off the next word, which names a style. */
void script_words_drop_suffix(ScriptWords *words);

/* Fails with "... is not supported", for something that LAMMPS has and minimd lacks. */
MUST_USE Status script_words_refuse(ScriptWords *words, const char *format, ...) BASE_PRINTF(2, 3);

/* Takes one of the blank-separated `names`, and gives its index. The words in `lacking`, which may
 * be NULL, are refused as not supported. For any other, the failure suggests the nearest name. */
MUST_USE Status script_words_keyword(ScriptWords *words, const char *what, const char *names,
                                     const char *lacking, int *index);
/* The same where nothing is lacking, where the index is of no use, and for an array that ends with
 * NULL. */
MUST_USE Status script_words_choice(ScriptWords *words, const char *what, const char *names,
                                    int *index);
MUST_USE Status script_words_only(ScriptWords *words, const char *what, const char *names,
                                  const char *lacking);
MUST_USE Status script_words_listed(ScriptWords *words, const char *what, const char *const *names,
                                    const char *lacking, int *index);

/* Fails if words are left. Before a run, the interpreter also calls the commands that lie ahead, to
 * find their faults early: this function then always fails, so that they go no further. */
MUST_USE Status script_words_end(ScriptWords *words);

static inline bool script_words_left(const ScriptWords *words) {
    return words->next < words->count;
}

/* The next word, which is not taken, or "" if there is none. */
static inline const char *script_words_peek(const ScriptWords *words) {
    return script_words_left(words) ? words->word[words->next] : "";
}

/* The word that was taken last. */
static inline const char *script_words_last(const ScriptWords *words) {
    return words->word[words->next - 1];
}

/* ---- syntax.c ---- */

/* The length of the quotation that `text` starts with, its quotes included: 0 if it starts with no
 * quote, or with one that is never closed. */
size_t script_syntax_scan_quotation(const char *text);

/* Joins the lines of the command at *cursor into a new string. Moves the cursor past them, and
 * adds their number to *line. */
MUST_USE Status script_syntax_join_lines(const char **cursor, int *line, char **command);

/* Ends the command at its first '#' outside quotes. */
void script_syntax_cut_comment(char *command);

/* Cuts the command, in place, into words without their quotes. Free words->word in any case. */
MUST_USE Status script_syntax_split(char *command, ScriptWords *words);

#endif
