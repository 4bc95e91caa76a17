/* One snapshot of a dump, as text. */
#ifndef FORMATS_DUMP_FRAME_H
#define FORMATS_DUMP_FRAME_H

#include "comm/file.h"
#include "formats/dump/settings.h"

/* Adds the frame to the end of the file, whole or not at all. Collective. */
MUST_USE Status format_dump_frame_write(DriverSession *session, const FormatDumpSettings *settings,
                                        CommFile *file);

#endif
