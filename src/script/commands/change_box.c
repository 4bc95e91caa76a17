#include "script/commands/commands.h"

Status script_command_change_box(DriverSession *session, ScriptWords *words) {
    (void)session;
    script_words_refuse(words, "this command");
    return script_words_end(words);
}
