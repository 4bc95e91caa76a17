/* A command of the LAMMPS dialect. The table in script/command_table.c lists them all. */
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

/* Collective. The interpreter has the ranks agree on the status, puts the file and line in front
 * of a failure, and refuses any words left over. A command first takes all its words, then calls
 * script_words_end, and only then changes, prints or opens anything. */
typedef Status ScriptCommand(DriverSession *session, ScriptWords *words);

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
/* `names` ends with NULL. A failure suggests the nearest name. */
MUST_USE Status script_words_choice(ScriptWords *words, const char *what, const char *const *names,
                                    int *index);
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
/* As script_words_choice, but refuses as not supported the blank-separated names in `lacking`. */
MUST_USE Status script_words_keyword(ScriptWords *words, const char *what, const char *const *names,
                                     const char *lacking, int *index);
/* The same where minimd has only one of the choices. */
MUST_USE Status script_words_only(ScriptWords *words, const char *what, const char *name,
                                  const char *lacking);

/* Fails if words are left. Before a run, the interpreter also calls the commands that lie ahead, to
 * find their faults early: this function then always fails, so that they go no further. */
MUST_USE Status script_words_end(ScriptWords *words);
/* The same, for a command that must come before the box. */
MUST_USE Status script_words_end_before_box(const DriverSession *session, ScriptWords *words);

static inline bool script_words_left(const ScriptWords *words) {
    return words->next < words->count;
}

#endif
