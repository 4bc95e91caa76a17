#include "base/input_guard.h"

#include <sys/stat.h>
#include <unistd.h>

static struct stat input;

void base_guard_input(const char *path) {
    if (path ? stat(path, &input) : fstat(STDIN_FILENO, &input)) input.st_mode = 0;
}

Status base_check_output(const char *path) {
    struct stat output;
    if (!S_ISREG(input.st_mode) || stat(path, &output) || input.st_dev != output.st_dev ||
        input.st_ino != output.st_ino)
        return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "%s is the input, and would be overwritten", path);
}
