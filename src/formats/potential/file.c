#include "formats/potential/file.h"

#include "base/memory.h"
#include "formats/text/text.h"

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

void format_potential_add_input(FormatFiles *files, const char *name, const char *input,
                                bool later) {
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

/* Metal and real units differ here only in the unit of energy. */
static Status find_energy_factor(const char *text, const char *name, const char *units,
                                 double *factor) {
    static const double kcal_per_mole_in_an_ev = 23.060549;
    static const char tag[] = "UNITS:";
    char *title = base_format("%.*s", (int)strcspn(text, "\n"), text), own[16] = "";
    if (strstr(title, tag)) sscanf(strstr(title, tag) + strlen(tag), "%15s", own);
    free(title);
    *factor = 1;
    if (!*own || !strcmp(own, units)) return STATUS_OK;
    if (!format_is_among(own, "metal real") || !format_is_among(units, "metal real"))
        return BAD_INPUT("%s is in %s units, and the simulation in %s units", name, own, units);
    *factor = strcmp(units, "real") ? 1 / kcal_per_mole_in_an_ev : kcal_per_mole_in_an_ev;
    return STATUS_OK;
}

Status format_potential_load(MdSystem *system, const char *name, const char *input, char **text,
                             double *energy_factor) {
    /* Only rank 0 looks at the file system. */
    char *path = comm_rank(system->comm) ? base_format("%s", name) : find_path(name, input);
    *text = NULL;
    Status status = STATUS_OK;
    if (!path)
        status = BAD_INPUT("cannot find the potential file '%s' in the working directory, beside "
                           "the input, or in LAMMPS_POTENTIALS",
                           name);
    status = comm_agree(system->comm, status);
    if (!status) status = format_text_load(system->comm, path, text);
    free(path);
    return status ? status : find_energy_factor(*text, name, system->units.name, energy_factor);
}
