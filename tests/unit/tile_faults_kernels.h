/* A kernel that uses the layouts of scratch and of tile lists at any index, to test their checks.
 */
#ifndef TESTS_TILE_FAULTS_KERNELS_H
#define TESTS_TILE_FAULTS_KERNELS_H

#include "md/neighbor/tiles/tiles.h"

typedef enum { TOUCH_SCRATCH, TOUCH_VECTOR, TOUCH_STAGED, TOUCH_LIST } TouchKind;

typedef struct {
    MdTiles tiles;
    TouchKind kind;
    int index;
} TouchArgs;

/* Writes at `index` in one of these: a span of ten numbers in scratch, with another span after it;
 * four elements of that span; the first tile's staged atoms; the chunks of the first list. */
PORT_DECLARE_TEAM(touch_layout, TouchArgs);

#endif
