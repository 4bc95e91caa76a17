#include "script/language/look_ahead.h"

#include "base/memory.h"
#include "driver/log.h"
#include "formats/text/text.h"
#include "script/language/formula.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OPEN_BRANCHES = 256, MAX_FAULTS = 100 };

/* What all the paths of one search share. */
typedef struct ScriptLookAhead {
    Script *script; /* the real one, which keeps the budget and the list of faults */
    int open_branches;
    Status fault;  /* the first one of the latest path */
    bool costly;   /* the present path's fault would cost a run or a saved result */
    bool harmless; /* some path has no such fault, so the job must not be refused */
    bool partial;  /* some commands went unchecked, which a later search may check */
    bool lost;     /* the next command was unknown somewhere, so any line may run */
    bool shows_rebuilds;
    char *scanned_files;
} ScriptLookAhead;

bool script_look_ahead_is_unknown(const Script *script, const char *text) {
    return script->ahead && strstr(text, SCRIPT_UNKNOWN);
}

/* For when the next command cannot be known. The path ends there, unless it has already met a
 * fault: then it only collects further faults, and reads on. */
static void give_up(Script *script) {
    script->ahead->partial = script->ahead->lost = true;
    script->stopped |= !script->past_fault;
}

/* Adds a line to a text that starts and ends with a newline. Returns whether the line is new. */
static bool add_line(char **lines, const char *line) {
    char *whole = base_format("\n%.*s\n", (int)strcspn(line, "\n"), line);
    const bool is_new = !*lines || !strstr(*lines, whole);
    if (is_new) base_append(lines, "%s", *lines ? whole + 1 : whole);
    free(whole);
    return is_new;
}

/* The search lists only one fault at each place, since a loop may bring another on every pass. */
static void list_fault(const Script *path, const char *message) {
    Script *script = path->ahead->script;
    char *place = base_format("\n%s:%d: ", script_sources_path(&path->sources),
                              script_sources_line(&path->sources));
    const bool is_repeat = !path->scanning && script->faults && strstr(script->faults, place);
    free(place);
    if (is_repeat || script->fault_count == MAX_FAULTS) return;
    if (add_line(&script->faults, message) && ++script->fault_count == MAX_FAULTS)
        add_line(&script->faults, "further faults, which are not listed");
}

/* ---- What a fault costs ---- */

static const char *const costly_commands[] = {"run",           "minimize",   "write_data",
                                              "write_restart", "write_dump", NULL};

static bool prints_to_file(const ScriptWords *words) {
    for (int i = 2; i < words->count; i++)
        if (format_is_among(words->word[i], "file append")) return true;
    return false;
}

/* Whether a run or a saved result is lost if this command is not carried out. A command that has
 * failed may be a misspelling of such a command, or may have led to one. */
static bool is_costly(const Script *script, const char *command, bool failed) {
    char *text = base_format("%s", command);
    ScriptWords words;
    base_status_destroy(script_syntax_split(text, &words));
    const char *name = words.count && words.word[0] ? words.word[0] : "";
    const char *meant = format_text_nearest(name, costly_commands);
    bool costly = meant && (!strcmp(name, meant) || !script_command_find(script, name));
    costly |= failed ? format_is_among(name, "jump next")
                     : !strcmp(name, "print") && prints_to_file(&words);
    for (int i = 3; failed && !strcmp(name, "if") && i < words.count && words.word[i]; i++)
        costly |= is_costly(script, words.word[i], true);
    free(words.word);
    free(text);
    return costly;
}

void script_look_ahead_note(Script *script, const char *command, bool failed) {
    script->ahead->shows_rebuilds |=
        strstr(command, "nbuild") || strstr(command, "ndanger") || strstr(command, "write_dump") ||
        script_formula_reads_positions(command) || script_formula_reads_atom_positions(command);
    if (!script->scanning && !script->stopped && (failed || script->past_fault))
        script->ahead->costly |= is_costly(script, command, failed);
}

