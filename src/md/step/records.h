/* Output that needs only the thermo sums does not make the host wait for the device. Its step
 * leaves a record of those sums in device memory. The host later fetches many records at once, adds
 * them up over the ranks, and writes the output of each step as if the system were still there. */
#ifndef MD_STEP_RECORDS_H
#define MD_STEP_RECORDS_H

#include "md/step/simulation.h"

static inline bool md_observer_is_due(const MdObserver *observer, int64_t step) {
    return md_next_multiple(step, observer->every) == step;
}

/* Whether a fix samples on this step, or the observer is due. */
bool md_step_has_output(const MdSimulation *simulation, int64_t step);

/* Starts the record of the present step, with its box as the step leaves it. There must be room. */
void md_records_add(MdSimulation *simulation);

/* Completes that record with the thermo sums, once the step has closed. Neither function waits. */
void md_records_complete(MdSimulation *simulation);

/* Forgets the records of this step and of later ones. */
void md_records_drop_from(MdRecords *records, int64_t step);

/* Writes the output of the recorded steps before the present one, and forgets all records.
 * Collective. */
MUST_USE Status md_records_write(MdSimulation *simulation);

#endif
