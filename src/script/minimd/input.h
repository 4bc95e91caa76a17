/* The input of Mantevo's miniMD: a title, then twelve settings in a fixed order, one to a line. */
#ifndef SCRIPT_MINIMD_INPUT_H
#define SCRIPT_MINIMD_INPUT_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool metal, eam;
    char *data_file; /* NULL for a crystal */
    double epsilon, sigma;
    int cells[3];
    int64_t steps;
    double timestep, temperature, density;
    int rebuild_every;
    double cutoff, skin;
    int64_t thermo_every;
} ScriptMinimdInput;

/* The options that override or extend an input. Those not given are NULL, 0, or -1 for steps. */
typedef struct {
    const char *units, *force, *data_file;
    int64_t steps;
    int size, cells[3];
    int type_count;
    int yaml_level;
    bool yaml_screen;
} ScriptMinimdFlags;

/* Tells this dialect from that of LAMMPS, even if the input has faults. */
bool script_minimd_is_dialect(const char *text);

/* Whether the atoms come from a data file, and not from a crystal. */
bool script_minimd_has_data_file(const char *text, const ScriptMinimdFlags *flags);

/* `name` stands for the file in messages. Free data_file afterwards, also after a failure. */
MUST_USE Status script_minimd_parse(const char *name, const char *text,
                                    const ScriptMinimdFlags *flags, ScriptMinimdInput *input);

#endif
