/* The small sections of a restart file: everything but the atoms. Each has its writer beside its
 * reader. A reader that meets a wrong value spoils the words, for its caller to report. */
#ifndef IO_RESTART_SETTINGS_H
#define IO_RESTART_SETTINGS_H

#include "io/restart/format.h"
#include "io/session.h"

typedef struct {
    const char *tag;
    /* Returns false if there is nothing to save. */
    bool (*put)(IoRestartWords *words, const IoSession *session);
    /* Collective. */
    Status (*take)(IoRestartWords *words, IoSession *session);
} IoRestartSetting;

/* In the order of the file; NULL past the last. The first is in every file. */
const IoRestartSetting *io_restart_setting(int index);

bool io_restart_put_fixes(IoRestartWords *words, const IoSession *session);
MUST_USE Status io_restart_take_fixes(IoRestartWords *words, IoSession *session);

/* The names and widths of the atoms' properties. Their values follow the atoms. */
bool io_restart_put_properties(IoRestartWords *words, const IoSession *session);
MUST_USE Status io_restart_take_properties(IoRestartWords *words, IoSession *session);

/* Whether a file keeps this property, and how many values of such properties an atom has. */
bool io_restart_keeps(const MdProperty *property, const MdAtoms *atoms);
int64_t io_restart_property_columns(const MdAtoms *atoms);

#endif
