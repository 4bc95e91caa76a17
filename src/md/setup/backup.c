#include "md/setup/backup.h"

MdBackup md_backup_create(const MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    MdBackup backup = {.field_count = atoms->field_count,
                       .count = atoms->count,
                       .departed = atoms->departed,
                       .domain = system->domain};
    for (int k = 0; k < backup.field_count; k++) {
        backup.fields[k] = port_view_twin(system->exec, *atoms->fields[k].view);
        port_view_deep_copy(system->exec, backup.fields[k], *atoms->fields[k].view);
    }
    return backup;
}

void md_backup_destroy(MdBackup *backup) {
    for (int k = 0; k < backup->field_count; k++) port_view_destroy(&backup->fields[k]);
}

void md_backup_restore(MdBackup *backup, MdSystem *system) {
    MdAtoms *atoms = &system->atoms;
    for (int k = 0; k < backup->field_count; k++) {
        const PortView changed = *atoms->fields[k].view;
        *atoms->fields[k].view = backup->fields[k];
        backup->fields[k] = changed;
    }
    atoms->count = backup->count;
    atoms->departed = backup->departed;
    atoms->ghosts = 0;
    system->domain = backup->domain;
    system->tallied = MD_TALLY_NONE;
    system->revision++;
}
