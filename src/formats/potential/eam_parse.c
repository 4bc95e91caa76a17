#include "formats/potential/eam_parse.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SAMPLES = 6 };

typedef struct {
    FormatLines *lines;
    MdPairInput format;
    FormatEamFile *file;
} Reader;

void format_eam_tables_allocate(MdEamTables *tables) {
    size_t pair_values = format_eam_pair_offset(tables, tables->elements, 0);
    tables->embedding = BASE_NEW(double, (size_t)tables->elements *(size_t)tables->rho_count);
    tables->density = BASE_NEW(double, pair_values);
    tables->r_phi = BASE_NEW(double, pair_values);
}

void format_eam_file_destroy(FormatEamFile *file) {
    free(file->tables.embedding);
    free(file->tables.density);
    free(file->tables.r_phi);
}

/* Moves to the next line that holds more than a comment, and cuts the comment off. */
static Status advance(Reader *reader) {
    TRY(format_lines_next_nonblank(reader->lines));
    if (reader->lines->cursor) format_text_cut_comment(reader->lines->cursor);
    return STATUS_OK;
}

static Status start_line(Reader *reader, const char *what) {
    TRY(advance(reader));
    return reader->lines->cursor ? STATUS_OK : BAD_INPUT("the file ends before %s", what);
}

static Status read_positive(Reader *reader, const char *what, double *value) {
    TRY(format_text_double(format_lines_word(reader->lines), what, value));
    return *value > 0 ? STATUS_OK : BAD_INPUT("%s must be positive", what);
}

static Status read_titles(Reader *reader) {
    for (int i = 0; i < (reader->format == MD_FROM_FUNCFL ? 1 : 3); i++)
        TRY(format_lines_next(reader->lines));
    return STATUS_OK;
}

static Status read_element_names(Reader *reader) {
    FormatEamFile *file = reader->file;
    TRY(start_line(reader, "the line that names the elements"));
    TRY(format_text_int(format_lines_word(reader->lines), "the number of elements", 1,
                        FORMAT_MAX_EAM_ELEMENTS, &file->tables.elements));
    int count = 0;
    for (const char *name = NULL; (name = format_lines_word(reader->lines)); count++) {
        if (strlen(name) > FORMAT_MAX_EAM_NAME_BYTES)
            return BAD_INPUT("an element's name is longer than the limit of %d bytes",
                             FORMAT_MAX_EAM_NAME_BYTES);
        if (count < file->tables.elements)
            snprintf(file->element[count], sizeof file->element[0], "%s", name);
    }
    if (count == file->tables.elements) return STATUS_OK;
    return BAD_INPUT("expected the names of %d elements, and found %d", file->tables.elements,
                     count);
}

/* Atomic number, mass, lattice constant, lattice. */
static Status read_mass(Reader *reader, int element) {
    int number = 0;
    TRY(start_line(reader, "the line with an element's mass"));
    TRY(format_text_int(format_lines_word(reader->lines), "the atomic number", 0, 999, &number));
    return read_positive(reader, "the mass", &reader->file->mass[element]);
}

/* Fails before the allocation where the counts promise more than any file may hold. */
static Status read_grid(Reader *reader) {
    MdEamTables *tables = &reader->file->tables;
    int most = FORMAT_MAX_TEXT_BYTES / (tables->elements * (tables->elements + 1));
    TRY(start_line(reader, "the line with Nrho, drho, Nr, dr and the cutoff"));
    TRY(format_text_int(format_lines_word(reader->lines), "Nrho", LEAST_SAMPLES, most,
                        &tables->rho_count));
    TRY(read_positive(reader, "drho", &tables->rho_step));
    TRY(format_text_int(format_lines_word(reader->lines), "Nr", LEAST_SAMPLES, most,
                        &tables->r_count));
    TRY(read_positive(reader, "dr", &tables->r_step));
    TRY(read_positive(reader, "the cutoff", &tables->cutoff));
    tables->rho_max = (tables->rho_count - 1) * tables->rho_step;
    if (!isfinite(tables->rho_max + tables->r_count * tables->r_step))
        return BAD_INPUT("drho or dr is too large");
    format_eam_tables_allocate(tables);
    return STATUS_OK;
}

