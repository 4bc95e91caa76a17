#ifndef PORTABILITY_SPIN_H
#define PORTABILITY_SPIN_H

/* For each turn of a loop that waits for memory: leaves the core to its other hardware thread. */
static inline void port_spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
