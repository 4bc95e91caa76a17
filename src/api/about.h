/* What minimd says about itself: its build, the devices that it finds, and what really runs. */
#ifndef API_ABOUT_H
#define API_ABOUT_H

#include "api/machine.h"
#include "formats/document.h"

const char *api_about_version(void);
/* The name, the version and the commit. */
const char *api_about_program(void);

void api_about_print_version(FILE *stream);
MUST_USE Status api_about_print_devices(FILE *stream);

/* The lines of a log's header, in a new string. Each starts with `prefix`. */
char *api_about_header(const ApiMachine *machine, const ApiOptions *options,
                       const ApiInertOptions *inert, const char *prefix);

/* The maps "build" and "machine" of the JSON report. */
void api_about_write_build(FormatDocument *json);
void api_about_write_machine(FormatDocument *json, const ApiMachine *machine);

#endif
