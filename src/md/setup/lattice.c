#include "md/setup/lattice.h"

#include "md/math/vector.h"

#include <math.h>
#include <string.h>

const char *const md_lattice_names[] = {"none", "sc",  "bcc", "fcc",    "hcp", "diamond",
                                        "sq",   "sq2", "hex", "custom", NULL};

static const struct {
    int count;
    double site[8][3];
} bases[MD_LATTICE_CUSTOM + 1] = {
    [MD_LATTICE_SC] = {1, {{0, 0, 0}}},
    [MD_LATTICE_BCC] = {2, {{0, 0, 0}, {0.5, 0.5, 0.5}}},
    [MD_LATTICE_FCC] = {4, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}},
    [MD_LATTICE_HCP] = {4, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 5.0 / 6, 0.5}, {0, 1.0 / 3, 0.5}}},
    [MD_LATTICE_DIAMOND] = {8,
                            {{0, 0, 0},
                             {0, 0.5, 0.5},
                             {0.5, 0, 0.5},
                             {0.5, 0.5, 0},
                             {0.25, 0.25, 0.25},
                             {0.25, 0.75, 0.75},
                             {0.75, 0.25, 0.75},
                             {0.75, 0.75, 0.25}}},
    [MD_LATTICE_SQ] = {1, {{0, 0, 0}}},
    [MD_LATTICE_SQ2] = {2, {{0, 0, 0}, {0.5, 0.5, 0}}},
    [MD_LATTICE_HEX] = {2, {{0, 0, 0}, {0.5, 0.5, 0}}},
};

MdLattice md_lattice_create(MdLatticeStyle style) {
    MdLattice lattice = {.basis_count = bases[style].count};
    memcpy(lattice.basis, bases[style].site, sizeof bases[style].site);
    for (int k = 0; k < 3; k++) lattice.edge[k][k] = lattice.orient[k][k] = 1;
    if (style == MD_LATTICE_HCP || style == MD_LATTICE_HEX) lattice.edge[1][1] = sqrt(3.0);
    if (style == MD_LATTICE_HCP) lattice.edge[2][2] = sqrt(8.0 / 3);
    return lattice;
}

static double cell_volume(const MdLattice *lattice) {
    return fabs(md_vector_triple(lattice->edge[0], lattice->edge[1], lattice->edge[2]));
}

static Status normalize_orientation(double orient[3][3]) {
    for (int k = 0; k < 3; k++)
        if (md_vector_dot(orient[k], orient[(k + 1) % 3]) != 0)
            return BAD_INPUT("the orient vectors are not at right angles");
    if (md_vector_triple(orient[0], orient[1], orient[2]) <= 0)
        return BAD_INPUT("the orient vectors are not a right-handed set");
    for (int k = 0; k < 3; k++) {
        const double length = sqrt(md_vector_dot(orient[k], orient[k]));
        for (int d = 0; d < 3; d++) orient[k][d] /= length;
    }
    return STATUS_OK;
}

typedef void Mapping(const MdLattice *lattice, const double from[3], double to[3]);

/* The smallest box around the mapped corners of a box. */
static MdBox map_box(const MdLattice *lattice, Mapping *map, const MdBox *box) {
    MdBox around = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (int corner = 0; corner < 8; corner++) {
        double from[3], to[3];
        for (int k = 0; k < 3; k++) from[k] = corner >> k & 1 ? box->hi[k] : box->lo[k];
        map(lattice, from, to);
        for (int k = 0; k < 3; k++) {
            around.lo[k] = fmin(around.lo[k], to[k]);
            around.hi[k] = fmax(around.hi[k], to[k]);
        }
    }
    return around;
}

static void to_box(const MdLattice *lattice, const double cell[3], double x[3]) {
    md_lattice_to_box(lattice, cell, x);
}

static void to_cells(const MdLattice *lattice, const double x[3], double cell[3]) {
    double crystal[3] = {0};
    for (int k = 0; k < 3; k++) {
        const double along = (x[k] - lattice->spacing[k] * lattice->origin[k]) / lattice->scale;
        for (int d = 0; d < 3; d++) crystal[d] += along * lattice->orient[k][d];
    }
    md_vector_solve(lattice->edge[0], lattice->edge[1], lattice->edge[2], crystal, cell);
}

static bool lies_in_plane(const MdLattice *lattice) {
    bool is_flat = lattice->origin[2] == 0;
    for (int k = 0; k < 2; k++)
        is_flat &= lattice->edge[k][2] == 0 && lattice->edge[2][k] == 0 &&
                   lattice->orient[k][2] == 0 && lattice->orient[2][k] == 0;
    for (int b = 0; b < lattice->basis_count; b++) is_flat &= lattice->basis[b][2] == 0;
    return is_flat;
}

Status md_lattice_finish(MdLattice *lattice, double size, bool is_density, bool is_flat) {
    if (is_flat && !lies_in_plane(lattice))
        return BAD_INPUT("in two dimensions, a3 and orient z must lie along z, and the other "
                         "vectors, the origin and the basis atoms must have a z of 0");
    const double volume = cell_volume(lattice);
    if (!(volume > 0)) return BAD_INPUT("a1, a2 and a3 lie in one plane");
    TRY(normalize_orientation(lattice->orient));
    /* The C library's pow, because only that gives the last bit that LAMMPS has. */
    is_density = is_density && lattice->basis_count > 0;
    const double power = is_flat ? 1.0 / 2 : 1.0 / 3;
    lattice->scale = is_density ? pow(lattice->basis_count / volume / size, power) : size;

    const MdBox cell = map_box(lattice, to_box, &(MdBox){.hi = {1, 1, 1}});
    for (int k = 0; k < 3; k++) {
        double *spacing = &lattice->spacing[k];
        *spacing = *spacing > 0 ? *spacing * lattice->scale : md_box_length(&cell, k);
        if (!isnormal(*spacing))
            return BAD_INPUT("a lattice spacing of %g is out of range", *spacing);
    }
    return STATUS_OK;
}

double md_lattice_density(const MdLattice *lattice) {
    const double scale = lattice->scale;
    return lattice->basis_count / (cell_volume(lattice) * scale * scale * scale);
}

bool md_lattice_range(const MdLattice *lattice, const MdBox *box, MdLatticeRange *range) {
    const MdBox cells = map_box(lattice, to_cells, box);
    const double rounding = 1e-3;
    for (int k = 0; k < 3; k++) {
        if (!(fabs(cells.lo[k]) < INT32_MAX && fabs(cells.hi[k]) < INT32_MAX)) return false;
        range->first[k] = (int64_t)floor(cells.lo[k] - rounding);
        range->last[k] = (int64_t)floor(cells.hi[k] + rounding);
    }
    return true;
}
