/* Reads a restart file twice: once to check it, and once to fill the system. Each rank reads an
 * equal share of a long section, a chunk at a time. */
#include "formats/restart/restart.h"

#include "base/memory.h"
#include "comm/file.h"
#include "formats/restart/format.h"
#include "formats/text/text.h"
#include "md/setup/distribute.h"
#include "md/setup/fill.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_ATOMS = 1 << 15, CHUNK_WORDS = CHUNK_ATOMS * FORMAT_RESTART_ATOM_WORDS };
/* The words before the first section, and before a section's payload. */
enum { FILE_HEAD = 2, SECTION_HEAD = 2 };

#define LAMMPS_MAGIC "LammpS R"

typedef struct {
    char tag[FORMAT_RESTART_WORD + 1];
    int64_t start, length; /* of the payload, in words */
} Section;

typedef struct {
    FormatRestart *restart;
    MdSystem *system;
    Comm *comm;
    CommFile *file;
    const char *path;
    FormatRestartWords words;
    Section sections[FORMAT_RESTART_MAX_SECTIONS];
    int section_count;
} Reader;

typedef struct {
    int64_t first, end;
} Range;

/* Fails with the file's name in front of the reason. */
#define REFUSE(reader, ...) base_status_prefix(BAD_INPUT(__VA_ARGS__), "'%s' ", (reader)->path)

static Range own_share(const Reader *reader, int64_t count) {
    const int64_t ranks = comm_size(reader->comm), rank = comm_rank(reader->comm);
    const int64_t each = count / ranks, spare = count % ranks;
    const int64_t first = rank * each + (rank < spare ? rank : spare);
    return (Range){first, first + each + (rank < spare)};
}

static Status read_words(Reader *reader, int64_t position, int64_t count) {
    format_restart_words_resize(&reader->words, count);
    return comm_file_read_at(reader->file, position * FORMAT_RESTART_WORD, reader->words.word,
                             (size_t)count * FORMAT_RESTART_WORD);
}

/* Rank 0 reads for all. */
static Status share_words(Reader *reader, int64_t position, int64_t count) {
    format_restart_words_resize(&reader->words, count);
    const bool reads = comm_rank(reader->comm) == 0;
    TRY(comm_agree(reader->comm, reads ? read_words(reader, position, count) : STATUS_OK));
    comm_broadcast(reader->comm, reader->words.word, (size_t)count * FORMAT_RESTART_WORD, 0);
    return STATUS_OK;
}

static Status check_head(Reader *reader) {
    if (comm_file_size(reader->file) < (int64_t)FILE_HEAD * FORMAT_RESTART_WORD)
        return REFUSE(reader, "is too short to be a restart file: it has %" PRId64 " bytes",
                      comm_file_size(reader->file));
    TRY(share_words(reader, 0, FILE_HEAD));
    char magic[FORMAT_RESTART_WORD + 1];
    format_restart_take_tag(&reader->words, magic);
    if (strcmp(magic, LAMMPS_MAGIC) == 0)
        return REFUSE(reader, "is a LAMMPS restart file, which minimd cannot read: convert it with "
                              "lmp -restart2data, and use read_data");
    if (strcmp(magic, FORMAT_RESTART_MAGIC) != 0)
        return REFUSE(reader, "is not a minimd restart file");
    const int64_t version = format_restart_take_long(&reader->words);
    if (version == FORMAT_RESTART_VERSION) return STATUS_OK;
    return REFUSE(reader,
                  "is damaged or from a later minimd: it has format version %" PRId64
                  ", and this one reads version %d",
                  version, FORMAT_RESTART_VERSION);
}

static Status add_up_share(Reader *reader, const Section *section, uint64_t *sum) {
    const Range share = own_share(reader, SECTION_HEAD + section->length);
    for (int64_t first = share.first; first < share.end; first += CHUNK_WORDS) {
        const int64_t position = section->start - SECTION_HEAD + first;
        TRY(read_words(reader, position, port_least(share.end - first, CHUNK_WORDS)));
        *sum += format_restart_checksum(&reader->words, position);
    }
    return STATUS_OK;
}

