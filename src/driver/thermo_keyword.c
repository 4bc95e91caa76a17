/* The table of thermo keywords, and how each one is computed. */
#include "driver/thermo.h"

#include "base/memory.h"
#include "driver/run.h"
#include "driver/values.h"
#include "formats/text/text.h"
#include "md/compute/force_norm.h"
#include "md/step/run.h"

#include <string.h>

/* The quantities that each function below chooses from by its argument. */
enum { STEP, ELAPSED, RAMPED, TIMESTEP, TIME, ATOMS, PARTITION, BUILDS, DANGEROUS };
enum { CPU, CPU_LEFT, TIMEOUT_LEFT, STEP_RATE, TIME_RATE };
enum { TEMPERATURE, KINETIC, POTENTIAL, PAIR, TAIL, TOTAL, ENTHALPY, PRESSURE };
enum { LOW = 0, HIGH = 3, LENGTH = 6, SPACING = 9 }; /* plus the axis */

static double constant(const DriverSample *sample, int value) {
    (void)sample;
    return value;
}

static double counter(const DriverSample *sample, int which) {
    const MdSystem *system = sample->system;
    const int64_t elapsed = system->step - system->run_first;
    const double values[] = {[STEP] = (double)system->step,
                             [ELAPSED] = (double)elapsed,
                             [RAMPED] = (double)(elapsed + system->ramp_before),
                             [TIMESTEP] = system->timestep,
                             [TIME] = sample->system->time,
                             [ATOMS] = (double)system->atoms.total,
                             [PARTITION] = sample->session->partition,
                             [BUILDS] = (double)sample->session->simulation->neighbor->builds,
                             [DANGEROUS] =
                                 (double)sample->session->simulation->neighbor->dangerous};
    return values[which];
}

/* Rates are those since the row before. */
static double clock_reading(const DriverSample *sample, int which) {
    const MdSystem *system = sample->system;
    if (which == TIMEOUT_LEFT)
        return driver_timer_seconds_left(&sample->session->timer, system->comm);
    const DriverRun *run = sample->session->run;
    const double seconds = driver_run_seconds(sample->session);
    if (which == CPU) return seconds;
    if (system->step == system->run_first || seconds <= run->row_seconds) return 0;
    if (which == CPU_LEFT)
        return seconds * (double)(system->run_last - system->step) / counter(sample, ELAPSED);
    const double rate = (double)(system->step - run->row_step) / (seconds - run->row_seconds);
    return which == STEP_RATE ? rate : rate * system->timestep;
}

static double along_axis(const DriverSample *sample, int which) {
    const MdBox *box = &sample->system->domain.box;
    const int axis = which % 3;
    if (which - axis == LOW) return box->lo[axis];
    if (which - axis == HIGH) return box->hi[axis];
    return which - axis == LENGTH ? md_box_length(box, axis)
                                  : sample->session->lattice.spacing[axis];
}

static double volume(const DriverSample *sample, int unused) {
    (void)unused;
    return md_system_volume(sample->system);
}

double driver_total_mass(MdSystem *system) {
    int64_t counts[MD_MAX_TYPES] = {0};
    if (system->type_count) md_system_count_types(system, counts);
    double mass = 0;
    for (int type = 0; type < system->type_count; type++)
        mass += (double)counts[type] * system->mass[type];
    return mass;
}

static double density(const DriverSample *sample, int unused) {
    return sample->system->units.mv2d * driver_total_mass(sample->system) / volume(sample, unused);
}

static double measured(const DriverSample *sample, int which) {
    const MdThermo *thermo = &sample->thermo;
    const double potential = thermo->pair_energy + sample->fix_energy;
    const double total = thermo->kinetic_energy + potential;
    const double work = thermo->pressure * volume(sample, 0) / sample->system->units.nktv2p;
    const double values[] = {[TEMPERATURE] = thermo->temperature,
                             [KINETIC] = thermo->kinetic_energy,
                             [POTENTIAL] = potential,
                             [PAIR] = thermo->pair_energy,
                             [TAIL] = thermo->tail_energy,
                             [TOTAL] = total,
                             [ENTHALPY] = total + work,
                             [PRESSURE] = thermo->pressure};
    return values[which];
}

