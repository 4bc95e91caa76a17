/* The main thread takes a snapshot, and a second thread turns it into a frame of the file. That one
 * goes through the atoms in batches. While it writes one batch, further threads format the next.
 * In a gzip file, each of them also packs its part. */
#include "formats/dump/writer.h"

#include "base/memory.h"
#include "formats/dump/frame.h"
#include "formats/gzip_writer.h"
#include "portability/crew.h"
#include "portability/launch.h"

#include <inttypes.h>
#include <stdlib.h>

/* A batch is cut into parts, one for each thread. More of them would only wait for the file, and
 * smaller ones would take less time than it takes to wake a thread. */
enum { MAX_PARTS = FORMAT_GZIP_MOST_PARTS, PART_ATOMS = 1024 };

typedef struct {
    const char *records;
    int count, parts;
    FormatBytes text[MAX_PARTS];
    FormatGzipPart packed[MAX_PARTS];
} Batch;

struct FormatDumpWriter {
    const MdSystem *system; /* for the main thread only */
    Comm *comm;
    PortCrew *writing, *formatting;

    FormatFrame frame;
    CommFile *file;
    bool closes, is_gzip;
    bool is_empty; /* the file has no frame yet */
    int compression_level;
    FormatGzipWriter gzip;
    Status outcome;

    Batch batches[2]; /* they take turns at being formatted and written */
    int formatted;    /* the number of this frame's batches that have been formatted */
};

static void format_part(void *context, int part) {
    FormatDumpWriter *writer = context;
    Batch *batch = &writer->batches[writer->formatted % 2];
    const int first = batch->count * part / batch->parts;
    const int end = batch->count * (part + 1) / batch->parts;
    const char *records = batch->records + (size_t)first * writer->frame.snapshot.records.bytes;
    format_frame_print(&writer->frame, records, end - first, &batch->text[part]);
    if (writer->is_gzip)
        format_gzip_pack(batch->text[part].start, batch->text[part].length,
                         writer->compression_level, &batch->packed[part]);
}

static Status write_header(FormatDumpWriter *writer) {
    const FormatFrame *frame = &writer->frame;
    if (!writer->is_gzip)
        return comm_file_append(writer->file, frame->header, frame->header_length);
    return format_gzip_append(&writer->gzip, frame->header, frame->header_length);
}

/* Writes the batch that was formatted last, or the header if there is none yet. */
static Status write_formatted(FormatDumpWriter *writer) {
    if (!writer->formatted) return write_header(writer);
    const Batch *batch = &writer->batches[(writer->formatted - 1) % 2];
    if (writer->is_gzip)
        return format_gzip_append_parts(&writer->gzip, batch->packed, batch->parts);
    struct iovec parts[MAX_PARTS];
    for (int k = 0; k < batch->parts; k++)
        parts[k] = (struct iovec){batch->text[k].start, batch->text[k].length};
    return comm_file_append_parts(writer->file, parts, batch->parts);
}

static Status take_batch(void *context, const void *records, int count) {
    FormatDumpWriter *writer = context;
    Batch *batch = &writer->batches[writer->formatted % 2];
    batch->records = records;
    batch->count = count;
    batch->parts = (int)port_least(port_divide_up(count, PART_ATOMS), MAX_PARTS);
    port_crew_start(writer->formatting, format_part, writer, batch->parts);
    Status status = write_formatted(writer);
    port_crew_wait(writer->formatting);
    writer->formatted++;
    return status;
}

static void write_frame(void *context, PORT_UNUSED int part) {
    FormatDumpWriter *writer = context;
    const FormatFrame *frame = &writer->frame;
    const int64_t start = comm_file_size(writer->file);
    writer->formatted = 0;
    Status status = writer->is_gzip ? format_gzip_begin_section(&writer->gzip) : STATUS_OK;
    if (frame->is_binary && frame->snapshot.records.total * frame->columns.count > INT32_MAX)
        status = RUN_FAILED("a binary frame holds at most %d numbers", INT32_MAX);
    if (!status)
        status = format_record_stream(writer->comm, frame->snapshot.records, frame->order,
                                      take_batch, writer);
    if (!status) status = write_formatted(writer);
    if (writer->is_gzip)
        status = format_gzip_end_section(&writer->gzip, status);
    else if (status)
        comm_file_rewind(writer->file, start);
    if (writer->closes) status = comm_file_close(writer->file, status);
    writer->outcome = base_status_prefix(status, "the frame of step %" PRId64 ": ", frame->step);
}

FormatDumpWriter *format_dump_writer_create(const MdSystem *system) {
    FormatDumpWriter *writer = BASE_NEW(FormatDumpWriter, 1);
    writer->system = system;
    writer->comm = system->comm;
    /* Several ranks must sort and find their places in the file through MPI, which only the main
     * thread may call. So there the main thread does the writing. A lone rank never calls MPI. */
    const int idle = system->exec->idle_cores;
    const int writing = idle > 0 && comm_size(system->comm) == 1;
    writer->writing = port_crew_create(writing);
    writer->formatting = port_crew_create((int)port_least(idle - writing, MAX_PARTS));
    return writer;
}

void format_dump_writer_destroy(FormatDumpWriter *writer) {
    port_crew_destroy(writer->writing);
    port_crew_destroy(writer->formatting);
    format_frame_destroy(&writer->frame);
    for (int turn = 0; turn < 2; turn++)
        for (int k = 0; k < MAX_PARTS; k++) {
            free(writer->batches[turn].text[k].start);
            free(writer->batches[turn].packed[k].bytes.start);
        }
    free(writer);
}

Status format_dump_writer_take_file(FormatDumpWriter *writer, const FormatDumpSettings *settings,
                                    CommFile *file, const char *path, int64_t *cut) {
    const int64_t size = comm_file_size(file);
    writer->file = file;
    writer->is_gzip = settings->is_gzip;
    writer->gzip = (FormatGzipWriter){writer->comm, .file = file};
    writer->is_empty = size == 0;
    *cut = 0;
    if (!size) return STATUS_OK;
    if (writer->is_gzip) {
        TRY(format_gzip_resume(&writer->gzip, path, cut));
        writer->is_empty = *cut && writer->gzip.whole.length == 0;
    } else if (settings->header && settings->style != FORMAT_DUMP_CFG && !settings->is_binary) {
        const bool xyz = settings->style >= FORMAT_DUMP_XYZ;
        int64_t kept = comm_rank(writer->comm) ? 0 : format_dump_complete_size(path, size, xyz);
        comm_broadcast(writer->comm, &kept, sizeof kept, 0);
        if (kept < size) comm_file_rewind(file, kept);
        *cut = size - comm_file_size(file);
        writer->is_empty = *cut == size;
    }
    return STATUS_OK;
}

void format_dump_writer_start(FormatDumpWriter *writer, const FormatDumpSettings *settings,
                              const FormatDumpInputs *inputs, bool closes) {
    format_frame_take(&writer->frame, writer->system, settings, inputs, writer->is_empty);
    writer->is_empty = false;
    writer->closes = closes;
    writer->compression_level = settings->compression_level;
    port_crew_start(writer->writing, write_frame, writer, 1);
}

bool format_dump_writer_is_busy(FormatDumpWriter *writer) {
    return port_crew_is_busy(writer->writing);
}

Status format_dump_writer_finish(FormatDumpWriter *writer) {
    port_crew_wait(writer->writing);
    Status outcome = writer->outcome;
    writer->outcome = STATUS_OK;
    return outcome;
}