static Status check_sum(Reader *reader, const Section *section) {
    uint64_t sum = 0;
    TRY(comm_agree(reader->comm, add_up_share(reader, section, &sum)));
    sum = comm_wrapping_sum(reader->comm, sum);
    TRY(share_words(reader, section->start + section->length, 1));
    if ((uint64_t)format_restart_take_long(&reader->words) == sum) return STATUS_OK;
    return REFUSE(reader, "is damaged: the checksum of its section %s does not match",
                  section->tag);
}

static Status check_section(Reader *reader, int64_t position, Section *section) {
    const int64_t room =
        comm_file_size(reader->file) / FORMAT_RESTART_WORD - position - SECTION_HEAD - 1;
    if (room < 0) return REFUSE(reader, "is cut short: its last section is missing");
    TRY(share_words(reader, position, SECTION_HEAD));
    format_restart_take_tag(&reader->words, section->tag);
    for (char *letter = section->tag; *letter; letter++)
        if (!isgraph((unsigned char)*letter)) *letter = '?';
    section->start = position + SECTION_HEAD;
    section->length = format_restart_take_between(&reader->words, 0, room);
    if (reader->words.invalid)
        return REFUSE(reader, "is cut short or damaged: it ends within its section %s",
                      section->tag);
    return check_sum(reader, section);
}

static Status check_sections(Reader *reader) {
    int64_t position = FILE_HEAD;
    while (reader->section_count < FORMAT_RESTART_MAX_SECTIONS) {
        Section *section = &reader->sections[reader->section_count++];
        TRY(check_section(reader, position, section));
        position = section->start + section->length + 1;
        if (strcmp(section->tag, "END") != 0) continue;
        if (position * FORMAT_RESTART_WORD == comm_file_size(reader->file)) return STATUS_OK;
        return REFUSE(reader, "is damaged: something follows its last section");
    }
    return REFUSE(reader, "is damaged: it has over %d sections", FORMAT_RESTART_MAX_SECTIONS);
}

static const Section *find_section(const Reader *reader, const char *tag) {
    for (int s = 0; s < reader->section_count; s++)
        if (strcmp(reader->sections[s].tag, tag) == 0) return &reader->sections[s];
    return NULL;
}

static bool is_known(const char *tag) {
    for (int s = 0; format_restart_settings[s].tag; s++)
        if (strcmp(format_restart_settings[s].tag, tag) == 0) return true;
    return strcmp(tag, "ATOMS") == 0 || strcmp(tag, "END") == 0;
}

static Status check_contents(const Reader *reader) {
    for (int s = 0; s < reader->section_count; s++) {
        const char *tag = reader->sections[s].tag;
        if (!is_known(tag) && !islower((unsigned char)tag[0]))
            return REFUSE(reader, "needs a later minimd, which knows its section %s", tag);
        if (find_section(reader, tag) != &reader->sections[s])
            return REFUSE(reader, "is damaged: it has its section %s twice", tag);
    }
    const char *const required[] = {format_restart_settings[0].tag, "ATOMS"};
    for (int r = 0; r < BASE_LENGTH(required); r++)
        if (!find_section(reader, required[r]))
            return REFUSE(reader, "is damaged: it has no section %s", required[r]);
    return STATUS_OK;
}

static Status refuse_values(const Reader *reader, const Section *section) {
    return REFUSE(reader, "is damaged: its section %s holds impossible values", section->tag);
}

static Status load_setting(Reader *reader, const FormatRestartSetting *setting) {
    const Section *section = find_section(reader, setting->tag);
    if (!section) return STATUS_OK;
    if (section->length > FORMAT_RESTART_MAX_SETTING_WORDS) return refuse_values(reader, section);
    TRY(share_words(reader, section->start, section->length));
    TRY(comm_agree(reader->comm, setting->take(&reader->words, reader->restart)));
    const bool whole = !reader->words.invalid && reader->words.next == reader->words.count;
    return whole ? STATUS_OK : refuse_values(reader, section);
}

