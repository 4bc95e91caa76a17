# Hot crystalline silicon under the three-body potential of Stillinger and Weber: 8 s^3 atoms.

variable        s index 16
variable        n index 100

units           metal
lattice         diamond 5.431
region          box block 0 $s 0 $s 0 $s
create_box      1 box
create_atoms    1 box
mass            1 28.0855

pair_style      sw
pair_coeff      * * Si.sw Si
neighbor        1.0 bin
neigh_modify    every 1 delay 0 check yes

velocity        all create 1000 376847 loop geom
fix             1 all nve
timestep        0.001
thermo          100
run             $n
