/* create_atoms. */
#include "script/commands/commands.h"

#include "md/compute/origins.h"
#include "md/setup/fill.h"
#include "md/setup/overlap.h"

#include <inttypes.h>
#include <string.h>

enum { BOX, REGION, SINGLE, RANDOM };

typedef struct {
    int style, type;
    int basis_types[MD_MAX_BASIS];
    int highest_basis;  /* that the keyword basis named */
    const char *region; /* or NULL */
    int64_t count;
    uint32_t seed;
    double x[3], unit[3];
    bool remap;
    double overlap; /* 0 if any is allowed */
    int tries;
} Request;

static void take_style(ScriptWords *words, Request *request) {
    const int style = request->style =
        script_take_keyword(words, "the style", "box region single random", "mesh");
    if (style == SINGLE) script_take_vector(words, "a coordinate", request->x);
    if (style == RANDOM) {
        request->count = script_take_long(words, "the number of atoms", 0, MD_MAX_ID);
        request->seed = script_take_seed(words);
    }
    if (style == REGION || (style == RANDOM && !script_words_accept(words, "NULL")))
        request->region = script_take_text(words, "the region");
}

static void take_option(DriverSession *session, ScriptWords *words, Request *request) {
    enum { BASIS, REMAP, UNITS, OVERLAP, MAXTRY };
    static const char lacking[] = "mol ratio subset var set rotate radscale meshmode group";
    const int option =
        script_take_keyword(words, "the keyword", "basis remap units overlap maxtry", lacking);
    if (option == REMAP) request->remap = script_take_yes_no(words, "remap");
    if (option == UNITS) script_take_units(words, session, request->unit);
    if (option == OVERLAP) request->overlap = script_take_positive(words, "the overlap distance");
    if (option == MAXTRY)
        request->tries = script_take_int(words, "the number of tries", 1, INT32_MAX);
    if (option >= OVERLAP && request->style != RANDOM)
        script_words_reject(words, "'overlap' and 'maxtry' need the style random");
    if (option == BASIS) {
        const int basis = script_take_int(words, "the basis atom", 1, MD_MAX_BASIS);
        if (basis > request->highest_basis) request->highest_basis = basis;
        request->basis_types[basis - 1] = script_take_type(words, session);
    }
}

static Status create(DriverSession *session, Request *request) {
    MdSystem *system = session->system;
    const MdLattice *lattice = &session->lattice;
    MdRegion region;
    TRY(driver_region_find(session, request->region, &region));
    if (request->highest_basis > lattice->basis_count)
        return BAD_INPUT("there is no basis atom %d: the lattice has %d", request->highest_basis,
                         lattice->basis_count);
    if (request->overlap > 0)
        return md_overlap_fill_random(system, &region, request->type, request->count, request->seed,
                                      request->overlap * request->unit[0], request->tries);
    if (request->style == RANDOM)
        return md_fill_random(system, &region, request->type, request->count, request->seed);
    if (request->style == SINGLE) {
        for (int k = 0; k < 3; k++) request->x[k] *= request->unit[k];
        md_fill_single(system, request->type, request->x, request->remap);
        return STATUS_OK;
    }
    if (lattice->basis_count == 0)
        return BAD_INPUT("there is no lattice to put atoms on; first use lattice");
    return md_fill_lattice(system, lattice, &region, request->basis_types);
}

Status script_command_create_atoms(DriverSession *session, ScriptWords *words) {
    Request request = {.type = script_take_type(words, session), .tries = 10};
    for (int b = 0; b < MD_MAX_BASIS; b++) request.basis_types[b] = request.type;
    memcpy(request.unit, session->lattice.spacing, sizeof request.unit);
    take_style(words, &request);
    while (script_words_left(words)) take_option(session, words, &request);
    TRY(script_words_end(words));

    const int64_t before = session->system->atoms.total;
    const int64_t highest_id = md_fill_highest_id(session->system);
    TRY(create(session, &request));
    md_origins_extend(session->system, before, highest_id);
    const int64_t created = session->system->atoms.total - before;
    driver_log_printf(session->log, "Created %" PRId64 " atoms\n", created);
    if (created < request.count)
        driver_log_warn(session->log,
                        "only %" PRId64 " of %" PRId64
                        " atoms found room; a higher 'maxtry' may help",
                        created, request.count);
    if (request.style == SINGLE && created == 0)
        driver_log_warn(session->log, "the point lies outside the box; 'remap yes' would wrap it");
    return STATUS_OK;
}
