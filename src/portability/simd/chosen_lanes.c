/* The shuffle tables that simd/common.h declares, computed by the preprocessor. */
#include <stdint.h>

/* For a chosen lane, how many chosen ones come before it. */
#define IS_CHOSEN(bits, lane) ((uint64_t)((bits) >> (lane)&1))
#define PLACE(bits, lane) __builtin_popcount((bits) & ((1 << (lane)) - 1))
#define ALL_LANES(LANE, ...)                                                                     \
    (LANE(0, __VA_ARGS__) | LANE(1, __VA_ARGS__) | LANE(2, __VA_ARGS__) | LANE(3, __VA_ARGS__) | \
     LANE(4, __VA_ARGS__) | LANE(5, __VA_ARGS__) | LANE(6, __VA_ARGS__) | LANE(7, __VA_ARGS__))

#define ROWS_4(ROW, first) ROW(first), ROW((first) + 1), ROW((first) + 2), ROW((first) + 3)
#define ROWS_16(ROW, first)                                                 \
    ROWS_4(ROW, first), ROWS_4(ROW, (first) + 4), ROWS_4(ROW, (first) + 8), \
        ROWS_4(ROW, (first) + 12)
#define ROWS_64(ROW, first)                                                      \
    ROWS_16(ROW, first), ROWS_16(ROW, (first) + 16), ROWS_16(ROW, (first) + 32), \
        ROWS_16(ROW, (first) + 48)
#define ROWS(ROW) ROWS_64(ROW, 0), ROWS_64(ROW, 64), ROWS_64(ROW, 128), ROWS_64(ROW, 192)

#define NUMBER(lane, bits) (IS_CHOSEN(bits, lane) * (lane) << 8 * PLACE(bits, lane))
#define NUMBERS(bits) ALL_LANES(NUMBER, bits)
const uint64_t port_chosen_lanes[256] = {ROWS(NUMBERS)};

#define BYTE_PAIR(lane, bits, half)                                                         \
    (IS_CHOSEN(bits, lane) * (PLACE(bits, lane) / 4 == (half)) * (0x0100 + 0x0202 * (lane)) \
     << PLACE(bits, lane) % 4 * 16)
#define BYTE_PAIRS(bits) \
    { ALL_LANES(BYTE_PAIR, bits, 0), ALL_LANES(BYTE_PAIR, bits, 1) }
_Alignas(16) const uint64_t port_chosen_shorts[256][2] = {ROWS(BYTE_PAIRS)};