/* The energy that thermostats and barostats have handed to their baths. */
static double coupling(const DriverSample *sample, int with_total) {
    double energy = 0;
    for (const MdFix *fix = sample->session->simulation->fixes; fix; fix = fix->next)
        if (fix->style->energy) energy += fix->style->energy(fix, sample->system);
    return energy + (with_total ? measured(sample, TOTAL) : 0);
}

static double tensor(const DriverSample *sample, int component) {
    return sample->thermo.pressure_tensor[component];
}

static double force_norm(const DriverSample *sample, int largest) {
    MdSystem *system = sample->system;
    return largest ? md_force_norm_largest(system) : md_force_norm_length(system);
}

#define SETTINGS DRIVER_SOURCE_SETTINGS
#define BOX DRIVER_SOURCE_BOX
#define INTENSIVE DRIVER_KEYWORD_INTENSIVE
#define EXTENSIVE DRIVER_KEYWORD_EXTENSIVE
#define INTEGER DRIVER_KEYWORD_INTEGER

static const DriverKeyword keywords[] = {
    {"step", "Step", SETTINGS, INTEGER, counter, STEP},
    {"elapsed", "Elapsed", SETTINGS, INTEGER, counter, ELAPSED},
    {"elaplong", "Elaplong", SETTINGS, INTEGER, counter, RAMPED},
    {"dt", "Dt", SETTINGS, INTENSIVE, counter, TIMESTEP},
    {"time", "Time", SETTINGS, INTENSIVE, counter, TIME},
    {"atoms", "Atoms", SETTINGS, INTEGER, counter, ATOMS},
    {"nbuild", "Nbuild", SETTINGS, INTEGER, counter, BUILDS},
    {"ndanger", "Ndanger", SETTINGS, INTEGER, counter, DANGEROUS},

    {"cpu", "CPU", DRIVER_SOURCE_CLOCK, INTENSIVE, clock_reading, CPU},
    {"cpuremain", "CPULeft", DRIVER_SOURCE_CLOCK, INTENSIVE, clock_reading, CPU_LEFT},
    {"spcpu", "S/CPU", DRIVER_SOURCE_CLOCK, INTENSIVE, clock_reading, STEP_RATE},
    {"tpcpu", "T/CPU", DRIVER_SOURCE_CLOCK, INTENSIVE, clock_reading, TIME_RATE},
    {"timeremain", "TimeoutLeft", SETTINGS, INTENSIVE, clock_reading, TIMEOUT_LEFT},

    {"temp", "Temp", DRIVER_SOURCE_VELOCITIES, INTENSIVE, measured, TEMPERATURE},
    {"ke", "KinEng", DRIVER_SOURCE_VELOCITIES, EXTENSIVE, measured, KINETIC},
    {"pe", "PotEng", DRIVER_SOURCE_FORCES, EXTENSIVE, measured, POTENTIAL},
    {"epair", "E_pair", DRIVER_SOURCE_FORCES, EXTENSIVE, measured, PAIR},
    {"evdwl", "E_vdwl", DRIVER_SOURCE_FORCES, EXTENSIVE, measured, PAIR},
    {"etail", "E_tail", DRIVER_SOURCE_FORCES, EXTENSIVE, measured, TAIL},
    {"etotal", "TotEng", DRIVER_SOURCE_FORCES, EXTENSIVE, measured, TOTAL},
    {"enthalpy", "Enthalpy", DRIVER_SOURCE_FORCES, EXTENSIVE, measured, ENTHALPY},
    {"ecouple", "Ecouple", DRIVER_SOURCE_FORCES, EXTENSIVE, coupling, false},
    {"econserve", "Econserve", DRIVER_SOURCE_FORCES, EXTENSIVE, coupling, true},
    {"press", "Press", DRIVER_SOURCE_FORCES, INTENSIVE, measured, PRESSURE},
    {"fnorm", "Fnorm", DRIVER_SOURCE_FORCES, INTENSIVE, force_norm, false},
    {"fmax", "Fmax", DRIVER_SOURCE_FORCES, INTENSIVE, force_norm, true},
    {"pxx", "Pxx", DRIVER_SOURCE_TENSOR, INTENSIVE, tensor, 0},
    {"pyy", "Pyy", DRIVER_SOURCE_TENSOR, INTENSIVE, tensor, 1},
    {"pzz", "Pzz", DRIVER_SOURCE_TENSOR, INTENSIVE, tensor, 2},
    {"pxy", "Pxy", DRIVER_SOURCE_TENSOR, INTENSIVE, tensor, 3},
    {"pxz", "Pxz", DRIVER_SOURCE_TENSOR, INTENSIVE, tensor, 4},
    {"pyz", "Pyz", DRIVER_SOURCE_TENSOR, INTENSIVE, tensor, 5},

    {"vol", "Volume", BOX, INTENSIVE, volume, 0},
    {"density", "Density", BOX, INTENSIVE, density, 0},
    {"lx", "Lx", BOX, INTENSIVE, along_axis, LENGTH + 0},
    {"ly", "Ly", BOX, INTENSIVE, along_axis, LENGTH + 1},
    {"lz", "Lz", BOX, INTENSIVE, along_axis, LENGTH + 2},
    {"cella", "Cella", BOX, INTENSIVE, along_axis, LENGTH + 0},
    {"cellb", "Cellb", BOX, INTENSIVE, along_axis, LENGTH + 1},
    {"cellc", "Cellc", BOX, INTENSIVE, along_axis, LENGTH + 2},
    {"xlo", "Xlo", BOX, INTENSIVE, along_axis, LOW + 0},
    {"ylo", "Ylo", BOX, INTENSIVE, along_axis, LOW + 1},
    {"zlo", "Zlo", BOX, INTENSIVE, along_axis, LOW + 2},
    {"xhi", "Xhi", BOX, INTENSIVE, along_axis, HIGH + 0},
    {"yhi", "Yhi", BOX, INTENSIVE, along_axis, HIGH + 1},
    {"zhi", "Zhi", BOX, INTENSIVE, along_axis, HIGH + 2},
    {"xlat", "Xlat", SETTINGS, INTENSIVE, along_axis, SPACING + 0},
    {"ylat", "Ylat", SETTINGS, INTENSIVE, along_axis, SPACING + 1},
    {"zlat", "Zlat", SETTINGS, INTENSIVE, along_axis, SPACING + 2},

    /* The same for all uncharged, unbonded atoms in an orthogonal box. */
    {"emol", "E_mol", SETTINGS, INTENSIVE, constant, 0},
    {"ebond", "E_bond", SETTINGS, INTENSIVE, constant, 0},
    {"eangle", "E_angle", SETTINGS, INTENSIVE, constant, 0},
    {"edihed", "E_dihed", SETTINGS, INTENSIVE, constant, 0},
    {"eimp", "E_impro", SETTINGS, INTENSIVE, constant, 0},
    {"ecoul", "E_coul", SETTINGS, INTENSIVE, constant, 0},
    {"elong", "E_long", SETTINGS, INTENSIVE, constant, 0},
    {"bonds", "Bonds", SETTINGS, INTEGER, constant, 0},
    {"angles", "Angles", SETTINGS, INTEGER, constant, 0},
    {"dihedrals", "Diheds", SETTINGS, INTEGER, constant, 0},
    {"impropers", "Impros", SETTINGS, INTEGER, constant, 0},
    {"part", "Part", SETTINGS, INTEGER, counter, PARTITION},
    {"xy", "Xy", BOX, INTENSIVE, constant, 0},
    {"xz", "Xz", BOX, INTENSIVE, constant, 0},
    {"yz", "Yz", BOX, INTENSIVE, constant, 0},
    {"cellalpha", "CellAlpha", BOX, INTENSIVE, constant, 90},
    {"cellbeta", "CellBeta", BOX, INTENSIVE, constant, 90},
    {"cellgamma", "CellGamma", BOX, INTENSIVE, constant, 90},
};

