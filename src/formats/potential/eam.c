#include "formats/potential/eam.h"

#include "base/memory.h"
#include "formats/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void scale(double *values, size_t count, double factor) {
    for (size_t i = 0; i < count; i++) values[i] *= factor;
}

/* `file` starts zeroed, and is destroyed by the caller in any case. */
static Status load(MdSystem *system, MdPairInput format, const char *name, const char *input,
                   FormatEamFile *file) {
    char *text = NULL;
    double factor = 1;
    Status status = format_potential_load(system, name, input, &text, &factor);
    if (!status) status = format_eam_file_parse(file, format, name, text);
    free(text);
    TRY(status);
    MdEamTables *tables = &file->tables;
    scale(tables->embedding, (size_t)tables->elements * (size_t)tables->rho_count, factor);
    scale(tables->r_phi, format_eam_pair_offset(tables, tables->elements, 0),
          format == MD_FROM_FUNCFL ? sqrt(factor) : factor);
    return STATUS_OK;
}

void format_eam_funcfl_set_clear(FormatEamFuncflSet *set) {
    for (int type = 0; type < MD_MAX_TYPES; type++) free(set->name[type]);
    *set = (FormatEamFuncflSet){0};
}

/* Loads each of the set's files once. */
static Status load_set(MdSystem *system, const FormatEamFuncflSet *set, const char *input,
                       FormatEamFile *files, MdEamTables *tables) {
    for (int type = 0; type < system->type_count; type++) {
        tables->element_of[type] = MD_NO_ELEMENT;
        if (!set->name[type]) continue;
        int twin = 0;
        while (!set->name[twin] || strcmp(set->name[twin], set->name[type]) != 0) twin++;
        if (twin == type)
            TRY(load(system, MD_FROM_FUNCFL, set->name[type], input, &files[tables->elements]));
        tables->element_of[type] = twin == type ? tables->elements++ : tables->element_of[twin];
    }
    return STATUS_OK;
}

Status format_eam_assign_funcfl(MdSystem *system, MdPair *pair, FormatEamFuncflSet *set, int first,
                                int last, const char *name, const char *input) {
    for (int type = first; type <= last; type++) {
        free(set->name[type]);
        set->name[type] = base_format("%s", name);
    }
    FormatEamFile *files = BASE_NEW(FormatEamFile, system->type_count);
    MdEamTables tables = {0};
    Status status = load_set(system, set, input, files, &tables);
    for (int type = first; !status && type <= last; type++)
        system->mass[type] = files[tables.element_of[type]].mass[0];
    for (int i = 0; i < tables.elements; i++)
        set->cutoff = fmax(set->cutoff, files[i].tables.cutoff);
    tables.cutoff = set->cutoff;
    if (!status) {
        format_eam_funcfl_combine(files, &tables);
        md_pair_eam_set_tables(pair, &tables);
    }
    for (int i = 0; i < system->type_count; i++) format_eam_file_destroy(&files[i]);
    free(files);
    return status;
}

static Status find_element(const FormatEamFile *file, const char *name, int *element) {
    const char *names[FORMAT_MAX_EAM_ELEMENTS + 1] = {NULL};
    for (*element = 0; *element < file->tables.elements; ++*element) {
        names[*element] = file->element[*element];
        if (!strcmp(names[*element], name)) return STATUS_OK;
    }
    return format_text_offer(BAD_INPUT("the file has no element '%.80s'; choose ", name), names);
}

/* Element i of `to` is element origin[i] of `from`. */
static void copy_elements(MdEamTables *to, const MdEamTables *from, const int *origin) {
    size_t bytes = (size_t)from->r_count * sizeof(double);
    format_eam_tables_allocate(to);
    for (int i = 0; i < to->elements; i++) {
        memcpy(format_eam_embedding(to, i), format_eam_embedding(from, origin[i]),
               (size_t)from->rho_count * sizeof(double));
        for (int j = 0; j < to->elements; j++) {
            size_t target = format_eam_pair_offset(to, i, j);
            size_t source = format_eam_pair_offset(from, origin[i], origin[j]);
            memcpy(to->density + target, from->density + source, bytes);
            memcpy(to->r_phi + target, from->r_phi + source, bytes);
        }
    }
}

/* Keeps only the elements in use, so that one metal from an alloy's file runs as fast as any. */
static Status apply_elements(MdSystem *system, MdPair *pair, const FormatEamFile *file,
                             char *const *elements) {
    MdEamTables tables = file->tables;
    tables.elements = 0;
    int origin[MD_MAX_TYPES] = {0};
    for (int type = 0; type < system->type_count; type++) {
        int element = 0, kept = 0;
        tables.element_of[type] = MD_NO_ELEMENT;
        if (!elements[type]) continue;
        TRY(find_element(file, elements[type], &element));
        while (kept < tables.elements && origin[kept] != element) kept++;
        if (kept == tables.elements) origin[tables.elements++] = element;
        tables.element_of[type] = kept;
        system->mass[type] = file->mass[element];
    }
    copy_elements(&tables, &file->tables, origin);
    md_pair_eam_set_tables(pair, &tables);
    return STATUS_OK;
}

Status format_eam_assign_setfl(MdSystem *system, MdPair *pair, const char *name,
                               char *const *elements, const char *input) {
    FormatEamFile file = {0};
    Status status = load(system, pair->style->input, name, input, &file);
    if (!status) status = apply_elements(system, pair, &file, elements);
    format_eam_file_destroy(&file);
    return status;
}
