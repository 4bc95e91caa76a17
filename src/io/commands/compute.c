/* The commands compute and uncompute. */
#include "base/memory.h"
#include "io/analysis/computes.h"
#include "io/commands.h"
#include "io/geometry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Ends the words, and checks that the compute may be defined. */
static Status end_definition(IoSession *session, IoWords *words) {
    TRY(io_words_end(words));
    TRY(io_geometry_require_box(session));
    if (!io_compute_find(session, words->id)) return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "there is already a compute '%s'", words->id);
}

Status io_command_compute_thermo(IoSession *session, IoWords *words) {
    const bool pressure = !strcmp(words->style, "pressure");
    const char *temperature = NULL;
    if (pressure) TRY(io_words_text(words, "the ID of a temperature compute", &temperature));
    if (pressure && !strcmp(temperature, "NULL"))
        return io_words_refuse(words, "a pressure without its kinetic part");
    /* All of the energy is pair energy. */
    if (!strcmp(words->style, "pe")) io_words_accept(words, "pair");
    if (io_words_left(words))
        return io_words_refuse(words, "the keyword '%.80s'", words->word[words->next]);
    TRY(end_definition(session, words));
    if (pressure) TRY(io_compute_require(session, temperature, "temp"));
    io_compute_add(session, words->id, io_compute_create_thermo(pressure ? "press" : words->style));
    return STATUS_OK;
}

Status io_command_compute_msd(IoSession *session, IoWords *words) {
    static const char *const keywords[] = {"com", "average", NULL};
    bool choice[2] = {false, false};
    while (io_words_left(words)) {
        int keyword = 0;
        TRY(io_words_choice(words, "keyword", keywords, &keyword));
        TRY(io_words_yes_no(words, keywords[keyword], &choice[keyword]));
    }
    if (choice[1]) return io_words_refuse(words, "'average yes'");
    TRY(end_definition(session, words));
    MdMsd *msd = NULL;
    char *name = base_format("compute %s (msd)", words->id);
    Status status = md_msd_create(session->system, name, choice[0], &msd);
    free(name);
    TRY(status);
    io_compute_add(session, words->id, io_compute_create_msd(msd));
    return STATUS_OK;
}

static Status take_curves(IoWords *words, int type_count, MdRdfSettings *settings) {
    while (io_words_left(words) && !isalpha((unsigned char)words->word[words->next][0])) {
        if (settings->curve_count == MD_MAX_RDF_CURVES)
            return base_fail(STATUS_BAD_INPUT, "there may be at most %d pairs of types",
                             MD_MAX_RDF_CURVES);
        MdRdfCurve *curve = &settings->curves[settings->curve_count++];
        for (int role = 0; role < 2; role++)
            TRY(io_words_types(words, type_count, &curve->first[role], &curve->last[role]));
    }
    if (settings->curve_count == 0)
        settings->curves[settings->curve_count++] =
            (MdRdfCurve){.last = {type_count - 1, type_count - 1}};
    return STATUS_OK;
}

Status io_command_compute_rdf(IoSession *session, IoWords *words) {
    const int type_count = session->system->type_count;
    MdRdfSettings settings = {0};
    TRY(io_words_int(words, "the number of bins", 1, MD_MAX_RDF_BINS, &settings.bins));
    TRY(take_curves(words, type_count ? type_count : MD_MAX_TYPES, &settings));
    while (io_words_left(words)) {
        TRY(io_words_only(words, "keyword", "cutoff", NULL));
        TRY(io_words_not_negative(words, "the cutoff", &settings.cutoff));
    }
    TRY(end_definition(session, words));
    io_compute_add(session, words->id, io_compute_create_rdf(session->system, &settings));
    return STATUS_OK;
}

Status io_command_uncompute(IoSession *session, IoWords *words) {
    const char *id = NULL;
    TRY(io_words_text(words, "the ID", &id));
    TRY(io_words_end(words));
    IoCompute *compute = io_compute_find(session, id);
    if (!compute) return base_fail(STATUS_BAD_INPUT, "there is no compute '%.80s'", id);
    io_compute_remove(session, compute);
    return STATUS_OK;
}
