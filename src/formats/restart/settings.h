/* The small sections of a restart file: everything but the atoms. Each has its writer beside its
 * reader. A reader that meets a wrong value spoils the words, for its caller to report. */
#ifndef FORMATS_RESTART_SETTINGS_H
#define FORMATS_RESTART_SETTINGS_H

#include "driver/session.h"
#include "formats/restart/format.h"

typedef struct {
    const char *tag;
    /* Returns false if there is nothing to save. */
    bool (*put)(FormatRestartWords *words, const DriverSession *session);
    /* Collective. */
    Status (*take)(FormatRestartWords *words, DriverSession *session);
} FormatRestartSetting;

/* In the order of the file; NULL past the last. The first is in every file. */
const FormatRestartSetting *format_restart_setting(int index);

bool format_restart_put_fixes(FormatRestartWords *words, const DriverSession *session);
MUST_USE Status format_restart_take_fixes(FormatRestartWords *words, DriverSession *session);

/* The names and widths of the atoms' properties. Their values follow the atoms. */
bool format_restart_put_properties(FormatRestartWords *words, const DriverSession *session);
MUST_USE Status format_restart_take_properties(FormatRestartWords *words, DriverSession *session);

/* Whether a file keeps this property, and how many values of such properties an atom has. */
bool format_restart_keeps(const MdProperty *property, const MdAtoms *atoms);
int64_t format_restart_property_columns(const MdAtoms *atoms);

#endif
