#include "md/atoms/units.h"

#include "base/memory.h"

#include <string.h>

static const MdUnits systems[] = {
    {"lj", 1, 1, 1, 1, 1, 1, 0.005, 0.3},
    {"metal", 8.617343e-5, 1.0364269e-4, 1 / 1.0364269e-4, 1.6021765e6, 1 / 0.602214129, 14.399645,
     0.001, 2},
    {"real", 0.0019872067, 48.88821291 * 48.88821291, 1 / 48.88821291 / 48.88821291, 68568.415,
     1 / 0.602214129, 332.06371, 1, 2},
};

const MdUnits *md_units_find(const char *name) {
    for (int k = 0; k < BASE_LENGTH(systems); k++)
        if (strcmp(systems[k].name, name) == 0) return &systems[k];
    return NULL;
}
