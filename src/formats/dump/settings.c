#include "formats/dump/settings.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const style_names[] = {"atom", "custom", "xyz", "extxyz", NULL};

Status format_dump_take_style(ScriptWords *words, const char **name) {
    int style = 0;
    TRY(script_words_keyword(words, "dump style", style_names,
                             "atom/gz atom/zstd atom/adios atom/mpiio cfg cfg/gz cfg/zstd cfg/uef "
                             "cfg/mpiio custom/gz custom/zstd custom/adios custom/mpiio dcd grid "
                             "grid/vtk h5md image local local/gz local/zstd molfile movie netcdf "
                             "netcdf/mpiio vtk xtc xyz/gz xyz/zstd xyz/mpiio yaml",
                             &style));
    *name = style_names[style];
    return STATUS_OK;
}

FormatDumpSettings format_dump_settings_create(const char *name) {
    int style = FORMAT_DUMP_EXTXYZ;
    while (style > FORMAT_DUMP_ATOM && strcmp(name, style_names[style]) != 0) style--;
    return (FormatDumpSettings){.style = (FormatDumpStyle)style,
                                .sort = style >= FORMAT_DUMP_XYZ,
                                .header = true,
                                .scale = true,
                                .vel = true,
                                .forces = true};
}

static void add_xyz_columns(const FormatDumpSettings *settings, FormatColumns *columns) {
    format_columns_add(columns, FORMAT_COLUMN_ELEMENT);
    format_columns_add(columns,
                       settings->unwrap ? FORMAT_COLUMN_UNWRAPPED : FORMAT_COLUMN_POSITION);
    if (settings->style != FORMAT_DUMP_EXTXYZ) return;
    if (settings->vel) format_columns_add(columns, FORMAT_COLUMN_VELOCITY);
    if (settings->forces) format_columns_add(columns, FORMAT_COLUMN_FORCE);
    if (settings->mass) format_columns_add(columns, FORMAT_COLUMN_MASS);
    /* Without names of elements, nothing else would tell the types apart. */
    if (!*settings->elements[0]) format_columns_add(columns, FORMAT_COLUMN_TYPE);
}

FormatColumns format_dump_settings_columns(const FormatDumpSettings *settings) {
    FormatColumns columns = settings->custom;
    if (settings->style == FORMAT_DUMP_ATOM) {
        format_columns_add(&columns, FORMAT_COLUMN_ID);
        format_columns_add(&columns, FORMAT_COLUMN_TYPE);
        format_columns_add(&columns,
                           settings->scale ? FORMAT_COLUMN_SCALED : FORMAT_COLUMN_POSITION);
    }
    if (settings->style >= FORMAT_DUMP_XYZ) add_xyz_columns(settings, &columns);
    if (settings->image) format_columns_add(&columns, FORMAT_COLUMN_IMAGE);
    return columns;
}

const char *format_dump_settings_format(const FormatDumpSettings *settings,
                                        const FormatColumns *columns, int index) {
    const FormatDumpFormats *formats = &settings->formats;
    const bool text = columns->column[index]->quantity == FORMAT_COLUMN_ELEMENT;
    const bool integer = format_column_is_integer(columns->column[index]);
    const char *of_kind = integer ? formats->integer : formats->real;
    if (*formats->own[index]) return formats->own[index];
    if (!text && *of_kind) return of_kind;
    if (*formats->line[index]) return formats->line[index];
    if (text) return "%s";
    return integer ? "%d" : "%g";
}

static Status check_format(const char *format, const FormatColumn *column) {
    if (column->quantity != FORMAT_COLUMN_ELEMENT)
        return format_printf_check(format, format_column_is_integer(column) ? FORMAT_PRINTF_LONG
                                                                            : FORMAT_PRINTF_DOUBLE);
    const char *width = format + 1 + (format[1] == '-');
    const size_t digits = strspn(width, "0123456789");
    if (*format == '%' && digits <= 2 && strcmp(width + digits, "s") == 0) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "the format '%s' must be one such as %%s or %%-3s", format);
}

static Status check_formats(const FormatDumpSettings *settings) {
    const FormatColumns columns = format_dump_settings_columns(settings);
    for (int c = 0; c < columns.count; c++)
        TRY(base_status_prefix(
            check_format(format_dump_settings_format(settings, &columns, c), columns.column[c]),
            "column %d (%s): ", c + 1, columns.column[c]->name));
    return STATUS_OK;
}

