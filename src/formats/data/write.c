/* Writes a data file. */
#include "formats/data/data.h"

#include "base/memory.h"
#include "comm/file.h"
#include "formats/atom_stream.h"
#include "formats/gzip_writer.h"
#include "formats/text/text.h"
#include "md/force/two_body.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    MdSystem *system;
    CommFile *file;
    FormatGzipWriter gzip; /* its file is NULL if the text is plain */
    FILE *text;            /* what this rank has printed since the last append */
    char *bytes;
    size_t size;
    bool velocities; /* the section that is being written is Velocities, and not Atoms */
} Writer;

/* Appends every rank's text, or only that of rank 0. Collective. */
static Status append(Writer *writer, bool every_rank) {
    if (fflush(writer->text) != 0 || ferror(writer->text))
        base_die("out of memory: cannot format a data file");
    const bool takes_part = every_rank || comm_rank(writer->system->comm) == 0;
    const size_t size = takes_part ? writer->size : 0;
    Status status = writer->gzip.file ? format_gzip_append(&writer->gzip, writer->bytes, size)
                                      : comm_file_append(writer->file, writer->bytes, size);
    rewind(writer->text);
    return status;
}

/* Prints 0.8 as 0.8, and 17 digits where fewer would lose a bit. */
static void print_number(FILE *text, double value, const char *after) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value);
    fprintf(text, "%.*g%s", strtod(digits, NULL) == value ? 15 : 17, value, after);
}

static void print_header(FILE *text, const MdSystem *system) {
    fprintf(text, "LAMMPS data file written by minimd, timestep = %" PRId64 ", units = %s\n\n",
            system->step, system->units.name);
    fprintf(text, "%" PRId64 " atoms\n%d atom types\n\n", system->atoms.total, system->type_count);
    for (int k = 0; k < 3; k++) {
        print_number(text, system->domain.box.lo[k], " ");
        print_number(text, system->domain.box.hi[k], " ");
        fprintf(text, "%clo %chi\n", "xyz"[k], "xyz"[k]);
    }
}

static void print_masses(FILE *text, const MdSystem *system) {
    for (int type = 0; type < system->type_count; type++)
        if (system->mass[type] == 0) return;
    fputs("\nMasses\n\n", text);
    for (int type = 0; type < system->type_count; type++) {
        fprintf(text, "%d ", type + 1);
        print_number(text, system->mass[type], "\n");
    }
}

static void print_coefficients(FILE *text, const MdTwoBody *pair, int types, bool all_pairs) {
    fprintf(text, "\n%s Coeffs # %s\n\n", all_pairs ? "PairIJ" : "Pair",
            pair->pair.style->syntax.name);
    const int count = md_two_body_count(pair);
    const bool has_cutoff = all_pairs && !pair->pair.style->two_body->has_inner_cutoff;
    for (int i = 0; i < types; i++)
        for (int j = i; j < (all_pairs ? types : i + 1); j++) {
            const MdCoefficients c = md_two_body_coefficients(pair, i, j);
            fprintf(text, "%d ", i + 1);
            if (all_pairs) fprintf(text, "%d ", j + 1);
            for (int k = 0; k < count; k++)
                print_number(text, c.value[k], has_cutoff || k + 1 < count ? " " : "");
            if (has_cutoff) print_number(text, c.cutoff, "");
            fputc('\n', text);
        }
}

/* Whether the coefficients of like types, without their cutoffs, would lose something. */
static bool needs_all_pairs(const MdTwoBody *pair, int types) {
    const bool mixing_suffices =
        pair->pair.style->two_body->mixes && md_two_body_is_uniform(pair, types);
    for (int i = 0; i < types; i++) {
        if (pair->coefficients[i][i].cutoff != pair->default_cutoff) return true;
        for (int j = i + 1; j < types; j++)
            if (pair->coefficients[i][j].given && !mixing_suffices) return true;
    }
    return false;
}

/* Prints nothing unless the pair style has coefficients, and all of them are set. */
static void print_pairs(FILE *text, const MdSimulation *simulation, FormatDataPairs pairs,
                        char **notes) {
    const MdTwoBody *pair = md_two_body_of(md_simulation_pair(simulation));
    const int types = simulation->system->type_count;
    if (!pair || pairs == FORMAT_DATA_NO_PAIRS) return;
    Status incomplete = md_two_body_check(pair, types);
    if (!incomplete) print_coefficients(text, pair, types, pairs == FORMAT_DATA_ALL_PAIRS);
    if (!incomplete && pairs == FORMAT_DATA_LIKE_PAIRS && needs_all_pairs(pair, types))
        base_append(notes,
                    "WARNING: the data file lacks the cutoffs and the coefficients of unlike "
                    "types; 'write_data FILE pair ij' keeps them\n");
    base_status_destroy(incomplete);
}

/* Between rebuilds an atom may have left the box. */
static void print_position(FILE *text, const MdDomain *domain, const MdAtom *atom) {
    const MdBox *box = &domain->box;
    double x[3], image[3];
    for (int k = 0; k < 3; k++) {
        const double length = md_box_length(box, k);
        const bool inside = atom->x[k] >= box->lo[k] && atom->x[k] < box->hi[k];
        const bool stays = inside || !md_space_wraps(&domain->space, k);
        const double periods = stays ? 0 : floor((atom->x[k] - box->lo[k]) / length);
        x[k] = atom->x[k] - periods * length;
        image[k] = atom->image[k] + periods;
    }
    fprintf(text, "%" PRId64 " %d %.17g %.17g %.17g %.0f %.0f %.0f\n", atom->id, atom->type + 1,
            x[0], x[1], x[2], image[0], image[1], image[2]);
}

static Status write_batch(void *context, const void *records, int count) {
    Writer *writer = context;
    const MdAtom *atom = records;
    for (int i = 0; i < count; i++, atom++)
        if (writer->velocities)
            fprintf(writer->text, "%" PRId64 " %.17g %.17g %.17g\n", atom->id, atom->v[0],
                    atom->v[1], atom->v[2]);
        else
            print_position(writer->text, &writer->system->domain, atom);
    return append(writer, true);
}

static Status write_section(Writer *writer, bool velocities) {
    writer->velocities = velocities;
    fputs(velocities ? "\nVelocities\n\n" : "\nAtoms # atomic\n\n", writer->text);
    TRY(append(writer, false));
    return format_atom_stream(writer->system, write_batch, writer);
}

Status format_data_write(const MdSimulation *simulation, const char *path, FormatDataPairs pairs,
                         char **notes) {
    Writer writer = {.system = simulation->system};
    const bool is_gzip = format_gzip_is_named(path);
    if (is_gzip) TRY(format_gzip_require(path));
    TRY(comm_file_open(writer.system->comm, path, COMM_FILE_REPLACE, &writer.file));
    writer.text = format_text_stream(&writer.bytes, &writer.size);
    print_header(writer.text, writer.system);
    print_masses(writer.text, writer.system);
    print_pairs(writer.text, simulation, pairs, notes);
    const bool has_atoms = writer.system->atoms.total > 0;
    if (is_gzip) writer.gzip = (FormatGzipWriter){writer.system->comm, .file = writer.file};
    Status status = is_gzip ? format_gzip_begin_section(&writer.gzip) : STATUS_OK;
    if (!status) status = has_atoms ? write_section(&writer, false) : append(&writer, false);
    if (has_atoms && !status) status = write_section(&writer, true);
    if (is_gzip) status = format_gzip_end_section(&writer.gzip, status);
    fclose(writer.text);
    free(writer.bytes);
    return comm_file_close(writer.file, status);
}