/* Reads the atom before the chunk as well: ids that rise all through the file are distinct. */
static Status load_chunk(Reader *reader, const Section *section, Range chunk, MdAtom *atoms) {
    MdSystem *system = reader->system;
    const int count = (int)(chunk.end - chunk.first), before = chunk.first > 0;
    TRY(read_words(reader, section->start + (chunk.first - before) * FORMAT_RESTART_ATOM_WORDS,
                   (int64_t)(count + before) * FORMAT_RESTART_ATOM_WORDS));
    int64_t last_id = before ? format_restart_take_atom(&reader->words).id : 0;
    for (int i = 0; i < count; i++) {
        atoms[i] = format_restart_take_atom(&reader->words);
        if (reader->words.invalid || atoms[i].id < 1 || atoms[i].id <= last_id ||
            atoms[i].id > MD_MAX_ID || atoms[i].type < 0 || atoms[i].type >= system->type_count)
            return refuse_values(reader, section);
        last_id = atoms[i].id;
    }
    md_atoms_append(&system->atoms, system->exec, atoms, count);
    return STATUS_OK;
}

static Status load_share(Reader *reader, const Section *section, Range share) {
    MdSystem *system = reader->system;
    md_atoms_reserve(&system->atoms, system->exec, share.end - share.first, 0);
    MdAtom *atoms = BASE_NEW(MdAtom, CHUNK_ATOMS);
    Status status = STATUS_OK;
    for (int64_t first = share.first; first < share.end && !status; first += CHUNK_ATOMS) {
        const int64_t end = port_least(share.end, first + CHUNK_ATOMS);
        status = load_chunk(reader, section, (Range){first, end}, atoms);
    }
    free(atoms);
    return status;
}

/* Fills in one property of the atoms in `share`. Its values start at that word of the file. */
static Status load_property(Reader *reader, const Section *section, int64_t start, Range share,
                            const MdProperty *property) {
    PortExec *exec = reader->system->exec;
    const int64_t columns = PORT_EXTENT(property->values, 1);
    double *values = BASE_NEW(double, CHUNK_ATOMS *columns);
    Status status = STATUS_OK;
    for (int64_t first = share.first; first < share.end && !status; first += CHUNK_ATOMS) {
        const int64_t count = port_least(share.end - first, CHUNK_ATOMS);
        const PortShape shape = {sizeof(double), 2, PORT_LAYOUT_RIGHT, 0, {count, columns}};
        status = read_words(reader, start + first * columns, count * columns);
        if (status) break;
        format_restart_take_doubles(&reader->words, values, (int)(count * columns));
        if (reader->words.invalid) status = refuse_values(reader, section);
        port_view_deep_copy(exec, port_view_rows(property->values.any, first - share.first, count),
                            port_view_unmanaged(exec, PORT_SPACE_HOST, values, shape));
    }
    free(values);
    return status;
}

static Status load_properties(Reader *reader, int64_t total) {
    const MdAtoms *atoms = &reader->system->atoms;
    const Section *section = find_section(reader, "values");
    if (!atoms->properties) return STATUS_OK;
    if (!section) return REFUSE(reader, "is damaged: it has no section values");
    if (section->length != total * format_restart_property_columns(atoms))
        return refuse_values(reader, section);
    int64_t start = section->start;
    for (MdProperty *property = atoms->properties; property; property = property->next) {
        TRY(load_property(reader, section, start, own_share(reader, total), property));
        property->atoms = total;
        start += total * PORT_EXTENT(property->values, 1);
    }
    return STATUS_OK;
}

static Status load_atoms(Reader *reader) {
    MdSystem *system = reader->system;
    const Section *section = find_section(reader, "ATOMS");
    if (section->length % FORMAT_RESTART_ATOM_WORDS) return refuse_values(reader, section);
    const int64_t total = section->length / FORMAT_RESTART_ATOM_WORDS;
    TRY(md_system_check_size(system, (double)total));
    TRY(comm_agree(reader->comm, load_share(reader, section, own_share(reader, total))));
    TRY(comm_agree(reader->comm, load_properties(reader, total)));
    return md_distribute_atoms(system);
}

static Status read_file(Reader *reader) {
    TRY(check_head(reader));
    TRY(check_sections(reader));
    TRY(check_contents(reader));
    for (int s = 0; format_restart_settings[s].tag; s++)
        TRY(load_setting(reader, &format_restart_settings[s]));
    return load_atoms(reader);
}

Status format_restart_read(FormatRestart *restart, const char *path) {
    MdSystem *system = restart->simulation->system;
    Reader reader = {.restart = restart, .system = system, .comm = system->comm, .path = path};
    TRY(comm_file_open(reader.comm, path, COMM_FILE_READ, &reader.file));
    Status status = read_file(&reader);
    free(reader.words.word);
    return comm_file_close(reader.file, status);
}