/* A table starts on a new line. As in LAMMPS, spare values on its last line are dropped. */
static Status read_table(Reader *reader, const char *what, int count, double *values) {
    reader->lines->cursor = NULL;
    for (int i = 0; i < count; i++) {
        const char *word = format_lines_word(reader->lines);
        if (!word) {
            TRY(advance(reader));
            word = format_lines_word(reader->lines);
        }
        if (!word)
            return BAD_INPUT("the file ends after %d of the %d values of %s", i, count, what);
        TRY(format_text_double(word, what, &values[i]));
    }
    return STATUS_OK;
}

/* F, and the density that this element gives to each. Only eam/fs tells those apart. */
static Status read_element(Reader *reader, int source) {
    MdEamTables *tables = &reader->file->tables;
    TRY(read_mass(reader, source));
    TRY(read_table(reader, "F(rho)", tables->rho_count, format_eam_embedding(tables, source)));
    for (int host = 0; host < tables->elements; host++) {
        double *density = tables->density + format_eam_pair_offset(tables, source, host);
        if (host == 0 || reader->format == MD_FROM_FINNIS_SINCLAIR)
            TRY(read_table(reader, "rho(r)", tables->r_count, density));
        else
            memcpy(density, density - tables->r_count, (size_t)tables->r_count * sizeof(double));
    }
    return STATUS_OK;
}

static Status read_setfl(Reader *reader) {
    MdEamTables *tables = &reader->file->tables;
    TRY(read_element_names(reader));
    TRY(read_grid(reader));
    for (int i = 0; i < tables->elements; i++) TRY(read_element(reader, i));
    for (int i = 0; i < tables->elements; i++)
        for (int j = 0; j <= i; j++) {
            double *r_phi = tables->r_phi + format_eam_pair_offset(tables, i, j);
            TRY(read_table(reader, "r*phi(r)", tables->r_count, r_phi));
            memmove(tables->r_phi + format_eam_pair_offset(tables, j, i), r_phi,
                    (size_t)tables->r_count * sizeof(double));
        }
    return STATUS_OK;
}

static Status read_funcfl(Reader *reader) {
    MdEamTables *tables = &reader->file->tables;
    tables->elements = 1;
    TRY(read_mass(reader, 0));
    TRY(read_grid(reader));
    TRY(read_table(reader, "F(rho)", tables->rho_count, tables->embedding));
    TRY(read_table(reader, "Z(r)", tables->r_count, tables->r_phi));
    return read_table(reader, "rho(r)", tables->r_count, tables->density);
}

/* A note or a few spare values may follow. A whole table means that the format is another. */
static Status check_rest(Reader *reader) {
    int spare = 0;
    for (double value = 0;;) {
        TRY(advance(reader));
        if (!reader->lines->cursor) return STATUS_OK;
        for (const char *word = NULL; (word = format_lines_word(reader->lines));)
            spare += format_text_scan_double(word, &value) > 0;
        if (spare >= reader->file->tables.r_count)
            return BAD_INPUT("the file holds more tables than its header calls for");
    }
}

/* The format that the file's name speaks of, if that is not the one that was asked for. */
static const char *other_style(const char *name, MdPairInput format) {
    static const char *const endings[] = {".eam", ".alloy", ".fs"};
    static const char *const styles[] = {"eam", "eam/alloy", "eam/fs"};
    const char *ending = strrchr(name, '.');
    for (int i = 0; ending && i < BASE_LENGTH(endings); i++)
        if (MD_FROM_FUNCFL + i != (int)format && !strcmp(ending, endings[i])) return styles[i];
    return NULL;
}

Status format_eam_file_parse(FormatEamFile *file, MdPairInput format, const char *name,
                             const char *text) {
    memset(file, 0, sizeof *file);
    Reader reader = {.lines = format_lines_create(name, text), .format = format, .file = file};
    Status status = read_titles(&reader);
    if (!status) status = (format == MD_FROM_FUNCFL ? read_funcfl : read_setfl)(&reader);
    if (!status) status = check_rest(&reader);
    status = format_lines_locate(reader.lines, status);
    format_lines_destroy(reader.lines);
    const char *style = other_style(name, format);
    return style ? base_status_prefix(status, "is the file meant for pair_style %s? ", style)
                 : status;
}
