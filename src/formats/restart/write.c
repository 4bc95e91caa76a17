/* Writes a restart file. Each rank writes its own batches of atoms, at their offsets. */
#include "formats/restart/restart.h"

#include "comm/file.h"
#include "formats/atom_stream.h"
#include "formats/restart/format.h"
#include "formats/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    MdSystem *system;
    CommFile *file;
    FormatRestartWords words; /* what this rank is about to add */
    uint64_t checksum;        /* this rank's part of the current section's */
    int columns;              /* of the property that is being written */
} Writer;

/* Adds every rank's words to the file. `status` is this rank's so far. */
static Status flush(Writer *writer, Status status) {
    const int64_t bytes = writer->words.count * FORMAT_RESTART_WORD;
    const int64_t offset = comm_file_reserve(writer->file, bytes);
    writer->checksum += format_restart_checksum(&writer->words, offset / FORMAT_RESTART_WORD);
    if (!status)
        status = comm_file_write_at(writer->file, offset, writer->words.word, (size_t)bytes);
    writer->words.count = 0;
    return comm_agree(writer->system->comm, status);
}

/* For words that all ranks have alike. */
static Status flush_once(Writer *writer) {
    if (comm_rank(writer->system->comm) != 0) writer->words.count = 0;
    return flush(writer, STATUS_OK);
}

static void open_section(Writer *writer, const char *tag, int64_t length) {
    writer->checksum = 0;
    format_restart_put_tag(&writer->words, tag);
    format_restart_put_long(&writer->words, length);
}

static Status close_section(Writer *writer) {
    TRY(flush_once(writer));
    const uint64_t checksum = comm_wrapping_sum(writer->system->comm, writer->checksum);
    format_restart_put_long(&writer->words, (int64_t)checksum);
    return flush_once(writer);
}

static Status write_setting(Writer *writer, const FormatRestartSetting *setting,
                            const FormatRestart *restart) {
    /* A first pass finds the length. */
    const bool present = setting->put(&writer->words, restart);
    const int64_t length = writer->words.count;
    writer->words.count = 0;
    if (!present) return STATUS_OK;
    open_section(writer, setting->tag, length);
    setting->put(&writer->words, restart);
    return close_section(writer);
}

/* A run that has blown up must not replace its last good file. */
static Status write_batch(void *context, const void *records, int count) {
    const MdAtom *atoms = records;
    Writer *writer = context;
    Status status = STATUS_OK;
    for (int i = 0; i < count && !status; i++) {
        format_restart_put_atom(&writer->words, &atoms[i]);
        bool finite = true;
        for (int k = 0; k < 3; k++) finite &= isfinite(atoms[i].x[k]) && isfinite(atoms[i].v[k]);
        if (!finite)
            status = RUN_FAILED("step %" PRId64 ": the position or velocity of atom %" PRId64
                                " is not finite, so no restart file is written",
                                writer->system->step, atoms[i].id);
    }
    return flush(writer, status);
}

static Status write_atoms(Writer *writer) {
    const int64_t length = writer->system->atoms.total * FORMAT_RESTART_ATOM_WORDS;
    open_section(writer, "ATOMS", length);
    TRY(flush_once(writer));
    const int64_t start = comm_file_size(writer->file);
    TRY(format_atom_stream(writer->system, write_batch, writer));
    if (comm_file_size(writer->file) - start != length * FORMAT_RESTART_WORD)
        return RUN_FAILED("step %" PRId64 ": atoms were lost, so no restart file is written",
                          writer->system->step);
    return close_section(writer);
}

static Status write_value_batch(void *context, const void *records, int count) {
    Writer *writer = context;
    const double *row = records;
    for (int i = 0; i < count; i++, row += 1 + writer->columns)
        format_restart_put_doubles(&writer->words, row + 1, writer->columns);
    return flush(writer, STATUS_OK);
}

static Status write_values(Writer *writer) {
    const MdAtoms *atoms = &writer->system->atoms;
    const int64_t columns = format_restart_property_columns(atoms);
    if (!columns) return STATUS_OK;
    open_section(writer, "values", atoms->total * columns);
    TRY(flush_once(writer));
    for (const MdProperty *property = atoms->properties; property; property = property->next) {
        if (!format_restart_keeps(property, atoms)) continue;
        writer->columns = (int)PORT_EXTENT(property->values, 1);
        TRY(format_atom_stream_values(writer->system, property->values, write_value_batch, writer));
    }
    return close_section(writer);
}

static Status write_file(Writer *writer, const FormatRestart *restart) {
    format_restart_put_tag(&writer->words, FORMAT_RESTART_MAGIC);
    format_restart_put_long(&writer->words, FORMAT_RESTART_VERSION);
    TRY(flush_once(writer));
    for (int s = 0; format_restart_settings[s].tag; s++)
        TRY(write_setting(writer, &format_restart_settings[s], restart));
    TRY(write_atoms(writer));
    TRY(write_values(writer));
    open_section(writer, "END", 0);
    return close_section(writer);
}

Status format_restart_write(const FormatRestart *restart, const char *path) {
    Writer writer = {.system = restart->simulation->system};
    TRY(comm_file_open(writer.system->comm, path, COMM_FILE_REPLACE, &writer.file));
    Status status = write_file(&writer, restart);
    free(writer.words.word);
    return comm_file_close(writer.file, status);
}
