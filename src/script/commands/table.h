/* Every command of the LAMMPS dialect. To add one, write script_command_NAME in a file of this
 * folder and give it a row here. The rows make the declarations, the interpreter's table and the
 * help.
 *
 *     COMMAND(name, kind, usage)
 *     STYLE(name, style, function, kind, usage)    one style of a command; keep its styles together
 *     STYLES(name, kind)                           all the styles in a table of md/
 *
 * `kind` is a ScriptCommandKind. A file defines these three macros before it includes this one. */
COMMAND(variable, CONTROLS,
        "NAME index|loop|equal|atom|string|format|getenv|world|universe|uloop|delete ...")
COMMAND(next, CONTROLS, "NAME...")
COMMAND(if, CONTROLS, "CONDITION then COMMAND... [elif CONDITION COMMAND...] [else COMMAND...]")
COMMAND(include, CONTROLS, "FILE")
COMMAND(label, CONTROLS, "NAME")
COMMAND(jump, CONTROLS, "FILE|SELF [LABEL]")
COMMAND(print, PRINTS, "TEXT [file FILE] [append FILE] [screen yes|no]")
COMMAND(echo, OBSERVES, "none|screen|log|both")
COMMAND(log, OBSERVES, "FILE|none [append]")
COMMAND(shell, ARRANGES, "cd FOLDER | mkdir|rmdir FOLDER... | rm [-f] FILE... | mv OLD NEW")
COMMAND(clear, CHANGES, "")
COMMAND(quit, CONTROLS, "[STATUS]")

COMMAND(units, CHANGES, "lj|metal|real")
COMMAND(atom_style, CHANGES, "atomic")
COMMAND(atom_modify, CHANGES, "[id yes] [map yes|array|hash] [sort EVERY SIZE]")
COMMAND(dimension, CHANGES, "2|3")
COMMAND(boundary, CHANGES, "X Y Z, each p or one or two of f, s and m")
COMMAND(newton, CHANGES, "on|off [on|off]")
COMMAND(processors, CHANGES, "PX|* PY|* PZ|* [grid onelevel] [map cart|xyz]")
COMMAND(comm_modify, CHANGES, "[mode single] [cutoff R] [vel yes|no]")
COMMAND(comm_style, CHANGES, "brick|tiled")
COMMAND(balance, CHANGES, "THRESHOLD (x|y|z uniform|FRACTION... | shift AXES N STOP | rcb) ...")
COMMAND(box, CHANGES, "tilt small|large")
COMMAND(package, CHANGES, "gpu|intel|kokkos|omp ...")
COMMAND(suffix, CHANGES, "on|off|gpu|intel|kk|omp|opt|hybrid ...")

COMMAND(lattice, OBSERVES, "none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom SCALE ...")
COMMAND(region, OBSERVES, "ID block|sphere|cylinder|plane|union|intersect|delete ...")
COMMAND(create_box, CHANGES, "TYPES REGION")
COMMAND(change_box, EDITS,
        "GROUP (x|y|z final|delta|scale|volume ... | boundary X Y Z | remap) ...")
COMMAND(create_atoms, CHANGES, "TYPE box|region|single|random ...")
COMMAND(delete_atoms, CHANGES, "group|region|overlap ... [compress yes|no]")
COMMAND(displace_atoms, EDITS, "GROUP move|ramp|random|rotate ...")
COMMAND(group, CHANGES,
        "ID region|type|id|variable|union|intersect|subtract|empty|clear|delete ...")
COMMAND(mass, CHANGES, "TYPES MASS")
COMMAND(velocity, CHANGES, "GROUP create|scale|set|ramp|zero ...")
COMMAND(set, EDITS, "atom|type|group|region ID KEYWORD VALUE...")
COMMAND(replicate, CHANGES, "NX NY NZ")
COMMAND(read_data, CHANGES, "FILE [nocoeff] [extra/atom/types N]")
COMMAND(write_data, OBSERVES, "FILE [pair ii|ij] [nocoeff]")

