/* Copies all the fields of an atom at once, whatever their types and layouts. */
#ifndef MD_ATOMS_FIELDS_H
#define MD_ATOMS_FIELDS_H

#include "md/atoms/atoms.h"

/* Where one field lies, in a view or in a message. Strides count bytes. */
typedef struct {
    char *data;
    int64_t row, column;
} MdFieldPlace;

typedef struct {
    MdFieldPlace to, from;
    int columns, element_size;
} MdFieldCopy;

typedef struct {
    MdFieldCopy field[MD_MAX_FIELDS];
    int count;
} MdFieldCopies;

typedef struct __attribute__((aligned(16))) {
    uint64_t half[2];
} MdWideWord;

PORT_INLINE void md_fields_copy(const MdFieldCopies *copies, int64_t to_row, int64_t from_row) {
    for (int k = 0; k < copies->count; k++) {
        const MdFieldCopy *field = &copies->field[k];
        char *to = field->to.data + to_row * field->to.row;
        const char *from = field->from.data + from_row * field->from.row;
        PORT_NO_UNROLL
        for (int c = 0; c < field->columns;
             c++, to += field->to.column, from += field->from.column) {
            if (field->element_size == 16)
                *(MdWideWord *)to = *(const MdWideWord *)from;
            else if (field->element_size == 8)
                *(uint64_t *)to = *(const uint64_t *)from;
            else
                *(uint32_t *)to = *(const uint32_t *)from;
        }
    }
}

/* Describes the copy from the fields to their spare buffers, as a sort needs it. */
MdFieldCopies md_fields_to_spares(MdAtoms *atoms, PortExec *exec);

/* Describe the copies to and from a message, whose layout is the same on every back end. */
size_t md_fields_item_bytes(const MdAtoms *atoms);
MdFieldCopies md_fields_to_message(const MdAtoms *atoms, void *message);
MdFieldCopies md_fields_from_message(const MdAtoms *atoms, void *message);

#endif
