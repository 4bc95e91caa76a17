#include "formats/step_name.h"

#include "base/memory.h"
#include "comm/file.h"
#include "formats/text/text.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STEP_DIGITS = 99 };

char *format_step_name_expand(const char *pattern, int64_t step, int digits) {
    const char *star = strchr(pattern, '*');
    if (!star) return base_format("%s", pattern);
    return base_format("%.*s%0*" PRId64 "%s", (int)(star - pattern), pattern, digits, step,
                       star + 1);
}

typedef struct {
    int64_t step; /* -1 for none */
    int64_t digits;
} Match;

static Match match_name(const char *pattern, const char *name) {
    const size_t before = strcspn(pattern, "*");
    if (!pattern[before] || strncmp(pattern, name, before) != 0) return (Match){-1, 0};
    const char *number = name + before, *after = pattern + before + 1;
    const int64_t digits = (int64_t)strlen(number) - (int64_t)strlen(after);
    if (digits < 1 || digits > MAX_STEP_DIGITS || (int64_t)strspn(number, "0123456789") < digits ||
        strcmp(number + digits, after) != 0)
        return (Match){-1, 0};
    char text[MAX_STEP_DIGITS + 1] = "";
    memcpy(text, number, (size_t)digits);
    return (Match){strtoll(text, NULL, 10), digits};
}

static Match search_folder(const char *pattern) {
    const char *slash = strrchr(pattern, '/');
    char *name = comm_file_folder(pattern);
    DIR *folder = opendir(name);
    free(name);
    Match latest = {-1, 0};
    if (!folder) return latest;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const Match match = match_name(slash ? slash + 1 : pattern, entry->d_name);
        if (match.step > latest.step) latest = match;
    }
    closedir(folder);
    return latest;
}

Status format_step_name_find_latest(Comm *comm, const char *pattern, char **path) {
    Match latest = {0, 0};
    if (strchr(pattern, '*') && comm_rank(comm) == 0) latest = search_folder(pattern);
    comm_broadcast(comm, &latest, sizeof latest, 0);
    if (latest.step < 0) return BAD_INPUT("no file matches '%s'", pattern);
    *path = format_step_name_expand(pattern, latest.step, (int)latest.digits);
    return STATUS_OK;
}
