#include "app/options.h"

#include "base/memory.h"
#include "driver/run.h"
#include "formats/text/text.h"
#include "portability/topology.h"
#include "script/script.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct Option Option;

/* The command line while one option takes its values. */
typedef struct {
    AppOptions *options;
    const Option *option;
    int next;       /* in argv */
    char *attached; /* the VALUE of --name=VALUE, until it is taken */
} Cursor;

typedef enum {
    OPTION_PER_RANK = 1, /* may differ from rank to rank */
    OPTION_OUTPUT = 2,   /* rank 0 acts on it, and the others may leave it out */
    OPTION_LAMMPS = 4,   /* means something only with an input in that dialect */
    OPTION_MINIMD = 8,
    OPTION_INPUT = 16, /* means nothing with --verify */
    OPTION_INERT = 32  /* is accepted for old job scripts, and has no effect */
} Trait;

struct Option {
    const char *names[3]; /* unused ones are NULL */
    const char *values;   /* for the help; alternatives such as a|b are also what is accepted */
    const char *help;
    /* `field` points `offset` bytes into the options; for an inert option it is NULL. */
    Status (*take)(Cursor *cursor, void *field);
    size_t offset;
    int traits;
    int least, most;
    const char *heading; /* of the part of the help that starts here */
};

static const Option *find_option(const char *name, size_t length);

/* --- How each kind of option takes its values. */

/* The next word, if it can be a value. One that starts with a dash can only if it is a number. */
static char *peek(const Cursor *cursor) {
    if (cursor->attached) return cursor->attached;
    char *word = cursor->options->argv[cursor->next];
    double number = 0;
    return word && (word[0] != '-' || format_text_scan_double(word, &number)) ? word : NULL;
}

static char *take_word(Cursor *cursor) {
    char *word = peek(cursor);
    if (word && !cursor->attached) cursor->next++;
    cursor->attached = NULL;
    return word;
}

static Status take_switch(Cursor *cursor, void *field) {
    (void)cursor;
    if (field) *(bool *)field = true;
    return STATUS_OK;
}

static Status take_text(Cursor *cursor, void *field) {
    const char *word = take_word(cursor);
    if (!word || !word[0]) return BAD_INPUT("its value, %s, is missing", cursor->option->values);
    if (field) *(const char **)field = word;
    return STATUS_OK;
}

