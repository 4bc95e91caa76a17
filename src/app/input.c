#include "app/input.h"

#include "formats/text/text.h"

#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const default_input = "in.lj.miniMD";

/* A launcher gives rank 0 a pipe even if nobody pipes anything in, so silence must end the wait:
 * soon if there is a default to run instead. */
static bool has_piped_input(bool has_default) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    struct stat file;
    if (!fstat(STDIN_FILENO, &file) && S_ISREG(file.st_mode)) return true; /* even an empty one */
    if (isatty(STDIN_FILENO) || poll(&input, 1, has_default ? 2000 : 10000) <= 0) return false;
    return input.revents & POLLIN && ungetc(getchar(), stdin) != EOF;
}

/* Without -in: NULL for standard input, or the default. Collective. */
static Status find_input(Comm *comm, const char **path) {
    struct {
        bool has_default, piped;
    } found = {0};
    if (!comm_rank(comm)) {
        found.has_default = access(default_input, F_OK) == 0;
        found.piped = has_piped_input(found.has_default);
    }
    comm_broadcast(comm, &found, sizeof found, 0);
    *path = found.piped ? NULL : default_input;
    if (found.piped || found.has_default) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT,
                     "there is no input: nothing is piped in and there is no %s here; name one "
                     "with -in, or see --help",
                     default_input);
}

static bool has_only_comments(const char *text) {
    while (*(text += strspn(text, " \t\n")) == '#') text += strcspn(text, "\n");
    return !*text;
}

Status app_input_load(AppInput *input, const AppOptions *options, Comm *comm) {
    const char *path = options->input;
    if (!path) TRY(find_input(comm, &path));
    input->name = path ? path : "stdin";
    input->path = path ? path : "/dev/stdin";
    TRY(format_text_load(comm, path, &input->text));
    if (has_only_comments(input->text))
        return base_fail(STATUS_BAD_INPUT, "%s:1: the input is empty, or has only comments",
                         input->name);
    input->is_minimd = script_minimd_is_dialect(input->text);
    return comm_agree(comm, app_options_check_purpose(options, input->is_minimd ? APP_FOR_MINIMD
                                                                                : APP_FOR_LAMMPS));
}
