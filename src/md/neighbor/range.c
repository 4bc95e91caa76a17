#include "md/neighbor/range.h"

#include "portability/kernel.h"

typedef struct {
    MdPositions x;
    PortLongs id;
    MdBox box, own; /* the yardstick, and this rank's territory */
} MdStrayArgs;

/* Two maxima over the atoms. */
typedef struct {
    double distance;      /* from the subdomain, along any axis */
    double minus_lost_id; /* minus the id of an atom that is lost */
} MdStrays;

PORT_DECLARE_REDUCE(md_range_find_strays, MdStrayArgs, MdStrays);

#ifdef PORT_TARGET

PORT_INLINE MdStrays no_strays(void) {
    const MdStrays none = {0, -HUGE_VAL};
    return none;
}

PORT_INLINE void join_strays(MdStrays *strays, const MdStrays *other) {
    strays->distance = fmax(strays->distance, other->distance);
    strays->minus_lost_id = fmax(strays->minus_lost_id, other->minus_lost_id);
}

PORT_REDUCE(md_range_find_strays, no_strays, join_strays, i, a, strays) {
    for (int k = 0; k < 3; k++) {
        const double x = (double)PORT_AT(a->x, i, k);
        const double below = a->own.lo[k] - x, above = x - a->own.hi[k];
        const bool lost = md_box_has_lost(&a->box, k, x);
        if (below <= 0 && above < 0 && !lost) continue;
        const MdStrays atom = {fmax(below, above), lost ? -(double)PORT_AT(a->id, i) : -HUGE_VAL};
        join_strays(strays, &atom);
    }
}

#else

Status md_range_check_distance(const MdSystem *system, double distance, const char *what) {
    double longest = 0;
    for (int k = 0; k < md_space_dimensions(&system->domain.space); k++)
        longest = fmax(longest, md_box_length(&system->domain.box, k));
    if (distance <= fmax(longest, system->cutoff) || md_space_has_open_face(&system->domain.space))
        return STATUS_OK;
    return BAD_INPUT("%s is %g, and the box only %g long", what, distance, longest);
}

/* An atom visits runs of cells along x. Narrow runs hold fewer atoms that are too far, but that is
 * worth their greater number only if there are many neighbors. */
static MdCellShape shape_for(const MdSystem *system, double distance) {
    const double cube = pow(distance, md_space_dimensions(&system->domain.space));
    const bool has_few = cube * (double)system->atoms.total < 8 * md_system_volume(system);
    const double along = distance / 2, across = has_few ? distance : distance / 2;
    return (MdCellShape){{along, across, across}, {along, across}};
}

Status md_range_search_update(MdRangeSearch *search, MdSystem *system, double distance) {
    static const bool no_wraps[3] = {false, false, false};
    PortExec *exec = system->exec;
    const MdAtoms *atoms = &system->atoms;
    MdRange *range = &search->range;

    /* Since the last rebuild, both atoms of a pair may have strayed from their subdomains. */
    const MdStrayArgs args = {atoms->x, atoms->id, md_system_yardstick(system),
                              md_domain_territory(&system->domain, &system->domain.own)};
    MdStrays strays = md_range_find_strays(exec, atoms->count, &args);
    comm_reduce_doubles(system->comm, COMM_MAX, (double *)&strays, 2);
    if (isfinite(strays.minus_lost_id))
        return md_system_report_lost(system, (int64_t)-strays.minus_lost_id);
    const double width = distance + 2 * strays.distance;

    int ghosts = 0;
    if (!search->halo) search->halo = md_halo_create(system, MD_PHASE_MODIFY);
    TRY(md_halo_select(search->halo, width, no_wraps, &ghosts));
    range->distance = distance;
    PORT_RESERVE(exec, &range->x, "positions in range", atoms->count + ghosts, 4);
    port_view_deep_copy(exec, port_view_rows(range->x.any, 0, atoms->count),
                        port_view_rows(atoms->x.any, 0, atoms->count));
    md_halo_start(search->halo, range->x);
    md_halo_finish(search->halo);
    md_excluder_update(&search->excluded, system, search->halo, ghosts);
    if (range->group && !search->excluded.excluder.by_group)
        md_excluder_share_groups(&search->excluded, system, search->halo, ghosts);
    range->excluder = search->excluded.excluder;

    md_cells_lay(&range->cells, system,
                 shape_for(system, search->usual > 0 ? search->usual : distance), distance,
                 no_wraps);
    md_sort_bin(&search->sort, &range->cells, exec, range->x, 0, atoms->count + ghosts, false);
    return STATUS_OK;
}

void md_range_search_destroy(MdRangeSearch *search) {
    if (search->halo) md_halo_destroy(search->halo);
    md_sort_destroy(&search->sort, &search->range.cells);
    md_excluder_destroy(&search->excluded);
    PORT_DESTROY(&search->range.x);
}

#endif
