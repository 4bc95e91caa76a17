/* dump, dump_modify, undump and write_dump. */
#include "script/commands/commands.h"

#include "driver/dump.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const style_names[] = {"atom", "custom", "xyz", "extxyz", NULL};

typedef struct {
    ScriptWords *words;
    const MdSystem *system; /* NULL if nothing is known of the dump */
    FormatDumpSettings *settings;
} Modifier;

enum {
    ATOM = 1 << FORMAT_DUMP_ATOM,
    CUSTOM = 1 << FORMAT_DUMP_CUSTOM,
    XYZ = 1 << FORMAT_DUMP_XYZ,
    EXTXYZ = 1 << FORMAT_DUMP_EXTXYZ,
    ALL = ATOM | CUSTOM | XYZ | EXTXYZ
};
enum { ELEMENT, FORMAT, SORT, EVERY, DELAY, PAD };

#define FLAG(member) offsetof(DriverDumpSettings, member)

/* The keywords of dump_modify. */
static const struct {
    const char *name;
    int styles;  /* to which it applies */
    size_t flag; /* where its yes or no goes, if anywhere */
} keywords[] = {
    [ELEMENT] = {"element", CUSTOM | XYZ | EXTXYZ, 0},
    [FORMAT] = {"format", ALL, 0},
    [SORT] = {"sort", ALL, 0},
    [EVERY] = {"every", ALL, 0},
    [DELAY] = {"delay", ALL, 0},
    [PAD] = {"pad", ALL, 0},
    /* These three change nothing, since all ranks write each frame at once. */
    {"flush", ALL, 0},
    {"buffer", ALL, 0},
    {"balance", ALL, 0},
    {"append", ALL, FLAG(append)},
    {"first", ALL, FLAG(first)},
    {"header", ALL, FLAG(frame.header)},
    {"pbc", ALL, FLAG(frame.pbc)},
    {"time", ALL, FLAG(frame.time)},
    {"units", ATOM | CUSTOM, FLAG(frame.units)},
    {"scale", ATOM, FLAG(frame.scale)},
    {"image", ATOM | EXTXYZ, FLAG(frame.image)},
    {"unwrap", XYZ | EXTXYZ, FLAG(frame.unwrap)},
    {"vel", EXTXYZ, FLAG(frame.vel)},
    {"forces", EXTXYZ, FLAG(frame.forces)},
    {"mass", EXTXYZ, FLAG(frame.mass)},
};

static const char lacking_keywords[] =
    "at checksum colname compression_level every/time fileper label maxfiles nfile precision "
    "refresh region sfactor skip tfactor thermo thresh triclinic/general types";

static bool is_keyword(const char *word) {
    for (int k = 0; k < BASE_LENGTH(keywords); k++)
        if (strcmp(word, keywords[k].name) == 0) return true;
    return format_text_is_among(word, lacking_keywords);
}

