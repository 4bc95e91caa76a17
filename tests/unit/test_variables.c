/* A script's variables are found in a few steps, however many there are. */
#include "check.h"

#include "script/language/variables.h"

static const char *name_of(int number, char name[16]) {
    snprintf(name, 16, "x%d", number);
    return name;
}

static int longest_bucket(const ScriptVariables *variables) {
    int longest = 0;
    for (int bucket = 0; bucket < SCRIPT_VARIABLE_BUCKETS; bucket++) {
        int length = 0;
        for (int link = variables->first_in_bucket[bucket]; link; length++)
            link = variables->list[link - 1].next_in_bucket;
        if (length > longest) longest = length;
    }
    return longest;
}

int main(void) {
    ScriptVariables variables = {0};
    char name[16];
    for (int i = 0; i < SCRIPT_MAX_VARIABLES; i++) {
        name_of(i, name);
        const ScriptVariable variable = {
            .name = name, .style = SCRIPT_VARIABLE_LOOP, .position = i};
        CHECK_OK(script_variables_define(&variables, &variable));
    }
    CHECK(longest_bucket(&variables) < 32);

    for (int i = 0; i < SCRIPT_MAX_VARIABLES; i += 3)
        script_variables_remove(&variables, script_variables_find(&variables, name_of(i, name)));
    ScriptVariables copy = script_variables_copy(&variables);
    script_variables_destroy(&variables);
    for (int i = 0; i < SCRIPT_MAX_VARIABLES; i++) {
        const ScriptVariable *found = script_variables_find(&copy, name_of(i, name));
        CHECK(i % 3 ? found && found->position == i : !found);
    }
    script_variables_destroy(&copy);
    return 0;
}
