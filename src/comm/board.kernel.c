#include "comm/board.h"

PORT_TEAM(comm_board_copy, team, a) {
    for (int k = 0; k < a->count; k++) {
        const CommPiece part = comm_batch_part(a, k, team.index);
        if (part.count == 0) continue;
        __builtin_memcpy(part.to, part.sheet + (size_t)part.first * part.item_bytes,
                         (size_t)part.count * part.item_bytes);
    }
}