static Status copy_word(FormatDumpWord to, const char *word) {
    for (const char *letter = word; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            return BAD_INPUT("a name or format holds a control character");
    if (*word && snprintf(to, FORMAT_DUMP_WORD_BYTES, "%s", word) < FORMAT_DUMP_WORD_BYTES)
        return STATUS_OK;
    return BAD_INPUT("'%.80s' must have 1 to %d characters", word, FORMAT_DUMP_WORD_BYTES - 1);
}

static Status take_elements(const Modifier *modifier) {
    ScriptWords *words = modifier->words;
    int count = 0;
    for (; script_words_left(words) && !is_keyword(script_words_peek(words)); count++) {
        const char *name = words->word[words->next++];
        if (strchr(name, ' ')) return BAD_INPUT("the element '%.80s' must be one word", name);
        if (count < MD_MAX_TYPES) TRY(copy_word(modifier->settings->elements[count], name));
    }
    if (!modifier->system || count == modifier->system->type_count) return STATUS_OK;
    return BAD_INPUT("'element' needs a name for each of the %d atom types, not %d",
                     modifier->system->type_count, count);
}

static Status split_line(char *line, FormatDumpFormats *formats, int needed) {
    memset(formats->line, 0, sizeof formats->line);
    int count = 0;
    for (const char *field = format_text_next_word(&line); field && count < FORMAT_MAX_COLUMNS;
         field = format_text_next_word(&line))
        TRY(copy_word(formats->line[count++], field));
    if (count >= needed) return STATUS_OK;
    return BAD_INPUT("the line's format has %d fields for %d columns", count, needed);
}

/* Counts from the left, or from the right if negative. */
static Status take_column_index(const Modifier *modifier, const char *what, int *index) {
    const FormatColumns columns = format_dump_columns(modifier->settings);
    const int count = modifier->system ? columns.count : FORMAT_MAX_COLUMNS;
    int number = 0;
    TRY(script_words_int(modifier->words, what, -count, count, &number));
    *index = number > 0 ? number - 1 : count + number;
    return number ? STATUS_OK : BAD_INPUT("columns are counted from 1");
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
    const FormatColumns columns = format_dump_columns(modifier->settings);
    const bool is_id = number > 0 && number <= columns.count &&
                       columns.column[number - 1]->quantity == FORMAT_COLUMN_ID;
    if (is_id || (!modifier->system && number > 0)) return STATUS_OK;
    return script_words_refuse(words, "sorting by anything but rising id ('sort %d')", number);
}

/* Takes one keyword of dump_modify with its values. */
static Status take_keyword(const Modifier *modifier, DriverDumpSettings *settings) {
    ScriptWords *words = modifier->words;
    const char *names[BASE_LENGTH(keywords) + 1] = {NULL};
    for (int k = 0; k < BASE_LENGTH(keywords); k++) names[k] = keywords[k].name;
    int k = 0;
    TRY(script_words_listed(words, "keyword", names, lacking_keywords, &k));
    if (modifier->system && !(keywords[k].styles >> settings->frame.style & 1))
        return BAD_INPUT("'%s' does not apply to a dump of style %s", names[k],
                         style_names[settings->frame.style]);
    if (k == ELEMENT) return take_elements(modifier);
    if (k == FORMAT) return take_format(modifier);
    if (k == SORT) return take_sort(modifier);
    if (k == EVERY) return script_take_schedule(words, 1, &settings->schedule);
    if (k == DELAY)
        return script_words_long(words, "the delay", INT64_MIN, INT64_MAX, &settings->delay);
    if (k == PAD)
        return script_words_int(words, "the padding", 0, FORMAT_MAX_PRINTF_WIDTH, &settings->pad);
    if (!keywords[k].flag) return script_words_yes_no(words, "the setting", &(bool){false});
    return script_words_yes_no(words, names[k], (bool *)((char *)settings + keywords[k].flag));
}

/* Takes all the words that are left. If `system` is NULL, it finds only what is wrong for any dump.
 */
static Status modify(ScriptWords *words, const MdSystem *system, DriverDumpSettings *settings) {
    const Modifier modifier = {words, system, &settings->frame};
    do TRY(take_keyword(&modifier, settings));
    while (script_words_left(words));
    TRY(script_words_end(words));
    return format_dump_check_formats(&settings->frame);
}

/* ---- The commands ---- */

static DriverDumpSettings default_settings(const char *name) {
    int style = FORMAT_DUMP_EXTXYZ;
    while (style > FORMAT_DUMP_ATOM && strcmp(name, style_names[style]) != 0) style--;
    return (DriverDumpSettings){.frame = {.style = (FormatDumpStyle)style,
                                          .sort = style >= FORMAT_DUMP_XYZ,
                                          .header = true,
                                          .scale = true,
                                          .vel = true,
                                          .forces = true}};
}

/* Takes the columns of a custom dump, at least one, up to the last word or to `stop`. */
static Status take_columns(ScriptWords *words, const char *stop, FormatDumpSettings *frame) {
    static const char lacking[] = "mol proc procp1 typelabel q mux muy muz mu radius diameter "
                                  "omegax omegay omegaz angmomx angmomy angmomz tqx tqy tqz";
    if (frame->style != FORMAT_DUMP_CUSTOM) return STATUS_OK;
    const char *names[FORMAT_MAX_COLUMNS + 1] = {NULL};
    for (int c = 0; format_column_table[c].name; c++) names[c] = format_column_table[c].name;
    do {
        int index = 0;
        if (frame->custom.count == FORMAT_MAX_COLUMNS)
            return BAD_INPUT("a dump has at most %d columns", FORMAT_MAX_COLUMNS);
        if (strchr(script_words_peek(words), '_')) /* such as c_ID, f_ID and v_NAME */
            return script_words_refuse(words, "the per-atom value '%s'", script_words_peek(words));
        TRY(script_words_listed(words, "column", names, lacking, &index));
        frame->custom.column[frame->custom.count++] = &format_column_table[index];
    } while (script_words_left(words) && !(stop && !strcmp(script_words_peek(words), stop)));
    return STATUS_OK;
}

/* In LAMMPS, the name's ending chooses the encoding. */
static Status take_file_name(const DriverSession *session, ScriptWords *words,
                             const char **pattern) {
    TRY(script_take_output(session, words, FORMAT_FILE_DUMP, pattern));
    const char *ending = strrchr(*pattern, '.');
    if (ending && format_text_is_among(ending, ".gz .zst .bin .lammpsbin"))
        return script_words_refuse(words, "a compressed or binary dump ('%s')", ending);
    return STATUS_OK;
}

Status script_command_dump(DriverSession *session, ScriptWords *words) {
    DriverDumpSettings settings = default_settings(words->style);
    const char *pattern = NULL;
    TRY(script_take_schedule(words, 1, &settings.schedule));
    TRY(take_file_name(session, words, &pattern));
    TRY(take_columns(words, NULL, &settings.frame));
    TRY(script_words_end(words));
    TRY(script_require_box(session));
    return driver_dump_add(session, words->id, &settings, pattern);
}

Status script_command_dump_modify(DriverSession *session, ScriptWords *words) {
    const char *id = NULL;
    TRY(script_words_text(words, "the dump's ID", &id));
    DriverDumpSettings settings = default_settings("custom");
    /* Further on in the script, the ID may belong to another dump. */
    if (words->looking_ahead) return modify(words, NULL, &settings);
    DriverDump *dump = (DriverDump *)driver_output_find(session, DRIVER_DUMP, id);
    if (!dump) return BAD_INPUT("there is no dump '%.80s'", id);
    settings = dump->settings;
    TRY(modify(words, session->system, &settings));
    dump->settings = settings;
    return STATUS_OK;
}

Status script_command_undump(DriverSession *session, ScriptWords *words) {
    const char *id = NULL;
    TRY(script_words_text(words, "the dump's ID", &id));
    TRY(script_words_end(words));
    DriverOutput *output = driver_output_find(session, DRIVER_DUMP, id);
    if (!output) return BAD_INPUT("there is no dump '%.80s'", id);
    driver_output_remove(session, output);
    return STATUS_OK;
}

Status script_command_write_dump(DriverSession *session, ScriptWords *words) {
    static const char lacking[] =
        "atom/gz atom/zstd atom/adios atom/mpiio cfg cfg/gz cfg/zstd cfg/uef cfg/mpiio custom/gz "
        "custom/zstd custom/adios custom/mpiio dcd grid grid/vtk h5md image local local/gz "
        "local/zstd molfile movie netcdf netcdf/mpiio vtk xtc xyz/gz xyz/zstd xyz/mpiio yaml";
    const char *pattern = NULL;
    int style = 0;
    TRY(script_words_group(words));
    TRY(script_words_listed(words, "dump style", style_names, lacking, &style));
    DriverDumpSettings settings = default_settings(style_names[style]);
    TRY(take_file_name(session, words, &pattern));
    TRY(take_columns(words, "modify", &settings.frame));
    TRY(script_require_box(session));
    if (script_words_accept(words, "modify")) TRY(modify(words, session->system, &settings));
    TRY(script_words_end(words));
    return driver_dump_write_now(session, &settings, pattern);
}
