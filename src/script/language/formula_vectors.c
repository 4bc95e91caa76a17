/* The functions of a global vector, or of a column of a global array: NAME(c_ID) or NAME(f_ID[3]).
 * trap and slope take the elements to be 1 apart. */
#include "script/language/formula.h"

#include "base/memory.h"
#include "driver/values.h"
#include "script/language/interpreter.h"

#include <math.h>
#include <string.h>

static double sum(DriverVector vector) {
    double total = 0;
    for (int k = 0; k < vector.count; k++) total += driver_vector_at(vector, k);
    return total;
}

static double mean(DriverVector vector) {
    return sum(vector) / vector.count;
}

static double least(DriverVector vector) {
    double value = (double)INFINITY;
    for (int k = 0; k < vector.count; k++) value = fmin(value, driver_vector_at(vector, k));
    return value;
}

static double greatest(DriverVector vector) {
    double value = -(double)INFINITY;
    for (int k = 0; k < vector.count; k++) value = fmax(value, driver_vector_at(vector, k));
    return value;
}

static double trapezoids(DriverVector vector) {
    const double ends = driver_vector_at(vector, 0) + driver_vector_at(vector, vector.count - 1);
    return sum(vector) - ends / 2;
}

/* Of the least-squares line. One point has none, for which LAMMPS gives 1e20. */
static double slope(DriverVector vector) {
    if (vector.count == 1) return 1e20;
    const double middle = (vector.count - 1) / 2.0, level = mean(vector);
    double products = 0, squares = 0;
    for (int k = 0; k < vector.count; k++) {
        products += (k - middle) * (driver_vector_at(vector, k) - level);
        squares += (k - middle) * (k - middle);
    }
    return products / squares;
}

typedef double Function(DriverVector);

static Function *find_function(const char *name) {
    static const struct {
        const char *name;
        Function *function;
    } functions[] = {{"sum", sum},      {"ave", mean},        {"min", least},
                     {"max", greatest}, {"trap", trapezoids}, {"slope", slope}};
    for (int k = 0; k < BASE_LENGTH(functions); k++)
        if (!strcmp(functions[k].name, name)) return functions[k].function;
    return NULL;
}

bool script_formula_takes_vector(const char *function) {
    return find_function(function) != NULL;
}

Status script_formula_call_vector(DriverSession *session, const char *function, const char *name,
                                  double *value) {
    if (!driver_is_compute_or_fix(name) || strchr(name, ','))
        return BAD_INPUT("%s() takes one global vector, such as c_ID or f_ID[3]", function);
    *value = (double)NAN;
    if (session->script->ahead) return STATUS_OK;
    DriverVector vector = {0};
    TRY(driver_vector(session, name, /* measures: */ true, &vector));
    *value = vector.count ? find_function(function)(vector) : 0;
    return isfinite(*value) ? STATUS_OK : BAD_INPUT("%s(%s) is not finite", function, name);
}
