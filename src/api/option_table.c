#include "api/option_table.h"

#include "base/memory.h"
#include "driver/run.h"
#include "formats/text/text.h"
#include "portability/topology.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* --- How each kind of option takes its values. */

/* The next word, if it can be a value. One that starts with a dash can only if it is a number. */
static char *peek(const ApiCursor *cursor) {
    if (cursor->attached) return cursor->attached;
    char *word = cursor->options->argv[cursor->next];
    double number = 0;
    return word && (word[0] != '-' || format_text_scan_double(word, &number)) ? word : NULL;
}

static char *take_word(ApiCursor *cursor) {
    char *word = peek(cursor);
    if (word && !cursor->attached) cursor->next++;
    cursor->attached = NULL;
    return word;
}

static Status take_switch(ApiCursor *cursor, void *field) {
    (void)cursor;
    if (field) *(bool *)field = true;
    return STATUS_OK;
}

static Status take_text(ApiCursor *cursor, void *field) {
    const char *word = take_word(cursor);
    if (!word || !word[0]) return BAD_INPUT("its value, %s, is missing", cursor->option->values);
    if (field) *(const char **)field = word;
    return STATUS_OK;
}

/* `choices` is such as "a|b|c". */
static Status take_one_of(ApiCursor *cursor, const char *choices, const char **word) {
    enum { MAX_CHOICES = 8 };
    *word = "";
    TRY(take_text(cursor, (void *)word));
    const char *names[MAX_CHOICES + 1] = {0};
    char *copy = base_format("%s", choices), *rest = copy;
    bool found = false;
    for (int k = 0; rest && k < MAX_CHOICES; k++) {
        names[k] = strsep(&rest, "|");
        found = found || !strcmp(names[k], *word);
    }
    Status status = found ? STATUS_OK : format_text_unknown("value", *word, names);
    free(copy);
    return status;
}

static Status take_choice(ApiCursor *cursor, void *field) {
    return take_one_of(cursor, cursor->option->values, (const char **)field);
}

static Status take_between(ApiCursor *cursor, int least, int most, int *field) {
    int64_t value = 0;
    TRY(format_text_long(take_word(cursor), "its value", least, most, &value));
    if (field) *field = (int)value;
    return STATUS_OK;
}

static Status take_int(ApiCursor *cursor, void *field) {
    return take_between(cursor, cursor->option->least, cursor->option->most, field);
}

static Status take_steps(ApiCursor *cursor, void *field) {
    return format_text_long(take_word(cursor), "its value", 0, FORMAT_MAX_STEP, field);
}

static Status take_weight(ApiCursor *cursor, void *field) {
    double *weight = field;
    TRY(format_text_double(take_word(cursor), "its value", weight));
    if (*weight >= 1e-6 && *weight <= 1e6) return STATUS_OK;
    return BAD_INPUT("its value must lie between 1e-6 and 1e6, not %g", *weight);
}

static Status take_kernels(ApiCursor *cursor, void *field) {
    const char *word = NULL, *names[MD_VARIANT_COUNT + 1] = {0};
    TRY(take_text(cursor, (void *)&word));
    for (int k = 0; k < MD_VARIANT_COUNT; k++) names[k] = md_variants[k].engine->name;
    if (!md_variant_find(word)) return format_text_unknown("value", word, names);
    *(const MdVariant **)field = md_variant_find(word);
    return STATUS_OK;
}

static Status take_variable(ApiCursor *cursor, void *field) {
    ApiOptions *options = field;
    ApiVariable variable = {0};
    TRY(take_text(cursor, (void *)&variable.name));
    variable.values = options->argv + cursor->next;
    /* As in LAMMPS, the first value may start with a dash. Here it may not be an option, though. */
    const char *first = variable.values[0];
    if (!first || api_option_find(first, strlen(first)))
        return BAD_INPUT("the value of '%s' is missing", variable.name);
    cursor->next++;
    for (variable.count = 1; take_word(cursor);) variable.count++;
    options->variables[options->variable_count++] = variable;
    return STATUS_OK;
}

