#include "script/language/sources.h"

#include "base/memory.h"
#include "formats/text/text.h"
#include "script/language/words.h"

#include <string.h>

static void pop(ScriptSources *sources) {
    script_text_release(sources->stack[--sources->count].text);
}

ScriptSources script_sources_copy(const ScriptSources *sources) {
    for (int i = 0; i < sources->count; i++) sources->stack[i].text->users++;
    return *sources;
}

void script_sources_destroy(ScriptSources *sources) {
    while (sources->count) pop(sources);
}

Status script_sources_push(ScriptSources *sources, ScriptText *text) {
    if (sources->count == SCRIPT_MAX_NESTING)
        return BAD_INPUT("files and branches are nested deeper than the limit of %d",
                         SCRIPT_MAX_NESTING);
    text->users++;
    sources->stack[sources->count++] =
        (ScriptSource){.text = text, .next_line = text->lines_before + 1};
    return STATUS_OK;
}

Status script_sources_push_branch(ScriptSources *sources, int count, char *const *commands) {
    ScriptText *text = BASE_NEW(ScriptText, 1);
    text->users = 1;
    for (int i = 0; i < count; i++) text->size += strlen(commands[i]) + 1;
    char *end = text->bytes = BASE_NEW(char, text->size);
    for (int i = 0; i < count; i++) end = stpcpy(end, commands[i]) + 1;
    Status status = script_sources_push(sources, text);
    script_text_release(text);
    return status;
}

static int innermost_file(const ScriptSources *sources) {
    int index = sources->count - 1;
    while (!sources->stack[index].text->path) index--;
    return index;
}

const char *script_sources_path(const ScriptSources *sources) {
    return sources->stack[innermost_file(sources)].text->path;
}

int script_sources_line(const ScriptSources *sources) {
    return sources->stack[innermost_file(sources)].line;
}

static Status read_command(ScriptSource *source, char **command) {
    const char *cursor = source->text->bytes + source->position;
    Status status = STATUS_OK;
    if (source->text->path) {
        source->line = source->next_line;
        status = script_syntax_join_lines(&cursor, &source->next_line, command);
    } else {
        *command = base_format("%s", cursor);
        cursor += strlen(cursor) + 1;
    }
    source->position = (size_t)(cursor - source->text->bytes);
    return status;
}

Status script_sources_next(ScriptSources *sources, char **command) {
    ScriptSource *source = &sources->stack[sources->count - 1];
    *command = NULL;
    if (source->position < source->text->size) return read_command(source, command);
    pop(sources);
    return STATUS_OK;
}

Status script_sources_jump(ScriptSources *sources, ScriptText *text, const char *label) {
    const int index = innermost_file(sources);
    ScriptSource *file = &sources->stack[index];
    if (!text) text = file->text;
    const ScriptLabel start = {.line = 1};
    const ScriptLabel *place = label ? script_text_find_label(text, label) : &start;
    if (!place) return BAD_INPUT("there is no label '%.80s' in %s", label, text->path);
    text->users++;
    script_text_release(file->text);
    *file = (ScriptSource){text, place->position, file->line, place->line};
    /* As in LAMMPS, only the search for a label skips the rest of the branch that jumps. */
    while (label && sources->count > index + 1) pop(sources);
    return STATUS_OK;
}
