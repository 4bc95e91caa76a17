#include "check.h"
#include "md/math/operations.h"
#include "md/math/random.h"

/* The error in units of the last place. */
static double ulps(double value, long double truth) {
    const double size = fabs((double)truth);
    return (double)fabsl((long double)value - truth) / (nextafter(size, HUGE_VAL) - size);
}

static void test_accuracy(void) {
    const double ranges[] = {1e-6, 1, 700};
    uint32_t state = 1;
    for (int k = 0; k < 30000; k++) {
        const double x = (2 * md_park_miller_draw(&state) - 1) * ranges[k % 3], y = exp(x);
        CHECK_THAT(ulps(md_exp(x), expl((long double)x)) <= 1.5, "exp(%a)", x);
        CHECK_THAT(ulps(md_log(y), logl((long double)y)) <= 1.5, "log(%a)", y);
    }
}

static void test_trigonometry(void) {
    const double ranges[] = {1e-6, 1, 10, 1e5};
    uint32_t state = 1;
    for (int k = 0; k < 40000; k++) {
        const double unit = 2 * md_park_miller_draw(&state) - 1, x = unit * ranges[k % 4];
        const double y = 2 * md_park_miller_draw(&state) - 1;
        CHECK_THAT(ulps(md_sin(x), sinl((long double)x)) <= 3, "sin(%a)", x);
        CHECK_THAT(ulps(md_cos(x), cosl((long double)x)) <= 3, "cos(%a)", x);
        CHECK_THAT(ulps(md_atan2(y, x), atan2l((long double)y, (long double)x)) <= 4,
                   "atan2(%a, %a)", y, x);
        CHECK_THAT(ulps(md_angle(MD_OP_ASIN, unit, 0), asinl((long double)unit)) <= 5, "asin(%a)",
                   unit);
        CHECK_THAT(ulps(md_angle(MD_OP_ACOS, unit, 0), acosl((long double)unit)) <= 5, "acos(%a)",
                   unit);
    }
    CHECK(md_sin(0) == 0 && md_cos(0) == 1 && md_cos(MD_PI) == -1 && isnan(md_sin(1e300)));
    CHECK(md_atan2(0, 0) == 0 && md_atan2(0, -1) == MD_PI && md_atan2(-1, 0) == -MD_PI / 2);
    CHECK(isnan(md_angle(MD_OP_ASIN, 1.5, 0)) && isnan(md_atan2(1, (double)NAN)));
}

static void test_edges(void) {
    CHECK(md_exp(0) == 1 && md_log(1) == 0);
    CHECK(md_exp(-800) == 0 && md_exp(-HUGE_VAL) == 0);
    CHECK(md_exp(710) == HUGE_VAL && md_exp(1e300) == HUGE_VAL);
    CHECK(md_log(0) == -HUGE_VAL && md_log(HUGE_VAL) == HUGE_VAL);
    CHECK(isnan(md_exp((double)NAN)) && isnan(md_log((double)NAN)) && isnan(md_log(-1)));
    CHECK(md_log10(1000) == 3 && md_power(2, 10) == 1024 && isnan(md_power(-1, 0.5)));
    CHECK_CLOSE(md_log(0x1p-1074), -744.44007192138126, 1e-12);
}

int main(void) {
    test_accuracy();
    test_trigonometry();
    test_edges();
    return 0;
}
