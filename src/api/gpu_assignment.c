#include "api/gpu_assignment.h"

#include "base/memory.h"

#include <stdlib.h>

static int occurrences(const int64_t *ids, int count, int64_t id) {
    int found = 0;
    for (int k = 0; k < count; k++) found += ids[k] == id;
    return found;
}

/* `taken` holds the id of each rank's GPU so far. At least one of the ids `seen` is not 0. */
static int least_used(const int64_t *seen, int width, const int64_t *taken, int ranks) {
    int best = 0, fewest = ranks + 1;
    for (int device = 0; device < width; device++) {
        const int users = occurrences(taken, ranks, seen[device]);
        if (!seen[device] || users >= fewest) continue;
        best = device;
        fewest = users;
    }
    return best;
}

ApiGpuAssignment api_gpu_assign(const int64_t *ids, int ranks, int width, int rank) {
    ApiGpuAssignment result = {.device = -1};
    for (int k = 0; k < ranks * width; k++) result.gpus += ids[k] && !occurrences(ids, k, ids[k]);

    int64_t *taken = BASE_NEW(int64_t, ranks);
    for (int choices = 1; choices <= width; choices++)
        for (int other = 0; other < ranks; other++) {
            const int64_t *seen = ids + (int64_t)other * width;
            if (width - occurrences(seen, width, 0) != choices) continue;
            const int device = least_used(seen, width, taken, ranks);
            result.shared |= occurrences(taken, ranks, seen[device]) > 0;
            taken[other] = seen[device];
            if (other == rank) result.device = device;
        }
    free(taken);
    return result;
}
