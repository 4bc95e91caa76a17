/* Migration wraps atoms back into the box along its periodic axes, and sends each to the rank whose
 * territory now holds it. */
#ifndef MD_DOMAIN_MIGRATE_H
#define MD_DOMAIN_MIGRATE_H

#include "md/domain/system.h"

typedef struct MdMigration MdMigration;

MdMigration *md_migration_create(MdSystem *system);
void md_migration_destroy(MdMigration *migration);

/* How evenly the ranks share the atoms. */
typedef struct {
    double most;      /* atoms on one rank */
    double imbalance; /* the largest ratio of a rank's atoms to its share of them */
} MdLoad;

/* Migrates the atoms. It is quickest if none is further than `width` from its subdomain. The rows
 * of those that leave stay behind as atoms.departed. Collective.
 *
 * An atom is lost if it is not finite or, while the system is `running`, lies more than a box
 * length outside the box. It is put back into the subdomain, so that later kernels can run
 * before the host has read the error. */
MdLoad md_migrate(MdMigration *migration, double width, bool running);

/* Migrates atoms that lie anywhere in the box, as they do once the cuts have moved. Collective. */
void md_migrate_far(MdMigration *migration);

/* One round of that. Given that a part's ranks hold its atoms, it sends them across the part's cut
 * as need be, and returns the half that this rank is in. A part of one rank stays as it is, but all
 * ranks must take the same number of rounds. */
MdPart md_migrate_across(MdMigration *migration, const MdCut *cuts, MdPart part);

/* The load as the atoms now lie. Collective. */
MdLoad md_migration_load(MdMigration *migration);

/* The lowest id of a lost atom on this rank, or INT64_MAX. Waits for the device. */
int64_t md_migration_lost_id(MdMigration *migration);

#endif
