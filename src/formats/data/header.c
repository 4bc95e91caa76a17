/* Reads the header of a data file: its counts and its box. */
#include "formats/data/reader.h"

#include "base/memory.h"
#include "md/setup/fill.h"

#include <ctype.h>
#include <math.h>

static const char *const bounds_names[] = {"xlo xhi", "ylo yhi", "zlo zhi"};

static Status read_bounds(const FormatDataSource *source, MdBox *box, int axis) {
    TRY(format_text_double(source->word[0], "the lower bound", &box->lo[axis]));
    TRY(format_text_double(source->word[1], "the upper bound", &box->hi[axis]));
    if (box->lo[axis] < box->hi[axis] && isfinite(md_box_length(box, axis))) return STATUS_OK;
    return BAD_INPUT("%s must span a positive, finite length", bounds_names[axis]);
}

static Status read_tilt(const FormatDataSource *source) {
    for (int k = 0; k < 3; k++) {
        double tilt = 0;
        TRY(format_text_double(source->word[k], "a tilt factor", &tilt));
        if (tilt != 0) return BAD_INPUT("a triclinic box is not supported");
    }
    return STATUS_OK;
}

/* Other atom styles count bonds and the like. Many programs write those lines with a count of 0. */
static Status read_other_count(const FormatDataSource *source) {
    static const char *const names[] = {
        "bonds",      "bond types",     "extra bond per atom",
        "angles",     "angle types",    "extra angle per atom",
        "dihedrals",  "dihedral types", "extra dihedral per atom",
        "impropers",  "improper types", "extra improper per atom",
        "ellipsoids", "lines",          "extra special per atom",
        "triangles",  "bodies",
    };
    for (int k = 0; k < BASE_LENGTH(names); k++) {
        if (!format_data_source_says(source, 1, names[k])) continue;
        int64_t count = 0;
        TRY(format_text_long(source->word[0], "the count", 0, INT64_MAX, &count));
        if (count == 0) return STATUS_OK;
        return BAD_INPUT("'%s' are not supported: the only atom style is atomic", names[k]);
    }
    return BAD_INPUT("this header line is incomplete or unknown; lines look like "
                     "'100 atoms', '2 atom types' and '0 9.5 xlo xhi'");
}

static Status read_line(const FormatDataSource *source, FormatDataHeader *header) {
    const char *first = source->word[0];
    if (format_data_source_says(source, 1, "atoms"))
        return format_text_long(first, "the number of atoms", 0, MD_MAX_ID, &header->atoms);
    if (format_data_source_says(source, 1, "atom types"))
        return format_text_int(first, "the number of atom types", 1, MD_MAX_TYPES, &header->types);
    for (int k = 0; k < 3; k++)
        if (format_data_source_says(source, 2, bounds_names[k]))
            return read_bounds(source, &header->box, k);
    if (format_data_source_says(source, 3, "xy xz yz")) return read_tilt(source);
    if (format_data_source_says(source, 3, "avec") ||
        format_data_source_says(source, 3, "abc origin"))
        return BAD_INPUT("a general triclinic box is not supported");
    return read_other_count(source);
}

Status format_data_header_read(FormatDataSource *source, FormatDataHeader *header) {
    *header = (FormatDataHeader){.atoms = -1};
    while (source->count && !isalpha((unsigned char)source->word[0][0])) {
        TRY(format_data_source_locate(source, read_line(source, header)));
        TRY(format_data_source_next(source));
    }
    return STATUS_OK;
}

Status format_data_header_check(const FormatDataSource *source, const FormatDataHeader *header) {
    const char *missing = NULL;
    for (int k = 2; k >= 0; k--)
        if (md_box_length(&header->box, k) == 0) missing = bounds_names[k];
    if (header->types == 0) missing = "atom types";
    if (header->atoms < 0) missing = "atoms";
    if (!missing) return STATUS_OK;
    return format_data_source_locate(
        source,
        BAD_INPUT("the %s ends without an '%s' line%s", source->count ? "header" : "file", missing,
                  header->atoms < 0 ? "; the first line is a title, and is skipped" : ""));
}
