#include "md/compute/compute.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

MdCompute *md_compute_create(const MdComputeStyle *style, const char *id) {
    MdCompute *compute = base_allocate(1, style->syntax.size);
    *compute = (MdCompute){style, base_format("%s", id), .quantity = style->shape};
    return compute;
}

bool md_arguments_use_group(const MdSyntax *syntax, const void *self, MdGroup own, MdGroup group) {
    for (const MdArgument *row = md_syntax_rows(syntax); row->kind; row++)
        if (row->kind == MD_GROUP_ID && row->size &&
            *(const MdGroup *)((const char *)self + row->offset) == group)
            return true;
    return own == group;
}

void md_names_destroy(MdNames *names) {
    for (int k = 0; k < names->count; k++) free(names->name[k]);
    free((void *)names->name);
    *names = (MdNames){0};
}

void md_arguments_release(const MdSyntax *syntax, void *self) {
    for (const MdArgument *row = md_syntax_rows(syntax); row->kind; row++) {
        void *member = (char *)self + row->offset;
        if (row->kind == MD_VALUE) free(((MdValue *)member)->variable);
        if (row->kind == MD_TEMPERATURE_ID || row->kind == MD_WORD) free(*(char **)member);
        if (row->kind == MD_NAMES) md_names_destroy(member);
        if (row->kind == MD_REGION_ID) md_region_destroy(member);
        memset(member, 0, row->size); /* since two rows may share a member */
    }
}

void md_compute_destroy(MdCompute *compute, MdSystem *system) {
    if (compute->style->release) compute->style->release(compute, system);
    md_arguments_release(&compute->style->syntax, compute);
    free(compute->quantity.values);
    PORT_DESTROY(&compute->quantity.atom_values);
    free(compute->id);
    free(compute);
}

Status md_compute_measure(MdCompute *compute, MdSystem *system, MdWant want) {
    if (compute->is_measuring) return BAD_INPUT("compute %s depends on itself", compute->id);
    MdQuantity *quantity = &compute->quantity;
    if (quantity->has_atom_values)
        PORT_RESERVE(system->exec, &quantity->atom_values, "values of a compute",
                     system->atoms.count, quantity->atom_columns ? quantity->atom_columns : 1);
    compute->is_measuring = true;
    Status status = compute->style->measure(compute, system, want);
    compute->is_measuring = false;
    return status;
}

Status md_computes_find_thermal(MdCompute *list, const MdSystem *system, const char *id,
                                MdThermal *thermal) {
    const MdThermometer plain = md_thermometer_of(MD_ALL);
    MdCompute *found = NULL;
    if (id) TRY(md_computes_require(list, id, MD_THERMOMETER, &found));
    *thermal = md_thermometer_thermal(found ? found->thermometer : &plain, system, MD_ALL);
    return STATUS_OK;
}

/* The link in the list that points to the compute of this id, or else the list's end. */
static MdCompute **find_link(MdCompute **list, const char *id) {
    while (*list && strcmp((*list)->id, id) != 0) list = &(*list)->next;
    return list;
}

Status md_computes_add(MdCompute **list, MdCompute *compute, MdSystem *system) {
    MdCompute **end = find_link(list, compute->id);
    Status status = STATUS_OK;
    if (*end) status = BAD_INPUT("there is already a compute '%s'", compute->id);
    if (!status && compute->style->setup) status = compute->style->setup(compute, system);
    if (status) {
        md_compute_destroy(compute, system);
        return status;
    }
    MdQuantity *quantity = &compute->quantity;
    quantity->values =
        BASE_NEW(double, quantity->rows *(quantity->columns ? quantity->columns : 1));
    *end = compute;
    if (!compute->style->reads_atom_tally) return STATUS_OK;
    system->tally_is_stale |= !system->reads_atom_tally && !system->has_epilogue;
    system->reads_atom_tally = true;
    return STATUS_OK;
}

MdCompute *md_computes_find(MdCompute **list, const char *id) {
    return *find_link(list, id);
}

void md_computes_remove(MdCompute **list, MdCompute *compute, MdSystem *system) {
    *find_link(list, compute->id) = compute->next;
    md_compute_destroy(compute, system);
}

Status md_computes_require_style(MdCompute **list, const char *id, const MdComputeStyle *style,
                                 MdCompute **compute) {
    *compute = md_computes_find(list, id);
    if (*compute && (*compute)->style == style) return STATUS_OK;
    return BAD_INPUT("there is no compute '%.80s' of the style %s", id, style->syntax.name);
}

Status md_computes_require(MdCompute *list, const char *id, MdInstrument instrument,
                           MdCompute **compute) {
    MdCompute *found = *compute = md_computes_find(&list, id);
    if (!found) return BAD_INPUT("there is no compute '%.80s'", id);
    const bool is_barometer = found->style == &md_compute_pressure;
    if (instrument == MD_BAROMETER ? !is_barometer : is_barometer || !found->thermometer)
        return BAD_INPUT("compute '%.80s' does not give '%s'", id,
                         instrument == MD_BAROMETER ? "press" : "temp");
    if (!found->temperature_id) return STATUS_OK;
    MdCompute *temperature = NULL;
    TRY(md_computes_require(list, found->temperature_id, MD_THERMOMETER, &temperature));
    found->thermometer = temperature->thermometer;
    return STATUS_OK;
}

Status md_computes_choose(MdCompute *list, const char *id, MdInstrument instrument, char **chosen) {
    TRY(md_computes_require(list, id, instrument, &(MdCompute *){NULL}));
    free(*chosen);
    *chosen = base_format("%s", id);
    return STATUS_OK;
}

Status md_computes_choose_temperature(MdCompute *list, const char *id, char **chosen,
                                      const char *pressure_id) {
    TRY(md_computes_choose(list, id, MD_THERMOMETER, chosen));
    MdCompute *pressure = pressure_id ? md_computes_find(&list, pressure_id) : NULL;
    if (!pressure || !pressure->temperature_id) return STATUS_OK;
    return md_computes_choose(list, id, MD_THERMOMETER, &pressure->temperature_id);
}

Status md_computes_begin_run(MdCompute *list, MdSystem *system) {
    system->reads_atom_tally = false;
    for (MdCompute *compute = list; compute; compute = compute->next) {
        system->reads_atom_tally |= compute->style->reads_atom_tally;
        if (compute->thermometer && !compute->temperature_id)
            md_thermometer_count(compute->thermometer, system);
        if (compute->style->begin_run) TRY(compute->style->begin_run(compute, system));
    }
    return STATUS_OK;
}
