/* fix ave/atom: averages values of each atom over time. */
#include "script/commands/sampling.h"

#include "driver/atom_values.h"
#include "md/compute/atom_average.h"

typedef struct {
    DriverSampler sampler;
    DriverSession *session;
    DriverNames names;
    MdAtomAverage average;
    MdAtomColumn sample;
} AverageAtoms;

/* Atoms that were created since have no values, so all start again. */
static void admit_new_atoms(AverageAtoms *self, MdSystem *system) {
    MdProperty *property = self->average.property;
    if (system->atoms.total <= property->atoms) return;
    port_view_zero(system->exec, property->values.any);
    property->atoms = system->atoms.total;
    self->sampler.blocks.samples = 0;
}

static Status take_sample(MdFix *fix, MdSystem *system) {
    AverageAtoms *self = (AverageAtoms *)fix;
    const DriverPlace place = driver_blocks_count(&self->sampler.blocks, system->step);
    driver_session_clear_needs(self->session);
    for (int k = 0; k < self->names.count; k++) {
        TRY(base_status_prefix(
            driver_atom_column(self->session, self->names.name[k], &self->sample),
            "fix %s: ", fix->id));
        md_atom_average_add(&self->average, system, k, self->sample.values, place.is_first,
                            place.is_last);
    }
    driver_session_note_needs(self->session, fix);
    return STATUS_OK;
}

static Status setup(MdFix *fix, MdSystem *system) {
    admit_new_atoms((AverageAtoms *)fix, system);
    return driver_sampler_setup(fix, system);
}

/* The latest means, which are zero before the first. */
static void output(MdFix *fix, MdSystem *system, MdQuantity *quantity) {
    AverageAtoms *self = (AverageAtoms *)fix;
    admit_new_atoms(self, system);
    *quantity = (MdQuantity){.has_atom_values = true,
                             .atom_columns = self->names.count > 1 ? self->names.count : 0,
                             .atom_values = self->average.property->values};
}

static void release(MdFix *fix, MdSystem *system) {
    AverageAtoms *self = (AverageAtoms *)fix;
    md_atoms_remove_property(&system->atoms, self->average.property);
    md_atom_column_destroy(&self->sample);
    driver_names_destroy(&self->names);
}

static const MdFixStyle style = {.syntax = {"ave/atom", .size = sizeof(AverageAtoms)},
                                 .samples = true,
                                 .setup = setup,
                                 .end_of_step = take_sample,
                                 .next_step = driver_sampler_next_step,
                                 .output = output,
                                 .release = release};

static Status find_columns(AverageAtoms *self, const DriverNames *given) {
    TRY(driver_expand_inputs(self->session, given, &self->names));
    for (int k = 0; k < self->names.count; k++)
        TRY(driver_atom_column(self->session, self->names.name[k], NULL));
    self->average = (MdAtomAverage){.count = self->names.count,
                                    .samples = self->sampler.blocks.repeat,
                                    .group = self->sampler.fix.group};
    return md_atom_average_create(&self->average, self->session->system);
}

Status script_command_fix_ave_atom(DriverSession *session, ScriptWords *words) {
    const DriverBlocks blocks = script_take_blocks(words);
    const DriverNames names = {&words->word[words->next], words->count - words->next};
    do script_take_text(words, "a value to average");
    while (script_words_left(words));
    TRY(script_words_end(words));
    TRY(script_require_box(session));

    AverageAtoms *self = (AverageAtoms *)md_fix_create(&style, words->id);
    self->sampler.fix.group = self->sample.group = words->group;
    self->session = session;
    self->sampler.blocks = blocks;
    return driver_sampler_add(session, &self->sampler, find_columns(self, &names));
}
