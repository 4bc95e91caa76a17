/* Lets the processes of a node take over one another's teams, as the threads of one process do.
 *
 * The members keep their views in the commons: one file in memory, which all map at one address. A
 * kernel's arguments so mean the same in each of them. This needs Linux, and members that run the
 * same program; a process that cannot join works alone, and the others do without it. */
#ifndef PORTABILITY_COMMONS_H
#define PORTABILITY_COMMONS_H

#include "portability/exec.h"

/* What the founder tells the members. It is all int64_t, and all 0 if there is no commons. */
typedef struct {
    int64_t process, descriptor, members, part_bytes;
    int64_t file[2], program[2]; /* device and inode */
} PortCommonsKey;

/* One process founds the commons, and retires the key once all have tried it. */
PortCommonsKey port_commons_found(int members);
void port_commons_retire(const PortCommonsKey *key);

/* For an execution space on the host that has no views yet. Sets exec->in_commons if it can. */
void port_commons_join(PortExec *exec, const PortCommonsKey *key, int member);

/* While it has no views. Destroying an execution space does this too. */
void port_commons_leave(PortExec *exec);

/* Opens the next team launch to the other members. Its arguments may point only into views.
 *
 * If `helps`, this member goes on from its own teams to those of others' launches of this or an
 * earlier round, but never waits for such a launch to begin. Rounds count from 0. */
void port_commons_offer_next(PortExec *exec, int64_t round, bool helps);

#endif
