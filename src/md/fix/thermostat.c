#include "md/fix/thermostat.h"

#include "md/compute/thermo.h"

enum { MAX_LOOPS = 1000 };

#define INTO(member) MD_INTO(MdNoseHoover, member)
// clang-format off
#define ARGUMENTS(needs_iso) {                                                                       \
    {"temp", "Tstart", MD_POSITIVE, INTO(thermostat.temperature.start), .required = true},           \
    {"temp", "Tstop", MD_POSITIVE, INTO(thermostat.temperature.stop)},                               \
    {"temp", "Tdamp", MD_POSITIVE, INTO(thermostat.chain.period)},                                   \
    {"iso", "Pstart", MD_NUMBER, INTO(barostat.pressure.start), .required = (needs_iso)},            \
    {"iso", "Pstop", MD_NUMBER, INTO(barostat.pressure.stop)},                                       \
    {"iso", "Pdamp", MD_POSITIVE, INTO(barostat.chain.period)},                                      \
    {"tchain", "tchain", MD_INTEGER, INTO(thermostat.chain.length), .initial = 3, 1, MD_MAX_CHAIN},  \
    {"pchain", "pchain", MD_INTEGER, INTO(barostat.chain.length), .initial = 3, 0, MD_MAX_CHAIN},    \
    {"tloop", "tloop", MD_INTEGER, INTO(thermostat.chain.loops), .initial = 1, 1, MAX_LOOPS},        \
    {"ploop", "ploop", MD_INTEGER, INTO(barostat.chain.loops), .initial = 1, 1, MAX_LOOPS},          \
    {"drag", "drag", MD_NOT_NEGATIVE, INTO(thermostat.chain.drag)},                                  \
    {"mtk", "yes|no", MD_YES_NO, INTO(barostat.mtk), .initial = true},                               \
    {"fixedpoint", "x", MD_NUMBER, INTO(barostat.fixed_point[0]), .initial = (double)NAN},           \
    {"fixedpoint", "y", MD_NUMBER, INTO(barostat.fixed_point[1]), .initial = (double)NAN},           \
    {"fixedpoint", "z", MD_NUMBER, INTO(barostat.fixed_point[2]), .initial = (double)NAN},           \
    {"dilate", "all", .kind = MD_GROUP_ID},                                                             \
    {0}}
// clang-format on

const MdArgument md_nvt_arguments[] = ARGUMENTS(false), md_npt_arguments[] = ARGUMENTS(true);
const char md_nose_hoover_unsupported[] =
    "aniso tri x y z xy xz yz couple nreset ptemp scalexy scalexz scaleyz flip update isochoric";

static double freedom_of(const MdSystem *system) {
    return fmax(0, 3 * (double)system->atoms.total - 3);
}

Status md_thermostat_setup(MdThermostat *thermostat, MdSystem *system) {
    if (freedom_of(system) <= 0) return BAD_INPUT("a thermostat needs at least two atoms");
    /* Unless something has changed the velocities, the two values differ by rounding only. Keeping
     * the old one lets a run go on, or resume from a restart, with the very same bits. */
    const double measured = md_thermo_kinetic_energy(system);
    if (!(fabs(measured - thermostat->kinetic_energy) <= 1e-12 * measured))
        thermostat->kinetic_energy = measured;
    return STATUS_OK;
}

MdBath md_thermostat_bath(const MdThermostatSettings *settings, const MdSystem *system,
                          int64_t step) {
    /* The masses follow the ramp, so that the chain keeps its period. */
    const double temperature = md_ramp_at(settings->temperature, system, step);
    return md_chain_bath(&settings->chain, freedom_of(system),
                         system->units.boltzmann * temperature, system->timestep);
}

double md_thermostat_energy(const MdThermostat *thermostat, const MdThermostatSettings *settings,
                            const MdSystem *system) {
    const MdBath bath = md_thermostat_bath(settings, system, system->step);
    return md_chain_energy(&thermostat->chain, &settings->chain, &bath);
}
