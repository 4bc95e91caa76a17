#include "md/fix/thermostat.h"

enum { MAX_LOOPS = 1000 };

#define INTO(member) MD_INTO(MdNoseHoover, member)
// clang-format off
#define PRESSURE(keyword, k)                                                                         \
    {keyword, "Pstart", MD_CONSTANT, INTO(barostat.keywords.target[k].start)},                       \
    {keyword, "Pstop", MD_NUMBER, INTO(barostat.keywords.target[k].stop)},                           \
    {keyword, "Pdamp", MD_POSITIVE, INTO(barostat.keywords.target[k].period)}
#define ARGUMENTS(needs_temp) {                                                                      \
    {"temp", "Tstart", MD_POSITIVE, INTO(thermostat.temperature.start), .required = (needs_temp)},   \
    {"temp", "Tstop", MD_POSITIVE, INTO(thermostat.temperature.stop)},                               \
    {"temp", "Tdamp", MD_POSITIVE, INTO(thermostat.chain.period)},                                   \
    PRESSURE("iso", MD_KEYWORD_ISO),                                                                 \
    PRESSURE("aniso", MD_KEYWORD_ANISO),                                                             \
    PRESSURE("x", 0),                                                                                \
    PRESSURE("y", 1),                                                                                \
    PRESSURE("z", 2),                                                                                \
    {"couple", "axes", MD_CONSTANT, INTO(barostat.keywords.couple), .words = MD_COUPLE_WORDS},       \
    {"tchain", "tchain", MD_INTEGER, INTO(thermostat.chain.length), .initial = 3, 1, MD_MAX_CHAIN},  \
    {"pchain", "pchain", MD_INTEGER, INTO(barostat.chain.length), .initial = 3, 0, MD_MAX_CHAIN},    \
    {"tloop", "tloop", MD_INTEGER, INTO(thermostat.chain.loops), .initial = 1, 1, MAX_LOOPS},        \
    {"ploop", "ploop", MD_INTEGER, INTO(barostat.chain.loops), .initial = 1, 1, MAX_LOOPS},          \
    {"drag", "drag", MD_NOT_NEGATIVE, INTO(thermostat.chain.drag)},                                  \
    {"mtk", "yes|no", MD_YES_NO, INTO(barostat.mtk), .initial = true},                               \
    {"nreset", "nreset", MD_INTEGER, INTO(barostat.reset_every), .most = INT64_MAX},                 \
    {"ptemp", "ptemp", MD_POSITIVE, INTO(barostat.temperature)},                                     \
    {"fixedpoint", "x", MD_NUMBER, INTO(barostat.fixed_point[0]), .initial = (double)NAN},           \
    {"fixedpoint", "y", MD_NUMBER, INTO(barostat.fixed_point[1]), .initial = (double)NAN},           \
    {"fixedpoint", "z", MD_NUMBER, INTO(barostat.fixed_point[2]), .initial = (double)NAN},           \
    {"dilate", "group-ID", MD_GROUP_ID, INTO(barostat.dilated)},                                     \
    {"scalexy", "yes|no", MD_YES_NO, INTO(for_tilts)},                                               \
    {"scalexz", "yes|no", MD_YES_NO, INTO(for_tilts)},                                               \
    {"scaleyz", "yes|no", MD_YES_NO, INTO(for_tilts)},                                               \
    {"flip", "yes|no", MD_YES_NO, INTO(for_tilts)},                                                  \
    {0}}
// clang-format on

const MdArgument md_nvt_arguments[] = ARGUMENTS(true), md_nph_arguments[] = ARGUMENTS(false);
const char md_nose_hoover_unsupported[] = "tri xy xz yz update isochoric";

Status md_nose_hoover_check(void *self) {
    if (((MdNoseHoover *)self)->barostat.temperature == 0) return STATUS_OK;
    return BAD_INPUT("'ptemp' needs the style nph");
}

Status md_thermostat_setup(const MdNoseHoover *settings, MdSystem *system, MdThermostat *thermostat,
                           MdStepFreedom *freedom) {
    const MdFix *fix = &settings->fix;
    const MdReading reading = md_thermometer_read(fix->thermometer, system);
    const bool may_fill = fix->thermometer->subset.region.count > 0;
    if (settings->thermostat.chain.length > 0 && reading.freedom <= 0 && !may_fill)
        return BAD_INPUT("fix %s: its temperature has no degrees of freedom; a thermostat needs "
                         "at least two atoms",
                         fix->id);
    md_thermostat_update_energy(&thermostat->kinetic_energy, reading.kinetic_energy);
    *freedom = (MdStepFreedom){reading.freedom, reading.freedom};
    return STATUS_OK;
}

MdBath md_thermostat_bath(const MdThermostatSettings *settings, MdStepFreedom freedom,
                          const MdSystem *system, int64_t step) {
    /* The masses follow the ramp, so that the chain keeps its period. */
    const double temperature = md_ramp_at(settings->temperature, system, step);
    return md_bath_with_freedom(md_chain_bath(&settings->chain, freedom.closing,
                                              system->units.boltzmann * temperature,
                                              system->timestep),
                                freedom);
}