static Status take_kokkos(ApiCursor *cursor, void *field) {
    ApiOptions *options = field;
    const char *state = NULL, *key = NULL;
    TRY(take_one_of(cursor, "on|off", &state));
    const bool on = !strcmp(state, "on");
    while (peek(cursor)) {
        TRY(take_one_of(cursor, "t|threads|g|gpus|d|device", &key));
        int value = 0;
        TRY(take_between(cursor, key[0] == 't', PORT_MAX_CPUS, &value));
        if (on && key[0] == 't') options->threads = value;
        if (on && key[0] == 'g') options->gpus_asked = options->gpus_in_use = value;
        if (on && key[0] == 'd') options->device = value;
    }
    return STATUS_OK;
}

static Status take_suffix(ApiCursor *cursor, void *field) {
    (void)field;
    const char *style = NULL;
    TRY(take_one_of(cursor, "kk|omp|opt|gpu|intel|hybrid", &style));
    const int parts = strcmp(style, "hybrid") ? 0 : 2;
    for (int k = 0; k < parts; k++) TRY(take_one_of(cursor, "kk|omp|opt|gpu|intel", &style));
    return STATUS_OK;
}

/* A package's count of threads or GPUs is used, unless it is 0. Its keywords only tune LAMMPS. */
static Status take_package(ApiCursor *cursor, void *field) {
    ApiOptions *options = field;
    const char *style = NULL;
    TRY(take_one_of(cursor, "kokkos|omp|gpu|intel", &style));
    int count = 0;
    if (strcmp(style, "kokkos") != 0) TRY(take_between(cursor, 0, PORT_MAX_CPUS, &count));
    if (count && !strcmp(style, "omp")) options->threads = count;
    if (count && !strcmp(style, "gpu")) options->gpus_asked = options->gpus_in_use = count;
    options->package_has_count |= count && strcmp(style, "intel") != 0;
    while (peek(cursor)) take_word(cursor);
    return STATUS_OK;
}

/* Each word is MxN for M partitions of N ranks, or N for one. */
static Status add_partitions(ApiOptions *options, const char *word) {
    const char *times = strchr(word, 'x');
    char *first = times ? base_format("%.*s", (int)(times - word), word) : base_format("1");
    int64_t count = 0, ranks = 0;
    Status status = format_text_long(first, "the number of partitions", 1,
                                     API_MAX_PARTITIONS - options->partition_count, &count);
    free(first);
    TRY(status);
    TRY(format_text_long(times ? times + 1 : word, "the number of ranks", 1, INT_MAX, &ranks));
    options->partitions = base_reallocate(options->partitions,
                                          (size_t)(options->partition_count + count), sizeof(int));
    while (count--) options->partitions[options->partition_count++] = (int)ranks;
    return STATUS_OK;
}

static Status take_partitions(ApiCursor *cursor, void *field) {
    do {
        const char *word = "";
        TRY(take_text(cursor, (void *)&word));
        TRY(add_partitions(field, word));
    } while (peek(cursor));
    return STATUS_OK;
}

/* --- The table. */

#define AT(member) .offset = offsetof(ApiOptions, member)
#define SWITCH(member) .take = take_switch, AT(member)
#define TEXT(member) .take = take_text, AT(member)
#define CHOICE(member) .take = take_choice, AT(member)
#define NUMBER(member, from, to) .take = take_int, AT(member), .least = (from), .most = (to)
#define INERT_SWITCH .take = take_switch, .traits = OPTION_INERT | OPTION_PER_RANK
#define INERT_NUMBER \
    .take = take_int, .traits = OPTION_INERT | OPTION_PER_RANK, .least = -1, .most = INT_MAX
#define PROGRAM .traits = OPTION_PROGRAM
#define PER_RANK .traits = OPTION_PER_RANK
#define MINIMD .traits = OPTION_MINIMD
#define CRYSTAL .traits = OPTION_MINIMD | OPTION_CRYSTAL
#define GPU_CHOICE .traits = OPTION_PER_RANK | OPTION_GPU_CHOICE

