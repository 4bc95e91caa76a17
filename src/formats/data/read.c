/* Reads the sections of a data file. */
#include "formats/data/data.h"

#include "base/memory.h"
#include "formats/data/reader.h"
#include "md/setup/fill.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far from the box an atom may lie, in box lengths. Twice this still fits an image flag. */
enum { MAX_IMAGE = 1000000000 };

/* How many lines of Atoms or Velocities a rank reads before the ranks pass them on. */
enum { BATCH_LINES = 1 << 14 };

enum { ATOMS, VELOCITIES, MASSES, PAIR, PAIR_IJ, SECTION_COUNT };

typedef struct {
    MdSimulation *simulation;
    char **notes;
    FormatDataReadOptions options;
    FormatDataSource source;
    FormatDataHeader header;
    FormatDataShare share;
    FormatDataRecord *batch;
    int batch_count;
    bool seen[SECTION_COUNT];
    int atom_columns;                        /* of the first atom */
    bool listed[MD_MAX_TYPES][MD_MAX_TYPES]; /* the types or pairs of this section so far */
} Reader;

static Status expect_columns(const Reader *reader, int count, const char *columns) {
    if (reader->source.count == count) return STATUS_OK;
    return BAD_INPUT("the line has %d values, where %d are expected: %s", reader->source.count,
                     count, columns);
}

static Status read_coordinate(const Reader *reader, int axis, MdAtom *atom) {
    const MdBox *box = &reader->header.box;
    char *const *word = reader->source.word;
    TRY(format_text_double(word[2 + axis], "a coordinate", &atom->x[axis]));
    if (!(fabs(atom->x[axis] - box->lo[axis]) / md_box_length(box, axis) < MAX_IMAGE))
        return BAD_INPUT("the coordinate %g lies over %d boxes away", atom->x[axis], MAX_IMAGE);
    if (word[5 + axis])
        TRY(format_text_int(word[5 + axis], "an image flag", -MAX_IMAGE, MAX_IMAGE,
                            &atom->image[axis]));
    return STATUS_OK;
}

static void add_to_batch(Reader *reader, const MdAtom *atom) {
    if (reader->source.is_own)
        reader->batch[reader->batch_count++] = (FormatDataRecord){*atom, reader->source.number};
}

static Status read_atom(Reader *reader) {
    if (!reader->atom_columns) reader->atom_columns = reader->source.count == 8 ? 8 : 5;
    TRY(expect_columns(reader, reader->atom_columns,
                       "id type x y z, and three image flags on every line or on none"));
    MdAtom atom = {0};
    TRY(format_text_long(reader->source.word[0], "the atom id", 1, MD_MAX_ID, &atom.id));
    TRY(format_text_type(reader->source.word[1], reader->header.types, &atom.type));
    for (int k = 0; k < 3; k++) TRY(read_coordinate(reader, k, &atom));
    add_to_batch(reader, &atom);
    return STATUS_OK;
}

static Status read_velocity(Reader *reader) {
    char *const *word = reader->source.word;
    MdAtom atom = {0};
    TRY(expect_columns(reader, 4, "id vx vy vz"));
    TRY(format_text_long(word[0], "the atom id", 1, MD_MAX_ID, &atom.id));
    for (int k = 0; k < 3; k++) TRY(format_text_double(word[1 + k], "a velocity", &atom.v[k]));
    add_to_batch(reader, &atom);
    return STATUS_OK;
}

/* Reads the one or two types that a line starts with, which no earlier line may have had. */
static Status read_new_types(Reader *reader, int count, int *first) {
    int second = 0;
    TRY(format_text_type(reader->source.word[0], reader->header.types, first));
    TRY(format_text_type(reader->source.word[count - 1], reader->header.types, &second));
    if (reader->listed[*first][second])
        return BAD_INPUT("the section already has a line for %s",
                         count == 1 ? "this type" : "these types");
    reader->listed[*first][second] = reader->listed[second][*first] = true;
    return STATUS_OK;
}

static Status read_mass(Reader *reader) {
    int type = 0;
    double mass = 0;
    TRY(expect_columns(reader, 2, "type mass"));
    TRY(read_new_types(reader, 1, &type));
    TRY(format_text_double(reader->source.word[1], "the mass", &mass));
    if (mass <= 0) return BAD_INPUT("the mass must be positive, not %g", mass);
    reader->simulation->system->mass[type] = mass;
    return STATUS_OK;
}

