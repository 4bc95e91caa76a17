#include "md/step/records.h"

#include "base/memory.h"

#include <stdlib.h>

bool md_step_has_output(const MdSimulation *simulation, int64_t step) {
    return md_observer_is_due(&simulation->observer, step) ||
           md_fixes_next_step(simulation->fixes, step, MD_SAMPLING_FIXES) == step;
}

void md_records_add(MdSimulation *simulation) {
    MdSystem *system = simulation->system;
    MdRecords *records = &simulation->records;
    const int k = records->count++;
    PORT_RESERVE(system->exec, &records->sums, "recorded sums", MD_MAX_RECORDS);
    PORT_RESERVE(system->exec, &records->boxes, "recorded boxes", MD_MAX_RECORDS);
    records->step[k] = system->step;
    records->atoms[k] = system->atoms.total;
    if (md_simulation_box_changes(simulation))
        port_copy_bytes(system->exec, PORT_ADDRESS(records->boxes, k), system->device_box.data,
                        sizeof(MdBox));
}

void md_records_complete(MdSimulation *simulation) {
    const MdRecords *records = &simulation->records;
    md_thermo_record(simulation->system, PORT_ADDRESS(records->sums, records->count - 1));
}

void md_records_drop_from(MdRecords *records, int64_t step) {
    while (records->count > 0 && records->step[records->count - 1] >= step) records->count--;
}

/* Turns the system's clock, box and count of atoms back to each record in turn. */
static Status replay(MdSimulation *simulation, const MdThermoSums *totals, const MdBox *boxes,
                     int count) {
    MdSystem *system = simulation->system;
    const MdObserver *observer = &simulation->observer;
    for (int k = 0; k < count; k++) {
        md_system_set_step(system, simulation->records.step[k]);
        system->recorded = &totals[k];
        system->atoms.total = simulation->records.atoms[k];
        if (boxes) system->domain.box = boxes[k];
        TRY(md_fixes_end_of_step(simulation->fixes, system, MD_SAMPLING_FIXES));
        if (md_observer_is_due(observer, system->step)) TRY(observer->observe(observer->context));
    }
    return STATUS_OK;
}

static void *fetch(PortExec *exec, PortView view, int count) {
    void *copy = base_allocate((size_t)count, (size_t)view.element_size);
    port_copy_bytes(exec, copy, view.data, (size_t)count * (size_t)view.element_size);
    return copy;
}

Status md_records_write(MdSimulation *simulation) {
    MdSystem *system = simulation->system;
    MdRecords *records = &simulation->records;
    md_records_drop_from(records, system->step);
    const int count = records->count;
    if (count == 0) return STATUS_OK;
    records->count = 0;

    port_timer_switch(system->timer, MD_PHASE_OUTPUT);
    MdThermoRecord *sums = fetch(system->exec, records->sums.any, count);
    MdBox *boxes = md_simulation_box_changes(simulation)
                       ? fetch(system->exec, records->boxes.any, count)
                       : NULL;
    MdThermoSums *totals = BASE_NEW(MdThermoSums, count);
    for (int k = 0; k < count; k++) totals[k] = md_thermo_total_record(system, &sums[k]);

    const int64_t step = system->step, atoms = system->atoms.total;
    const MdBox box = system->domain.box;
    const MdTally tallied = system->tallied;
    system->tallied = md_fixes_tally(simulation->fixes, simulation->observer.tally);
    Status status = replay(simulation, totals, boxes, count);
    md_system_set_step(system, step);
    system->domain.box = box;
    system->atoms.total = atoms;
    system->tallied = tallied;
    system->recorded = NULL;
    free(totals);
    free(boxes);
    free(sums);
    return status;
}
