#include "api/input.h"

#include "base/memory.h"
#include "formats/text/text.h"
#include "script/minimd/input.h"
#include "script/script.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const default_input = "in.lj.miniMD";

/* A pause of this many milliseconds ends the first part of a piped input. Whatever comes before it
 * is checked as a whole, as a file is. It is also how long the ranks wait between two looks. */
enum { PAUSE = 100 };

/* --- Standard input, on rank 0. */

static bool arrives_within(int milliseconds) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Waits so long for the first bytes, and then reads until there is a pause. */
static Status read_bytes(ApiInput *input, int wait, int pause) {
    enum { BYTES = 1 << 16 };
    for (; input->is_open && arrives_within(wait); wait = pause) {
        if (input->rest_size > FORMAT_MAX_TEXT_BYTES) break; /* which take_commands refuses */
        input->rest = base_reallocate(input->rest, input->rest_size + BYTES, 1);
        const ssize_t count = read(STDIN_FILENO, input->rest + input->rest_size, BYTES);
        if (count < 0 && errno != EINTR && errno != EAGAIN && errno != EBADF)
            return BAD_INPUT("cannot read 'stdin': %s", strerror(errno));
        input->is_open = count > 0 || (count < 0 && errno != EBADF);
        input->rest_size += count > 0 ? (size_t)count : 0;
    }
    return STATUS_OK;
}

/* Gives the lines that have arrived whole, unless the last of them leaves a command unfinished. */
static Status take_commands(ApiInput *input, char **text) {
    const bool takes_all = !input->is_open || input->rest_size > FORMAT_MAX_TEXT_BYTES;
    size_t size = input->rest_size;
    while (!takes_all && size > 0 && input->rest[size - 1] != '\n') size--;
    int64_t lines = input->lines;
    TRY(format_text_clean(input->name, input->rest, size, &lines, text));
    if (!takes_all && script_is_unfinished(*text)) {
        **text = '\0';
    } else if (size > 0) {
        input->lines = lines;
        memmove(input->rest, input->rest + size, input->rest_size -= size);
    }
    return STATUS_OK;
}

/* --- The same on all ranks. */

static Status read_on(ApiInput *input, Comm *comm, int wait, int pause) {
    char *text = NULL;
    Status status = comm_rank(comm) ? STATUS_OK : read_bytes(input, wait, pause);
    if (!status && !comm_rank(comm)) status = take_commands(input, &text);
    status = comm_agree(comm, status);
    size_t news[2] = {text && !status ? strlen(text) : 0, input->is_open};
    comm_broadcast(comm, news, sizeof news, 0);
    input->is_open = news[1];
    input->text = base_reallocate(input->text, input->size + news[0] + 1, 1);
    if (text) memcpy(input->text + input->size, text, news[0]);
    comm_broadcast(comm, input->text + input->size, news[0], 0);
    input->text[input->size += news[0]] = '\0';
    free(text);
    return status;
}

Status api_input_read_on(ApiInput *input, Comm *comm) {
    return read_on(input, comm, PAUSE, 0);
}

typedef enum { NOTHING, DEFAULT_FILE, REDIRECTED, PIPED, TYPED } Source;

/* A launcher gives rank 0 a pipe even if nothing is piped in, so the wait needs a timeout. That is
 * shorter if there is a default input to fall back on. */
static Source find_source(ApiInput *input, bool may_fall_back) {
    const bool has_default = may_fall_back && access(default_input, F_OK) == 0;
    struct stat file;
    if (!fstat(STDIN_FILENO, &file) && S_ISREG(file.st_mode)) return REDIRECTED;
    if (isatty(STDIN_FILENO)) return has_default ? DEFAULT_FILE : TYPED;
    base_status_destroy(read_bytes(input, !may_fall_back ? 0 : has_default ? 2000 : 10000, PAUSE));
    if (input->rest_size > 0 || !may_fall_back) return PIPED;
    return has_default ? DEFAULT_FILE : NOTHING;
}

static const char *after_comments(const char *text) {
    while (*(text += strspn(text, " \t\n")) == '#') text += strcspn(text, "\n");
    return text;
}

/* What does not start with a command may be in miniMD's dialect, which must be read whole. */
static Status read_first_part(ApiInput *input, Comm *comm) {
    TRY(read_on(input, comm, 0, 0));
    while (input->is_open && !input->is_typed &&
           (!script_starts_with_command(after_comments(input->text)) ||
            script_minimd_is_dialect(input->text)))
        TRY(read_on(input, comm, PAUSE, PAUSE));
    return STATUS_OK;
}

Status api_input_open(ApiInput *input, const char *path, Comm *comm) {
    const bool is_standard = !path || !strcmp(path, "/dev/stdin");
    *input = (ApiInput){is_standard ? "stdin" : path, is_standard ? "/dev/stdin" : path,
                        .is_open = true};
    Source source = is_standard && !comm_rank(comm) ? find_source(input, !path) : REDIRECTED;
    comm_broadcast(comm, &source, sizeof source, 0);
    if (source == NOTHING)
        return BAD_INPUT("there is no input: nothing is piped in and there is no %s here; name one "
                         "with -in, or see --help",
                         default_input);
    if (source == DEFAULT_FILE) input->name = input->path = path = default_input;
    input->is_typed = source == TYPED;
    if (source == PIPED || source == TYPED) {
        TRY(read_first_part(input, comm));
    } else {
        input->is_open = false;
        TRY(format_text_load(comm, path, &input->text));
        input->size = strlen(input->text);
    }
    if (!input->is_open && !*after_comments(input->text))
        return BAD_INPUT("%s:1: the input is empty, or has only comments", input->name);
    input->is_minimd = script_minimd_is_dialect(input->text);
    return STATUS_OK;
}

void api_input_destroy(ApiInput *input) {
    free(input->text);
    free(input->rest);
}
