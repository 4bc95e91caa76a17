/* A script's variables are found in a few steps, however many there are. */
#include "check.h"

#include "io/script/variables.h"

static const char *name_of(int number, char name[16]) {
    snprintf(name, 16, "x%d", number);
    return name;
}

static int longest_bucket(const IoVariables *variables) {
    int longest = 0;
    for (int bucket = 0; bucket < IO_VARIABLE_BUCKETS; bucket++) {
        int length = 0;
        for (int link = variables->first_in_bucket[bucket]; link; length++)
            link = variables->list[link - 1].next_in_bucket;
        if (length > longest) longest = length;
    }
    return longest;
}

int main(void) {
    IoVariables variables = {0};
    char name[16];
    for (int i = 0; i < IO_MAX_VARIABLES; i++) {
        name_of(i, name);
        const IoVariable variable = {.name = name, .style = IO_VARIABLE_LOOP, .position = i};
        CHECK_OK(io_variables_define(&variables, &variable));
    }
    CHECK(longest_bucket(&variables) < 32);

    for (int i = 0; i < IO_MAX_VARIABLES; i += 3)
        io_variables_remove(&variables, io_variables_find(&variables, name_of(i, name)));
    IoVariables copy = io_variables_copy(&variables);
    io_variables_destroy(&variables);
    for (int i = 0; i < IO_MAX_VARIABLES; i++) {
        const IoVariable *found = io_variables_find(&copy, name_of(i, name));
        CHECK(i % 3 ? found && found->position == i : !found);
    }
    io_variables_destroy(&copy);
    return 0;
}
