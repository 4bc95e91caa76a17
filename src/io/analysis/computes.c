#include "io/analysis/computes.h"

#include "base/memory.h"
#include "io/text.h"
#include "io/thermo_keyword.h"

#include <string.h>

typedef struct {
    IoCompute compute;
    union {
        const IoKeyword *keyword;
        MdMsd *msd;
        MdRdf *rdf;
    };
} Compute;

static IoCompute *create(Compute contents) {
    Compute *compute = BASE_NEW(Compute, 1);
    *compute = contents;
    return &compute->compute;
}

/* A keyword's value for the whole system, whatever thermo_modify norm says. */
static Status total_value(const IoKeyword *keyword, IoSample *sample, double *value) {
    TRY(io_keyword_value(keyword, sample, value));
    *value = keyword->value(sample, keyword->argument);
    return STATUS_OK;
}

static Status update_thermo(IoCompute *compute, IoSession *session, IoWant want) {
    static const char *const tensor[] = {"pxx", "pyy", "pzz", "pxy", "pxz", "pyz"};
    IoQuantity *quantity = &compute->quantity;
    IoSample sample = {.session = session};
    if (want == IO_WANT_SCALAR)
        return total_value(((Compute *)compute)->keyword, &sample, &quantity->scalar);
    if (((Compute *)compute)->keyword->source == IO_SOURCE_VELOCITIES) {
        TRY(md_system_upload_masses(session->system));
        md_thermo_kinetic_tensor(session->system, quantity->values);
        return STATUS_OK;
    }
    for (int k = 0; k < quantity->rows; k++)
        TRY(total_value(io_keyword_find(tensor[k]), &sample, &quantity->values[k]));
    return STATUS_OK;
}

IoCompute *io_compute_create_thermo(const char *keyword) {
    static const bool extensive[6] = {true, true, true, true, true, true};
    const IoKeyword *found = io_keyword_find(keyword);
    const IoQuantity shape = {.has_scalar = true,
                              .scalar_is_extensive = found->kind == IO_KEYWORD_EXTENSIVE,
                              .rows = io_text_is_among(keyword, "temp press") ? 6 : 0,
                              .extensive = strcmp(keyword, "temp") ? NULL : extensive};
    return create((Compute){{.update = update_thermo, .quantity = shape}, .keyword = found});
}

IoCompute *io_compute_create_standard(const char *id) {
    if (!io_text_is_among(id, "thermo_temp thermo_pe thermo_press")) return NULL;
    return io_compute_create_thermo(id + strlen("thermo_"));
}

Status io_compute_require(IoSession *session, const char *id, const char *keyword) {
    const IoCompute *compute = io_compute_find(session, id);
    if (!compute) return base_fail(STATUS_BAD_INPUT, "there is no compute '%.80s'", id);
    if (compute->update == update_thermo &&
        ((const Compute *)compute)->keyword == io_keyword_find(keyword))
        return STATUS_OK;
    return base_fail(STATUS_BAD_INPUT, "compute '%.80s' does not give '%s'", id, keyword);
}

static Status update_msd(IoCompute *compute, IoSession *session, IoWant want) {
    (void)want;
    return md_msd_measure(((Compute *)compute)->msd, session->system, compute->quantity.values);
}

static void release_msd(IoCompute *compute, IoSession *session) {
    md_msd_destroy(((Compute *)compute)->msd, session->system);
}

IoCompute *io_compute_create_msd(MdMsd *msd) {
    return create(
        (Compute){{.update = update_msd, .release = release_msd, .quantity.rows = 4}, .msd = msd});
}

static Status update_rdf(IoCompute *compute, IoSession *session, IoWant want) {
    (void)want;
    return md_rdf_measure(((Compute *)compute)->rdf, session->system, compute->quantity.values);
}

static void release_rdf(IoCompute *compute, IoSession *session) {
    (void)session;
    md_rdf_destroy(((Compute *)compute)->rdf);
}

IoCompute *io_compute_create_rdf(const MdSystem *system, const MdRdfSettings *settings) {
    const IoQuantity shape = {.rows = settings->bins, .columns = 1 + 2 * settings->curve_count};
    return create((Compute){{.update = update_rdf, .release = release_rdf, .quantity = shape},
                            .rdf = md_rdf_create(system, settings)});
}
