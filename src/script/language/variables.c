#include "script/language/variables.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>

const char *const script_variable_styles[] = {"index",    "loop",   "equal", "string",
                                              "format",   "getenv", "atom",  "world",
                                              "universe", "uloop",  NULL};

static ScriptVariable variable_copy(const ScriptVariable *variable) {
    ScriptVariable copy = *variable;
    copy.name = base_format("%s", variable->name);
    copy.texts = BASE_NEW(char *, copy.text_count);
    for (int i = 0; i < copy.text_count; i++) copy.texts[i] = base_format("%s", variable->texts[i]);
    return copy;
}

static void variable_destroy(ScriptVariable *variable) {
    for (int i = 0; i < variable->text_count; i++) free(variable->texts[i]);
    free(variable->texts);
    free(variable->name);
}

ScriptVariables script_variables_copy(const ScriptVariables *variables) {
    ScriptVariables copy = *variables;
    copy.list = BASE_NEW(ScriptVariable, copy.count);
    for (int i = 0; i < copy.count; i++) copy.list[i] = variable_copy(&variables->list[i]);
    return copy;
}

void script_variables_destroy(ScriptVariables *variables) {
    for (int i = 0; i < variables->count; i++) variable_destroy(&variables->list[i]);
    free(variables->list);
}

/* The link to the variable of that name, or the 0 that ends its bucket. The hash is FNV-1a. */
static int *link_to(const ScriptVariables *variables, const char *name) {
    uint32_t hash = 2166136261U;
    for (const char *at = name; *at; at++) hash = (hash ^ (uint8_t)*at) * 16777619U;
    int *link = (int *)&variables->first_in_bucket[hash % SCRIPT_VARIABLE_BUCKETS];
    while (*link && strcmp(variables->list[*link - 1].name, name) != 0)
        link = &variables->list[*link - 1].next_in_bucket;
    return link;
}

ScriptVariable *script_variables_find(const ScriptVariables *variables, const char *name) {
    const int link = *link_to(variables, name);
    return link ? &variables->list[link - 1] : NULL;
}

Status script_variables_get(const ScriptVariables *variables, const char *name,
                            ScriptVariable **variable) {
    const int link = *link_to(variables, name);
    *variable = link ? &variables->list[link - 1] : NULL;
    if (link) return STATUS_OK;
    const char **names = BASE_NEW(const char *, variables->count + 1);
    for (int i = 0; i < variables->count; i++) names[i] = variables->list[i].name;
    const char *nearest = strlen(name) > 1 ? format_text_nearest(name, names) : NULL;
    free(names);
    if (!nearest) return BAD_INPUT("the variable '%.80s' is not defined", name);
    return BAD_INPUT("the variable '%.80s' is not defined; did you mean '%s'?", name, nearest);
}

static Status add(ScriptVariables *variables, const ScriptVariable *variable) {
    const char *name = variable->name;
    if (!*name || name[format_text_scan_name(name)])
        return BAD_INPUT("the name '%.80s' must be made of letters, digits and underscores", name);
    if (variables->count == SCRIPT_MAX_VARIABLES)
        return BAD_INPUT("there are more variables than the limit of %d", SCRIPT_MAX_VARIABLES);
    variables->list =
        base_reallocate(variables->list, (size_t)variables->count + 1, sizeof(ScriptVariable));
    variables->list[variables->count++] = variable_copy(variable);
    *link_to(variables, name) = variables->count;
    return STATUS_OK;
}

Status script_variables_define(ScriptVariables *variables, const ScriptVariable *variable) {
    ScriptVariable *old = script_variables_find(variables, variable->name);
    if (!old) return add(variables, variable);
    if (script_style_is_list(variable->style)) return STATUS_OK;
    if (old->style != variable->style)
        return BAD_INPUT("'%.80s' already has the style %s%s; delete it first", old->name,
                         script_variable_styles[old->style],
                         old->style == SCRIPT_VARIABLE_INDEX ? ", which -var also gives" : "");
    script_variables_remove(variables, old);
    return add(variables, variable);
}

/* The last variable fills the gap. */
void script_variables_remove(ScriptVariables *variables, ScriptVariable *variable) {
    const ScriptVariable *last = &variables->list[--variables->count];
    *link_to(variables, variable->name) = variable->next_in_bucket;
    if (last != variable) *link_to(variables, last->name) = (int)(variable - variables->list) + 1;
    variable_destroy(variable);
    *variable = *last;
}
