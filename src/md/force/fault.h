/* A force kernel that meets an atom it cannot handle notes that here, and gives the atom a force of
 * NaN. The `find_fault` of its pair style or fix then ends the run, and tells the user why. */
#ifndef MD_FORCE_FAULT_H
#define MD_FORCE_FAULT_H

#include "md/domain/system.h"
#include "portability/kernel.h"

enum { MD_FAULT_STEP, MD_FAULT_ATOM, MD_FAULT_DETAIL, MD_FAULT_ITEMS };

/* What a kernel needs. */
typedef struct {
    PortLongsLean first; /* the least of each item on the first step that had a fault */
    PortLongsLean id;
    int64_t step;
} MdFaultNote;

/* Forgets any fault, and gives `faults` its memory if it has none. */
void md_fault_clear(PortLongs *faults, PortExec *exec);

/* Whether any rank has noted one. Collective. */
bool md_fault_find(PortLongs faults, MdSystem *system, int64_t items[MD_FAULT_ITEMS]);

static inline MdFaultNote md_fault_note_of(PortLongs faults, const MdSystem *system) {
    const MdFaultNote note = {faults.lean, system->atoms.id.lean, system->step};
    return note;
}

#ifdef PORT_TARGET
PORT_KERNEL_INLINE void md_fault_raise(const MdFaultNote *note, int atom, int detail) {
    if (port_atomic_min_long(&PORT_AT(note->first, MD_FAULT_STEP), note->step) < note->step) return;
    port_atomic_min_long(&PORT_AT(note->first, MD_FAULT_ATOM), PORT_AT(note->id, atom));
    port_atomic_min_long(&PORT_AT(note->first, MD_FAULT_DETAIL), detail);
}
#endif

#endif
