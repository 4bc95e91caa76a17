#include "md/domain/faces.h"

#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x;
    PortLongsLean id;
    MdBox fenced;    /* by the fixed faces, and endless beyond the others */
    MdBox yardstick; /* see md_system_yardstick */
} MdFacesArgs;

/* Maxima over the atoms, so that one reduction finds them all. */
enum {
    MD_SURVEY_MINUS_LO = 0, /* for each axis */
    MD_SURVEY_HI = 3,
    MD_SURVEY_MINUS_ESCAPED = 6, /* the id of an atom beyond a fixed face */
    MD_SURVEY_MINUS_LOST,        /* the id of any other that is lost */
    MD_SURVEY_ITEMS
};

typedef struct {
    double most[MD_SURVEY_ITEMS];
} MdSurvey;

PORT_DECLARE_REDUCE(md_faces_survey, MdFacesArgs, MdSurvey);
/* Returns how many it dropped. */
PORT_DECLARE_REDUCE(md_faces_drop_escaped, MdFacesArgs, double);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE bool has_escaped(const MdFacesArgs *a, int64_t i) {
    bool is_beyond = false, is_finite = true;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const double x = (double)PORT_AT(a->x, i, d);
        is_beyond |= (x < a->fenced.lo[d]) | (x >= a->fenced.hi[d]);
        is_finite &= fabs(x) < HUGE_VAL;
    }
    return is_beyond & is_finite;
}

PORT_KERNEL_INLINE MdSurvey no_atoms(void) {
    MdSurvey none;
    PORT_UNROLL
    for (int k = 0; k < MD_SURVEY_ITEMS; k++) none.most[k] = -HUGE_VAL;
    return none;
}

PORT_KERNEL_INLINE void raise_to(double *most, double value) {
    *most = value > *most ? value : *most;
}

PORT_KERNEL_INLINE void join_surveys(MdSurvey *survey, const MdSurvey *other) {
    PORT_UNROLL
    for (int k = 0; k < MD_SURVEY_ITEMS; k++) raise_to(&survey->most[k], other->most[k]);
}

/* As in LAMMPS, an atom that is about to be dropped still counts for the shrink-wrapped faces. */
PORT_REDUCE(md_faces_survey, no_atoms, join_surveys, i, a, survey) {
    bool is_lost = false;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const double x = (double)PORT_AT(a->x, i, d);
        const bool is_astray = md_box_has_lost(&a->yardstick, d, x);
        is_lost |= is_astray;
        if (is_astray) continue;
        raise_to(&survey->most[MD_SURVEY_MINUS_LO + d], -x);
        raise_to(&survey->most[MD_SURVEY_HI + d], x);
    }
    if (has_escaped(a, i))
        raise_to(&survey->most[MD_SURVEY_MINUS_ESCAPED], -(double)PORT_AT(a->id, i));
    else if (is_lost)
        raise_to(&survey->most[MD_SURVEY_MINUS_LOST], -(double)PORT_AT(a->id, i));
}

PORT_SUM(md_faces_drop_escaped, i, a, dropped) {
    if (!has_escaped(a, i)) return;
    md_atom_depart(a->x, a->id, i);
    *dropped += 1;
}

#else

static MdFacesArgs args_of(const MdSystem *system, MdBox yardstick) {
    const MdDomain *domain = &system->domain;
    MdBox fenced = md_box_everywhere();
    for (int d = 0; d < 3; d++) {
        if (domain->space.boundary[d][0] == MD_FIXED) fenced.lo[d] = domain->box.lo[d];
        if (domain->space.boundary[d][1] == MD_FIXED) fenced.hi[d] = domain->box.hi[d];
    }
    return (MdFacesArgs){system->atoms.x.lean, system->atoms.id.lean, fenced, yardstick};
}

static MdSurvey take_survey(MdSystem *system, const MdFacesArgs *args) {
    MdSurvey survey = md_faces_survey(system->exec, system->atoms.count, args);
    comm_reduce_doubles(system->comm, COMM_MAX, survey.most, MD_SURVEY_ITEMS);
    return survey;
}

