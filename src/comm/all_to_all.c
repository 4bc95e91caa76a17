/* The all-to-all, by the index algorithm of Bruck, Ho, Kipnis, Upfal and Weathersby (1997).
 *
 * What one rank has for another travels as a parcel. Write its distance round the ring of ranks in
 * base RADIX. Each stage moves all parcels on by one digit of their distances, so a rank has fewer
 * than RADIX peers in a stage, and the stages are as many as the digits. A job of up to RADIX ranks
 * sends every parcel directly. */
#include "base/memory.h"
#include "comm/job.h"

#include <stdlib.h>
#include <string.h>

enum { RADIX = 16 };

typedef struct {
    int source, destination;
    size_t bytes;
} Label;

/* Parcels one after another, each a label and then its bytes. */
typedef struct {
    char *data;
    size_t bytes;
} Parcels;

static Label label_at(Parcels parcels, size_t offset) {
    Label label;
    memcpy(&label, parcels.data + offset, sizeof label);
    return label;
}

static size_t parcel_bytes(Label label) {
    return sizeof label + label.bytes;
}

/* Fills `starts` with where each of so many parts begins, and returns the size of them all. */
static size_t lay_out(const size_t *sizes, int count, size_t *starts) {
    size_t total = 0;
    for (int k = 0; k < count; total += sizes[k++]) starts[k] = total;
    return total;
}

static Parcels pack(const Comm *comm, const char *items, const int64_t *counts, size_t item_bytes) {
    size_t room = 0;
    for (int rank = 0; rank < comm->size; rank++)
        if (counts[rank]) room += sizeof(Label) + (size_t)counts[rank] * item_bytes;
    Parcels parcels = {base_reallocate(NULL, room, 1), 0};
    for (int rank = 0; rank < comm->size; rank++) {
        if (!counts[rank]) continue;
        const Label label = {comm->rank, rank, (size_t)counts[rank] * item_bytes};
        memcpy(parcels.data + parcels.bytes, &label, sizeof label);
        memcpy(parcels.data + parcels.bytes + sizeof label, items, label.bytes);
        parcels.bytes += parcel_bytes(label);
        items += label.bytes;
    }
    return parcels;
}

/* The digit of a parcel's remaining distance that counts steps of `stride` ranks. */
static int digit_of(const Comm *comm, Label label, int64_t stride) {
    const int64_t distance = ((int64_t)label.destination - comm->rank + comm->size) % comm->size;
    return (int)(distance / stride % RADIX);
}

/* Returns the parcels in the order of that digit, and adds up the bytes for each of its values. */
static char *sort_by_digit(const Comm *comm, Parcels parcels, int64_t stride, size_t sizes[RADIX]) {
    for (size_t at = 0; at < parcels.bytes; at += parcel_bytes(label_at(parcels, at)))
        sizes[digit_of(comm, label_at(parcels, at), stride)] += parcel_bytes(label_at(parcels, at));
    size_t next[RADIX];
    char *sorted = base_reallocate(NULL, lay_out(sizes, RADIX, next), 1);
    for (size_t at = 0; at < parcels.bytes; at += parcel_bytes(label_at(parcels, at))) {
        const Label label = label_at(parcels, at);
        size_t *place = &next[digit_of(comm, label, stride)];
        memcpy(sorted + *place, parcels.data + at, parcel_bytes(label));
        *place += parcel_bytes(label);
    }
    return sorted;
}

/* For each digit, sends the next part of `out` so many strides ahead, and receives the next part
 * of `in` from as far behind. The part for the digit 0 stays on this rank. */
static void shift(Comm *comm, int64_t stride, const char *out, const size_t out_sizes[RADIX],
                  char *in, const size_t in_sizes[RADIX]) {
    memcpy(in, out, out_sizes[0]);
    for (int digit = 1; digit < RADIX && digit * stride < comm->size; digit++) {
        out += out_sizes[digit - 1];
        in += in_sizes[digit - 1];
        const int ahead = (int)((comm->rank + digit * stride) % comm->size);
        const int behind = (int)((comm->rank - digit * stride + comm->size) % comm->size);
        comm_receive(comm, behind, in, in_sizes[digit]);
        comm_send(comm, ahead, out, out_sizes[digit]);
    }
    comm_wait(comm);
}

/* One stage. Frees the parcels, and returns those that this rank holds afterwards. */
static Parcels pass_on(Comm *comm, Parcels parcels, int64_t stride) {
    size_t out_sizes[RADIX] = {0}, in_sizes[RADIX] = {0}, one_size[RADIX], starts[RADIX];
    char *out = sort_by_digit(comm, parcels, stride, out_sizes);
    free(parcels.data);
    for (int digit = 0; digit < RADIX; digit++) one_size[digit] = sizeof(size_t);
    shift(comm, stride, (const char *)out_sizes, one_size, (char *)in_sizes, one_size);
    parcels.bytes = lay_out(in_sizes, RADIX, starts);
    parcels.data = base_reallocate(NULL, parcels.bytes, 1);
    shift(comm, stride, out, out_sizes, parcels.data, in_sizes);
    free(out);
    return parcels;
}

/* Returns the parcels' contents in the order of their sources. */
static char *unpack(const Comm *comm, Parcels parcels, size_t *bytes) {
    size_t *sizes = BASE_NEW(size_t, comm->size), *starts = BASE_NEW(size_t, comm->size);
    for (size_t at = 0; at < parcels.bytes; at += parcel_bytes(label_at(parcels, at)))
        sizes[label_at(parcels, at).source] = label_at(parcels, at).bytes;
    *bytes = lay_out(sizes, comm->size, starts);
    char *items = base_reallocate(NULL, *bytes, 1);
    for (size_t at = 0; at < parcels.bytes; at += parcel_bytes(label_at(parcels, at))) {
        const Label label = label_at(parcels, at);
        memcpy(items + starts[label.source], parcels.data + at + sizeof label, label.bytes);
    }
    free(sizes);
    free(starts);
    return items;
}

void *comm_all_to_all(Comm *comm, const void *items, const int64_t *counts, size_t item_bytes,
                      int64_t *received) {
    comm_finish_round(comm);
    Parcels parcels = pack(comm, items, counts, item_bytes);
    for (int64_t stride = 1; stride < comm->size; stride *= RADIX)
        parcels = pass_on(comm, parcels, stride);
    size_t bytes = 0;
    char *arrived = unpack(comm, parcels, &bytes);
    free(parcels.data);
    *received = (int64_t)(bytes / item_bytes);
    return arrived;
}
