/* The lattice and the named regions of a session. */
#ifndef SCRIPT_LANGUAGE_GEOMETRY_H
#define SCRIPT_LANGUAGE_GEOMETRY_H

#include "md/setup/lattice.h"
#include "md/setup/region.h"
#include "script/language/words.h"

typedef struct ScriptGeometry {
    MdLattice lattice; /* at first none, with a spacing of 1 */
    struct ScriptNamedRegion *regions;
} ScriptGeometry;

ScriptGeometry *script_geometry_create(void);
void script_geometry_destroy(ScriptGeometry *geometry);

/* Fails if the name is taken. */
MUST_USE Status script_geometry_add_region(ScriptGeometry *geometry, const char *name,
                                           MdRegion region);
MUST_USE Status script_geometry_remove_region(ScriptGeometry *geometry, const char *name);

/* A NULL name is all of space. */
MUST_USE Status script_geometry_find_region(ScriptGeometry *geometry, const char *name,
                                            MdRegion *region);

/* Takes the next word, "lattice" or "box", and gives the length of that unit along each axis. */
MUST_USE Status script_geometry_take_units(const ScriptGeometry *geometry, ScriptWords *words,
                                           double unit[3]);

/* Each fails, and says what to do, unless the session has a box, or has none yet. */
MUST_USE Status script_geometry_require_box(const DriverSession *session);
MUST_USE Status script_geometry_require_no_box(const DriverSession *session);

/* Takes the next word, an atom type, and gives it counted from 0. Needs a box. */
MUST_USE Status script_geometry_take_type(const DriverSession *session, ScriptWords *words,
                                          int *type);

/* Logs the box and the rank grid. */
void script_geometry_log_box(const DriverSession *session);

#endif