/* ---- The keywords of dump_modify ---- */

typedef struct {
    ScriptWords *words;
    const MdSystem *system; /* NULL if nothing is known of the dump */
    FormatDumpSettings *settings;
} Modifier;

static bool is_keyword(const char *word);

static Status copy_word(FormatDumpWord to, const char *word) {
    for (const char *letter = word; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            return base_fail(STATUS_BAD_INPUT, "a name or format holds a control character");
    if (*word && snprintf(to, FORMAT_DUMP_WORD_BYTES, "%s", word) < FORMAT_DUMP_WORD_BYTES)
        return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "'%.80s' must have 1 to %d characters", word,
                     FORMAT_DUMP_WORD_BYTES - 1);
}

static Status take_elements(const Modifier *modifier) {
    ScriptWords *words = modifier->words;
    int count = 0;
    for (; script_words_left(words) && !is_keyword(words->word[words->next]); count++) {
        const char *name = words->word[words->next++];
        if (strchr(name, ' '))
            return base_fail(STATUS_BAD_INPUT, "the element '%.80s' must be one word", name);
        if (count < MD_MAX_TYPES) TRY(copy_word(modifier->settings->elements[count], name));
    }
    if (!modifier->system || count == modifier->system->type_count) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT,
                     "'element' needs a name for each of the %d atom types, not %d",
                     modifier->system->type_count, count);
}

static Status split_line(char *line, FormatDumpFormats *formats, int needed) {
    memset(formats->line, 0, sizeof formats->line);
    int count = 0;
    for (const char *field = format_text_next_word(&line); field && count < FORMAT_MAX_COLUMNS;
         field = format_text_next_word(&line))
        TRY(copy_word(formats->line[count++], field));
    if (count >= needed) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "the line's format has %d fields for %d columns", count,
                     needed);
}

/* Counts from the left, or from the right if negative. */
static Status take_column_index(const Modifier *modifier, const char *what, int *index) {
    const FormatColumns columns = format_dump_settings_columns(modifier->settings);
    const int count = modifier->system ? columns.count : FORMAT_MAX_COLUMNS;
    int number = 0;
    TRY(script_words_int(modifier->words, what, -count, count, &number));
    *index = number > 0 ? number - 1 : count + number;
    return number ? STATUS_OK : base_fail(STATUS_BAD_INPUT, "columns are counted from 1");
}

static Status take_line_format(const Modifier *modifier) {
    const FormatDumpSettings *settings = modifier->settings;
    const char *text = NULL;
    TRY(script_words_text(modifier->words, "the format", &text));
    /* The other styles' columns can still change. */
    const int needed = settings->style == FORMAT_DUMP_CUSTOM ? settings->custom.count : 4;
    char *line = base_format("%s", text);
    Status status = split_line(line, &modifier->settings->formats, needed);
    free(line);
    return status;
}

static Status take_format(const Modifier *modifier) {
    ScriptWords *words = modifier->words;
    FormatDumpFormats *formats = &modifier->settings->formats;
    if (script_words_accept(words, "line")) return take_line_format(modifier);
    if (script_words_accept(words, "none")) {
        memset(formats, 0, sizeof *formats);
        return STATUS_OK;
    }
    char *target = formats->real;
    if (script_words_accept(words, "int")) {
        target = formats->integer;
    } else if (!script_words_accept(words, "float")) {
        int index = 0;
        TRY(take_column_index(
            modifier, "the word after 'format' (line, int, float, none or a column)", &index));
        target = formats->own[index];
    }
    const char *text = NULL;
    TRY(script_words_text(words, "the format", &text));
    return copy_word(target, text);
}

static Status take_sort(const Modifier *modifier) {
    ScriptWords *words = modifier->words;
    modifier->settings->sort = !script_words_accept(words, "off");
    if (!modifier->settings->sort || script_words_accept(words, "id")) return STATUS_OK;
    int number = 0;
    TRY(script_words_int(words, "the word after 'sort' (id, off or a column)", -FORMAT_MAX_COLUMNS,
                         FORMAT_MAX_COLUMNS, &number));
    const FormatColumns columns = format_dump_settings_columns(modifier->settings);
    const bool is_id = number > 0 && number <= columns.count &&
                       columns.column[number - 1]->quantity == FORMAT_COLUMN_ID;
    if (is_id || (!modifier->system && number > 0)) return STATUS_OK;
    return script_words_refuse(words, "sorting by anything but rising id ('sort %d')", number);
}

