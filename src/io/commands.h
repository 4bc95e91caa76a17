/* Every command of the LAMMPS dialect. A new one takes a line here and a row in the table of
 * script/command_table.c.
 *
 * In a command that has styles, such as `fix ID all print 10 ...`, the interpreter checks the ID
 * and the group, sets IoWords.id and IoWords.style, and calls the command with the words from `10`
 * on. */
#ifndef IO_COMMANDS_H
#define IO_COMMANDS_H

#include "io/command.h"

/* The language. */
IoCommand io_command_variable;
IoCommand io_command_next;
IoCommand io_command_if;
IoCommand io_command_include;
IoCommand io_command_label;
IoCommand io_command_jump;
IoCommand io_command_print;
IoCommand io_command_echo;
IoCommand io_command_quit;
IoCommand io_command_clear;

/* Settings. */
IoCommand io_command_units;
IoCommand io_command_atom_style;
IoCommand io_command_atom_modify;
IoCommand io_command_dimension;
IoCommand io_command_boundary;
IoCommand io_command_newton;
IoCommand io_command_processors;
IoCommand io_command_comm_modify;
IoCommand io_command_package;
IoCommand io_command_suffix;
IoCommand io_command_run_style;
IoCommand io_command_timestep;
IoCommand io_command_reset_timestep;
IoCommand io_command_neighbor;
IoCommand io_command_neigh_modify;

/* The box and its atoms. */
IoCommand io_command_lattice;
IoCommand io_command_region;
IoCommand io_command_create_box;
IoCommand io_command_create_atoms;
IoCommand io_command_mass;
IoCommand io_command_velocity;
IoCommand io_command_set;
IoCommand io_command_replicate;
IoCommand io_command_read_data;
IoCommand io_command_write_data;

/* Potentials. */
IoCommand io_command_pair_style;
IoCommand io_command_pair_coeff;
IoCommand io_command_pair_modify;

/* Fixes and computes. */
IoCommand io_command_fix;
IoCommand io_command_fix_ave_time;
IoCommand io_command_fix_print;
IoCommand io_command_fix_modify;
IoCommand io_command_unfix;
IoCommand io_command_compute;
IoCommand io_command_uncompute;

/* Runs and their log. */
IoCommand io_command_run;
IoCommand io_command_minimize;
IoCommand io_command_min_style;
IoCommand io_command_min_modify;
IoCommand io_command_thermo;
IoCommand io_command_thermo_style;
IoCommand io_command_thermo_modify;
IoCommand io_command_log;

/* Dumps and restarts. One function serves the dump styles atom, custom, xyz and extxyz. */
IoCommand io_command_dump;
IoCommand io_command_dump_modify;
IoCommand io_command_undump;
IoCommand io_command_write_dump;
IoCommand io_command_restart;
IoCommand io_command_write_restart;
IoCommand io_command_read_restart;

#endif
