/* How a pair style, a fix or a compute declares its arguments. The script reads them into the
 * style's struct by this table, and makes its help from it, so no style parses anything. */
#ifndef MD_SYNTAX_H
#define MD_SYNTAX_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    MD_END_OF_ARGUMENTS,
    MD_NUMBER,       /* into a double */
    MD_POSITIVE,     /* into a double */
    MD_NOT_NEGATIVE, /* into a double */
    MD_INTEGER,      /* from `least` to `most`, into an int or an int64_t */
    MD_YES_NO,       /* into a bool */
    MD_FLAG,         /* takes no word: the keyword alone sets a bool */
    MD_ONLY_NO,      /* a setting of LAMMPS that may only be switched off */
    MD_TYPE,         /* an atom type, which picks the element of the next row's array */
    MD_TYPE_PAIRS,   /* any number of pairs of types or ranges, into an MdTypePairs */
    MD_TYPE_RANGES,  /* any number of single ones, each into the first half of such a pair */
    MD_INDEX,        /* from 1 to `most`; picks the element of the next rows' arrays */
    MD_AXIS,         /* x, y or z, into an int; without a member it picks an element too */
    MD_WORD,         /* any word, into a new string */
    MD_NAMES,     /* values of the atoms such as vx or c_ID[*], up to a keyword, into an MdNames */
    MD_CHOICE,    /* one of `words`, whose index goes into an int */
    MD_VALUE,     /* a number, v_NAME or one of `words`, into an MdValue */
    MD_CONSTANT,  /* the same without v_NAME */
    MD_UNITS,     /* lattice or box, into the unit's length along each axis; lattice by default */
    MD_SPACING,   /* takes no word, and gives the lattice's spacings */
    MD_GROUP_ID,  /* into an MdGroup; a row without a member takes only `all` */
    MD_REGION_ID, /* into an MdRegion, which is a copy that follows its name */
    MD_TEMPERATURE_ID /* the ID of a compute that is a thermometer, or NULL, into a new string */
} MdArgumentKind;

typedef struct {
    bool is_given;  /* false if its keyword was left out */
    bool is_word;   /* such as NULL or EDGE */
    int choice;     /* which of the row's words that is */
    int word;       /* where it stands in the command */
    double number;  /* a fix's variables have their present values here whenever a hook is called */
    char *variable; /* its name without v_, or NULL */
    /* A fix that takes atom-style variables says here where their values are to go. */
    struct MdAtomColumn *atoms;
    bool is_per_atom; /* they are there, in place of the number */
} MdValue;

/* A list that owns its names. A zeroed one is empty. */
typedef struct {
    char **name;
    int count;
} MdNames;

void md_names_destroy(MdNames *names);

/* One word of a command. Rows without a keyword come first, and are read in order. A keyword that
 * takes several values has a row for each. */
typedef struct {
    const char *keyword;
    const char *name; /* for help and error messages */
    MdArgumentKind kind;
    size_t offset, size; /* of the member that it fills: see MD_INTO */
    double initial;      /* the member's default */
    int64_t least, most;
    bool required;       /* the keyword must be given */
    const char *words;   /* with blanks between them, as in the next two strings */
    const char *lacking; /* the words of LAMMPS that are not supported */
    bool is_optional;    /* the command may end before this row, which has no keyword */
    const char *after;   /* if set, the row is read only after one of these words of an MD_CHOICE */
    size_t stride;       /* of an array whose element a row before picks, unless it has doubles */
} MdArgument;

#define MD_INTO(Type, member) .offset = offsetof(Type, member), .size = sizeof(((Type *)0)->member)

typedef struct {
    const char *name;
    size_t size;                 /* of the style's struct, which starts zeroed */
    const MdArgument *arguments; /* ends with a row of zeros; NULL if there are none */
    const char *unsupported;     /* the other keywords of LAMMPS, with blanks between them */
    /* Optional: checks the arguments against each other once they are in the struct. */
    Status (*check)(void *self);
    bool takes_group; /* a fix or a compute that can act on another group than `all` */
} MdSyntax;

/* The first row of the arguments, which is a row of zeros if there are none. */
static inline const MdArgument *md_syntax_rows(const MdSyntax *syntax) {
    static const MdArgument none = {.keyword = NULL};
    return syntax->arguments ? syntax->arguments : &none;
}

enum { MD_MAX_TYPE_PAIRS = 64 };

/* Two ranges of types, counted from 0, with both ends included. */
typedef struct {
    int first[2], last[2];
} MdTypePair;

typedef struct {
    MdTypePair pair[MD_MAX_TYPE_PAIRS];
    int count;
} MdTypePairs;

#endif
