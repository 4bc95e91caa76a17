#include "md/force/fault.h"

void md_fault_clear(PortLongs *faults, PortExec *exec) {
    const int64_t none[MD_FAULT_ITEMS] = {INT64_MAX, INT64_MAX, INT64_MAX};
    PORT_RESERVE(exec, faults, "faults", MD_FAULT_ITEMS);
    port_copy_bytes(exec, faults->data, none, sizeof none);
}

bool md_fault_find(PortLongs faults, MdSystem *system, int64_t items[MD_FAULT_ITEMS]) {
    if (!faults.data) return false;
    port_copy_bytes(system->exec, items, faults.data, MD_FAULT_ITEMS * sizeof *items);
    const int64_t own_step = items[MD_FAULT_STEP];
    comm_reduce_longs(system->comm, COMM_MIN, &items[MD_FAULT_STEP], 1);
    if (own_step > items[MD_FAULT_STEP]) items[MD_FAULT_ATOM] = items[MD_FAULT_DETAIL] = INT64_MAX;
    comm_reduce_longs(system->comm, COMM_MIN, items, MD_FAULT_ITEMS);
    return items[MD_FAULT_STEP] < INT64_MAX;
}
