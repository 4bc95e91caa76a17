#include "formats/dump/column.h"

#include "base/memory.h"

#include <string.h>

#define AXES(before, after, quantity)                                   \
    {before "x" after, quantity, 0}, {before "y" after, quantity, 1}, { \
        before "z" after, quantity, 2                                   \
    }

static const FormatColumn table[] = {
    {"id", FORMAT_COLUMN_ID, 0},
    {"type", FORMAT_COLUMN_TYPE, 0},
    {"element", FORMAT_COLUMN_ELEMENT, 0},
    {"mass", FORMAT_COLUMN_MASS, 0},
    AXES("", "", FORMAT_COLUMN_POSITION),
    AXES("", "s", FORMAT_COLUMN_SCALED),
    AXES("", "u", FORMAT_COLUMN_UNWRAPPED),
    AXES("", "su", FORMAT_COLUMN_SCALED_UNWRAPPED),
    AXES("i", "", FORMAT_COLUMN_IMAGE),
    AXES("v", "", FORMAT_COLUMN_VELOCITY),
    AXES("f", "", FORMAT_COLUMN_FORCE),
};

#define LACKING                                                                                \
    "mol proc procp1 typelabel q mux muy muz mu radius diameter omegax omegay omegaz angmomx " \
    "angmomy angmomz tqx tqy tqz"

void format_columns_add(FormatColumns *columns, FormatColumnQuantity quantity) {
    for (int c = 0; c < BASE_LENGTH(table); c++)
        if (table[c].quantity == quantity) columns->column[columns->count++] = &table[c];
}

static Status take_column(ScriptWords *words, const FormatColumn **column) {
    /* Such as c_ID, f_ID and v_NAME. */
    if (script_words_left(words) && strchr(words->word[words->next], '_'))
        return script_words_refuse(words, "the per-atom value '%s'", words->word[words->next]);
    const char *names[BASE_LENGTH(table) + 1] = {NULL};
    for (int c = 0; c < BASE_LENGTH(table); c++) names[c] = table[c].name;
    int index = 0;
    TRY(script_words_keyword(words, "column", names, LACKING, &index));
    *column = &table[index];
    return STATUS_OK;
}

Status format_columns_take(ScriptWords *words, const char *stop, FormatColumns *columns) {
    do {
        if (columns->count == FORMAT_MAX_COLUMNS)
            return base_fail(STATUS_BAD_INPUT, "a dump has at most %d columns", FORMAT_MAX_COLUMNS);
        TRY(take_column(words, &columns->column[columns->count++]));
    } while (script_words_left(words) && !(stop && strcmp(words->word[words->next], stop) == 0));
    return STATUS_OK;
}

int64_t format_column_integer(const FormatColumn *column, const MdAtom *atom) {
    if (column->quantity == FORMAT_COLUMN_ID) return atom->id;
    return column->quantity == FORMAT_COLUMN_TYPE ? atom->type + 1 : atom->image[column->axis];
}

double format_column_real(const FormatColumn *column, const MdAtom *atom, const MdSystem *system) {
    const int axis = column->axis;
    const MdBox *box = &system->domain.box;
    const double x = atom->x[axis], length = md_box_length(box, axis);
    switch (column->quantity) {
    case FORMAT_COLUMN_MASS:
        return system->mass[atom->type];
    case FORMAT_COLUMN_SCALED:
        return (x - box->lo[axis]) / length;
    case FORMAT_COLUMN_UNWRAPPED:
        return x + atom->image[axis] * length;
    case FORMAT_COLUMN_SCALED_UNWRAPPED:
        return (x - box->lo[axis]) / length + atom->image[axis];
    case FORMAT_COLUMN_VELOCITY:
        return atom->v[axis];
    case FORMAT_COLUMN_FORCE:
        return atom->f[axis];
    default:
        return x;
    }
}
