#include "script/language/world.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A file serves threads and ranks alike, and needs no answer from a rank that is busy. */
static Status add_one(const char *path, int64_t variable, int64_t *count) {
    const off_t place = (off_t)variable * (off_t)sizeof *count;
    const struct flock lock = {.l_type = F_WRLCK};
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    const bool counted = file >= 0 && fcntl(file, F_OFD_SETLKW, &lock) == 0 &&
                         pread(file, count, sizeof *count, place) >= 0 &&
                         pwrite(file, &(int64_t){*count + 1}, sizeof *count, place) > 0;
    const int error = errno;
    if (file >= 0) close(file);
    if (counted) return STATUS_OK;
    return RUN_FAILED("cannot share out the values through %s: %s", path, strerror(error));
}

Status script_world_take_turn(const ScriptWorld *world, Comm *comm, int64_t variable,
                              int64_t *turn) {
    *turn = 0;
    TRY(comm_agree(comm, comm_rank(comm) ? STATUS_OK : add_one(world->counters, variable, turn)));
    comm_broadcast(comm, turn, sizeof *turn, 0);
    return STATUS_OK;
}
