/* Makes the table of commands, and the help, from the rows in table.h. */
#include "script/commands/commands.h"

#include "md/force/two_body.h"
#include "md/pair/styles.h"

#include <stdlib.h>

#define COMMAND(name, kind, usage) {#name, NULL, script_command_##name, SCRIPT_##kind, usage, NULL},
#define STYLE(name, style, function, kind, usage) \
    {#name, style, script_command_##function, SCRIPT_##kind, usage, NULL},
#define STYLES(name, kind) {#name, NULL, script_command_##name, SCRIPT_##kind, NULL, name##_syntax},

static const MdSyntax *pair_style_syntax(int index) {
    return (const MdSyntax *)md_pair_styles[index];
}

static const MdSyntax *fix_syntax(int index) {
    return (const MdSyntax *)md_fix_styles[index];
}

static const MdSyntax *compute_syntax(int index) {
    return (const MdSyntax *)md_compute_styles[index];
}

const ScriptCommandRow script_commands[] = {
#include "script/commands/table.h"
    {0}};

static void print_usage(FILE *stream, const ScriptCommandRow *row, const char *style,
                        const char *usage) {
    fprintf(stream, "  %s%s%s%s%s%s\n", row->name, script_command_takes_id(row) ? " ID all" : "",
            style ? " " : "", style ? style : "", *usage ? " " : "", usage);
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

void script_commands_print(FILE *stream) {
    for (const ScriptCommandRow *row = script_commands; row->name; row++) {
        if (!row->styles) print_usage(stream, row, row->style, row->usage);
        for (int k = 0; row->styles && row->styles(k); k++) {
            char *usage = script_arguments_usage(row->styles(k));
            print_usage(stream, row, row->styles(k)->name, usage);
            free(usage);
        }
    }
    print_coefficients(stream);
}
