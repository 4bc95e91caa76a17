/* dump, dump_modify, undump and write_dump. */
#include "script/commands/commands.h"

#include "driver/dump.h"
#include "driver/values.h"
#include "formats/gzip.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The first are in the order of FormatDumpStyle, and the others follow it again. */
static const char *const style_names[] = {"atom",    "custom",    "cfg",    "xyz",    "extxyz",
                                          "atom/gz", "custom/gz", "cfg/gz", "xyz/gz", NULL};
enum { PLAIN_STYLES = FORMAT_DUMP_EXTXYZ + 1 };

enum {
    ATOM = 1 << FORMAT_DUMP_ATOM,
    CUSTOM = 1 << FORMAT_DUMP_CUSTOM,
    CFG = 1 << FORMAT_DUMP_CFG,
    XYZ = 1 << FORMAT_DUMP_XYZ,
    EXTXYZ = 1 << FORMAT_DUMP_EXTXYZ,
    ALL = ATOM | CUSTOM | CFG | XYZ | EXTXYZ
};
enum { ELEMENT, FORMAT, SORT, EVERY, DELAY, THRESH, REGION, LEVEL, PAD };

#define FLAG(member) offsetof(DriverDumpSettings, member)

/* The keywords of dump_modify. */
static const struct {
    const char *name;
    int styles;  /* to which it applies */
    size_t flag; /* where its yes or no goes, if anywhere */
} keywords[] = {
    [ELEMENT] = {"element", ALL & ~ATOM, 0},
    [FORMAT] = {"format", ALL, 0},
    [SORT] = {"sort", ALL, 0},
    [EVERY] = {"every", ALL, 0},
    [DELAY] = {"delay", ALL, 0},
    [THRESH] = {"thresh", CUSTOM | CFG, 0},
    [REGION] = {"region", CUSTOM | CFG, 0},
    [LEVEL] = {"compression_level", ALL, 0},
    [PAD] = {"pad", ALL, 0},
    /* These three change nothing, since all ranks write each frame as soon as they can. */
    {"flush", ALL, 0},
    {"buffer", ALL, 0},
    {"balance", ALL, 0},
    {"append", ALL, FLAG(append)},
    {"first", ALL, FLAG(first)},
    {"header", ALL, FLAG(frame.header)},
    {"pbc", ALL, FLAG(frame.pbc)},
    {"time", ALL & ~CFG, FLAG(frame.time)},
    {"units", ATOM | CUSTOM, FLAG(frame.units)},
    {"scale", ATOM, FLAG(frame.scale)},
    {"image", ATOM | EXTXYZ, FLAG(frame.image)},
    {"unwrap", XYZ | EXTXYZ, FLAG(frame.unwrap)},
    {"vel", EXTXYZ, FLAG(frame.vel)},
    {"forces", EXTXYZ, FLAG(frame.forces)},
    {"mass", EXTXYZ, FLAG(frame.mass)},
};

static const char lacking_keywords[] =
    "at checksum colname every/time fileper label maxfiles nfile precision "
    "refresh sfactor skip tfactor thermo triclinic/general types";

static bool is_keyword(const char *word) {
    for (int k = 0; k < BASE_LENGTH(keywords); k++)
        if (strcmp(word, keywords[k].name) == 0) return true;
    return format_is_among(word, lacking_keywords);
}

