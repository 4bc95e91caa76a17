#include "md/atoms/fields.h"

static MdFieldPlace place_of(PortView view) {
    return (MdFieldPlace){view.data, view.stride[0] * view.element_size,
                          view.stride[1] * view.element_size};
}

/* A row that is contiguous in memory is copied 16 bytes at a time, if its size allows. */
static MdFieldCopy copy_of(const PortView *view, MdFieldPlace to) {
    const MdFieldPlace from = place_of(*view);
    const int columns = (int)view->extent[1], size = view->element_size;
    if (from.column != size || from.row % 16 || columns * size % 16)
        return (MdFieldCopy){to, from, columns, size};
    return (MdFieldCopy){{to.data, to.row, 16}, {from.data, from.row, 16}, columns * size / 16, 16};
}

MdFieldCopies md_fields_to_spares(MdAtoms *atoms, PortExec *exec) {
    MdFieldCopies copies = {.count = atoms->field_count};
    for (int k = 0; k < copies.count; k++) {
        MdField *field = &atoms->fields[k];
        copies.field[k] = copy_of(field->view, place_of(md_field_spare(field, exec)));
    }
    return copies;
}

/* In a message, each field starts on a multiple of 16 bytes. */
static int64_t message_bytes(const PortView *view) {
    return (view->extent[1] * view->element_size + 15) / 16 * 16;
}

size_t md_fields_item_bytes(const MdAtoms *atoms) {
    int64_t bytes = 0;
    for (int k = 0; k < atoms->field_count; k++) bytes += message_bytes(atoms->fields[k].view);
    return (size_t)bytes;
}

MdFieldCopies md_fields_to_message(const MdAtoms *atoms, void *message) {
    MdFieldCopies copies = {.count = atoms->field_count};
    const int64_t item_bytes = (int64_t)md_fields_item_bytes(atoms);
    int64_t offset = 0;
    for (int k = 0; k < copies.count; k++) {
        const PortView *view = atoms->fields[k].view;
        char *start = message ? (char *)message + offset : NULL;
        copies.field[k] = copy_of(view, (MdFieldPlace){start, item_bytes, view->element_size});
        offset += message_bytes(view);
    }
    return copies;
}

MdFieldCopies md_fields_from_message(const MdAtoms *atoms, void *message) {
    MdFieldCopies copies = md_fields_to_message(atoms, message);
    for (int k = 0; k < copies.count; k++) {
        MdFieldCopy *field = &copies.field[k];
        *field = (MdFieldCopy){field->from, field->to, field->columns, field->element_size};
    }
    return copies;
}
