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

/* Copies a row's columns three at a time, so that a GPU waits for their loads together. */
#define MD_COPY_COLUMNS(Element, field, target, source)                                        \
    PORT_NO_UNROLL                                                                             \
    for (int c = 0; c < (field)->columns; c += 3) {                                            \
        const int left = (field)->columns - c;                                                 \
        const int64_t columns[3] = {c, c + (left > 1), c + (left > 2 ? 2 : 0)};                \
        Element value[3];                                                                      \
        for (int n = 0; n < 3; n++)                                                            \
            value[n] = *(const Element *)((source) + columns[n] * (field)->from.column);       \
        for (int n = 0; n < 3; n++)                                                            \
            if (n < left) *(Element *)((target) + columns[n] * (field)->to.column) = value[n]; \
    }

PORT_INLINE void md_fields_copy(const MdFieldCopies *copies, int64_t to_row, int64_t from_row) {
    for (int k = 0; k < copies->count; k++) {
        const MdFieldCopy *field = &copies->field[k];
        char *to = field->to.data + to_row * field->to.row;
        const char *from = field->from.data + from_row * field->from.row;
        if (field->element_size == 16)
            MD_COPY_COLUMNS(MdWideWord, field, to, from)
        else if (field->element_size == 8)
            MD_COPY_COLUMNS(uint64_t, field, to, from)
        else
            MD_COPY_COLUMNS(uint32_t, field, to, from)
    }
}

/* Describes the copy from the fields to their spare buffers, as a sort needs it. */
MdFieldCopies md_fields_to_spares(MdAtoms *atoms, PortExec *exec);

/* Describe the copies to and from a message, whose layout is the same on every back end. */
size_t md_fields_item_bytes(const MdAtoms *atoms);
MdFieldCopies md_fields_to_message(const MdAtoms *atoms, void *message);
MdFieldCopies md_fields_from_message(const MdAtoms *atoms, void *message);

#endif
