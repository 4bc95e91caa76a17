/* The pause instruction for busy waiting. */
#ifndef PORTABILITY_SPIN_H
#define PORTABILITY_SPIN_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* Call it in each turn of a spin loop. It leaves the core to the core's other hardware thread. */
static inline void port_spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* The same for a wait that may be long, after so many turns. In a long wait it lets other threads
 * run, and returns true. */
static inline bool port_spin_or_yield(int64_t turns) {
    enum { SPINS = 2000 };
    if (turns < SPINS)
        port_spin_pause();
    else
        sched_yield();
    return turns >= SPINS;
}

#endif