/* `choices` is such as "a|b|c". */
static Status take_one_of(Cursor *cursor, const char *choices, const char **word) {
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

static Status take_choice(Cursor *cursor, void *field) {
    return take_one_of(cursor, cursor->option->values, (const char **)field);
}

static Status take_between(Cursor *cursor, int least, int most, int *field) {
    int64_t value = 0;
    TRY(format_text_long(take_word(cursor), "its value", least, most, &value));
    if (field) *field = (int)value;
    return STATUS_OK;
}

static Status take_int(Cursor *cursor, void *field) {
    return take_between(cursor, cursor->option->least, cursor->option->most, field);
}

static Status take_steps(Cursor *cursor, void *field) {
    return format_text_long(take_word(cursor), "its value", 0, FORMAT_MAX_STEP, field);
}

static Status take_weight(Cursor *cursor, void *field) {
    double *weight = field;
    TRY(format_text_double(take_word(cursor), "its value", weight));
    if (*weight >= 1e-6 && *weight <= 1e6) return STATUS_OK;
    return BAD_INPUT("its value must lie between 1e-6 and 1e6, not %g", *weight);
}

static Status take_kernels(Cursor *cursor, void *field) {
    const char *word = NULL, *names[MD_VARIANT_COUNT + 1] = {0};
    TRY(take_text(cursor, (void *)&word));
    for (int k = 0; k < MD_VARIANT_COUNT; k++) names[k] = md_variants[k].engine->name;
    if (!md_variant_find(word)) return format_text_unknown("value", word, names);
    *(const MdVariant **)field = md_variant_find(word);
    return STATUS_OK;
}

static Status take_variable(Cursor *cursor, void *field) {
    AppOptions *options = field;
    AppVariable variable = {0};
    TRY(take_text(cursor, (void *)&variable.name));
    variable.values = options->argv + cursor->next;
    /* As in LAMMPS, the first value may start with a dash. Here it may not be an option, though. */
    const char *first = variable.values[0];
    if (!first || find_option(first, strlen(first)))
        return BAD_INPUT("the value of '%s' is missing", variable.name);
    cursor->next++;
    for (variable.count = 1; take_word(cursor);) variable.count++;
    options->variables[options->variable_count++] = variable;
    return STATUS_OK;
}

static Status take_kokkos(Cursor *cursor, void *field) {
    AppOptions *options = field;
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

static Status take_suffix(Cursor *cursor, void *field) {
    (void)field;
    const char *style = NULL;
    TRY(take_one_of(cursor, "kk|omp|opt|gpu|intel|hybrid", &style));
    const int parts = strcmp(style, "hybrid") ? 0 : 2;
    for (int k = 0; k < parts; k++) TRY(take_one_of(cursor, "kk|omp|opt|gpu|intel", &style));
    return STATUS_OK;
}

/* A package's count of threads or GPUs is used, unless it is 0. Its keywords only tune LAMMPS. */
static Status take_package(Cursor *cursor, void *field) {
    AppOptions *options = field;
    const char *style = NULL;
    TRY(take_one_of(cursor, "kokkos|omp|gpu|intel", &style));
    int count = 0;
    if (strcmp(style, "kokkos") != 0) TRY(take_between(cursor, 0, PORT_MAX_CPUS, &count));
    if (count && !strcmp(style, "omp")) options->threads = count;
    if (count && !strcmp(style, "gpu")) options->gpus_asked = options->gpus_in_use = count;
    while (peek(cursor)) take_word(cursor);
    return STATUS_OK;
}

/* --- The table. */

#define AT(member) .offset = offsetof(AppOptions, member)
#define SWITCH(member) .take = take_switch, AT(member)
#define TEXT(member) .take = take_text, AT(member)
#define CHOICE(member) .take = take_choice, AT(member)
#define NUMBER(member, from, to) .take = take_int, AT(member), .least = (from), .most = (to)
#define INERT_SWITCH .take = take_switch, .traits = OPTION_INERT | OPTION_PER_RANK
#define INERT_NUMBER \
    .take = take_int, .traits = OPTION_INERT | OPTION_PER_RANK, .least = -1, .most = INT_MAX
#define PER_RANK .traits = OPTION_PER_RANK
#define MINIMD .traits = OPTION_MINIMD

/* clang-format off */
static const Option table[] = {
    {{"-in", "-i", "--input_file"}, "FILE",
     "the input, in either dialect (default: one piped in, else in.lj.miniMD)",
     TEXT(input), .traits = OPTION_INPUT, .heading = "Input and output"},
    {{"-var", "-v"}, "NAME VALUE...", "define an index variable for a LAMMPS script",
     .take = take_variable, .traits = OPTION_LAMMPS},
    {{"-log", "-l"}, "FILE", "also write the log to this file (default: none)",
     TEXT(log), .traits = OPTION_OUTPUT},
    {{"-screen", "-sc"}, "FILE", "write to this file, or to none, instead of standard output",
     TEXT(screen), .traits = OPTION_OUTPUT},
    {{"-echo", "-e"}, "none|screen|log|both", "where to echo a script's commands (default: log)",
     CHOICE(echo), .traits = OPTION_OUTPUT},
    {{"--json"}, "FILE", "write the settings, thermo rows and timers for programs to read",
     TEXT(json), .traits = OPTION_OUTPUT | OPTION_INPUT},

    {{"-t", "--num_threads"}, "N",
     "threads for each rank (default: OMP_NUM_THREADS, else its share of the cores)",
     NUMBER(threads, 1, PORT_MAX_CPUS), PER_RANK, .heading = "Where it runs"},
    {{"--backend"}, "auto|serial|openmp|pthreads|cuda|hip",
     "auto takes a GPU if the node has one for each rank and -t is not given",
     CHOICE(backend), PER_RANK},
    {{"-d", "--device"}, "N", "which GPU (default: by the rank's number on its node)",
     NUMBER(device, 0, INT_MAX), PER_RANK},
    {{"--isa"}, "auto|avx512|avx2|neon|scalar|simt",
     "auto is the CPU's best; simt runs the GPU's kernels on the CPU, to test them",
     CHOICE(isa), PER_RANK},
    {{"--weight"}, "W", "this rank's share of a box that is cut into slabs",
     .take = take_weight, AT(weight), PER_RANK},
    {{"--halo"}, "auto|messages|window",
     "how ghosts and migrating atoms pass between ranks (auto: messages)", CHOICE(halo)},

    {{"--precision"}, "double|mixed", "mixed computes pair terms in float (default: double)",
     CHOICE(precision), .heading = "How it computes"},
    {{"--reproducible"}, NULL, "the same bits on any ranks, threads and hardware; prints a digest",
     SWITCH(reproducible)},
    {{"--kernels"}, "NAME", "one of the kernels listed below (default: the first)",
     .take = take_kernels, AT(variant)},
    {{"--half_neigh"}, "1|0|-1", "half or full lists, where the kernels have both (default: 0)",
     NUMBER(half_list, -1, 1)},
    {{"-gn", "--ghost_newton"}, "1|0", "with half lists, return forces on ghosts (default: 1)",
     NUMBER(ghost_newton, 0, 1)},

    {{"--verify"}, NULL, "run the built-in reference cases; status 3 if one fails",
     SWITCH(verify), .heading = "Instead of a run"},
    {{"--list-devices"}, NULL, "list the CPU, the back ends and the GPUs", SWITCH(list_devices)},
    {{"--version"}, NULL, "print the version and how it was built", SWITCH(version)},
    {{"-h", "--help", "-help"}, NULL, "print this help", SWITCH(help)},

    {{"-n", "--nsteps"}, "N", "steps", .take = take_steps, AT(minimd.steps), MINIMD,
     .heading = "For an input in the miniMD dialect"},
    {{"-s", "--size"}, "N", "unit cells a side", NUMBER(minimd.size, 1, INT_MAX), MINIMD},
    {{"-nx"}, "N", "unit cells in x, and without -s in whichever of y and z is not given",
     NUMBER(minimd.cells[0], 1, INT_MAX), MINIMD},
    {{"-ny"}, "N", "unit cells in y", NUMBER(minimd.cells[1], 1, INT_MAX), MINIMD},
    {{"-nz"}, "N", "unit cells in z", NUMBER(minimd.cells[2], 1, INT_MAX), MINIMD},
    {{"--ntypes"}, "N", "atom types, all alike (default: 1)",
     NUMBER(minimd.type_count, 1, MD_MAX_TYPES), MINIMD},
    {{"-u", "--units"}, "lj|metal", "the units", CHOICE(minimd.units), MINIMD},
    {{"-p", "--force"}, "lj|eam", "the force", CHOICE(minimd.force), MINIMD},
    {{"-f", "--data_file"}, "FILE", "start from this LAMMPS data file",
     TEXT(minimd.data_file), MINIMD},
    {{"-o", "--yaml_output"}, "N", "unless 0, write miniMD-<date>-<time>.yaml",
     NUMBER(minimd.yaml_level, 0, INT_MAX), .traits = OPTION_MINIMD | OPTION_OUTPUT},
    {{"--yaml_screen"}, NULL, "print that report",
     SWITCH(minimd.yaml_screen), .traits = OPTION_MINIMD | OPTION_OUTPUT},

    {{"-ng", "--num_gpus"}, "N", "spread a node's ranks over at most N GPUs, if they use any",
     NUMBER(gpus_in_use, 0, INT_MAX), PER_RANK,
     .heading = "For job scripts written for miniMD or LAMMPS"},
    {{"--skip_gpu"}, "N", "leave this GPU out", NUMBER(skipped_gpu, -1, INT_MAX), PER_RANK},
    {{"-k", "-kokkos"}, "on|off [t N] [g N] [d N]", "N threads; N GPUs on each node; device N",
     .take = take_kokkos, PER_RANK},
    {{"-pk", "-package"}, "STYLE ARGS...", "omp N sets the threads, and gpu N asks for N GPUs",
     .take = take_package, PER_RANK},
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

enum { OPTION_COUNT = BASE_LENGTH(table) };
_Static_assert(BASE_LENGTH(table) <= APP_MAX_OPTIONS, "raise APP_MAX_OPTIONS");

static const Option *find_option(const char *name, size_t length) {
    for (int row = 0; row < OPTION_COUNT; row++) {
        const char *const *names = table[row].names;
        for (int k = 0; k < 3 && names[k]; k++)
            if (strlen(names[k]) == length && !strncmp(names[k], name, length)) return &table[row];
    }
    return NULL;
}

/* --- The whole command line. */

static Status refuse_unknown(const char *word) {
    if (word[0] != '-') return BAD_INPUT("'%s' is no option; an input is named with -in", word);
    const char *names[3 * APP_MAX_OPTIONS + 1] = {0};
    int count = 0;
    for (int row = 0; row < OPTION_COUNT; row++)
        for (int k = 0; k < 3 && table[row].names[k]; k++) names[count++] = table[row].names[k];
    return format_text_unknown("option", word, names);
}

/* The FNV-1a hash, over the text and its terminating null. */
static uint64_t hash_word(uint64_t hash, const char *text) {
    do hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    while (*text++);
    return hash;
}

static Status take_option(Cursor *cursor) {
    AppOptions *options = cursor->options;
    char *word = options->argv[cursor->next++];
    const size_t length = strncmp(word, "--", 2) ? strlen(word) : strcspn(word, "=");
    const Option *option = cursor->option = find_option(word, length);
    if (!option) return refuse_unknown(word);

    cursor->attached = word[length] ? word + length + 1 : NULL;
    uint64_t hash = 0xcbf29ce484222325U;
    if (cursor->attached) hash = hash_word(hash, cursor->attached);
    const int first = cursor->next;
    void *field = option->traits & OPTION_INERT ? NULL : (char *)options + option->offset;
    TRY(base_status_prefix(option->take(cursor, field), "%.*s: ", (int)length, word));
    if (cursor->attached) return BAD_INPUT("%.*s takes no value", (int)length, word);

    for (int k = first; k < cursor->next; k++) hash = hash_word(hash, options->argv[k]);
    options->hashes[option - table] += hash;
    options->given[option - table] = word;
    return STATUS_OK;
}

static Status take_options(AppOptions *options) {
    Cursor cursor = {.options = options, .next = 1};
    while (cursor.next < options->argc) TRY(take_option(&cursor));
    if (options->reproducible && strcmp(options->precision, "double") != 0)
        return BAD_INPUT("--reproducible does not support --precision %s", options->precision);
    return STATUS_OK;
}

static Status compare_with_first_rank(const AppOptions *options, Comm *comm) {
    uint64_t first[APP_MAX_OPTIONS];
    memcpy(first, options->hashes, sizeof first);
    comm_broadcast(comm, first, sizeof first, 0);
    for (int row = 0; row < OPTION_COUNT; row++) {
        const Option *option = &table[row];
        if (option->traits & OPTION_PER_RANK || options->hashes[row] == first[row]) continue;
        if (option->traits & OPTION_OUTPUT && !options->given[row]) continue;
        return BAD_INPUT("%s must be the same on every rank, but ranks 0 and %d differ",
                         option->names[0], comm_rank(comm));
    }
    return STATUS_OK;
}

Status app_options_parse(AppOptions *options, Comm *comm, int argc, char **argv) {
    *options = (AppOptions){.argc = argc,
                            .argv = argv,
                            .variables = BASE_NEW(AppVariable, argc),
                            .minimd.steps = -1,
                            .variant = &md_variants[0],
                            .precision = "double",
                            .ghost_newton = 1,
                            .backend = "auto",
                            .isa = "auto",
                            .halo = "auto",
                            .device = -1,
                            .skipped_gpu = -1};
    TRY(comm_agree(comm, take_options(options)));
    return comm_agree(comm, compare_with_first_rank(options, comm));
}

void app_options_release(AppOptions *options) {
    free(options->variables);
}

Status app_options_check_purpose(const AppOptions *options, AppPurpose purpose) {
    static const struct {
        int refused;
        const char *complaint;
    } purposes[] = {
        [APP_FOR_LAMMPS] = {OPTION_MINIMD, "is for an input in the miniMD dialect, and this is "
                                           "a LAMMPS script: set its variables with -var"},
        [APP_FOR_MINIMD] = {OPTION_LAMMPS,
                            "is for a LAMMPS script, and this input is in the miniMD dialect"},
        [APP_FOR_VERIFY] = {OPTION_LAMMPS | OPTION_MINIMD | OPTION_INPUT,
                            "does not go with --verify, which runs cases of its own"}};
    for (int row = 0; row < OPTION_COUNT; row++)
        if (options->given[row] && table[row].traits & purposes[purpose].refused)
            return BAD_INPUT("%s %s", options->given[row], purposes[purpose].complaint);
    return STATUS_OK;
}

char *app_options_list_inert(const AppOptions *options) {
    char *list = NULL;
    for (int row = 0; row < OPTION_COUNT; row++)
        if (options->given[row] && table[row].traits & OPTION_INERT)
            base_append(&list, " %s", options->given[row]);
    return list;
}

MdOptions app_options_for_system(const AppOptions *options) {
    MdArithmetic arithmetic = MD_ARITHMETIC_DOUBLE;
    if (!strcmp(options->precision, "mixed")) arithmetic = MD_ARITHMETIC_MIXED;
    if (options->reproducible) arithmetic = MD_ARITHMETIC_EXACT;
    return (MdOptions){.engine = options->variant->engine,
                       .arithmetic = arithmetic,
                       .half_list = options->half_list != 0,
                       .ghost_newton = options->ghost_newton != 0,
                       .weight = options->weight};
}

static void print_option(FILE *stream, const Option *option) {
    enum { HELP_COLUMN = 24 };
    if (option->heading) fprintf(stream, "\n%s:\n", option->heading);
    int width = 0;
    for (int k = 0; k < 3 && option->names[k]; k++)
        width += fprintf(stream, "%s%s", k ? ", " : "  ", option->names[k]);
    if (option->values) width += fprintf(stream, " %s", option->values);
    if (width + 2 > HELP_COLUMN) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void app_options_print_help(FILE *stream) {
    fputs("Usage: [mpirun -np N] minimd -in FILE [OPTION...]\n\n"
          "Molecular dynamics of Lennard-Jones and EAM atoms, from a LAMMPS script or a miniMD "
          "input.\n",
          stream);
    for (int row = 0; row < OPTION_COUNT; row++) print_option(stream, &table[row]);
    fputs("\nKernels:\n", stream);
    for (int k = 0; k < MD_VARIANT_COUNT; k++)
        fprintf(stream, "  %-22s%s\n", md_variants[k].engine->name, md_variants[k].summary);
    fputs("\nExit status: 0 done, 1 the run failed, 2 bad usage or input, 3 verification failed.\n"
          "\nCommands of a LAMMPS script:\n",
          stream);
    script_print_commands(stream);
}