/* Atoms are wrapped into the box, or lost from it, only at a rebuild. So a command that goes by
 * where they are shows when the last one was. */
static const struct {
    const char *commands;
    const char *words; /* of which it must have one, or NULL */
    bool acts_once;    /* so that it shows nothing before the first run */
} users_of_positions[] = {
    {"displace_atoms change_box", NULL, true},
    {"group set delete_atoms velocity", "region ramp geom type/fraction x y z", true},
    {"fix compute", "region temp/region reduce/region plane pbc deform", false},
    {"compute", "x y z xs ys zs ix iy iz", false},
    {"thermo_modify", "lost", false}};

static void note_use_of_positions(Script *script, const ScriptCommandRow *row,
                                  const ScriptWords *words) {
    const bool names_axes = words->style && !strcmp(words->style, "chunk/atom");
    for (int k = 0; k < BASE_LENGTH(users_of_positions); k++) {
        const char *telling = users_of_positions[k].words;
        if (names_axes && telling && format_is_among("xs", telling)) continue;
        if (!format_is_among(row->name, users_of_positions[k].commands) ||
            (users_of_positions[k].acts_once && !script->follows_run))
            continue;
        for (int i = 1; i < words->count; i++)
            script->ahead->shows_rebuilds |= !telling || format_is_among(words->word[i], telling);
    }
    if (row->kind == SCRIPT_RUNS) script->follows_run = true;
    if (!strcmp(row->name, "clear")) script->follows_run = false;
}

/* ---- Paths ---- */

/* A copy of the session with an interpreter of its own. */
static DriverSession path_create(const DriverSession *session, ScriptLookAhead *search) {
    DriverSession path = *session;
    Script *script = path.script = BASE_NEW(Script, 1);
    *script = *session->script;
    script->sources = script_sources_copy(&script->sources);
    script->variables = script_variables_copy(&script->variables);
    if (script->later_folder) script->later_folder = base_format("%s", script->later_folder);
    script->ahead = search;
    script->echo = 0;
    int64_t words = 0;
    for (int i = 0; i < script->variables.count; i++)
        words += 1 + script->variables.list[i].text_count;
    search->script->budget -= words / 32; /* copying so many takes as long as a command */
    return path;
}

static void path_destroy(DriverSession *path) {
    script_sources_destroy(&path->script->sources);
    script_variables_destroy(&path->script->variables);
    free(path->script->later_folder);
    free(path->script);
}

/* Runs a path until only `depth` sources are left, and lists its faults. Returns the first. */
static Status follow(DriverSession *path, int depth) {
    Script *script = path->script;
    ScriptLookAhead *search = script->ahead;
    Status first = STATUS_OK;
    while (!script->stopped && script->sources.count > depth) {
        if (!script->scanning && search->script->budget-- <= 0) {
            search->partial = search->lost = true;
            break;
        }
        if (!script->past_fault) search->costly = false;
        path->files->later_folder = script->later_folder;
        Status fault = script_step(path);
        path->files->later_folder = NULL;
        if (!fault) continue;
        if (strstr(fault->message, SCRIPT_UNKNOWN)) { /* it may only be due to an unknown value */
            give_up(script);
        } else {
            list_fault(script, fault->message);
            if (!script->past_fault) first = base_fail(fault->code, "%s", fault->message);
            script->past_fault = true;
        }
        base_status_destroy(fault);
    }
    return first;
}

static void follow_to_end(DriverSession *path) {
    ScriptLookAhead *search = path->script->ahead;
    Status fault = follow(path, 0);
    search->harmless |= !fault || !search->costly;
    base_status_destroy(search->fault);
    search->fault = fault;
}

