#include "script/commands/table.h"

#include "base/memory.h"
#include "formats/text/text.h"
#include "md/force/two_body.h"
#include "md/pair/styles.h"
#include "script/commands/arguments.h"
#include "script/commands/commands.h"
#include "script/language/script.h"

#include <stdlib.h>
#include <string.h>

#define ROW(name, kind, usage) \
    { #name, NULL, script_command_##name, SCRIPT_COMMAND_##kind, usage, NULL }
#define STYLE(name, style, function, kind, usage) \
    { #name, style, script_command_##function, SCRIPT_COMMAND_##kind, usage, NULL }

#define STYLES(name, kind) \
    { #name, NULL, script_command_##name, SCRIPT_COMMAND_##kind, NULL, name##_syntax }

static const MdSyntax *pair_style_syntax(int index) {
    return (const MdSyntax *)md_pair_styles[index];
}

static const MdSyntax *fix_syntax(int index) {
    return (const MdSyntax *)md_fix_styles[index];
}

static const MdSyntax *compute_syntax(int index) {
    return (const MdSyntax *)md_compute_styles[index];
}

/* The styles of one command are next to each other. */
static const ScriptCommandRow table[] = {
    ROW(variable, STEERS, "NAME index|loop|equal|string|format|getenv|delete ..."),
    ROW(next, STEERS, "NAME..."),
    ROW(if, STEERS, "CONDITION then COMMAND... [elif CONDITION COMMAND...] [else COMMAND...]"),
    ROW(include, STEERS, "FILE"),
    ROW(label, STEERS, "NAME"),
    ROW(jump, STEERS, "FILE|SELF [LABEL]"),
    ROW(print, PRINTS, "TEXT [file FILE] [append FILE] [screen yes|no]"),
    ROW(echo, OBSERVES, "none|screen|log|both"),
    ROW(log, OBSERVES, "FILE|none [append]"),
    ROW(clear, ACTS, ""),
    ROW(quit, STEERS, "[STATUS]"),

    ROW(units, ACTS, "lj|metal|real"),
    ROW(atom_style, ACTS, "atomic"),
    ROW(atom_modify, ACTS, "[id yes] [map yes|array|hash] [sort EVERY SIZE]"),
    ROW(dimension, ACTS, "3"),
    ROW(boundary, ACTS, "p p p"),
    ROW(newton, ACTS, "on|off [on|off]"),
    ROW(processors, ACTS, "PX|* PY|* PZ|* [grid onelevel] [map cart|xyz]"),
    ROW(comm_modify, ACTS, "[mode single] [cutoff R] [vel yes|no]"),
    ROW(package, ACTS, "gpu|intel|kokkos|omp ..."),
    ROW(suffix, ACTS, "on|off|gpu|intel|kk|omp|opt|hybrid ..."),

    ROW(lattice, OBSERVES, "none|sc|bcc|fcc|hcp|diamond|custom SCALE ..."),
    ROW(region, OBSERVES, "ID block|sphere|delete ..."),
    ROW(create_box, ACTS, "TYPES REGION"),
    ROW(create_atoms, ACTS, "TYPE box|region|single|random ..."),
    ROW(mass, ACTS, "TYPES MASS"),
    ROW(velocity, ACTS, "all create|scale|set|zero ..."),
    ROW(set, ACTS, "atom|type|group|region ID type|type/fraction ..."),
    ROW(replicate, ACTS, "NX NY NZ"),
    ROW(read_data, ACTS, "FILE [nocoeff] [extra/atom/types N]"),
    ROW(write_data, OBSERVES, "FILE [pair ii|ij] [nocoeff]"),

    STYLES(pair_style, ACTS),
    ROW(pair_coeff, ACTS, "TYPES TYPES (COEFFICIENT... [CUTOFF] | FILE [ELEMENT...])"),
    ROW(pair_modify, ACTS, "[mix geometric|arithmetic|sixthpower] [shift yes|no] [tail yes|no]"),
    ROW(neighbor, ACTS, "SKIN bin|nsq|multi"),
    ROW(neigh_modify, ACTS, "[every N] [delay N] [check yes|no] ..."),

    STYLES(fix, ACTS),
    STYLE(fix, "ave/time", fix_ave_time, ACTS, "EVERY REPEAT FREQUENCY VALUE... ..."),
    STYLE(fix, "print", fix_print, ACTS, "EVERY TEXT ..."),
    ROW(fix_modify, ACTS, "ID [temp COMPUTE] [press COMPUTE]"),
    ROW(unfix, ACTS, "ID"),
    STYLES(compute, OBSERVES),
    ROW(uncompute, OBSERVES, "ID"),

    ROW(timestep, ACTS, "LENGTH"),
    ROW(reset_timestep, ACTS, "STEP [time TIME]"),
    ROW(run_style, ACTS, "verlet"),
    ROW(run, STEPS, "STEPS [upto] [start STEP] [stop STEP] [pre|post yes|no] [every N COMMAND...]"),
    ROW(minimize, STEPS, "ENERGY_TOLERANCE FORCE_TOLERANCE ITERATIONS EVALUATIONS"),
    ROW(min_style, OBSERVES, "STYLE"),
    ROW(min_modify, OBSERVES, "KEYWORD VALUE..."),
    ROW(thermo, OBSERVES, "EVERY|v_NAME"),
    ROW(thermo_style, OBSERVES, "one | multi | custom KEYWORD..."),
    ROW(thermo_modify, OBSERVES, "[norm yes|no] [format ...] [flush yes|no] ..."),

    STYLE(dump, "atom", dump, OBSERVES, "EVERY FILE"),
    STYLE(dump, "custom", dump, OBSERVES, "EVERY FILE COLUMN..."),
    STYLE(dump, "xyz", dump, OBSERVES, "EVERY FILE"),
    STYLE(dump, "extxyz", dump, OBSERVES, "EVERY FILE"),
    ROW(dump_modify, OBSERVES, "ID [sort ...] [format ...] [element NAME...] ..."),
    ROW(undump, OBSERVES, "ID"),
    ROW(write_dump, OBSERVES, "all STYLE FILE [COLUMN...] [modify ...]"),
    ROW(restart, OBSERVES, "EVERY FILE [FILE]"),
    ROW(write_restart, OBSERVES, "FILE"),
    ROW(read_restart, ACTS, "FILE"),
};

enum { ROWS = BASE_LENGTH(table), MOST_STYLES = 256 /* of one command */ };

/* The other commands of LAMMPS, which are refused as such and not taken for slips. */
static const char lacking[] =
    "angle_coeff angle_style angle_write balance bond_coeff bond_style bond_write box change_box "
    "comm_style compute_modify create_bonds delete_atoms delete_bonds dielectric "
    "dihedral_coeff dihedral_style dihedral_write displace_atoms dynamical_matrix fitpod "
    "geturl group group2ndx hyper improper_coeff improper_style info kim kim_init kim_interactions "
    "kim_param kim_property kim_query kspace_modify kspace_style labelmap mdi message molecule "
    "ndx2group neb neb/spin pair_write partition plugin prd python read_dump region2vmd rerun "
    "reset_atom_ids reset_atoms reset_ids reset_mol_ids server shell special_bonds tad temper "
    "temper/grem temper/npt third_order timer write_coeff";

static bool takes_id(const ScriptCommandRow *row) {
    return format_text_is_among(row->name, "fix compute dump");
}

const ScriptCommandRow *script_command_find(const char *name) {
    for (int i = 0; i < ROWS; i++)
        if (!strcmp(table[i].name, name)) return &table[i];
    return NULL;
}

static Status refuse_command(ScriptWords *words, const char *name) {
    if (format_text_is_among(name, lacking))
        return script_words_refuse(words, "the command '%s'", name);
    const char *names[ROWS + 1] = {NULL};
    for (int i = 0; i < ROWS; i++) names[i] = table[i].name;
    return format_text_unknown("command", name, names);
}

static Status check_id_and_group(ScriptWords *words) {
    if (!*words->id || words->id[format_text_scan_name(words->id)])
        return base_fail(STATUS_BAD_INPUT,
                         "the ID '%.80s' must be made of letters, digits and underscores",
                         words->id);
    return script_words_group(&(ScriptWords){.count = 1, .word = words->word + 2});
}

/* The name of a row's style at this index, or NULL past its last. */
static const char *style_at(const ScriptCommandRow *row, int index) {
    if (!row->styles) return index == 0 ? row->style : NULL;
    return row->styles(index) ? row->styles(index)->name : NULL;
}

static Status refuse_style(const char *style, const char *const *styles) {
    char *list = format_text_list(styles);
    Status status =
        base_fail(STATUS_BAD_INPUT, "the style '%.80s' is not supported; choose %s", style, list);
    free(list);
    return status;
}

/* Moves on from the first row of a command to that of its style. An unsupported style is named
 * before an unsupported group, since the `group` command is named anyway. */
static Status take_style(ScriptWords *words, const ScriptCommandRow **row) {
    const char *group = NULL;
    if (takes_id(*row)) {
        TRY(script_words_text(words, "the ID", &words->id));
        TRY(script_words_text(words, "the group", &group));
    }
    script_words_drop_suffix(words);
    TRY(script_words_text(words, "the style", &words->style));
    const char *styles[MOST_STYLES + 1] = {NULL}, *name = (*row)->name;
    for (int count = 0; *row < table + ROWS && !strcmp((*row)->name, name); ++*row)
        for (int k = 0; count < MOST_STYLES && style_at(*row, k); k++) {
            styles[count++] = style_at(*row, k);
            if (strcmp(style_at(*row, k), words->style) != 0) continue;
            words->syntax = (*row)->styles ? (*row)->styles(k) : NULL;
            return group ? check_id_and_group(words) : STATUS_OK;
        }
    --*row;
    return refuse_style(words->style, styles);
}

Status script_command_identify(ScriptWords *words, const ScriptCommandRow **row) {
    const char *name = NULL;
    TRY(script_words_text(words, "the command", &name));
    *row = script_command_find(name);
    if (!*row) return refuse_command(words, name);
    return style_at(*row, 0) ? base_status_prefix(take_style(words, row), "%s: ", name) : STATUS_OK;
}

static void print_usage(FILE *stream, const ScriptCommandRow *row, const char *style,
                        const char *usage) {
    fprintf(stream, "  %s%s%s%s%s%s\n", row->name, takes_id(row) ? " ID all" : "", style ? " " : "",
            style ? style : "", *usage ? " " : "", usage);
}

static void print_coefficients(FILE *stream) {
    fputs("\nThe coefficients of pair_coeff:\n", stream);
    for (const MdPairStyle *const *style = md_pair_styles; *style; style++) {
        const MdTwoBodyStyle *two_body = (*style)->two_body;
        if (!two_body) continue;
        fprintf(stream, "  %s:", (*style)->syntax.name);
        for (int k = 0; two_body->coefficients[k].name; k++)
            fprintf(stream, " %s", two_body->coefficients[k].name);
        fputc('\n', stream);
    }
}

void script_print_commands(FILE *stream) {
    for (const ScriptCommandRow *row = table; row < table + ROWS; row++) {
        if (!row->styles) print_usage(stream, row, row->style, row->usage);
        for (int k = 0; row->styles && row->styles(k); k++) {
            char *usage = script_arguments_usage(row->styles(k));
            print_usage(stream, row, row->styles(k)->name, usage);
            free(usage);
        }
    }
    print_coefficients(stream);
}
