/* The generators against the values that their authors published. */
#include "check.h"
#include "md/math/random.h"

static void test_park_miller(void) {
    uint32_t state = 1;
    for (int draw = 0; draw < 10000; draw++) md_park_miller_draw(&state);
    CHECK_EQUAL(state, 1043618065);
    CHECK_EQUAL(md_park_miller_skip(1, 10000), 1043618065);
    CHECK_EQUAL(md_park_miller_skip(87287, 0), 87287);
    /* Three draws for each of a billion atoms pass both 2^31 and the period. */
    const int64_t period = MD_PARK_MILLER_MODULUS - 1;
    CHECK_EQUAL(md_park_miller_skip(1, 3 * period + 10000), 1043618065);
}

static void check_bits(MdRandomBits bits, MdRandomBits expected) {
    for (int k = 0; k < 4; k++) CHECK_EQUAL(bits.word[k], expected.word[k]);
}

/* The known answers of the Random123 library. */
static void test_philox(void) {
    check_bits(md_random_bits(0, 0, 0),
               (MdRandomBits){{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}});
    check_bits(md_random_bits(UINT64_MAX, -1, -1),
               (MdRandomBits){{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}});
    check_bits(md_random_bits(0x299f31d0a4093822, (int64_t)0x85a308d3243f6a88, 0x0370734413198a2e),
               (MdRandomBits){{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}});
    CHECK(md_random_uniform(0) > 0);
    CHECK_CLOSE(md_random_uniform(0) + md_random_uniform(UINT32_MAX), 1, 0);
}

int main(void) {
    test_park_miller();
    test_philox();
    return 0;
}