/* Whether any of the commands could change which others run, with what words or in what folder. */
static bool may_control(const Script *script, int count, char *const *commands) {
    bool controls = false;
    for (int i = 0; i < count && !controls; i++) {
        const char *command = commands[i] + strspn(commands[i], FORMAT_BLANKS);
        char *name = base_format("%.*s", (int)strcspn(command, FORMAT_BLANKS), command);
        const ScriptCommandRow *row = script_command_find(script, name);
        controls = row ? row->kind == SCRIPT_CONTROLS || row->kind == SCRIPT_ARRANGES
                       : strpbrk(name, "$'\"" SCRIPT_UNKNOWN) != NULL;
        free(name);
    }
    return controls;
}

void script_look_ahead_branch(DriverSession *session, int count, char *const *commands) {
    Script *script = session->script;
    ScriptLookAhead *search = script->ahead;
    search->partial = true;
    DriverSession path = path_create(session, search);
    Status no_room = script_sources_push_branch(&path.script->sources, count, commands);
    const bool is_decided = script->past_fault ? search->costly : search->harmless;
    const bool is_too_deep = ++search->open_branches > MAX_OPEN_BRANCHES || no_room;
    const bool controls = may_control(script, count, commands);
    search->lost |= is_too_deep || (is_decided && controls);
    if (is_too_deep)
        search->harmless |= !script->past_fault;
    else if (script->scanning || is_decided || !controls)
        base_status_destroy(follow(&path, script->sources.count)); /* only the branch itself */
    else if (script->past_fault)
        base_status_destroy(follow(&path, 0));
    else
        follow_to_end(&path);
    search->open_branches--;
    if (!script->past_fault) search->costly = false;
    script->would_have_written |= path.script->would_have_written;
    session->files->later_folder = script->later_folder;
    if (script->scanning && path.script->later_folder != NULL && !*path.script->later_folder)
        script_look_ahead_enter(session, SCRIPT_UNKNOWN);
    base_status_destroy(no_room);
    path_destroy(&path);
}

/* Queues the commands of `run N every M "A" "B"`. Once is enough, unless they control flow. */
static Status push_commands_of_run(Script *script, const ScriptWords *words) {
    int first = 3;
    while (first < words->count && strcmp(words->word[first - 2], "every") != 0) first++;
    if (first >= words->count || !strcmp(words->word[first], "NULL")) return STATUS_OK;
    if (may_control(script, words->count - first, words->word + first)) give_up(script);
    char *const rest_of_run[] = {(char *)"run 0"}; /* a fault in them costs the rest of the run */
    TRY(script_sources_push_branch(&script->sources, 1, rest_of_run));
    return script_sources_push_branch(&script->sources, words->count - first, words->word + first);
}

/* The scan takes every branch and no loop, so it cannot tell where any `cd` leads. */
void script_look_ahead_enter(DriverSession *session, const char *folder) {
    Script *script = session->script;
    const bool is_known = !script->scanning && !script_look_ahead_is_unknown(script, folder);
    char *located = is_known ? format_files_locate(session->files, folder) : NULL;
    free(script->later_folder);
    script->later_folder = located ? format_files_real_name(located) : base_format("%s", "");
    session->files->later_folder = script->later_folder;
    script->ahead->partial |= !located;
    free(located);
}

/* A file may be one that is yet to be written, so its absence is never a reason to refuse. */
Status script_look_ahead_load(DriverSession *session, const char *path, ScriptText **text) {
    Script *script = session->script;
    const bool reads = script->scanning ? add_line(&script->ahead->scanned_files, path)
                                        : !script->would_have_written;
    Status status = STATUS_OK;
    char *located = format_files_locate(session->files, path);
    if (reads && format_files_is_fixed_text(session->files, path))
        status = script_source_cache_load(script->files, session->system->comm, located, text);
    free(located);
    if (!*text) give_up(script);
    if (!script->would_have_written) return status;
    base_status_destroy(status);
    return STATUS_OK;
}

/* ---- Commands ---- */

/* Unknown text does no harm in a condition, or as a value to store or print. Anywhere else, it
 * makes the effect of the command unknown. */
