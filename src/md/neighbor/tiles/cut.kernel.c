/* Cuts each column of cells into tiles. One pass counts the tiles, and after a scan a second pass
 * writes them. That is so little work that one team does it all. */
#include "md/neighbor/tiles/build.h"

/* In 32 bits, which a GPU divides several times as fast. */
PORT_KERNEL_INLINE int divide_up(int a, int b) {
    return (a + b - 1) / b;
}

PORT_KERNEL_INLINE int layers_of(const MdCutArgs *a) {
    return a->axis == 2 ? a->cells.count[2] : a->cells.count[1];
}

/* The first atom of a layer of a column, or the column's end if it has no such layer. */
PORT_KERNEL_INLINE int layer_start(const MdCutArgs *a, int64_t column, int layer) {
    const MdCells *cells = &a->cells;
    const int layers = layers_of(a);
    const int layer_cells = cells->bundle[0] * (a->axis == 2 ? cells->bundle[1] : 1);
    return PORT_AT(cells->start, (column * layers + port_least(layer, layers)) * layer_cells);
}

PORT_KERNEL_INLINE int layer_of(const MdCutArgs *a, int atom) {
    /* With a constant axis, a GPU need not copy the cells to memory in order to index them. */
    return a->axis == 2 ? md_cell_nearest(&a->cells, 2, PORT_AT(a->x, atom, 2), 0)
                        : md_cell_nearest(&a->cells, 1, PORT_AT(a->x, atom, 1), 0);
}

/* The size of a tile that should have about `even` atoms. A GPU wants whole warps. A CPU's layers
 * are thick, so a tile that ends with a layer stages far fewer atoms than one that enters the next.
 */
PORT_KERNEL_INLINE int tile_size(const MdCutArgs *a, int64_t column, int first, int even) {
    if (!PORT_WIDE_TEAMS) {
        const int layer = layer_of(a, first + even - 1);
        const int over = layer_start(a, column, layer + 1) - first - even,
                  under = first + even - layer_start(a, column, layer);
        const int size = over < under ? even + over : even - under;
        if (4 * port_least(over, under) < even && size <= a->most_atoms) return size;
    }
    return (int)port_least(divide_up(even, MD_GROUP) * MD_GROUP, a->most_atoms);
}

/* Numbers of tiles, and of the rows of their lists. */
typedef struct {
    int tiles, rows;
} Place;

/* Cuts a column into tiles of about equal size, and starts anew where one would grow too tall.
 * Returns `place` advanced past them. */
PORT_KERNEL_INLINE Place walk_column(const MdCutArgs *a, int64_t column, Place place, bool writes) {
    const int end = layer_start(a, column, layers_of(a));
    int ceiling = 0; /* it never falls, so it need be looked up only when it is in the way */
    for (int first = layer_start(a, column, 0), wanted = a->least_tiles; first < end; wanted--) {
        const int needed = divide_up(end - first, a->most_atoms);
        const int even = divide_up(end - first, wanted > needed ? wanted : needed);
        const int size = tile_size(a, column, first, even);
        if (first + size > ceiling)
            ceiling = layer_start(a, column, layer_of(a, first) + a->most_layers);
        const int count = (int)port_least(size, ceiling - first);
        if (writes && place.tiles < a->tile_room) {
            MdTile *tile = &PORT_AT(a->tile, place.tiles);
            tile->first = first;
            tile->count = count;
            tile->row = place.rows;
        }
        place.tiles++;
        place.rows += divide_up(count, MD_GROUP) * MD_GROUP;
        first += count;
    }
    return place;
}

PORT_TEAM_BOUNDED(md_tiles_cut, MD_CUT_LANES, 1, team, a) {
    PortScratch scratch = {team.scratch, 0};
    PORT_SPAN(int32_t) tiles, rows;
    PORT_CARVE(&scratch, tiles, "tiles before column", a->columns + 1);
    PORT_CARVE(&scratch, rows, "rows before column", a->columns + 1);
    PORT_TEAM_RANGE (team, column, a->columns) {
        const Place none = {0, 0}, size = walk_column(a, column, none, false);
        PORT_ITEM(tiles, column) = size.tiles;
        PORT_ITEM(rows, column) = size.rows;
    }
    port_team_scan(team, tiles.data, a->columns);
    port_team_scan(team, rows.data, a->columns);
    PORT_TEAM_RANGE (team, column, a->columns) {
        const Place start = {PORT_ITEM(tiles, column), PORT_ITEM(rows, column)};
        walk_column(a, column, start, true);
    }
    PORT_TEAM_RANGE (team, item, MD_REPORT_LENGTH)
        PORT_AT(a->report, item) = item == MD_NEED_TILES  ? PORT_ITEM(tiles, a->columns)
                                   : item == MD_NEED_ROWS ? PORT_ITEM(rows, a->columns)
                                                          : 0;
}
