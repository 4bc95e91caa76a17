/* A copy of the atoms and the box, which can take their place if a change fails halfway. In
 * between, the atoms may migrate, but their number, their fields and the cuts between the ranks
 * must stay the same. All ranks must restore, or none. */
#ifndef MD_SETUP_BACKUP_H
#define MD_SETUP_BACKUP_H

#include "md/domain/system.h"

typedef struct {
    PortView fields[MD_MAX_FIELDS];
    int field_count;
    int count, departed; /* as in MdAtoms */
    MdDomain domain;
} MdBackup;

MdBackup md_backup_create(const MdSystem *system);
void md_backup_destroy(MdBackup *backup);

/* It can be called once. The ghosts and the forces are then out of date. */
void md_backup_restore(MdBackup *backup, MdSystem *system);

#endif
