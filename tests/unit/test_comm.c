/* Collectives and collective files. Ranks: 1 3 */
#include "base/memory.h"
#include "check.h"
#include "comm/file.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void test_reductions(Comm *comm) {
    const int rank = comm_rank(comm), size = comm_size(comm);
    double halves[2] = {0.5 * rank, -1};
    comm_reduce_doubles(comm, COMM_SUM, halves, 2);
    CHECK_CLOSE(halves[0], 0.25 * size * (size - 1), 0);
    CHECK_CLOSE(halves[1], -size, 0);
    int64_t least = INT64_MAX - rank, most = rank;
    comm_reduce_longs(comm, COMM_MIN, &least, 1);
    comm_reduce_longs(comm, COMM_MAX, &most, 1);
    CHECK_EQUAL(least, INT64_MAX - (size - 1));
    CHECK_EQUAL(most, size - 1);
    const int own = 7 + comm_node_rank(comm);
    int *gathered = comm_node_gather(comm, &own, sizeof own);
    for (int k = 0; k < comm_node_size(comm); k++) CHECK_EQUAL(gathered[k], 7 + k);
    free(gathered);
    CHECK_EQUAL(comm_prefix_sum(comm, INT64_C(1) << 40), (int64_t)rank << 40);
    CHECK_EQUAL(comm_wrapping_sum(comm, UINT64_MAX), -size);
}

static void test_agreement(Comm *comm) {
    CHECK_OK(comm_agree(comm, STATUS_OK));
    const int rank = comm_rank(comm), first = comm_size(comm) / 2;
    const StatusCode code = rank == first ? STATUS_BAD_INPUT : STATUS_RUN_FAILED;
    Status status =
        comm_agree(comm, rank >= first ? base_fail(code, "%%s %d", rank - first) : STATUS_OK);
    CHECK(status && status->code == STATUS_BAD_INPUT);
    CHECK_FAILS(status, "%s 0");
}

/* Rank 1 adds nothing, and every other rank its letter. */
static Status append_letters(Comm *comm, const char *path, CommFileMode mode, char first) {
    CommFile *file = NULL;
    TRY(comm_file_open(comm, path, mode, &file));
    const char letter = (char)(first + comm_rank(comm));
    return comm_file_close(file, comm_file_append(file, &letter, comm_rank(comm) != 1));
}

static void check_holds(Comm *comm, const char *path, const char *alone, const char *on_three) {
    const char *expected = comm_size(comm) == 1 ? alone : on_three;
    CommFile *file = NULL;
    char text[16] = "";
    CHECK_OK(comm_file_open(comm, path, COMM_FILE_READ, &file));
    CHECK_EQUAL(comm_file_size(file), strlen(expected));
    CHECK_OK(comm_file_read_at(file, 0, text, strlen(expected)));
    CHECK_TEXT(text, expected);
    CHECK_FAILS(comm_file_close(file, comm_file_read_at(file, 1, text, strlen(expected))),
                "ends too soon");
}

static void test_modes(Comm *comm, const char *path) {
    CHECK_OK(append_letters(comm, path, COMM_FILE_APPEND, 'a'));
    CHECK_OK(append_letters(comm, path, COMM_FILE_APPEND, 'A'));
    check_holds(comm, path, "aA", "acAC");
    CHECK_OK(append_letters(comm, path, COMM_FILE_TRUNCATE, '1'));
    check_holds(comm, path, "1", "13");
    CHECK_OK(append_letters(comm, path, COMM_FILE_REPLACE, 'x'));
    check_holds(comm, path, "x", "xz");
    if (comm_rank(comm) == 0) CHECK_EQUAL(unlink(path), 0);
}

static void test_replacing_through_a_link(Comm *comm) {
    CHECK_OK(append_letters(comm, "kept", COMM_FILE_REPLACE, 'a'));
    if (comm_rank(comm) == 0) CHECK(chmod("kept", 0640) == 0 && symlink("kept", "link") == 0);
    CHECK_OK(append_letters(comm, "link", COMM_FILE_REPLACE, 'x'));
    check_holds(comm, "kept", "x", "xz");
    struct stat about;
    CHECK(stat("kept", &about) == 0 && (about.st_mode & 0777) == 0640);
    if (comm_rank(comm) == 0) CHECK_EQUAL(unlink("link"), 0);
}

/* Only the last rank's disk is full. */
static void test_failed_replacement(Comm *comm) {
    CommFile *file = NULL;
    CHECK_OK(comm_file_open(comm, "kept", COMM_FILE_REPLACE, &file));
    struct rlimit old;
    CHECK(getrlimit(RLIMIT_FSIZE, &old) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    const struct rlimit small = {1 << 20, old.rlim_max};
    if (comm_rank(comm) == comm_size(comm) - 1) CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &small), 0);
    char *bytes = BASE_NEW(char, 2 << 20);
    Status status = comm_file_append(file, bytes, 2 << 20);
    free(bytes);
    CHECK(setrlimit(RLIMIT_FSIZE, &old) == 0 && status);
    CHECK_FAILS(comm_file_close(file, status), "cannot write 'kept'");
    check_holds(comm, "kept", "x", "xz");
    if (comm_rank(comm) == 0) CHECK_EQUAL(unlink("kept"), 0);
}

static void test_bad_names(Comm *comm) {
    CommFile *file = NULL;
    CHECK_FAILS(comm_file_open(comm, "absent", COMM_FILE_READ, &file), "'absent': No such file");
    CHECK_FAILS(comm_file_open(comm, "no/file", COMM_FILE_REPLACE, &file), "'no/file': No such");
    CHECK_FAILS(comm_file_open(comm, ".", COMM_FILE_READ, &file), "Is a directory");
    CHECK_FAILS(comm_file_open(comm, "", COMM_FILE_REPLACE, &file), "empty");
    if (comm_rank(comm) == 0) CHECK_EQUAL(mkfifo("pipe", 0600), 0);
    CHECK_FAILS(comm_file_open(comm, "pipe", COMM_FILE_REPLACE, &file), "is a pipe");
    if (comm_rank(comm) == 0) CHECK_EQUAL(unlink("pipe"), 0);
}

static void test_files(Comm *comm) {
    char folder[] = "/tmp/minimd-test-XXXXXX", long_name[241] = "";
    if (comm_rank(comm) == 0) CHECK(mkdtemp(folder));
    comm_broadcast(comm, folder, sizeof folder, 0);
    CHECK_EQUAL(chdir(folder), 0);
    test_modes(comm, "plain");
    test_modes(comm, "at 12:30 %s");
    test_modes(comm, memset(long_name, 'n', sizeof long_name - 1));
    test_replacing_through_a_link(comm);
    test_failed_replacement(comm);
    test_bad_names(comm);
    if (comm_rank(comm) == 0) CHECK_EQUAL(rmdir(folder), 0); /* nothing was left behind */
}

int main(int argc, char **argv) {
    Comm *comm = NULL;
    CHECK_OK(comm_create(&argc, &argv, &comm));
    test_reductions(comm);
    test_agreement(comm);
    test_files(comm);
    comm_destroy(comm);
    return 0;
}
