/* Makes one set of EAM tables out of funcfl files, which each have one element and their own grid.
 *
 * Two elements repel as their effective charges: r phi_ij(r) = 27.2 * 0.529 * Z_i(r) Z_j(r), in eV
 * Angstrom. The common grid has the largest step and the longest range of any file, and is filled
 * by cubic Lagrange interpolation. docs/potentials.md describes the format. */
#include "formats/potential/eam_parse.h"

#include <math.h>

/* One hartree times one bohr in eV Angstrom, in the rounding that the format was defined with. */
#define CHARGE_UNIT (27.2 * 0.529)

/* The cubic through the four samples around x. Beyond the last sample, that sample. */
static double interpolate(const double *samples, int count, double step, double x) {
    double place = fmin(x / step, count - 1);
    int second = (int)fmax(1, fmin(floor(place), count - 3));
    double p = place - second;
    const double *y = samples + second - 1;
    return -p * (p - 1) * (p - 2) / 6 * y[0] + (p * p - 1) * (p - 2) / 2 * y[1] -
           p * (p + 1) * (p - 2) / 2 * y[2] + p * (p * p - 1) / 6 * y[3];
}

/* The grid stops one sample short of the longest file's. That is what LAMMPS does, and the last
 * samples shape the spline at the cutoff. */
static void choose_grid(const FormatEamFile *files, MdEamTables *tables) {
    double r_max = 0;
    for (int i = 0; i < tables->elements; i++) {
        const MdEamTables *own = &files[i].tables;
        tables->r_step = fmax(tables->r_step, own->r_step);
        tables->rho_step = fmax(tables->rho_step, own->rho_step);
        tables->rho_max = fmax(tables->rho_max, own->rho_max);
        r_max = fmax(r_max, (own->r_count - 1) * own->r_step);
    }
    tables->r_count = (int)lround(r_max / tables->r_step);
    tables->rho_count = (int)lround(tables->rho_max / tables->rho_step);
}

static void fill_pair(MdEamTables *tables, const FormatEamFile *files, int i, int j) {
    const MdEamTables *a = &files[i].tables, *b = &files[j].tables;
    size_t offset = format_eam_pair_offset(tables, i, j);
    for (int k = 0; k < tables->r_count; k++) {
        double r = k * tables->r_step;
        double charges = interpolate(a->r_phi, a->r_count, a->r_step, r) *
                         interpolate(b->r_phi, b->r_count, b->r_step, r);
        tables->r_phi[offset + (size_t)k] = CHARGE_UNIT * charges;
        tables->density[offset + (size_t)k] = interpolate(a->density, a->r_count, a->r_step, r);
    }
}

void format_eam_funcfl_combine(const FormatEamFile *files, MdEamTables *tables) {
    choose_grid(files, tables);
    format_eam_tables_allocate(tables);
    for (int i = 0; i < tables->elements; i++) {
        const MdEamTables *own = &files[i].tables;
        for (int k = 0; k < tables->rho_count; k++)
            format_eam_embedding(tables, i)[k] =
                interpolate(own->embedding, own->rho_count, own->rho_step, k * tables->rho_step);
        for (int j = 0; j < tables->elements; j++) fill_pair(tables, files, i, j);
    }
}