STYLES(pair_style, CHANGES)
COMMAND(pair_coeff, CHANGES, "TYPES TYPES [STYLE] (COEFFICIENT... [CUTOFF] | FILE ...)")
COMMAND(pair_modify, CHANGES, "[pair STYLE] [mix RULE] [shift yes|no] [tail yes|no]")
COMMAND(pair_write, OBSERVES, "TYPE TYPE N r|rsq INNER OUTER FILE KEYWORD")
COMMAND(neighbor, CHANGES, "SKIN bin|nsq|multi")
COMMAND(neigh_modify, CHANGES, "[every N] [delay N] [check yes|no] [exclude ...] ...")

STYLES(fix, CHANGES)
STYLE(fix, "ave/atom", fix_ave_atom, CHANGES, "EVERY REPEAT FREQUENCY VALUE...")
STYLE(fix, "ave/correlate", fix_ave_correlate, CHANGES, "EVERY LAGS FREQUENCY VALUE... ...")
STYLE(fix, "ave/time", fix_ave_time, CHANGES, "EVERY REPEAT FREQUENCY VALUE... ...")
STYLE(fix, "ave/chunk", fix_ave_chunk, CHANGES, "EVERY REPEAT FREQUENCY CHUNK_ID VALUE... ...")
STYLE(fix, "balance", fix_balance, CHANGES, "EVERY THRESHOLD (shift AXES N STOP | rcb) ...")
STYLE(fix, "print", fix_print, CHANGES, "EVERY TEXT ...")
STYLE(fix, "vector", fix_vector, CHANGES, "EVERY VALUE... [nmax LENGTH]")
COMMAND(fix_modify, CHANGES, "ID [temp COMPUTE] [press COMPUTE] [energy yes|no]")
COMMAND(unfix, CHANGES, "ID")
STYLES(compute, OBSERVES)
COMMAND(compute_modify, CHANGES, "ID [extra/dof N] [dynamic/dof yes|no]")
COMMAND(uncompute, OBSERVES, "ID")

COMMAND(timestep, CHANGES, "LENGTH")
COMMAND(reset_timestep, CHANGES, "STEP [time TIME]")
COMMAND(run_style, CHANGES, "verlet")
COMMAND(run, RUNS, "STEPS [upto] [start STEP] [stop STEP] [pre|post yes|no] [every N COMMAND...]")
COMMAND(minimize, RUNS, "ENERGY_TOLERANCE FORCE_TOLERANCE ITERATIONS EVALUATIONS")
COMMAND(min_style, OBSERVES, "STYLE")
COMMAND(min_modify, OBSERVES, "KEYWORD VALUE...")
COMMAND(timer, OBSERVES, "[off|loop|normal|full] [sync|nosync] [timeout TIME|off] [every N]")
COMMAND(thermo, OBSERVES, "EVERY|v_NAME")
COMMAND(thermo_style, OBSERVES, "one | multi | custom KEYWORD...")
COMMAND(thermo_modify, OBSERVES, "[norm yes|no] [format ...] [flush yes|no] ...")

STYLE(dump, "atom", dump, OBSERVES, "EVERY FILE")
STYLE(dump, "custom", dump, OBSERVES, "EVERY FILE COLUMN...")
STYLE(dump, "xyz", dump, OBSERVES, "EVERY FILE")
STYLE(dump, "extxyz", dump, OBSERVES, "EVERY FILE")
STYLE(dump, "cfg", dump, OBSERVES, "EVERY FILE mass type xs ys zs [COLUMN...]")
STYLE(dump, "atom/gz", dump, OBSERVES, "EVERY FILE")
STYLE(dump, "custom/gz", dump, OBSERVES, "EVERY FILE COLUMN...")
STYLE(dump, "cfg/gz", dump, OBSERVES, "EVERY FILE mass type xs ys zs [COLUMN...]")
STYLE(dump, "xyz/gz", dump, OBSERVES, "EVERY FILE")
COMMAND(dump_modify, OBSERVES, "ID [sort ...] [format ...] [element NAME...] ...")
COMMAND(undump, OBSERVES, "ID")
COMMAND(write_dump, OBSERVES, "GROUP STYLE FILE [COLUMN...] [modify ...]")
COMMAND(restart, OBSERVES, "EVERY FILE [FILE]")
COMMAND(write_restart, OBSERVES, "FILE")
COMMAND(read_restart, CHANGES, "FILE")

#undef COMMAND
#undef STYLE
#undef STYLES
