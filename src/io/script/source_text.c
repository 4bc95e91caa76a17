#include "io/script/source_text.h"

#include "base/memory.h"
#include "io/script/syntax.h"
#include "io/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A new string if the command is a label, else NULL. Its faults count only when it is run. */
static char *label_name(char *command) {
    if (!strstr(command, "label")) return NULL;
    IoWords words;
    io_syntax_cut_comment(command);
    Status status = io_syntax_split(command, &words);
    const bool is_label = !status && words.count > 1 && io_words_accept(&words, "label");
    char *name = is_label ? base_format("%s", words.word[1]) : NULL;
    base_status_destroy(status);
    free(words.word);
    return name;
}

static int compare_labels(const void *first, const void *second) {
    const IoLabel *a = first, *b = second;
    const int order = strcmp(a->name, b->name);
    return order ? order : a->line - b->line;
}

static void index_labels(IoSourceText *text) {
    int line = 1, room = 0;
    for (const char *cursor = text->bytes; *cursor;) {
        char *command = NULL;
        Status status = io_syntax_join_lines(&cursor, &line, &command);
        char *name = status ? NULL : label_name(command);
        base_status_destroy(status);
        free(command);
        if (!name) continue;
        if (text->label_count == room) {
            room = 2 * room + 8;
            text->labels = base_reallocate(text->labels, (size_t)room, sizeof(IoLabel));
        }
        text->labels[text->label_count++] = (IoLabel){name, (size_t)(cursor - text->bytes), line};
    }
    if (text->labels)
        qsort(text->labels, (size_t)text->label_count, sizeof(IoLabel), compare_labels);
}

const IoLabel *io_source_text_find_label(const IoSourceText *text, const char *name) {
    int low = 0;
    for (int high = text->label_count; low < high;) {
        const int middle = (low + high) / 2;
        if (strcmp(text->labels[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < text->label_count && !strcmp(text->labels[low].name, name) ? &text->labels[low]
                                                                            : NULL;
}

IoSourceText *io_source_text_of_file(const char *path, const char *bytes) {
    IoSourceText *text = BASE_NEW(IoSourceText, 1);
    text->users = 1;
    text->path = base_format("%s", path);
    text->bytes = base_format("%s", bytes);
    text->size = strlen(bytes);
    index_labels(text);
    return text;
}

IoSourceText *io_source_text_of_branch(int count, char *const *commands) {
    IoSourceText *text = BASE_NEW(IoSourceText, 1);
    text->users = 1;
    for (int i = 0; i < count; i++) text->size += strlen(commands[i]) + 1;
    char *end = text->bytes = BASE_NEW(char, text->size);
    for (int i = 0; i < count; i++) end = stpcpy(end, commands[i]) + 1;
    return text;
}

void io_source_text_release(IoSourceText *text) {
    if (!text || --text->users) return;
    for (int i = 0; i < text->label_count; i++) free(text->labels[i].name);
    free(text->labels);
    free(text->path);
    free(text->bytes);
    free(text);
}

/* A file's times are coarse, so one that has just changed could change again and keep them. For
 * such a file, and for a pipe, this gives zeros. */
static struct stat describe_settled_file(const char *path) {
    enum { SECONDS_TO_SETTLE = 2 };
    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
        time(NULL) - file.st_mtime > SECONDS_TO_SETTLE)
        return file;
    return (struct stat){0};
}

static bool is_unchanged(const struct stat *then, const struct stat *now) {
    return then->st_mode && then->st_ino == now->st_ino && then->st_size == now->st_size &&
           then->st_mtime == now->st_mtime && then->st_ctime == now->st_ctime;
}

static IoSourceText **slot_for(IoSourceCache *cache, const char *path) {
    for (int i = 0; i < IO_CACHED_FILES; i++)
        if (cache->texts[i] && !strcmp(cache->texts[i]->path, path)) return &cache->texts[i];
    cache->oldest = (cache->oldest + 1) % IO_CACHED_FILES;
    return &cache->texts[cache->oldest];
}

Status io_source_cache_load(IoSourceCache *cache, Comm *comm, const char *path,
                            IoSourceText **text) {
    IoSourceText **slot = slot_for(cache, path);
    const struct stat file = comm_rank(comm) == 0 ? describe_settled_file(path) : (struct stat){0};
    bool is_current = *slot && !strcmp((*slot)->path, path) && is_unchanged(&(*slot)->file, &file);
    comm_broadcast(comm, &is_current, sizeof is_current, 0);
    if (!is_current) {
        char *bytes = NULL;
        TRY(io_text_load(comm, path, &bytes));
        io_source_text_release(*slot);
        *slot = io_source_text_of_file(path, bytes);
        (*slot)->file = file;
        free(bytes);
    }
    *text = *slot;
    return STATUS_OK;
}

void io_source_cache_destroy(IoSourceCache *cache) {
    for (int i = 0; i < IO_CACHED_FILES; i++) io_source_text_release(cache->texts[i]);
}
