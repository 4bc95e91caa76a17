/* Macros that the instruction sets share. They define the functions port_<v>_NAME of simd.h for a
 * type `Vector` whose lanes are of type `Real`. */
#ifndef PORTABILITY_SIMD_COMMON_H
#define PORTABILITY_SIMD_COMMON_H

/* Shuffle tables for compressing. For each mask of eight lanes, the first lists the selected lanes,
 * and the second lists their bytes if each lane has 16 bits. */
extern const uint64_t port_chosen_lanes[256], port_chosen_shorts[256][2];

#define PORT_SIMD_MEMORY(v, Vector, Real)                               \
    PORT_KERNEL_INLINE Vector port_##v##_load(const Real *at) {         \
        Vector vector;                                                  \
        __builtin_memcpy(&vector, at, sizeof vector);                   \
        return vector;                                                  \
    }                                                                   \
    PORT_KERNEL_INLINE void port_##v##_store(Real *at, Vector vector) { \
        __builtin_memcpy(at, &vector, sizeof vector);                   \
    }

/* For a machine that has no shuffle for it, and so offers one choice. */
#define PORT_SIMD_NO_SELECT(v, Vector, Real)                                                  \
    PORT_KERNEL_INLINE Vector port_##v##_select(const Real *from, PORT_UNUSED Vector index) { \
        return port_##v##_splat(from[0]);                                                     \
    }

/* `Bits` is an unsigned type with the lanes of `Vector`, whose fractions have so many bits. */
#define PORT_SIMD_POWER_OF_TWO(v, Vector, Bits, fraction_bits)    \
    PORT_KERNEL_INLINE Vector port_##v##_power_of_two(Vector x) { \
        Bits bits;                                                \
        __builtin_memcpy(&bits, &x, sizeof bits);                 \
        bits <<= (fraction_bits);                                 \
        __builtin_memcpy(&x, &bits, sizeof bits);                 \
        return x;                                                 \
    }

#define PORT_SIMD_RECIPROCALS_HEAD(v, Vector)                                                      \
    PORT_KERNEL_INLINE void port_##v##_reciprocals_below(const Vector x[2], const Vector limit[2], \
                                                         Vector out[2])

/* For a machine whose division is fast. */
#define PORT_SIMD_TWO_DIVISIONS(v, Vector)                                     \
    PORT_SIMD_RECIPROCALS_HEAD(v, Vector) {                                    \
        out[0] = port_##v##_below(x[0], limit[0], port_##v##_splat(1) / x[0]); \
        out[1] = port_##v##_below(x[1], limit[1], port_##v##_splat(1) / x[1]); \
    }

/* For one whose division is slow: 1 / a = b / (a b). */
#define PORT_SIMD_ONE_DIVISION(v, Vector)                        \
    PORT_SIMD_RECIPROCALS_HEAD(v, Vector) {                      \
        const Vector both = port_##v##_splat(1) / (x[0] * x[1]); \
        out[0] = port_##v##_below(x[0], limit[0], both * x[1]);  \
        out[1] = port_##v##_below(x[1], limit[1], both * x[0]);  \
    }

#define PORT_SIMD_DIVIDED_ROOT(v, Vector)                                              \
    PORT_KERNEL_INLINE void port_##v##_root(Vector x, Vector *root, Vector *inverse) { \
        *root = port_##v##_sqrt(x);                                                    \
        *inverse = port_##v##_splat(1) / *root;                                        \
    }

/* `rsqrt` is an expression of x. */
#define PORT_SIMD_ESTIMATED_ROOT(v, Vector, rsqrt)                                     \
    PORT_KERNEL_INLINE void port_##v##_root(Vector x, Vector *root, Vector *inverse) { \
        *inverse = rsqrt;                                                              \
        *root = x * *inverse;                                                          \
    }

/* Functions that are one instruction each, `prefix`NAME`suffix`, on x86. */
#define PORT_SIMD_X86(v, Vector, Real, prefix, suffix)                       \
    PORT_SIMD_MEMORY(v, Vector, Real)                                        \
    PORT_KERNEL_INLINE Vector port_##v##_splat(Real x) {                     \
        return prefix##set1##suffix(x);                                      \
    }                                                                        \
    PORT_KERNEL_INLINE Vector port_##v##_fma(Vector a, Vector b, Vector c) { \
        return prefix##fmadd##suffix(a, b, c);                               \
    }                                                                        \
    PORT_KERNEL_INLINE Vector port_##v##_sqrt(Vector a) {                    \
        return prefix##sqrt##suffix(a);                                      \
    }                                                                        \
    PORT_KERNEL_INLINE Vector port_##v##_min(Vector a, Vector b) {           \
        return prefix##min##suffix(a, b);                                    \
    }                                                                        \
    PORT_KERNEL_INLINE Vector port_##v##_max(Vector a, Vector b) {           \
        return prefix##max##suffix(a, b);                                    \
    }

/* Transposes 4 by 4 floats within each 128 bits, on x86. */
#define PORT_SIMD_X86_TRANSPOSE(Vector, prefix, rows, out)             \
    do {                                                               \
        const Vector xy01 = prefix##unpacklo_ps((rows)[0], (rows)[1]); \
        const Vector xy23 = prefix##unpacklo_ps((rows)[2], (rows)[3]); \
        const Vector zw01 = prefix##unpackhi_ps((rows)[0], (rows)[1]); \
        const Vector zw23 = prefix##unpackhi_ps((rows)[2], (rows)[3]); \
        (out)[0] = prefix##shuffle_ps(xy01, xy23, 0x44);               \
        (out)[1] = prefix##shuffle_ps(xy01, xy23, 0xee);               \
        (out)[2] = prefix##shuffle_ps(zw01, zw23, 0x44);               \
        (out)[3] = prefix##shuffle_ps(zw01, zw23, 0xee);               \
    } while (0)

#endif