/* clang-format off */
const ApiOption api_option_table[] = {
    {{"-in", "-i", "--input_file"}, "FILE",
     "the input, in either dialect (default: one piped in, else in.lj.miniMD)",
     TEXT(input), .traits = OPTION_INPUT | OPTION_PROGRAM, .heading = "Input and output"},
    {{"-var", "-v"}, "NAME VALUE...", "define an index variable for a LAMMPS script",
     .take = take_variable, .traits = OPTION_LAMMPS},
    {{"-log", "-l"}, "FILE", "also write the log to this file (default: none)",
     TEXT(log), .traits = OPTION_OUTPUT},
    {{"-screen", "-sc"}, "FILE", "write to this file, or to none, instead of standard output",
     TEXT(screen), .traits = OPTION_OUTPUT},
    {{"-echo", "-e"}, "none|screen|log|both", "where to echo a script's commands (default: log)",
     CHOICE(echo), .traits = OPTION_OUTPUT},
    {{"--json"}, "FILE", "write the settings, thermo rows and timers for programs to read",
     TEXT(json), .traits = OPTION_OUTPUT},
    {{"--profile"}, NULL, "after each run, print the time, flops and bytes of each kernel",
     SWITCH(profile), .traits = OPTION_INPUT},

    {{"-t", "--num_threads"}, "N",
     "threads for each rank (default: OMP_NUM_THREADS, else its share of the cores)",
     NUMBER(threads, 1, PORT_MAX_CPUS), .traits = OPTION_PER_RANK | OPTION_THREADS,
     .heading = "Where it runs"},
    {{"--backend"}, "auto|" PORT_BACKENDS,
     "auto takes a GPU if the node has one for each rank and -t is not given",
     CHOICE(backend), PER_RANK},
    {{"-d", "--device"}, "N", "which GPU (default: by the rank's number on its node)",
     NUMBER(device, 0, INT_MAX), PER_RANK},
    {{"--isa"}, "auto|" PORT_ISAS,
     "auto is the CPU's best; simt runs the GPU's kernels on the CPU, to test them",
     CHOICE(isa), PER_RANK},
    {{"--weight"}, "W", "this rank's share of a box that is cut into slabs",
     .take = take_weight, AT(weight), PER_RANK},
    {{"--halo"}, "auto|messages|window|nccl",
     "how ghosts and migrating atoms pass between ranks", CHOICE(halo)},
    {{"--loopback"}, NULL, "send a rank's own periodic images through that channel too",
     SWITCH(loopback), PROGRAM},
    {{"-partition"}, "MxN...", "run M simulations of N ranks each; without mpirun, as threads",
     .take = take_partitions, .traits = OPTION_LAMMPS | OPTION_PROGRAM},
    {{"-plog", "-pl"}, "FILE", "partition K logs to FILE.K, or to none (default: log.lammps)",
     TEXT(partition_log), .traits = OPTION_PARTITION},
    {{"-pscreen", "-ps"}, "FILE", "the same for what it would print (default: screen)",
     TEXT(partition_screen), .traits = OPTION_PARTITION},

    {{"--precision"}, "double|mixed", "mixed computes pair terms in float (default: double)",
     CHOICE(precision), .heading = "How it computes"},
    {{"--reproducible"}, NULL, "the same bits on any ranks, threads and hardware; prints a digest",
     SWITCH(reproducible)},
    {{"--kernels"}, "NAME", "one of the kernels listed below (default: the first)",
     .take = take_kernels, AT(variant)},
    {{"--half_neigh"}, "1|0|-1", "half or full lists, for --kernels portable or native (default: 0)",
     NUMBER(half_list, -1, 1), .traits = OPTION_LIST_KIND},
    {{"-gn", "--ghost_newton"}, "1|0", "with half lists, return forces on ghosts (default: 1)",
     NUMBER(ghost_newton, 0, 1), .traits = OPTION_GHOST_NEWTON},

    {{"--verify"}, NULL, "run the built-in reference cases; status 3 if one fails",
     SWITCH(verify), PROGRAM, .heading = "Instead of a run"},
    {{"--list-devices"}, NULL, "list the CPU, the back ends and the GPUs",
     SWITCH(list_devices), PROGRAM},
    {{"--version"}, NULL, "print the version and how it was built", SWITCH(version), PROGRAM},
    {{"-h", "--help", "-help"}, NULL, "print this help", SWITCH(help), PROGRAM},

    {{"-n", "--nsteps"}, "N", "steps", .take = take_steps, AT(minimd.steps), MINIMD,
     .heading = "For an input in the miniMD dialect"},
    {{"-s", "--size"}, "N", "unit cells a side", NUMBER(minimd.size, 1, INT_MAX), CRYSTAL},
    {{"-nx"}, "N", "unit cells in x, and without -s in whichever of y and z is not given",
     NUMBER(minimd.cells[0], 1, INT_MAX), CRYSTAL},
    {{"-ny"}, "N", "unit cells in y", NUMBER(minimd.cells[1], 1, INT_MAX), CRYSTAL},
    {{"-nz"}, "N", "unit cells in z", NUMBER(minimd.cells[2], 1, INT_MAX), CRYSTAL},
    {{"--ntypes"}, "N", "atom types, all alike (default: 1)",
     NUMBER(minimd.type_count, 1, MD_MAX_TYPES), CRYSTAL},
    {{"-u", "--units"}, "lj|metal", "the units", CHOICE(minimd.units), MINIMD},
    {{"-p", "--force"}, "lj|eam", "the force", CHOICE(minimd.force), MINIMD},
    {{"-f", "--data_file"}, "FILE", "start from this LAMMPS data file",
     TEXT(minimd.data_file), MINIMD},
    {{"-o", "--yaml_output"}, "N", "unless 0, write miniMD-<date>-<time>.yaml",
     NUMBER(minimd.yaml_level, 0, INT_MAX), .traits = OPTION_MINIMD | OPTION_OUTPUT},
    {{"--yaml_screen"}, NULL, "print that report",
     SWITCH(minimd.yaml_screen), .traits = OPTION_MINIMD | OPTION_OUTPUT},

    {{"-ng", "--num_gpus"}, "N", "spread a node's ranks over at most N GPUs, if they use any",
     NUMBER(gpus_in_use, 0, INT_MAX), GPU_CHOICE,
     .heading = "For job scripts written for miniMD or LAMMPS"},
    {{"--skip_gpu"}, "N", "leave this GPU out", NUMBER(skipped_gpu, -1, INT_MAX), GPU_CHOICE},
    {{"-k", "-kokkos"}, "on|off [t N] [g N] [d N]", "N threads; N GPUs on each node; device N",
     .take = take_kokkos, PER_RANK},
    {{"-pk", "-package"}, "STYLE ARGS...", "omp N sets the threads, and gpu N asks for N GPUs",
     .take = take_package, .traits = OPTION_PER_RANK | OPTION_PACKAGE},
    {{"-sf", "-suffix"}, "STYLE", "no effect",
     .take = take_suffix, .traits = OPTION_INERT | OPTION_PER_RANK},
    {{"-nocite", "-nc"}, NULL, "no effect", INERT_SWITCH},
    {{"-dm", "--device_map"}, NULL, "no effect: ranks always map to GPUs", INERT_SWITCH},
    {{"-b", "--neigh_bins"}, "N", "no effect", INERT_NUMBER},
    {{"--sort"}, "N", "no effect: every rebuild sorts", INERT_NUMBER},
    {{"--teams"}, "N", "no effect", INERT_NUMBER},
    {{"--team_neigh"}, "N", "no effect", INERT_NUMBER},
    {{"-sse"}, "N", "no effect: see --isa", INERT_NUMBER},
    {{"--check_exchange"}, NULL, "no effect: a lost atom always ends the run", INERT_SWITCH},
    {{"--safe_exchange"}, NULL, "no effect", INERT_SWITCH},
};
/* clang-format on */

const int api_option_count = BASE_LENGTH(api_option_table);
_Static_assert(BASE_LENGTH(api_option_table) <= API_MAX_OPTIONS, "raise API_MAX_OPTIONS");

const ApiOption *api_option_find(const char *name, size_t length) {
    for (int row = 0; row < api_option_count; row++) {
        const char *const *names = api_option_table[row].names;
        for (int k = 0; k < 3 && names[k]; k++)
            if (strlen(names[k]) == length && !strncmp(names[k], name, length))
                return &api_option_table[row];
    }
    return NULL;
}