_Static_assert(BASE_LENGTH(keywords) <= DRIVER_MAX_KEYWORDS, "raise DRIVER_MAX_KEYWORDS");

void driver_keyword_names(const char **names) {
    for (int k = 0; k < BASE_LENGTH(keywords); k++) names[k] = keywords[k].name;
}

const DriverKeyword *driver_keyword_find(const char *name) {
    for (int k = 0; k < BASE_LENGTH(keywords); k++)
        if (!strcmp(keywords[k].name, name)) return &keywords[k];
    return NULL;
}

/* If `has_sums`, the sample already has the kinetic energy of all atoms. */
static Status measure_temperature(DriverSample *sample, bool has_sums) {
    const char *id = sample->session->thermo->temperature_id;
    const MdThermometer *thermometer = NULL;
    TRY(driver_thermometer(sample->session, id ? id : "thermo_temp", MD_THERMOMETER, &thermometer));
    MdThermo *thermo = &sample->thermo;
    MdReading reading = {.kinetic_energy = thermo->kinetic_energy};
    if (has_sums && md_thermometer_is_plain(thermometer)) {
        const MdFreedom freedom = md_thermometer_freedom(thermometer, sample->system);
        reading.freedom = md_freedom_of(&freedom, 0);
    } else {
        TRY(md_system_upload_masses(sample->system));
        reading = md_thermometer_read(thermometer, sample->system);
    }
    thermo->kinetic_energy = reading.kinetic_energy;
    thermo->temperature =
        md_thermo_temperature(sample->system, reading.kinetic_energy, reading.freedom);
    return STATUS_OK;
}

