/* Finds the row of the command table that a command's first words name. */
#include "script/language/interpreter.h"

#include "formats/text/text.h"

#include <string.h>

enum { MOST_NAMES = 256 }; /* of commands, or of one command's styles, that a message can draw on */

/* The other commands of LAMMPS. These are refused as not supported, not as misspelt.
 */
static const char lacking[] =
    "angle_coeff angle_style angle_write bond_coeff bond_style bond_write "
    "create_bonds delete_bonds dielectric "
    "dihedral_coeff dihedral_style dihedral_write dynamical_matrix fitpod "
    "geturl group2ndx hyper improper_coeff improper_style info kim kim_init kim_interactions "
    "kim_param kim_property kim_query kspace_modify kspace_style labelmap mdi message molecule "
    "ndx2group neb neb/spin partition plugin prd python read_dump region2vmd rerun "
    "reset_atom_ids reset_atoms reset_ids reset_mol_ids server special_bonds tad temper "
    "temper/grem temper/npt third_order write_coeff";

bool script_command_takes_id(const ScriptCommandRow *row) {
    return format_is_among(row->name, "fix compute dump");
}

const ScriptCommandRow *script_command_find(const Script *script, const char *name) {
    for (const ScriptCommandRow *row = script->commands; row->name; row++)
        if (!strcmp(row->name, name)) return row;
    return NULL;
}

static Status refuse_command(const Script *script, const char *name) {
    if (format_is_among(name, lacking)) return BAD_INPUT("the command '%s' is not supported", name);
    const char *names[MOST_NAMES + 1] = {NULL};
    for (int i = 0; i < MOST_NAMES && script->commands[i].name; i++)
        names[i] = script->commands[i].name;
    return format_text_unknown("command", name, names);
}

static Status check_id_and_group(ScriptWords *words) {
    if (!*words->id || words->id[format_text_scan_name(words->id)])
        return BAD_INPUT("the ID '%.80s' must be made of letters, digits and underscores",
                         words->id);
    if (!words->syntax || words->syntax->takes_group) return STATUS_OK;
    ScriptWords group = {.count = 1, .word = (char **)&words->group_name};
    script_take_group_all(&group);
    return script_words_check(&group);
}

/* The name of a row's style at this index, or NULL past its last. */
static const char *style_at(const ScriptCommandRow *row, int index) {
    if (!row->styles) return index == 0 ? row->style : NULL;
    return row->styles(index) ? row->styles(index)->name : NULL;
}

/* Moves on from the first row of a command to the row of its style. */
static Status take_style(ScriptWords *words, const ScriptCommandRow **row) {
    if (script_command_takes_id(*row)) {
        words->id = script_take_text(words, "the ID");
        words->group_name = script_take_text(words, "the group");
    }
    script_words_drop_suffix(words);
    words->style = script_take_text(words, "the style");
    TRY(script_words_check(words));
    const char *styles[MOST_NAMES + 1] = {NULL}, *name = (*row)->name;
    for (int count = 0; (*row)->name && !strcmp((*row)->name, name); ++*row)
        for (int k = 0; count < MOST_NAMES && style_at(*row, k); k++) {
            styles[count++] = style_at(*row, k);
            if (strcmp(style_at(*row, k), words->style) != 0) continue;
            words->syntax = (*row)->styles ? (*row)->styles(k) : NULL;
            return words->id ? check_id_and_group(words) : STATUS_OK;
        }
    --*row;
    return format_text_offer(BAD_INPUT("the style '%.80s' is not supported; choose ", words->style),
                             styles);
}

Status script_command_identify(const Script *script, ScriptWords *words,
                               const ScriptCommandRow **row) {
    const char *name = script_take_text(words, "the command");
    *row = script_command_find(script, name);
    if (!*row) return refuse_command(script, name);
    return style_at(*row, 0) ? base_status_prefix(take_style(words, row), "%s: ", name) : STATUS_OK;
}
