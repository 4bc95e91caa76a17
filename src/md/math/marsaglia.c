#include "md/math/marsaglia.h"

#include "md/math/elementary.h"

/* Two small generators, whose four seeds are cut from the one, fill the ring bit by bit. */
MdMarsaglia md_marsaglia_create(int seed) {
    MdMarsaglia generator = {true, .oldest = MD_MARSAGLIA_LAG - 1, .offset = 362436 * 0x1p-24};
    const int high = (seed - 1) / 30082, low = (seed - 1) % 30082;
    int i = high / 177 % 177 + 2, j = high % 177 + 2, k = low / 169 % 178 + 1, linear = low % 169;
    for (int place = 0; place < MD_MARSAGLIA_LAG; place++)
        for (int bit = 1; bit <= 24; bit++) {
            const int product = i * j % 179 * k % 179;
            i = j;
            j = k;
            k = product;
            linear = (53 * linear + 1) % 169;
            if (linear * product % 64 >= 32) generator.ring[place] += ldexp(1, -bit);
        }
    md_marsaglia_uniform(&generator); /* LAMMPS's sequence starts with the second number */
    return generator;
}

static double difference(double a, double b, double modulus) {
    return a < b ? a - b + modulus : a - b;
}

double md_marsaglia_uniform(MdMarsaglia *generator) {
    enum { SHORT_LAG = 33 };
    double *next = &generator->ring[generator->oldest];
    *next =
        difference(*next, generator->ring[(generator->oldest + SHORT_LAG) % MD_MARSAGLIA_LAG], 1);
    generator->oldest = (generator->oldest + MD_MARSAGLIA_LAG - 1) % MD_MARSAGLIA_LAG;
    generator->offset = difference(generator->offset, 7654321 * 0x1p-24, 16777213 * 0x1p-24);
    return difference(*next, generator->offset, 1);
}

/* The polar method: a random point in the unit circle gives two numbers. */
double md_marsaglia_normal(MdMarsaglia *generator) {
    generator->has_spare = !generator->has_spare;
    if (!generator->has_spare) return generator->spare;
    double u, w, square;
    do {
        u = 2 * md_marsaglia_uniform(generator) - 1;
        w = 2 * md_marsaglia_uniform(generator) - 1;
        square = u * u + w * w;
    } while (square >= 1 || square == 0);
    const double factor = sqrt(-2 * md_log(square) / square);
    generator->spare = u * factor;
    return w * factor;
}
