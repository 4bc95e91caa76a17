/* The functions of a group in formulas: NAME(GROUP[,COMPONENT][,REGION]). */
#include "script/language/formula.h"

#include "base/memory.h"
#include "driver/thermo.h"
#include "formats/text/text.h"
#include "md/compute/group_sums.h"
#include "md/step/run.h"
#include "script/language/interpreter.h"

#include <stdlib.h>
#include <string.h>

/* The first three are in the order of MdCenterQuantity. */
enum { XCM, VCM, FCM, BOUND, MASS, COUNT };
static const char *const functions[] = {"xcm", "vcm", "fcm", "bound", "mass", "count", NULL};
static const char *const axes[] = {"x", "y", "z", NULL};
static const char *const faces[] = {"xmin", "ymin", "zmin", "xmax", "ymax", "zmax", NULL};

static bool has_component(int function) {
    return function != MASS && function != COUNT;
}

static int index_of(const char *word, const char *const *names) {
    for (int k = 0; word && names[k]; k++)
        if (strcmp(word, names[k]) == 0) return k;
    return -1;
}

static Status measure_center(DriverSession *session, int function, int axis, MdSubset subset,
                             double *value) {
    if (function == FCM) TRY(md_run_require_tally(session->simulation, MD_TALLY_SCALARS, "fcm"));
    TRY(md_system_upload_masses(session->system));
    double vector[3] = {0};
    const double mass =
        md_group_center(session->system, subset, function == MASS ? XCM : function, vector);
    *value = function == MASS ? mass : vector[axis];
    return isfinite(*value) ? STATUS_OK : BAD_INPUT("a sum over the group is not finite");
}

static Status measure(DriverSession *session, int function, int component, MdSubset subset,
                      double *value) {
    MdSystem *system = session->system;
    const bool is_whole = md_subset_is_all(&subset);
    session->needs.measurement = true;
    session->needs.tally |= function == FCM;
    session->needs.present_state |= !is_whole || has_component(function);
    if (function == COUNT) {
        *value = (double)md_group_count(system, subset);
    } else if (function == BOUND) {
        const MdBox bounds = md_group_bounds(system, subset);
        *value = component < 3 ? bounds.lo[component] : bounds.hi[component - 3];
    } else if (function == MASS && is_whole) {
        *value = driver_total_mass(system);
    } else {
        return measure_center(session, function, component, subset, value);
    }
    return STATUS_OK;
}

static Status call(DriverSession *session, const char *name, char *rest, double *value) {
    const int function = index_of(name, functions);
    const char *group = strsep(&rest, ",");
    const int component = has_component(function)
                              ? index_of(strsep(&rest, ","), function == BOUND ? faces : axes)
                              : 0;
    const char *region = strsep(&rest, ",");
    if (!*group || component < 0 || rest)
        return BAD_INPUT("%s() takes a group,%s and perhaps a region", name,
                         function == BOUND         ? " one of xmin to zmax,"
                         : has_component(function) ? " x, y or z,"
                                                   : "");
    *value = (double)NAN;
    if (session->script->ahead) return STATUS_OK;
    MdSubset subset;
    TRY(md_group_find(&session->system->groups, group, &subset.group));
    TRY(driver_region_find(session, region, &subset.region));
    return measure(session, function, component, subset, value);
}

Status script_formula_call_group(DriverSession *session, const char *function, const char *names,
                                 double *value) {
    char *copy = base_format("%s", names);
    Status status = call(session, function, copy, value);
    free(copy);
    return status;
}

bool script_formula_reads_positions(const char *text) {
    for (int function = 0; functions[function]; function++)
        for (const char *at = text; (at = strstr(at, functions[function]));) {
            at += strlen(functions[function]);
            at += strspn(at, FORMAT_BLANKS);
            if (*at != '(') continue;
            int commas = 0;
            for (; *at && *at != ')'; at++) commas += *at == ',';
            if (function == BOUND || commas > has_component(function)) return true;
        }
    return false;
}
