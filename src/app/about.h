/* What minimd says about itself: its build, the devices that it finds, and what really runs. */
#ifndef APP_ABOUT_H
#define APP_ABOUT_H

#include "app/machine.h"
#include "formats/document.h"

/* The name, the version and the commit. */
const char *app_about_program(void);

void app_about_print_version(FILE *stream);
MUST_USE Status app_about_print_devices(FILE *stream);

/* The lines of a log's header, in a new string. Each starts with `prefix`. */
char *app_about_header(const AppMachine *machine, const AppOptions *options,
                       const AppInertOptions *inert, const char *prefix);

/* The maps "build" and "machine" of the JSON report. */
void app_about_write_build(FormatDocument *json);
void app_about_write_machine(FormatDocument *json, const AppMachine *machine);

#endif