/* A line of coefficients is a pair_coeff command. In Pair Coeffs, its one type stands for both. */
static Status read_coefficients(Reader *reader, int type_columns) {
    const FormatDataSource *source = &reader->source;
    int type = 0;
    TRY(read_new_types(reader, type_columns, &type));
    if (!reader->options.set_coefficients) return STATUS_OK;
    char *word[FORMAT_DATA_MAX_WORDS + 2] = {source->word[0]};
    int count = 1;
    for (int k = type_columns - 1; source->word[k]; k++) word[count++] = source->word[k];
    return comm_agree(source->comm,
                      reader->options.set_coefficients(reader->options.context, word, count));
}

static const char *const section_names[] = {"Atoms",       "Velocities",    "Masses",
                                            "Pair Coeffs", "PairIJ Coeffs", NULL};

static int64_t section_lines(const FormatDataHeader *header, int section) {
    if (section == ATOMS || section == VELOCITIES) return header->atoms;
    return section == PAIR_IJ ? header->types * (header->types + 1) / 2 : header->types;
}

/* The section that the present line names, or SECTION_COUNT. */
static int find_section(const FormatDataSource *source) {
    int section = 0;
    while (section_names[section] && !format_data_source_says(source, 0, section_names[section]))
        section++;
    return section;
}

static Status refuse_section(const FormatDataSource *source) {
    static const char foreign[] =
        "Bonds Angles Dihedrals Impropers Ellipsoids Lines Triangles Bodies";
    const char *first = source->word[0], *second = source->word[1];
    if (!isalpha((unsigned char)*first))
        return BAD_INPUT("the section has more lines than the header declares");
    if (format_data_source_says(source, 1, "Type Labels"))
        return BAD_INPUT("the section '%s Type Labels' is not supported", first);
    const bool is_foreign =
        second ? format_data_source_says(source, 1, "Coeffs") : format_is_among(first, foreign);
    if (!is_foreign) return format_text_unknown("section", first, section_names);
    return BAD_INPUT("the section '%s%s' is not supported", first, second ? " Coeffs" : "");
}

/* Whether the comment after a section's name, as in "Atoms # atomic", leaves room for this style.
 * An accelerator's suffix may follow it. */
static bool allows_style(const char *hint, const char *style) {
    const size_t length = strlen(style);
    if (!hint) return true;
    if (strncmp(hint, style, length) != 0) return false;
    return !hint[length] || strstr("/kk/omp/opt/gpu/intel", hint + length);
}

static Status start_section(Reader *reader, int section) {
    FormatDataSource *source = &reader->source;
    const MdPair *pair = md_simulation_pair(reader->simulation);
    const char *hint = source->comment ? format_text_next_word(&source->comment) : NULL;
    if (reader->seen[section])
        return BAD_INPUT("this is a second %s section", section_names[section]);
    reader->seen[section] = true;
    memset(reader->listed, 0, sizeof reader->listed);
    if (section == VELOCITIES && !reader->seen[ATOMS])
        return BAD_INPUT("Velocities must come after Atoms");
    /* The columns reveal any other atom style, so another name here gets only a warning.
     */
    if (section == ATOMS && !allows_style(hint, "atomic"))
        base_append(reader->notes,
                    "WARNING: %s marks its atoms as '%s'; the only style is atomic\n", source->path,
                    hint);
    if (section < PAIR || !reader->options.set_coefficients) return STATUS_OK;
    if (!pair)
        return BAD_INPUT("%s need a pair_style before read_data, or 'nocoeff'",
                         section_names[section]);
    if (!allows_style(hint, pair->style->family))
        base_append(reader->notes,
                    "WARNING: %s has coefficients for '%s', but the pair style is %s\n",
                    source->path, hint, pair->style->family);
    return STATUS_OK;
}

static Status read_section_line(Reader *reader, int section, int64_t done, int64_t lines) {
    const FormatDataSource *source = &reader->source;
    if (source->count && find_section(source) == SECTION_COUNT) {
        if (section == ATOMS) return read_atom(reader);
        if (section == VELOCITIES) return read_velocity(reader);
        if (section == MASSES) return read_mass(reader);
        return read_coefficients(reader, section == PAIR ? 1 : 2);
    }
    return BAD_INPUT("%s after %" PRId64 " of the %" PRId64 " lines of %s",
                     source->count ? "a new section starts" : "the file ends", done, lines,
                     section_names[section]);
}

