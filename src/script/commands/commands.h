/* Every command of the LAMMPS dialect. A new one takes a line here and a row in the table of
 * script/command_table.c.
 *
 * In a command that has styles, such as `fix ID all print 10 ...`, the interpreter checks the ID
 * and the group, sets ScriptWords.id and ScriptWords.style, and calls the command with the words
 * from `10` on. */
#ifndef SCRIPT_COMMANDS_COMMANDS_H
#define SCRIPT_COMMANDS_COMMANDS_H

#include "script/language/words.h"

/* The language. */
ScriptCommand script_command_variable;
ScriptCommand script_command_next;
ScriptCommand script_command_if;
ScriptCommand script_command_include;
ScriptCommand script_command_label;
ScriptCommand script_command_jump;
ScriptCommand script_command_print;
ScriptCommand script_command_echo;
ScriptCommand script_command_quit;
ScriptCommand script_command_clear;

/* Settings. */
ScriptCommand script_command_units;
ScriptCommand script_command_atom_style;
ScriptCommand script_command_atom_modify;
ScriptCommand script_command_dimension;
ScriptCommand script_command_boundary;
ScriptCommand script_command_newton;
ScriptCommand script_command_processors;
ScriptCommand script_command_comm_modify;
ScriptCommand script_command_package;
ScriptCommand script_command_suffix;
ScriptCommand script_command_run_style;
ScriptCommand script_command_timestep;
ScriptCommand script_command_reset_timestep;
ScriptCommand script_command_neighbor;
ScriptCommand script_command_neigh_modify;

/* The box and its atoms. */
ScriptCommand script_command_lattice;
ScriptCommand script_command_region;
ScriptCommand script_command_create_box;
ScriptCommand script_command_create_atoms;
ScriptCommand script_command_mass;
ScriptCommand script_command_velocity;
ScriptCommand script_command_set;
ScriptCommand script_command_replicate;
ScriptCommand script_command_read_data;
ScriptCommand script_command_write_data;

/* Potentials. */
ScriptCommand script_command_pair_style;
ScriptCommand script_command_pair_coeff;
ScriptCommand script_command_pair_modify;

/* Fixes and computes. */
ScriptCommand script_command_fix;
ScriptCommand script_command_fix_ave_time;
ScriptCommand script_command_fix_print;
ScriptCommand script_command_fix_modify;
ScriptCommand script_command_unfix;
ScriptCommand script_command_compute;
ScriptCommand script_command_uncompute;

/* Runs and their log. */
ScriptCommand script_command_run;
ScriptCommand script_command_minimize;
ScriptCommand script_command_min_style;
ScriptCommand script_command_min_modify;
ScriptCommand script_command_thermo;
ScriptCommand script_command_thermo_style;
ScriptCommand script_command_thermo_modify;
ScriptCommand script_command_log;

/* Dumps and restarts. One function serves the dump styles atom, custom, xyz and extxyz. */
ScriptCommand script_command_dump;
ScriptCommand script_command_dump_modify;
ScriptCommand script_command_undump;
ScriptCommand script_command_write_dump;
ScriptCommand script_command_restart;
ScriptCommand script_command_write_restart;
ScriptCommand script_command_read_restart;

#endif
