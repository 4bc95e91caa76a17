/* shell cd, mkdir, rmdir, rm and mv, which the program does itself. It starts no other program.
 * Every rank changes its folder, and rank 0 alone changes the files. */
#include "script/commands/commands.h"

#include "script/language/look_ahead.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const actions[] = {"cd", "mkdir", "rmdir", "rm", "mv", NULL};
enum { CD, MKDIR, RMDIR, RM, MV };

typedef struct {
    int action;
    bool forced; /* rm -f */
    char *const *names;
    int count;
} Request;

static Status read_request(ScriptWords *words, Request *request) {
    const char *name = script_take_text(words, "the command");
    *request = (Request){0};
    while (actions[request->action] && strcmp(actions[request->action], name) != 0)
        request->action++;
    const int action = request->action;
    if (!actions[action])
        script_words_reject(words,
                            "'%.80s' is not supported: a script starts no other program, and "
                            "has only cd, mkdir, rmdir, rm and mv",
                            name);
    request->forced = action == RM && script_words_accept(words, "-f");
    if (action == MKDIR) script_words_accept(words, "-p"); /* which it does anyway */
    request->names = words->word + words->next;
    const int least = action == MV ? 2 : 1, most = action == CD || action == MV ? least : INT32_MAX;
    while (request->count < least || (request->count < most && script_words_left(words))) {
        const char *word = script_take_text(words, action < RM ? "the folder" : "a file name");
        if (*word == '-') script_words_refuse(words, "the option '%.80s'", word);
        request->count++;
    }
    return script_words_end(words);
}

static bool is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

/* Calls `visit` for each folder on the way to the path, and for the path. Returns the first error.
 */
static int descend(FormatFiles *files, const char *path,
                   int (*visit)(FormatFiles *, const char *)) {
    int error = *path ? 0 : ENOENT;
    for (const char *end = path; *end && !error;) {
        end += 1 + strcspn(end + 1, "/");
        char *folder = base_format("%.*s", (int)(end - path), path);
        error = visit(files, folder);
        free(folder);
    }
    return error;
}

static int make_folder(FormatFiles *files, const char *path) {
    (void)files;
    const int error = mkdir(path, 0777) == 0 ? 0 : errno;
    return is_folder(path) ? 0 : error;
}

static int expect_folder(FormatFiles *files, const char *path) {
    format_files_expect(files, path, FORMAT_FILE_MADE);
    return 0;
}

static void look_ahead(DriverSession *session, const Request *request) {
    FormatFiles *files = session->files;
    if (request->action == CD) script_look_ahead_enter(session, request->names[0]);
    for (int k = 0; k < request->count; k++) {
        const char *name = request->names[k];
        if (request->action == MKDIR) descend(files, name, expect_folder);
        if (request->action == MV && k == 1)
            expect_folder(files, name);
        else if (request->action >= RM)
            format_files_expect(files, name, FORMAT_FILE_GONE);
    }
    session->script->would_have_written |= request->action == MV;
}

/* LAMMPS goes on after a failed cd, and so writes and removes files in the wrong folder. */
static Status enter(Script *script, const char *folder) {
    if (script->world.shares_folder)
        return RUN_FAILED("this system gives threads no folders of their own: run the partitions "
                          "under mpirun");
    if (!script->first_folder) {
        script->first_folder = format_files_real_name(".");
        char *given = script->input_path;
        script->input_path = *given == '/' ? base_format("%s", given)
                                           : base_format("%s/%s", script->first_folder, given);
        free(given);
    }
    if (chdir(folder) == 0) return STATUS_OK;
    return RUN_FAILED("cannot enter the folder '%s': %s", folder, strerror(errno));
}

static const char *move(FormatFiles *files, const char *from, const char *to) {
    char *source = base_format("%s", from);
    for (size_t end = strlen(source); end > 1 && source[end - 1] == '/';) source[--end] = '\0';
    const char *slash = strrchr(source, '/');
    char *target = is_folder(to) ? base_format("%s/%s", to, slash ? slash + 1 : source)
                                 : base_format("%s", to);
    const char *reason = format_files_move(files, source, target);
    free(target);
    free(source);
    return reason;
}

/* Returns NULL, or why it has failed. */
static const char *act(FormatFiles *files, const Request *request, const char *name) {
    if (request->action == MV) return move(files, name, request->names[1]);
    if (request->action == RMDIR) return rmdir(name) == 0 ? NULL : strerror(errno);
    if (request->action == MKDIR) {
        const int error = descend(files, name, make_folder);
        return error ? strerror(error) : NULL;
    }
    const char *reason = format_files_remove(files, name);
    return request->forced && access(name, F_OK) < 0 ? NULL : reason;
}

Status script_command_shell(DriverSession *session, ScriptWords *words) {
    Request request;
    TRY(read_request(words, &request));
    session->files->changes_folder |= request.action == CD;
    if (session->script->ahead) {
        look_ahead(session, &request);
        return STATUS_OK;
    }
    if (request.action == CD) return enter(session->script, request.names[0]);
    if (comm_rank(session->system->comm)) return STATUS_OK;
    for (int k = 0; k < (request.action == MV ? 1 : request.count); k++) {
        const char *reason = act(session->files, &request, request.names[k]);
        if (reason)
            driver_log_warn(session->log, "shell %s '%s' has failed: %s", actions[request.action],
                            request.names[k], reason);
    }
    return STATUS_OK;
}
