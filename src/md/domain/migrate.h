/* Migration wraps atoms back into the periodic box, and sends each to the rank whose subdomain now
 * holds it. */
#ifndef MD_DOMAIN_MIGRATE_H
#define MD_DOMAIN_MIGRATE_H

#include "md/domain/system.h"

typedef struct MdMigration MdMigration;

MdMigration *md_migration_create(MdSystem *system);
void md_migration_destroy(MdMigration *migration);

/* Migrates the atoms, and returns how many left this rank. Their rows stay behind with an id of 0,
 * until the next sort drops them. Collective.
 *
 * An atom is lost if it is not finite or, while the system is `running`, lies more than a box
 * length outside the box. It is put back into the subdomain, so that later kernels can run
 * before the host has read the error. */
int md_migrate(MdMigration *migration, bool running);

/* The lowest id of a lost atom on this rank, or INT64_MAX. Waits for the device. */
int64_t md_migration_lost_id(MdMigration *migration);

#endif