static int64_t id_in(const MdSurvey *survey, int item) {
    return isfinite(survey->most[item]) ? (int64_t)-survey->most[item] : 0;
}

/* Without atoms, the faces stay where they are. So does one that would pass a fixed face, beyond
 * which all the atoms then lie. */
static void move_faces(MdDomain *domain, const MdSurvey *survey) {
    for (int d = 0; d < 3; d++) {
        const MdBoundary *boundary = domain->space.boundary[d];
        const double lowest = -survey->most[MD_SURVEY_MINUS_LO + d],
                     highest = survey->most[MD_SURVEY_HI + d];
        if (lowest > highest) continue;
        double lo = domain->box.lo[d], hi = domain->box.hi[d];
        if (boundary[0] >= MD_SHRUNK) lo = lowest - domain->clearance[d];
        if (boundary[1] >= MD_SHRUNK) /* even if the clearance is lost in the rounding */
            hi = fmax(highest + domain->clearance[d], nextafter(highest, HUGE_VAL));
        if (boundary[0] == MD_SHRUNK_TO_MINIMUM) lo = fmin(lo, domain->given_box.lo[d]);
        if (boundary[1] == MD_SHRUNK_TO_MINIMUM) hi = fmax(hi, domain->given_box.hi[d]);
        if (lo >= hi) continue;
        domain->box.lo[d] = lo;
        domain->box.hi[d] = hi;
    }
}

static void drop_escaped(MdSystem *system, const MdFacesArgs *args) {
    MdAtoms *atoms = &system->atoms;
    int64_t dropped = (int64_t)md_faces_drop_escaped(system->exec, atoms->count, args);
    atoms->departed += (int)dropped;
    comm_reduce_longs(system->comm, COMM_SUM, &dropped, 1);
    md_atoms_lower_total(atoms, atoms->total - dropped);
}

Status md_faces_update(MdSystem *system) {
    if (!md_space_has_open_face(&system->domain.space)) return STATUS_OK;
    const MdFacesArgs args = args_of(system, md_system_yardstick(system));
    const MdSurvey survey = take_survey(system, &args);
    const int64_t lost = id_in(&survey, MD_SURVEY_MINUS_LOST),
                  escaped = id_in(&survey, MD_SURVEY_MINUS_ESCAPED);
    if (lost) return md_system_report_lost(system, lost);
    if (escaped && system->lost_rule == MD_LOST_ERROR)
        return RUN_FAILED("step %lld: Lost atoms: atom %lld has left the box through a fixed face; "
                          "hold it with a wall, or let it go with 'thermo_modify lost ignore'",
                          (long long)system->step, (long long)escaped);
    if (escaped) drop_escaped(system, &args);
    move_faces(&system->domain, &survey);
    return STATUS_OK;
}

/* A command may move atoms any distance. */
static MdSurvey survey_between_runs(MdSystem *system) {
    const double far = 1e90; /* so that the volume stays finite */
    const MdFacesArgs args = args_of(system, (MdBox){{-far, -far, -far}, {far, far, far}});
    return take_survey(system, &args);
}

Status md_faces_shrink_wrap(MdSystem *system) {
    if (!md_space_is_shrink_wrapped(&system->domain.space)) return STATUS_OK;
    const MdSurvey survey = survey_between_runs(system);
    const int64_t lost = id_in(&survey, MD_SURVEY_MINUS_LOST);
    if (lost) return BAD_INPUT("atom %lld lies too far away for any box", (long long)lost);
    move_faces(&system->domain, &survey);
    return STATUS_OK;
}

int64_t md_faces_find_escaped(MdSystem *system) {
    if (!md_space_has_open_face(&system->domain.space)) return 0;
    const MdSurvey survey = survey_between_runs(system);
    return id_in(&survey, MD_SURVEY_MINUS_ESCAPED);
}

#endif