static bool has_unknown_word(const Script *script, const ScriptCommandRow *row,
                             const ScriptWords *words) {
    bool stores = !strcmp(row->name, "variable") && words->count == 4 &&
                  format_is_among(words->word[2], "equal atom string index");
    for (int i = 1; i < words->count; i++) {
        bool is_condition =
            !strcmp(row->name, "if") && (i == 1 || !strcmp(words->word[i - 1], "elif"));
        bool is_value = (stores && i == 3) || (row->kind == SCRIPT_PRINTS && i == 1);
        if (!is_condition && !is_value && script_look_ahead_is_unknown(script, words->word[i]))
            return true;
    }
    return false;
}

/* Thermo columns and fixes evaluate variables during a run, so those are checked at the next run.
 * Any unfix is taken to end the fixes' reading, which errs on the side of not refusing. */
enum { READ_BY_THERMO = 1, READ_BY_FIX = 2 };

/* Marks the variables that a word names as v_name or ${name}. */
static void mark_read(ScriptVariables *variables, const char *word, int reader) {
    for (const char *at = word; at; at = strchr(at + 1, '$')) {
        if (strncmp(at, "v_", 2) != 0 && strncmp(at, "${", 2) != 0) continue;
        char *name = base_format("%.*s", (int)format_text_scan_name(at + 2), at + 2);
        ScriptVariable *variable = script_variables_find(variables, name);
        if (variable) variable->readers |= reader;
        free(name);
    }
}

static void note_readers(Script *script, const char *command, const ScriptWords *words) {
    ScriptVariables *variables = &script->variables;
    int ended = (format_is_among(command, "thermo_style clear") ? READ_BY_THERMO : 0) |
                (format_is_among(command, "unfix clear") ? READ_BY_FIX : 0);
    if (ended) script->ahead->script->budget -= variables->count / 64;
    for (int i = 0; ended && i < variables->count; i++) variables->list[i].readers &= ~ended;
    if (!format_is_among(command, "thermo_style fix")) return;
    for (int i = words->next; i < words->count; i++)
        if (*words->word[i])
            mark_read(variables, words->word[i], ended ? READ_BY_THERMO : READ_BY_FIX);
}

static Status check_read_variables(DriverSession *session) {
    const ScriptVariables *variables = &session->script->variables;
    session->script->ahead->script->budget -= variables->count / 64;
    for (int i = 0; i < variables->count; i++) {
        const ScriptVariable *variable = &variables->list[i];
        char *text = NULL;
        if (!variable->readers) continue;
        TRY(variable->style == SCRIPT_VARIABLE_ATOM
                ? script_atom_variable(session, variable->name, &(MdAtomColumn){0})
                : script_variable_text(session, variable->name, &text));
        free(text);
    }
    return STATUS_OK;
}

/* The scan reads every included file, but takes no jump, does not quit and keeps no variable. */
static Status scan_control_command(DriverSession *session, const ScriptCommandRow *row,
                                   ScriptWords *words) {
    if (format_is_among(row->name, "next quit")) return STATUS_OK;
    if (!strcmp(row->name, "jump")) {
        if (words->count < 2 || !strcmp(words->word[1], "SELF")) return STATUS_OK;
        words->count = 2;
        return script_call(script_command_find(session->script, "include")->function, session,
                           words);
    }
    Status status = script_call(row->function, session, words);
    ScriptVariables *variables = &session->script->variables;
    if (variables->count) script_variables_remove(variables, variables->list);
    return status;
}