Status driver_keyword_measure(DriverSample *sample) {
    DriverSession *session = sample->session;
    const char *id = session->thermo->pressure_id;
    const MdThermometer *thermometer = NULL;
    sample->measured = true;
    TRY(md_thermo_measure(sample->system, &sample->thermo));
    TRY(driver_thermometer(session, id ? id : "thermo_press", MD_BAROMETER, &thermometer));
    md_thermometer_correct_pressure(thermometer, sample->system, &sample->thermo);
    sample->fix_energy = driver_fix_energy(session);
    return measure_temperature(sample, true);
}

/* Measures whatever the keyword is computed from. */
static Status prepare(const DriverKeyword *keyword, DriverSample *sample) {
    MdSystem *system = sample->system;
    if (sample->measured || keyword->source == SETTINGS) return STATUS_OK;
    if (!system->type_count)
        return BAD_INPUT("'%s' has no value before there is a box", keyword->name);
    if (keyword->source < DRIVER_SOURCE_VELOCITIES) return STATUS_OK;
    if (keyword->source == DRIVER_SOURCE_VELOCITIES) return measure_temperature(sample, false);
    const MdTally tally =
        keyword->source == DRIVER_SOURCE_TENSOR ? MD_TALLY_TENSOR : MD_TALLY_SCALARS;
    TRY(md_run_require_tally(sample->session->simulation, tally, keyword->name));
    return driver_keyword_measure(sample);
}

/* Notes what this look-up means for the rest of the run. */
static void note_use(const DriverKeyword *keyword, DriverSession *session) {
    const bool counts_builds = keyword->value == counter && keyword->argument >= BUILDS;
    if (counts_builds) md_neighbor_follow_input(session->simulation->neighbor);
    /* Unless a fix changes the box, the host knows its shape without asking the device. */
    const bool is_known = (keyword->value == along_axis || keyword->value == volume) &&
                          !md_fixes_change_box(session->simulation->fixes);
    session->needs.measurement |= keyword->source != SETTINGS && !is_known;
    session->needs.tally |= keyword->source >= DRIVER_SOURCE_FORCES;
    session->needs.energy |=
        keyword->source == DRIVER_SOURCE_FORCES && keyword->argument != PRESSURE;
    session->needs.diagonal |= keyword->source == DRIVER_SOURCE_FORCES ||
                               (keyword->source == DRIVER_SOURCE_TENSOR && keyword->argument < 3);
    session->needs.present_state |= counts_builds || keyword->value == clock_reading ||
                                    keyword->value == coupling || keyword->value == force_norm;
}

Status driver_keyword_value(const DriverKeyword *keyword, DriverSample *sample, double *value) {
    note_use(keyword, sample->session);
    TRY(prepare(keyword, sample));
    *value = keyword->value(sample, keyword->argument);
    if (keyword->kind == EXTENSIVE) *value = driver_thermo_normalize(sample->session, *value);
    return STATUS_OK;
}
