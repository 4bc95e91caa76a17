#include "formats/eam/file.h"

#include "base/memory.h"
#include "formats/text/text.h"
#include "md/pair/styles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A new string, or NULL if there is no such file. */
static char *path_in(const char *folder, size_t length, const char *name) {
    char *path = base_format("%.*s%s%s", (int)length, folder, length ? "/" : "", name);
    if (access(path, F_OK) == 0) return path;
    free(path);
    return NULL;
}

static char *find_path(const char *name, const char *input) {
    char *path = path_in("", 0, name);
    const char *slash = input ? strrchr(input, '/') : NULL;
    if (!path && slash) path = path_in(input, (size_t)(slash - input) + (slash == input), name);
    const char *base = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    for (const char *folder = getenv("LAMMPS_POTENTIALS"); !path && folder && *folder;) {
        size_t length = strcspn(folder, ":");
        if (length) path = path_in(folder, length, base);
        folder += length + (folder[length] == ':');
    }
    return path;
}

void format_eam_add_input(FormatFiles *files, const char *name, const char *input, bool later) {
    if (format_text_scan_double(name, &(double){0}) == strlen(name)) return;
    if (comm_rank(files->comm)) return;
    /* Look-ahead may be in another folder than the job, which then has the first choice. */
    char *here = format_files_locate(files, name);
    char *path = here && access(here, F_OK) < 0 ? find_path(name, input) : NULL;
    char *real = path ? format_files_real_name(path) : NULL;
    format_files_add_input(files, real ? real : name, FORMAT_FILE_POTENTIAL, later);
    free(real);
    free(path);
    free(here);
}

static void scale(double *values, size_t count, double factor) {
    for (size_t i = 0; i < count; i++) values[i] *= factor;
}

/* Metal and real units differ here only in the unit of energy. */
static Status convert_units(FormatEamFile *file, MdPairInput format, const char *name,
                            const char *units) {
    static const double kcal_per_mole_in_an_ev = 23.060549;
    if (!*file->units || !strcmp(file->units, units)) return STATUS_OK;
    if (!format_is_among(file->units, "metal real") || !format_is_among(units, "metal real"))
        return BAD_INPUT("%s is in %s units, and the simulation in %s units", name, file->units,
                         units);
    double factor = strcmp(units, "real") ? 1 / kcal_per_mole_in_an_ev : kcal_per_mole_in_an_ev;
    MdEamTables *tables = &file->tables;
    scale(tables->embedding, (size_t)tables->elements * (size_t)tables->rho_count, factor);
    scale(tables->r_phi, format_eam_pair_offset(tables, tables->elements, 0),
          format == MD_FROM_FUNCFL ? sqrt(factor) : factor);
    return STATUS_OK;
}

/* `file` starts zeroed, and is destroyed by the caller in any case. */
static Status load(MdSystem *system, MdPairInput format, const char *name, const char *input,
                   FormatEamFile *file) {
    /* Only rank 0 looks at the file system. */
    char *path = comm_rank(system->comm) ? base_format("%s", name) : find_path(name, input),
         *text = NULL;
    Status status = STATUS_OK;
    if (!path)
        status = BAD_INPUT("cannot find the potential file '%s' in the working directory, beside "
                           "the input, or in LAMMPS_POTENTIALS",
                           name);
    status = comm_agree(system->comm, status);
    if (!status) status = format_text_load(system->comm, path, &text);
    if (!status) status = format_eam_file_parse(file, format, name, text);
    free(text);
    free(path);
    return status ? status : convert_units(file, format, name, system->units.name);
}

void format_eam_funcfl_set_clear(FormatEamFuncflSet *set) {
    for (int type = 0; type < MD_MAX_TYPES; type++) free(set->name[type]);
    *set = (FormatEamFuncflSet){0};
}

/* Loads each of the set's files once. */
static Status load_set(MdSystem *system, const FormatEamFuncflSet *set, const char *input,
                       FormatEamFile *files, MdEamTables *tables) {
    for (int type = 0; type < system->type_count; type++) {
        if (!set->name[type]) continue;
        int twin = 0;
        while (!set->name[twin] || strcmp(set->name[twin], set->name[type]) != 0) twin++;
        if (twin == type)
            TRY(load(system, MD_FROM_FUNCFL, set->name[type], input, &files[tables->elements]));
        tables->element_of[type] = twin == type ? tables->elements++ : tables->element_of[twin];
    }
    return STATUS_OK;
}

Status format_eam_assign_funcfl(MdSimulation *simulation, FormatEamFuncflSet *set, int first,
                                int last, const char *name, const char *input) {
    MdSystem *system = simulation->system;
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
    bool complete = !status;
    for (int type = 0; type < system->type_count; type++) complete &= set->name[type] != NULL;
    if (complete) {
        format_eam_funcfl_combine(files, &tables);
        md_pair_eam_set_tables(simulation->pair, &tables);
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
    if (!strcmp(name, "NULL"))
        return BAD_INPUT("a type without an element (NULL) is not supported");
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
static Status apply_elements(MdSimulation *simulation, const FormatEamFile *file,
                             char *const *elements) {
    MdSystem *system = simulation->system;
    MdEamTables tables = file->tables;
    tables.elements = 0;
    int origin[MD_MAX_TYPES] = {0};
    for (int type = 0; type < system->type_count; type++) {
        int element = 0, kept = 0;
        TRY(find_element(file, elements[type], &element));
        while (kept < tables.elements && origin[kept] != element) kept++;
        if (kept == tables.elements) origin[tables.elements++] = element;
        tables.element_of[type] = kept;
        system->mass[type] = file->mass[element];
    }
    copy_elements(&tables, &file->tables, origin);
    md_pair_eam_set_tables(simulation->pair, &tables);
    return STATUS_OK;
}

Status format_eam_assign_setfl(MdSimulation *simulation, const char *name, char *const *elements,
                               const char *input) {
    FormatEamFile file = {0};
    Status status = load(simulation->system, simulation->pair->style->input, name, input, &file);
    if (!status) status = apply_elements(simulation, &file, elements);
    format_eam_file_destroy(&file);
    return status;
}