static Status take_every(const Modifier *modifier) {
    return driver_schedule_take(modifier->words, 1, &modifier->settings->schedule);
}

static Status take_delay(const Modifier *modifier) {
    return script_words_long(modifier->words, "the delay", INT64_MIN, INT64_MAX,
                             &modifier->settings->delay);
}

static Status take_pad(const Modifier *modifier) {
    return script_words_int(modifier->words, "the padding", 0, FORMAT_MAX_PRINTF_WIDTH,
                            &modifier->settings->pad);
}

/* Every frame is written at once, by all ranks, whichever is chosen. */
static Status take_tuning(const Modifier *modifier) {
    bool choice = false;
    return script_words_yes_no(modifier->words, "the setting", &choice);
}

enum {
    ATOM = 1 << FORMAT_DUMP_ATOM,
    CUSTOM = 1 << FORMAT_DUMP_CUSTOM,
    XYZ = 1 << FORMAT_DUMP_XYZ,
    EXTXYZ = 1 << FORMAT_DUMP_EXTXYZ,
    ALL = ATOM | CUSTOM | XYZ | EXTXYZ
};

#define SWITCH(name, styles) \
    { #name, styles, NULL, offsetof(FormatDumpSettings, name) }

static const struct {
    const char *name;
    int styles;
    Status (*take)(const Modifier *modifier);
    size_t flag; /* without `take`: where its yes or no goes */
} keywords[] = {
    {"element", CUSTOM | XYZ | EXTXYZ, take_elements, 0},
    {"format", ALL, take_format, 0},
    {"sort", ALL, take_sort, 0},
    {"every", ALL, take_every, 0},
    {"delay", ALL, take_delay, 0},
    {"pad", ALL, take_pad, 0},
    {"flush", ALL, take_tuning, 0},
    {"buffer", ALL, take_tuning, 0},
    {"balance", ALL, take_tuning, 0},
    SWITCH(append, ALL),
    SWITCH(first, ALL),
    SWITCH(header, ALL),
    SWITCH(pbc, ALL),
    SWITCH(time, ALL),
    SWITCH(units, ATOM | CUSTOM),
    SWITCH(scale, ATOM),
    SWITCH(image, ATOM | EXTXYZ),
    SWITCH(unwrap, XYZ | EXTXYZ),
    SWITCH(vel, EXTXYZ),
    SWITCH(forces, EXTXYZ),
    SWITCH(mass, EXTXYZ),
};

#define LACKING                                                                                \
    "at checksum colname compression_level every/time fileper label maxfiles nfile precision " \
    "refresh region sfactor skip tfactor thermo thresh triclinic/general types"

static bool is_keyword(const char *word) {
    for (int k = 0; k < BASE_LENGTH(keywords); k++)
        if (strcmp(word, keywords[k].name) == 0) return true;
    return format_text_is_among(word, LACKING);
}

static Status take_keyword(const Modifier *modifier) {
    const char *names[BASE_LENGTH(keywords) + 1] = {NULL};
    for (int k = 0; k < BASE_LENGTH(keywords); k++) names[k] = keywords[k].name;
    int k = 0;
    TRY(script_words_keyword(modifier->words, "keyword", names, LACKING, &k));
    FormatDumpSettings *settings = modifier->settings;
    if (modifier->system && !(keywords[k].styles >> settings->style & 1))
        return base_fail(STATUS_BAD_INPUT, "'%s' does not apply to a dump of style %s", names[k],
                         style_names[settings->style]);
    if (keywords[k].take) return keywords[k].take(modifier);
    return script_words_yes_no(modifier->words, names[k],
                               (bool *)((char *)settings + keywords[k].flag));
}

Status format_dump_settings_modify(ScriptWords *words, const MdSystem *system,
                                   FormatDumpSettings *settings) {
    const Modifier modifier = {words, system, settings};
    TRY(take_keyword(&modifier));
    while (script_words_left(words)) TRY(take_keyword(&modifier));
    TRY(script_words_end(words));
    return check_formats(settings);
}