static void copy_word(ScriptWords *words, FormatDumpWord to, const char *word) {
    for (const char *letter = word; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            script_words_reject(words, "a name or format holds a control character");
    if (!*word || snprintf(to, FORMAT_DUMP_WORD_BYTES, "%s", word) >= FORMAT_DUMP_WORD_BYTES)
        script_words_reject(words, "'%.80s' must have 1 to %d characters", word,
                            FORMAT_DUMP_WORD_BYTES - 1);
}

/* In the functions below, `system` is NULL during look-ahead, when nothing is known of the dump.
 * They then find only what is wrong for any dump. */

static void take_elements(ScriptWords *words, const MdSystem *system, FormatDumpSettings *frame) {
    int count = 0;
    for (; script_words_left(words) && !is_keyword(script_words_peek(words)); count++) {
        const char *name = script_take_text(words, "the element");
        if (strchr(name, ' '))
            script_words_reject(words, "the element '%.80s' must be one word", name);
        if (count < MD_MAX_TYPES) copy_word(words, frame->elements[count], name);
    }
    if (system && count != system->type_count)
        script_words_reject(words, "'element' needs a name for each of the %d atom types, not %d",
                            system->type_count, count);
}

static void take_line_format(ScriptWords *words, FormatDumpSettings *frame) {
    char *line = base_format("%s", script_take_text(words, "the format")), *cursor = line;
    memset(frame->formats.line, 0, sizeof frame->formats.line);
    int count = 0;
    for (const char *field = NULL;
         count < FORMAT_MAX_COLUMNS && (field = format_text_next_word(&cursor)); count++)
        copy_word(words, frame->formats.line[count], field);
    free(line);
    /* The other styles' columns can still change. */
    const int needed = frame->custom.count ? frame->custom.count : 4;
    if (count < needed)
        script_words_reject(words, "the line's format has %d fields for %d columns", count, needed);
}

/* The index of a column, which the user counts from the left, or from the right if negative. */
static int take_column_index(ScriptWords *words, int count) {
    const int number = script_take_int(
        words, "the word after 'format' (line, int, float, none or a column)", -count, count);
    if (number) return number > 0 ? number - 1 : count + number;
    script_words_reject(words, "columns are counted from 1");
    return 0;
}

static void take_format(ScriptWords *words, const MdSystem *system, FormatDumpSettings *frame) {
    FormatDumpFormats *formats = &frame->formats;
    if (script_words_accept(words, "line")) {
        take_line_format(words, frame);
    } else if (script_words_accept(words, "none")) {
        memset(formats, 0, sizeof *formats);
    } else {
        const int count = system ? format_dump_columns(frame).count : FORMAT_MAX_COLUMNS;
        char *target = script_words_accept(words, "int") ? formats->integer
                       : script_words_accept(words, "float")
                           ? formats->real
                           : formats->own[take_column_index(words, count)];
        copy_word(words, target, script_take_text(words, "the format"));
    }
}

static void take_sort(ScriptWords *words, const MdSystem *system, FormatDumpSettings *frame) {
    frame->sort = !script_words_accept(words, "off");
    if (!frame->sort || script_words_accept(words, "id")) return;
    const int number = script_take_int(words, "the word after 'sort' (id, off or a column)",
                                       -FORMAT_MAX_COLUMNS, FORMAT_MAX_COLUMNS);
    const FormatColumns columns = format_dump_columns(frame);
    const bool is_id = number > 0 && number <= columns.count &&
                       columns.column[number - 1].quantity == FORMAT_COLUMN_ID;
    if (!is_id && (system || number <= 0))
        script_words_refuse(words, "sorting by anything but rising id ('sort %d')", number);
}

static bool is_named(const char *word) {
    return driver_is_compute_or_fix(word) || strncmp(word, "v_", 2) == 0;
}

static FormatColumn named_column(ScriptWords *words, const char *name) {
    FormatColumn column = {.quantity = FORMAT_COLUMN_NAMED};
    copy_word(words, column.name, name);
    return column;
}

static FormatColumn take_column(ScriptWords *words) {
    static const char lacking[] = "mol proc procp1 typelabel q mux muy muz mu radius diameter "
                                  "omegax omegay omegaz angmomx angmomy angmomz tqx tqy tqz";
    const char *word = script_words_peek(words);
    if (is_named(word)) return named_column(words, script_take_text(words, "the column"));
    if (strchr(word, '_')) script_words_refuse(words, "the per-atom value '%s'", word);
    const char *names[FORMAT_MAX_COLUMNS + 1] = {NULL};
    for (int c = 0; *format_column_table[c].name; c++) names[c] = format_column_table[c].name;
    return format_column_table[script_take_listed(words, "column", names, lacking)];
}

static void take_threshold(ScriptWords *words, FormatDumpSettings *frame) {
    if (script_words_accept(words, "none")) {
        frame->threshold_count = 0;
        return;
    }
    FormatThreshold threshold = {.column = take_column(words)};
    if (threshold.column.quantity == FORMAT_COLUMN_ELEMENT)
        script_words_reject(words, "an element is no number: compare 'type'");
    threshold.comparison =
        (FormatComparison)script_take_keyword(words, "comparison", "< <= > >= == != |^", NULL);
    if (script_words_accept(words, "LAST")) script_words_refuse(words, "the threshold 'LAST'");
    threshold.value = script_take_double(words, "the threshold");
    if (frame->threshold_count < FORMAT_MAX_THRESHOLDS)
        frame->thresholds[frame->threshold_count++] = threshold;
    else
        script_words_reject(
            words, "a dump has at most %d thresholds; 'thresh none' drops the earlier ones",
            FORMAT_MAX_THRESHOLDS);
}

static void take_region(ScriptWords *words, DriverDumpSettings *settings) {
    *settings->region = '\0';
    if (!script_words_accept(words, "none"))
        copy_word(words, settings->region, script_take_text(words, "the region"));
}

/* Takes one keyword of dump_modify with its values. */
static void take_keyword(ScriptWords *words, const MdSystem *system, DriverDumpSettings *settings) {
    FormatDumpSettings *frame = &settings->frame;
    const char *names[BASE_LENGTH(keywords) + 1] = {NULL};
    for (int k = 0; k < BASE_LENGTH(keywords); k++) names[k] = keywords[k].name;
    const int k = script_take_listed(words, "keyword", names, lacking_keywords);
    if (system && !(keywords[k].styles >> frame->style & 1))
        script_words_reject(words, "'%s' does not apply to a dump of style %s", names[k],
                            style_names[frame->style]);
    if (k == ELEMENT) take_elements(words, system, frame);
    if (k == FORMAT) take_format(words, system, frame);
    if (k == SORT) take_sort(words, system, frame);
    if (k == EVERY) settings->schedule = script_take_schedule(words, 1);
    if (k == DELAY) settings->delay = script_take_long(words, "the delay", INT64_MIN, INT64_MAX);
    if (k == THRESH) take_threshold(words, frame);
    if (k == REGION) take_region(words, settings);
    if (k == LEVEL) frame->compression_level = script_take_int(words, "the level", 0, 9);
    if (k == PAD) settings->pad = script_take_int(words, "the padding", 0, FORMAT_MAX_PRINTF_WIDTH);
    if (keywords[k].flag)
        *(bool *)((char *)settings + keywords[k].flag) = script_take_yes_no(words, names[k]);
    else if (k > PAD)
        script_take_yes_no(words, "the setting");
}

static Status modify(ScriptWords *words, const MdSystem *system, DriverDumpSettings *settings) {
    do take_keyword(words, system, settings);
    while (script_words_left(words));
    TRY(script_words_end(words));
    return format_dump_check_formats(&settings->frame);
}

/* ---- The commands ---- */

static DriverDumpSettings default_settings(int style) {
    return (DriverDumpSettings){.frame = {.style = (FormatDumpStyle)style,
                                          .compression_level = FORMAT_GZIP_LEVEL,
                                          .sort = style >= FORMAT_DUMP_XYZ,
                                          .header = true,
                                          .scale = true,
                                          .vel = true,
                                          .forces = true}};
}

static void add_column(ScriptWords *words, FormatColumns *columns, FormatColumn column) {
    if (columns->count < FORMAT_MAX_COLUMNS)
        columns->column[columns->count++] = column;
    else
        script_words_reject(words, "a dump has at most %d columns", FORMAT_MAX_COLUMNS);
}

/* Takes at least one column, up to the last word or to write_dump's `modify`. */
static void take_columns(DriverSession *session, ScriptWords *words, FormatColumns *columns) {
    do {
        if (words->looking_ahead || !is_named(script_words_peek(words))) {
            add_column(words, columns, take_column(words));
            continue;
        }
        DriverNames names = {0};
        script_words_fail(
            words, driver_names_expand(session, script_take_text(words, "the column"), &names));
        for (int k = 0; k < names.count; k++)
            add_column(words, columns, named_column(words, names.name[k]));
        driver_names_destroy(&names);
    } while (script_words_left(words) &&
             (words->id || strcmp(script_words_peek(words), "modify") != 0));
}

/* Takes the file's name, whose ending chooses the encoding as in LAMMPS, and any columns. `style`
 * counts in style_names. */
static const char *take_file_and_columns(DriverSession *session, ScriptWords *words, int style,
                                         FormatDumpSettings *frame) {
    const bool is_periodic = words->id; /* write_dump has none */
    const char *pattern = (is_periodic ? script_take_run_output : script_take_output)(
        words, session->files, FORMAT_FILE_DUMP);
    const char *ending = strrchr(pattern, '.');
    if (ending && !strcmp(ending, ".zst"))
        script_words_refuse(words, "a dump whose name ends in '%s'", ending);
    frame->is_gzip = script_ends_in_gz(words, pattern);
    if (style >= PLAIN_STYLES && !frame->is_gzip)
        script_words_reject(words, "the file of a dump %s must end in .gz", style_names[style]);
    if (frame->style == FORMAT_DUMP_CUSTOM || frame->style == FORMAT_DUMP_CFG)
        take_columns(session, words, &frame->custom);
    frame->is_binary = ending && format_is_among(ending, ".bin .lammpsbin");
    if (frame->is_binary) script_words_fail(words, format_dump_check_binary(frame));
    if (frame->style != FORMAT_DUMP_CFG) return pattern;
    script_words_fail(words, format_dump_check_cfg(&frame->custom));
    if (is_periodic && !strchr(pattern, '*'))
        script_words_reject(words,
                            "a cfg file holds one frame, so its name needs a '*' for the step");
    return pattern;
}

Status script_command_dump(DriverSession *session, ScriptWords *words) {
    int style = 0;
    while (style_names[style + 1] && strcmp(words->style, style_names[style]) != 0) style++;
    DriverDumpSettings settings = default_settings(style % PLAIN_STYLES);
    settings.frame.group = words->group;
    settings.schedule = script_take_schedule(words, 1);
    const char *pattern = take_file_and_columns(session, words, style, &settings.frame);
    TRY(script_words_end(words));
    TRY(script_require_box(session));
    TRY(driver_dump_check(session, &settings));
    return driver_dump_add(session, words->id, &settings, pattern);
}

Status script_command_dump_modify(DriverSession *session, ScriptWords *words) {
    const char *id = script_take_text(words, "the dump's ID");
    DriverDumpSettings settings = default_settings(FORMAT_DUMP_CUSTOM);
    /* Further on in the script, the ID may belong to another dump. */
    if (words->looking_ahead) return modify(words, NULL, &settings);
    DriverDump *dump = (DriverDump *)driver_output_find(session, DRIVER_DUMP, id);
    if (!dump) return BAD_INPUT("there is no dump '%.80s'", id);
    settings = dump->settings;
    TRY(modify(words, session->system, &settings));
    TRY(driver_dump_check(session, &settings));
    dump->settings = settings;
    return STATUS_OK;
}

Status script_command_undump(DriverSession *session, ScriptWords *words) {
    const char *id = script_take_text(words, "the dump's ID");
    TRY(script_words_end(words));
    DriverOutput *output = driver_output_find(session, DRIVER_DUMP, id);
    if (!output) return BAD_INPUT("there is no dump '%.80s'", id);
    driver_output_remove(session, output);
    return STATUS_OK;
}

Status script_command_write_dump(DriverSession *session, ScriptWords *words) {
    static const char lacking[] =
        "atom/zstd atom/adios atom/mpiio cfg/zstd cfg/uef cfg/mpiio "
        "custom/zstd custom/adios custom/mpiio dcd grid grid/vtk h5md image local local/gz "
        "local/zstd molfile movie netcdf netcdf/mpiio vtk xtc xyz/zstd xyz/mpiio yaml";
    const char *group = script_take_text(words, "the group");
    const int style = script_take_listed(words, "dump style", style_names, lacking);
    DriverDumpSettings settings = default_settings(style % PLAIN_STYLES);
    const char *pattern = take_file_and_columns(session, words, style, &settings.frame);
    TRY(script_require_box(session));
    if (script_words_accept(words, "modify")) TRY(modify(words, session->system, &settings));
    TRY(script_words_end(words));
    TRY(md_group_find(&session->system->groups, group, &settings.frame.group));
    return driver_dump_write_now(session, &settings, pattern);
}
