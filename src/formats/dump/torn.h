/* A job that is killed while it writes a dump leaves a part of a frame at the end of the file. */
#ifndef FORMATS_DUMP_TORN_H
#define FORMATS_DUMP_TORN_H

#include <stdbool.h>
#include <stdint.h>

/* The size that a file of `size` bytes has without such a part. `xyz` says that its frames are in
 * XYZ or extended XYZ, not in LAMMPS's format. Text of any other kind is never counted out. */
int64_t format_dump_size_without_torn_frame(const char *path, int64_t size, bool xyz);

#endif
