#include "md/variants/search.h"

MdCellShape md_search_cell_shape(MdNeighbor *neighbor) {
    const double edge = neighbor->reach / 2;
    return (MdCellShape){.cell = {edge, edge, edge}, .column = {edge, edge}};
}
