/* Atomics on a host, with relaxed memory order. The end of a launch makes all writes visible. */
#ifndef PORTABILITY_HOST_ATOMIC_H
#define PORTABILITY_HOST_ATOMIC_H

#include "portability/host/dispatch.h"

/* Defines an atomic that replaces `old` by `update`, an expression of `old` and `value`. */
#define PORT_DEFINE_ATOMIC(name, Type, update)                                                   \
    PORT_KERNEL_INLINE Type name(Type *at, Type value) {                                         \
        Type old, next;                                                                          \
        if (!port_host_is_contended()) {                                                         \
            old = *at;                                                                           \
            *at = (update);                                                                      \
            return old;                                                                          \
        }                                                                                        \
        __atomic_load(at, &old, __ATOMIC_RELAXED);                                               \
        do {                                                                                     \
            next = (update);                                                                     \
        } while (next != old && !__atomic_compare_exchange(at, &old, &next, true,                \
                                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return old;                                                                              \
    }

/* Integer addition has an instruction that never needs a second try. */
#define PORT_DEFINE_ATOMIC_ADD(name, Type)                                                    \
    PORT_KERNEL_INLINE Type name(Type *at, Type value) {                                      \
        if (port_host_is_contended()) return __atomic_fetch_add(at, value, __ATOMIC_RELAXED); \
        const Type old = *at;                                                                 \
        *at = old + value;                                                                    \
        return old;                                                                           \
    }

PORT_DEFINE_ATOMIC_ADD(port_atomic_add_int, int32_t)
PORT_DEFINE_ATOMIC_ADD(port_atomic_add_long, int64_t)
PORT_DEFINE_ATOMIC(port_atomic_min_int, int32_t, value < old ? value : old)
PORT_DEFINE_ATOMIC(port_atomic_max_int, int32_t, value > old ? value : old)
PORT_DEFINE_ATOMIC(port_atomic_min_long, int64_t, value < old ? value : old)
PORT_DEFINE_ATOMIC(port_atomic_max_long, int64_t, value > old ? value : old)
PORT_DEFINE_ATOMIC(port_atomic_add_float, float, old + value)
PORT_DEFINE_ATOMIC(port_atomic_add_double, double, old + value)

/* No instruction covers a long double. */
static inline long double port_atomic_add_long_double(long double *at, long double value) {
    long double old;
#pragma omp critical(port_long_double)
    {
        old = *at;
        *at = old + value;
    }
    return old;
}

#define PORT_ATOMIC_ADD(at, value)                 \
    _Generic(*(at), float                          \
             : port_atomic_add_float, double       \
             : port_atomic_add_double, long double \
             : port_atomic_add_long_double)(at, value)

/* Reads what other indices may be updating. */
PORT_KERNEL_INLINE int64_t port_atomic_load_long(const int64_t *at) {
    return __atomic_load_n(at, __ATOMIC_RELAXED);
}

PORT_KERNEL_INLINE void port_atomic_store_long(int64_t *at, int64_t value) {
    __atomic_store_n(at, value, __ATOMIC_RELAXED);
}

/* Stores `desired` if the old value is `expected`. */
PORT_KERNEL_INLINE int64_t port_atomic_compare_exchange_long(int64_t *at, int64_t expected,
                                                             int64_t desired) {
    __atomic_compare_exchange_n(at, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

PORT_KERNEL_INLINE bool port_atomics_are_contended(void) {
    return port_host_is_contended();
}

#endif