/* Fills the batch from this rank's own lines of the section whose entries start at `first`. */
static Status read_batch(Reader *reader, int section, int64_t first, int64_t lines) {
    FormatDataSource *source = &reader->source;
    while (reader->batch_count < BATCH_LINES && format_data_source_has_own(source, first + lines)) {
        TRY(format_data_source_next_own(source));
        TRY(format_data_source_locate(
            source, read_section_line(reader, section, source->entry - first, lines)));
    }
    return STATUS_OK;
}

/* Reads the rest of Atoms or Velocities, each rank its own lines. A rank stops at its first fault
 * and the others go on, so the fault of the lowest rank is the earliest. Collective. */
static Status read_in_parts(Reader *reader, int section, int64_t first, int64_t lines) {
    Comm *comm = reader->source.comm;
    Status status = STATUS_OK;
    for (int64_t more = 1; more;) {
        if (!status) status = read_batch(reader, section, first, lines);
        if (section == ATOMS)
            format_data_share_add_atoms(&reader->share, reader->batch, reader->batch_count);
        else
            format_data_share_add_velocities(&reader->share, reader->batch, reader->batch_count);
        reader->batch_count = 0;
        more = !status && format_data_source_has_own(&reader->source, first + lines);
        comm_reduce_longs(comm, COMM_MAX, &more, 1);
    }
    TRY(comm_agree(comm, status));
    if (section == ATOMS) format_data_share_sort(&reader->share);
    return format_data_share_check(&reader->share);
}

static Status read_section(Reader *reader, int section) {
    FormatDataSource *source = &reader->source;
    const int64_t first = source->entry + 1, lines = section_lines(&reader->header, section);
    const bool is_long = section == ATOMS || section == VELOCITIES;
    TRY(format_data_source_locate(source, start_section(reader, section)));
    /* All ranks read the first line even of a long section: the first atom sets the columns. */
    for (int64_t line = 0; line < lines && (line == 0 || !is_long); line++) {
        TRY(format_data_source_next(source));
        TRY(format_data_source_locate(source, read_section_line(reader, section, line, lines)));
    }
    if (is_long) TRY(read_in_parts(reader, section, first, lines));
    return format_data_source_move_to(source, first + lines);
}

static Status expect_section_or_end(const FormatDataSource *source) {
    if (!source->count || find_section(source) < SECTION_COUNT) return STATUS_OK;
    return format_data_source_locate(source, refuse_section(source));
}

static Status create_box(Reader *reader) {
    MdSystem *system = reader->simulation->system;
    const int types = reader->header.types + reader->options.extra_types;
    if (types > MD_MAX_TYPES)
        return BAD_INPUT("%d atom types are more than the limit of %d", types, MD_MAX_TYPES);
    TRY(md_system_create_box(system, reader->header.box, types, reader->options.processors));
    return md_system_check_size(system, (double)reader->header.atoms);
}

static Status read_file(Reader *reader) {
    FormatDataSource *source = &reader->source;
    TRY(format_data_header_read(source, &reader->header));
    TRY(expect_section_or_end(source));
    MdBox *box = &reader->header.box;
    if (reader->simulation->system->domain.space.is_flat && md_box_length(box, 2) == 0) {
        box->lo[2] = -0.5; /* LAMMPS's default, on which files of two dimensions may rely */
        box->hi[2] = 0.5;
    }
    TRY(format_data_header_check(source, &reader->header));
    TRY(base_status_prefix(create_box(reader), "%s: ", source->path));
    while (source->count) {
        TRY(read_section(reader, find_section(source)));
        TRY(expect_section_or_end(source));
    }
    if (reader->header.atoms > 0 && !reader->seen[ATOMS])
        return format_data_source_locate(source,
                                         BAD_INPUT("the file ends without an Atoms section"));
    return format_data_share_deliver(&reader->share, reader->simulation->system);
}

Status format_data_read(MdSimulation *simulation, const char *path, FormatDataReadOptions options,
                        char **notes) {
    Reader reader = {.simulation = simulation, .notes = notes, .options = options};
    reader.share.source = &reader.source;
    reader.batch = BASE_NEW(FormatDataRecord, BATCH_LINES);
    Status status = format_data_source_open(&reader.source, simulation->system->comm, path);
    if (!status) status = read_file(&reader);
    free(reader.batch);
    format_data_share_destroy(&reader.share);
    format_data_source_close(&reader.source);
    TRY(status);
    base_append(notes, "  %" PRId64 " atoms\n", reader.header.atoms);
    if (reader.seen[VELOCITIES])
        base_append(notes, "  %" PRId64 " velocities\n", reader.header.atoms);
    return STATUS_OK;
}
