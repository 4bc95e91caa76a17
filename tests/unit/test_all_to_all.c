/* The all-to-all, which takes two stages on more than 16 ranks. Ranks: 1 3 19 */
#include "base/memory.h"
#include "check.h"
#include "comm/comm.h"

typedef struct {
    uint8_t source, destination, number; /* an odd size, so that nothing is aligned */
} Item;

typedef int Pattern(int source, int destination);

static int nothing(int source, int destination) {
    (void)source, (void)destination;
    return 0;
}

static int uneven(int source, int destination) {
    return (3 * source + destination + 1) % 5;
}

static int all_to_the_first(int source, int destination) {
    return destination ? 0 : 200 + source;
}

/* Each rank sends each as many items as the pattern says. */
static void check_pattern(Comm *comm, Pattern *pattern) {
    const int rank = comm_rank(comm), size = comm_size(comm);
    int64_t *counts = BASE_NEW(int64_t, size), received = -1;
    Item *items = BASE_NEW(Item, 256 * size), *next = items;
    for (int to = 0; to < size; to++)
        for (; counts[to] < pattern(rank, to); counts[to]++)
            *next++ = (Item){(uint8_t)rank, (uint8_t)to, (uint8_t)counts[to]};
    Item *arrived = next = comm_all_to_all(comm, items, counts, sizeof(Item), &received);
    for (int from = 0; from < size; from++)
        for (int number = 0; number < pattern(from, rank); number++, next++)
            CHECK(next->source == from && next->destination == rank && next->number == number);
    CHECK_EQUAL(received, next - arrived);
    free(arrived);
    free(items);
    free(counts);
}

int main(int argc, char **argv) {
    Comm *comm = NULL;
    CHECK_OK(comm_create(&argc, &argv, &comm));
    check_pattern(comm, nothing);
    check_pattern(comm, uneven);
    check_pattern(comm, all_to_the_first);
    comm_destroy(comm);
    return 0;
}
