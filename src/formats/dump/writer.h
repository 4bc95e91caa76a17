/* Writes a dump's frames, one at a time, on the cores that the run leaves idle. */
#ifndef FORMATS_DUMP_WRITER_H
#define FORMATS_DUMP_WRITER_H

#include "comm/file.h"
#include "formats/dump/dump.h"

typedef struct FormatDumpWriter FormatDumpWriter;

/* Borrows the system. Finish the last frame before destroying the writer. */
FormatDumpWriter *format_dump_writer_create(const MdSystem *system);
void format_dump_writer_destroy(FormatDumpWriter *writer);

/* Makes this the file of the next frames, and says how many bytes of an incomplete frame it has cut
 * off its end. Finish the last frame first. Collective. */
MUST_USE Status format_dump_writer_take_file(FormatDumpWriter *writer,
                                             const FormatDumpSettings *settings, CommFile *file,
                                             const char *path, int64_t *cut);

/* Starts to append a frame of the present state to the file, whole or not at all, and with `closes`
 * to close the file afterwards. The system may then change, but the settings and the file are the
 * writer's until the frame is finished. Finish the last frame first. Collective. */
void format_dump_writer_start(FormatDumpWriter *writer, const FormatDumpSettings *settings,
                              const FormatDumpInputs *inputs, bool closes);

/* Whether finishing would have to wait. The answer is the same on all ranks. */
bool format_dump_writer_is_busy(FormatDumpWriter *writer);

/* Waits for the frame, if one was started. A failure names its step, and is returned once, on all
 * ranks. */
MUST_USE Status format_dump_writer_finish(FormatDumpWriter *writer);

#endif
