/* Runs a glider from C, and reads a wire inside one cell.
 *
 *     cc embed.c $(pkg-config --cflags --libs combsim) -o embed
 */
#include <combsim.h>

int main(void)
{
    cmb_simulator *life = cmb_simulator_new();
    int32_t count = 0;
    int failed = cmb_simulator_set_option(life, "grid", "8x8") ||
                 cmb_simulator_set_option(life, "pattern", "glider") || cmb_simulator_load(life, "life") ||
                 cmb_simulator_run(life, 4 * cmb_simulator_period(life)) ||
                 cmb_simulator_print(life, "board", stdout) ||
                 cmb_simulator_read(life, "count@4,4:B", &count);

    if (failed)
        fputs(cmb_simulator_messages(life), stderr);
    else
        printf("cell (4, 4) has %d live neighbours\n", count + 1);
    cmb_simulator_free(life);
    return failed;
}