Status script_look_ahead_command(DriverSession *session, const ScriptCommandRow *row,
                                 ScriptWords *words) {
    Script *script = session->script;
    ScriptLookAhead *search = script->ahead;
    const bool hidden = has_unknown_word(script, row, words);
    if (row->kind == SCRIPT_CONTROLS || row->kind == SCRIPT_PRINTS) {
        if (!hidden)
            return (script->scanning ? scan_control_command(session, row, words)
                                     : script_call(row->function, session, words));
        if (row->kind == SCRIPT_PRINTS)
            script->would_have_written = true;
        else
            give_up(script);
        return STATUS_OK;
    }
    search->partial |= hidden;
    if (row->kind == SCRIPT_ARRANGES) return script_call(row->function, session, words);
    /* Refusing a later run would lose the earlier runs, whose result this command saves. */
    if (script->has_looked && !script->past_fault && !strncmp(row->name, "write_", 6))
        search->harmless = true;
    note_readers(script, row->name, words);
    note_use_of_positions(script, row, words);
    if (row->kind == SCRIPT_RUNS) TRY(check_read_variables(session));
    words->looking_ahead = true;
    Status status = script_call(row->function, session, words);
    if (status && words->at_fault && !strstr(status->message, SCRIPT_UNKNOWN)) return status;
    base_status_destroy(status);
    return row->kind == SCRIPT_RUNS ? push_commands_of_run(script, words) : STATUS_OK;
}

/* ---- The two passes ---- */

/* If the search was not `lost`, it has seen every line that can run. The scan then ignores the
 * files that other lines name. */
static void scan(DriverSession *session, bool lost) {
    ScriptLookAhead search = {.script = session->script};
    Script script = {.commands = session->script->commands,
                     .input = session->script->input,
                     .input_path = session->script->input_path,
                     .files = session->script->files,
                     .world = session->script->world,
                     .ahead = &search,
                     .scanning = true,
                     .past_fault = true};
    DriverSession path = *session;
    path.script = &script;
    const char *first_folder = session->script->first_folder;
    if (first_folder) script.later_folder = base_format("%s", first_folder);
    add_line(&search.scanned_files, session->script->input->path);
    base_status_destroy(script_sources_push(&script.sources, session->script->input));
    session->files->ignores_later = !lost;
    base_status_destroy(follow(&path, 0));
    session->files->ignores_later = false;
    session->shows_rebuilds |= search.shows_rebuilds;
    script_variables_destroy(&script.variables);
    free(script.later_folder);
    free(search.scanned_files);
}

/* Appends the listed faults, from byte `from` on, to a failure. Without one, warns of them. */
static void report_faults(DriverSession *session, size_t from, Status failure) {
    const char *line = session->script->faults ? session->script->faults + from : "";
    const char *heading = "\nThe script has other faults:";
    for (int length = 0; *line; line += length + 1) {
        length = (int)strcspn(line, "\n");
        if (!failure) {
            driver_log_warn(session->log, "the job will stop if it reaches %.*s", length, line);
        } else if (strncmp(line, failure->message, (size_t)length) != 0) {
            base_append(&failure->message, "%s\n  %.*s", heading, length, line);
            heading = "";
        }
    }
}

Status script_look_ahead(DriverSession *session, const ScriptWords *words) {
    Script *script = session->script;
    if (script->checked_to_end || script->budget <= 0) return STATUS_OK;
    const size_t reported = script->faults ? strlen(script->faults) : 1;
    ScriptLookAhead search = {.script = script};
    DriverSession path = path_create(session, &search);
    path.script->follows_run = true;
    base_status_destroy(push_commands_of_run(path.script, words));
    follow_to_end(&path);
    path_destroy(&path);
    session->shows_rebuilds |= search.shows_rebuilds;
    if (!script->has_looked) scan(session, search.lost);
    script->has_looked = true;
    script->checked_to_end = !search.partial;
    if (search.harmless) base_status_destroy(search.fault);
    Status refusal = search.harmless ? STATUS_OK : search.fault;
    report_faults(session, reported, refusal);
    return refusal;
}

void script_look_ahead_complete(DriverSession *session, Status failure) {
    Script *script = session->script;
    if (script->has_looked) return;
    ScriptLookAhead search = {.script = script};
    DriverSession path = path_create(session, &search);
    path.script->past_fault = true;
    script->budget = SCRIPT_FIRST_BUDGET;
    base_status_destroy(follow(&path, 0));
    path_destroy(&path);
    scan(session, search.lost);
    report_faults(session, 1, failure);
}
