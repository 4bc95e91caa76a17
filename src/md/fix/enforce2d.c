/* fix enforce2d: stops the atoms' motion along z when a run starts. In two dimensions no force acts
 * along z, so there is nothing to do on the steps. */
#include "md/fix/fix.h"
#include "md/setup/velocity.h"

static Status define(MdFix *fix, MdSystem *system) {
    (void)fix;
    return system->domain.space.is_flat ? STATUS_OK : BAD_INPUT("it needs 'dimension 2'");
}

static Status setup(MdFix *fix, MdSystem *system) {
    md_velocity_stop_along_z(system, fix->group);
    return STATUS_OK;
}

const MdFixStyle md_fix_enforce2d = {.syntax = {"enforce2d", sizeof(MdFix), .takes_group = true},
                                     .acts_in_minimize = true,
                                     .define = define,
                                     .setup = setup};
