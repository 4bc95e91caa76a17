/* Holds the text of a script, with an index of its labels, and caches the files read. */
#include "script/language/sources.h"

#include "base/memory.h"
#include "formats/text/text.h"
#include "script/language/words.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A new string if the command is a label, else NULL. Its faults count only when it is run. */
static char *label_name(char *command) {
    if (!strstr(command, "label")) return NULL;
    ScriptWords words;
    script_syntax_cut_comment(command);
    Status status = script_syntax_split(command, &words);
    const bool is_label = !status && words.count > 1 && script_words_accept(&words, "label");
    char *name = is_label ? base_format("%s", words.word[1]) : NULL;
    base_status_destroy(status);
    free(words.word);
    return name;
}

static int compare_labels(const void *first, const void *second) {
    const ScriptLabel *a = first, *b = second;
    const int order = strcmp(a->name, b->name);
    return order ? order : a->line - b->line;
}

static void index_labels(ScriptText *text) {
    int line = 1, room = 0;
    for (const char *cursor = text->bytes; *cursor;) {
        char *command = NULL;
        Status status = script_syntax_join_lines(&cursor, &line, &command);
        char *name = status ? NULL : label_name(command);
        base_status_destroy(status);
        free(command);
        if (!name) continue;
        if (text->label_count == room) {
            room = 2 * room + 8;
            text->labels = base_reallocate(text->labels, (size_t)room, sizeof(ScriptLabel));
        }
        text->labels[text->label_count++] =
            (ScriptLabel){name, (size_t)(cursor - text->bytes), line};
    }
    if (text->labels)
        qsort(text->labels, (size_t)text->label_count, sizeof(ScriptLabel), compare_labels);
}

const ScriptLabel *script_text_find_label(const ScriptText *text, const char *name) {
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

ScriptText *script_text_of_file(const char *path, const char *bytes) {
    ScriptText *text = BASE_NEW(ScriptText, 1);
    text->users = 1;
    text->path = base_format("%s", path);
    text->bytes = base_format("%s", bytes);
    text->size = strlen(bytes);
    index_labels(text);
    return text;
}

void script_text_release(ScriptText *text) {
    if (!text || --text->users) return;
    for (int i = 0; i < text->label_count; i++) free(text->labels[i].name);
    free(text->labels);
    free(text->path);
    free(text->bytes);
    free(text);
}

/* File times are coarse, so a file that has just changed could change again and keep its times. For
 * such a file, and for a pipe, this gives zeros, which keep it from being cached. */
static struct stat stat_if_old(const char *path) {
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

static ScriptText **slot_for(ScriptSourceCache *cache, const char *path) {
    for (int i = 0; i < SCRIPT_CACHED_FILES; i++)
        if (cache->texts[i] && !strcmp(cache->texts[i]->path, path)) return &cache->texts[i];
    cache->oldest = (cache->oldest + 1) % SCRIPT_CACHED_FILES;
    return &cache->texts[cache->oldest];
}

Status script_source_cache_load(ScriptSourceCache *cache, Comm *comm, const char *path,
                                ScriptText **text) {
    ScriptText **slot = slot_for(cache, path);
    const struct stat file = comm_rank(comm) == 0 ? stat_if_old(path) : (struct stat){0};
    bool is_current = *slot && !strcmp((*slot)->path, path) && is_unchanged(&(*slot)->file, &file);
    comm_broadcast(comm, &is_current, sizeof is_current, 0);
    if (!is_current) {
        char *bytes = NULL;
        TRY(format_text_load(comm, path, &bytes));
        script_text_release(*slot);
        *slot = script_text_of_file(path, bytes);
        (*slot)->file = file;
        free(bytes);
    }
    *text = *slot;
    return STATUS_OK;
}

void script_source_cache_destroy(ScriptSourceCache *cache) {
    for (int i = 0; i < SCRIPT_CACHED_FILES; i++) script_text_release(cache->texts[i]);
}
