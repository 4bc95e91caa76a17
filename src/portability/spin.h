/* The pause instruction for busy waiting. */
#ifndef PORTABILITY_SPIN_H
#define PORTABILITY_SPIN_H

/* Call it in each turn of a spin loop. It leaves the core to the core's other hardware thread. */
static inline void port_spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
