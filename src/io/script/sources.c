#include "io/script/sources.h"

#include "base/memory.h"
#include "io/script/syntax.h"

#include <string.h>

static void pop(IoSources *sources) {
    io_source_text_release(sources->stack[--sources->count].text);
}

IoSources io_sources_copy(const IoSources *sources) {
    for (int i = 0; i < sources->count; i++) sources->stack[i].text->users++;
    return *sources;
}

void io_sources_destroy(IoSources *sources) {
    while (sources->count) pop(sources);
}

Status io_sources_push(IoSources *sources, IoSourceText *text) {
    if (sources->count == IO_MAX_NESTING)
        return base_fail(STATUS_BAD_INPUT,
                         "files and branches are nested deeper than the limit of %d",
                         IO_MAX_NESTING);
    text->users++;
    sources->stack[sources->count++] = (IoSource){.text = text, .next_line = 1};
    return STATUS_OK;
}

Status io_sources_push_branch(IoSources *sources, int count, char *const *commands) {
    IoSourceText *text = io_source_text_of_branch(count, commands);
    Status status = io_sources_push(sources, text);
    io_source_text_release(text);
    return status;
}

static int innermost_file(const IoSources *sources) {
    int index = sources->count - 1;
    while (!sources->stack[index].text->path) index--;
    return index;
}

const char *io_sources_path(const IoSources *sources) {
    return sources->stack[innermost_file(sources)].text->path;
}

int io_sources_line(const IoSources *sources) {
    return sources->stack[innermost_file(sources)].line;
}

static Status read_command(IoSource *source, char **command) {
    const char *cursor = source->text->bytes + source->position;
    Status status = STATUS_OK;
    if (source->text->path) {
        source->line = source->next_line;
        status = io_syntax_join_lines(&cursor, &source->next_line, command);
    } else {
        *command = base_format("%s", cursor);
        cursor += strlen(cursor) + 1;
    }
    source->position = (size_t)(cursor - source->text->bytes);
    return status;
}

Status io_sources_next(IoSources *sources, char **command) {
    IoSource *source = &sources->stack[sources->count - 1];
    *command = NULL;
    if (source->position < source->text->size) return read_command(source, command);
    pop(sources);
    return STATUS_OK;
}

Status io_sources_jump(IoSources *sources, IoSourceText *text, const char *label) {
    const int index = innermost_file(sources);
    IoSource *file = &sources->stack[index];
    if (!text) text = file->text;
    const IoLabel start = {.line = 1};
    const IoLabel *place = label ? io_source_text_find_label(text, label) : &start;
    if (!place)
        return base_fail(STATUS_BAD_INPUT, "there is no label '%.80s' in %s", label, text->path);
    text->users++;
    io_source_text_release(file->text);
    *file = (IoSource){text, place->position, file->line, place->line};
    /* As in LAMMPS, only the search for a label skips the rest of the branch that jumps. */
    while (label && sources->count > index + 1) pop(sources);
    return STATUS_OK;
}
