#include "api/options.h"

#include "api/option_table.h"
#include "base/memory.h"
#include "formats/text/text.h"
#include "script/script.h"

#include <stdlib.h>
#include <string.h>

static Status refuse_unknown(const char *word) {
    if (word[0] != '-') return BAD_INPUT("'%s' is no option; an input is named with -in", word);
    const char *names[3 * API_MAX_OPTIONS + 1] = {0};
    int count = 0;
    for (int row = 0; row < api_option_count; row++)
        for (int k = 0; k < 3 && api_option_table[row].names[k]; k++)
            names[count++] = api_option_table[row].names[k];
    return format_text_unknown("option", word, names);
}

/* The FNV-1a hash, over the text and its terminating null. */
static uint64_t hash_word(uint64_t hash, const char *text) {
    do hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    while (*text++);
    return hash;
}

static Status take_option(ApiCursor *cursor) {
    ApiOptions *options = cursor->options;
    char *word = options->argv[cursor->next++];
    const size_t length = strncmp(word, "--", 2) ? strlen(word) : strcspn(word, "=");
    const ApiOption *option = cursor->option = api_option_find(word, length);
    if (!option) return refuse_unknown(word);

    cursor->attached = word[length] ? word + length + 1 : NULL;
    uint64_t hash = 0xcbf29ce484222325U;
    if (cursor->attached) hash = hash_word(hash, cursor->attached);
    const int first = cursor->next;
    void *field = option->traits & OPTION_INERT ? NULL : (char *)options + option->offset;
    TRY(base_status_prefix(option->take(cursor, field), "%.*s: ", (int)length, word));
    if (cursor->attached) return BAD_INPUT("%.*s takes no value", (int)length, word);

    for (int k = first; k < cursor->next; k++) hash = hash_word(hash, options->argv[k]);
    options->hashes[option - api_option_table] += hash;
    options->given[option - api_option_table] = word;
    return STATUS_OK;
}

static Status take_options(ApiOptions *options) {
    ApiCursor cursor = {.options = options, .next = 1};
    while (cursor.next < options->argc) TRY(take_option(&cursor));
    if (options->reproducible && strcmp(options->precision, "double") != 0)
        return BAD_INPUT("--reproducible does not support --precision %s", options->precision);
    return STATUS_OK;
}

static Status compare_with_first_rank(const ApiOptions *options, Comm *comm) {
    uint64_t first[API_MAX_OPTIONS];
    memcpy(first, options->hashes, sizeof first);
    comm_broadcast(comm, first, sizeof first, 0);
    for (int row = 0; row < api_option_count; row++) {
        const ApiOption *option = &api_option_table[row];
        if (option->traits & OPTION_PER_RANK || options->hashes[row] == first[row]) continue;
        if (option->traits & OPTION_OUTPUT && !options->given[row]) continue;
        return BAD_INPUT("%s must be the same on every rank, but ranks 0 and %d differ",
                         option->names[0], comm_rank(comm));
    }
    return STATUS_OK;
}

Status api_options_parse(ApiOptions *options, Comm *comm, int argc, char **argv) {
    *options = (ApiOptions){.argc = argc,
                            .argv = argv,
                            .variables = BASE_NEW(ApiVariable, argc),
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

void api_options_release(ApiOptions *options) {
    free(options->variables);
    free(options->partitions);
}

Status api_options_check_purpose(const ApiOptions *options, ApiPurpose purpose) {
    static const struct {
        int refused;
        const char *complaint;
    } purposes[] = {
        [API_FOR_LAMMPS] = {OPTION_MINIMD, "is for an input in the miniMD dialect, and this is "
                                           "a LAMMPS script: set its variables with -var"},
        [API_FOR_MINIMD] = {OPTION_LAMMPS,
                            "is for a LAMMPS script, and this input is in the miniMD dialect"},
        [API_FOR_VERIFY] = {OPTION_LAMMPS | OPTION_MINIMD | OPTION_INPUT,
                            "does not go with --verify, which runs cases of its own"},
        [API_FOR_ONE_JOB] = {OPTION_PARTITION, "needs -partition"},
        [API_FOR_LIBRARY] = {OPTION_PROGRAM | OPTION_PARTITION,
                             "is for the program, not the library"}};
    for (int row = 0; row < api_option_count; row++)
        if (options->given[row] && api_option_table[row].traits & purposes[purpose].refused)
            return BAD_INPUT("%s %s", options->given[row], purposes[purpose].complaint);
    return STATUS_OK;
}

/* The traits of the options that cannot act in this job. */
static int find_inert_traits(const ApiOptions *options, const PortExec *exec, bool has_data_file) {
    const MdOptions asked = api_options_for_system(options);
    const bool half_lists = md_variant_has_half_lists(&asked);
    int traits = OPTION_INERT;
    if (exec->threads != options->threads) traits |= OPTION_THREADS;
    if (!exec->on_device || options->device >= 0) traits |= OPTION_GPU_CHOICE;
    if (half_lists != asked.half_list) traits |= OPTION_LIST_KIND;
    if (!half_lists || md_variant_has_ghost_newton(&asked) != asked.ghost_newton)
        traits |= OPTION_GHOST_NEWTON;
    if (has_data_file) traits |= OPTION_CRYSTAL;
    if (!options->package_has_count) traits |= OPTION_PACKAGE;
    return traits;
}

ApiInertOptions api_options_find_inert(const ApiOptions *options, const PortExec *exec,
                                       bool has_data_file) {
    const int inert_traits = find_inert_traits(options, exec, has_data_file);
    ApiInertOptions inert = {0};
    for (int row = 0, count = 0; row < api_option_count; row++) {
        const int traits = api_option_table[row].traits & inert_traits;
        if (!options->given[row] || !traits) continue;
        inert.words[count++] = options->given[row];
        if (traits & OPTION_LIST_KIND) inert.has_list_kind = true;
    }
    return inert;
}

MdOptions api_options_for_system(const ApiOptions *options) {
    MdArithmetic arithmetic = MD_ARITHMETIC_DOUBLE;
    if (!strcmp(options->precision, "mixed")) arithmetic = MD_ARITHMETIC_MIXED;
    if (options->reproducible) arithmetic = MD_ARITHMETIC_EXACT;
    return (MdOptions){.engine = options->variant->engine,
                       .arithmetic = arithmetic,
                       .wraps = options->variant->engine->lists->wraps,
                       .half_list = options->half_list != 0,
                       .ghost_newton = options->ghost_newton != 0,
                       .weight = options->weight};
}

static void print_option(FILE *stream, const ApiOption *option) {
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

void api_options_print_help(FILE *stream) {
    fputs("Usage: [mpirun -np N] minimd -in FILE [OPTION...]\n\n"
          "Molecular dynamics of atoms with short-range forces, from a LAMMPS script or a miniMD "
          "input.\n",
          stream);
    for (int row = 0; row < api_option_count; row++) print_option(stream, &api_option_table[row]);
    fputs("\nKernels:\n", stream);
    for (int k = 0; k < MD_VARIANT_COUNT; k++)
        fprintf(stream, "  %-22s%s\n", md_variants[k].engine->name, md_variants[k].summary);
    fputs("\nExit status: 0 done, 1 the run failed, 2 bad usage or input, 3 verification failed.\n"
          "\nCommands of a LAMMPS script:\n",
          stream);
    script_print_commands(stream);
}
