/* Melts a crystal through the library, and follows its first atom. The arguments are options of
 * minimd, such as -t 4. */
#include <minimd.h>
#include <stdio.h>

static const char crystal[] = "lattice fcc 0.8442\n"
                              "region box block 0 20 0 20 0 20\n"
                              "create_box 1 box\n"
                              "create_atoms 1 box\n"
                              "mass 1 1\n"
                              "velocity all create 1.44 87287 loop geom\n"
                              "pair_style lj/cut 2.5\n"
                              "pair_coeff 1 1 1 1\n"
                              "neigh_modify every 20 check no\n"
                              "fix 1 all nve\n";

static int melt(minimd *simulation) {
    minimd_array energy, x;
    if (minimd_command(simulation, crystal) || minimd_command(simulation, "run 100")) return 1;
    if (minimd_get(simulation, "etotal", &energy)) return 1;
    printf("The energy is %.7f.\n", energy.values[0]);
    if (minimd_get(simulation, "positions", &x)) return 1;
    printf("Atom 1 is at %g %g %g.\n", x.values[0], x.values[1], x.values[2]);
    return minimd_close(simulation);
}

int main(int argc, char **argv) {
    (void)argc;
    minimd *simulation = NULL;
    const int failed =
        minimd_open(&simulation, (const char *const *)argv + 1, NULL) || melt(simulation);
    if (failed) fprintf(stderr, "%s\n", minimd_error(simulation));
    minimd_free(simulation);
    return failed;
}
