/* Recordings stop short of filling the disk, and are whole up to there. */
#include <dirent.h>
#include <inttypes.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/room.h"
#include "base/source.h"
#include "support/support.h"
#include "view/recorder.h"
#include "view/waveforms.h"

static char folder[] = "/tmp/combsim-waveforms-XXXXXX";
static fsblkcnt_t free_bytes;

/* Stands in for the C library's. */
int fstatvfs(int file, struct statvfs *disk) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
    (void)file;
    *disk = (struct statvfs){.f_frsize = 1, .f_blocks = free_bytes, .f_bavail = free_bytes};
    return 0;
}

static int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder);
}

static int leave_folder(void **state)
{
    (void)state;
    return rmdir(folder);
}

static int count_files(void)
{
    DIR *listing = opendir(".");
    int count = 0;

    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    if (listing)
        closedir(listing);
    return count;
}

static cmb_vcd *record(cmb_sim *sim, const char *path)
{
    cmb_probes probes = {0};

    assert_true(cmb_probes_add_all(&probes, &sim->world, cmb_grid_rect(sim->world.grid), NULL));
    cmb_vcd *vcd = cmb_vcd_start(sim, &probes, path, NULL);

    free(probes.items);
    assert_non_null(vcd);
    return vcd;
}

static void waveforms_on_a_small_disk_are_those_of_a_shorter_run(void **state)
{
    static const char counter[] = "wire w\nA + 1 -> A in w out w\n";
    cmb_sim *endless = start_sim(parse_netlist(counter), ONE_TILE, "auto");
    cmb_sim *shorter = start_sim(parse_netlist(counter), ONE_TILE, "auto");
    cmb_vcd *vcd = record(endless, "cut.vcd");
    cmb_diags diags = {0};
    cmb_source cut, whole;

    (void)state;
    free_bytes = 100000;
    assert_int_equal(count_files(), 2); /* the changes can be seen */
    assert_int_equal(cmb_sim_run(endless, 1000000, &diags), CMB_FAILED);
    char *message =
        cmb_format("cut.vcd ends at tick %" PRId64 ": it has reached the limit of half", endless->tick);

    expect_error(&diags, message);
    cmb_vcd_discard(vcd);
    assert_int_equal(count_files(), 1);

    free_bytes = 100000000;
    vcd = record(shorter, "whole.vcd");
    run_ticks(shorter, endless->tick);
    assert_true(cmb_vcd_finish(vcd, NULL));
    assert_true(cmb_source_read(&cut, "cut.vcd", NULL));
    assert_true(cmb_source_read(&whole, "whole.vcd", NULL));
    assert_in_range(cut.size, 50000, 60000);
    assert_string_equal(cut.text, whole.text);
    assert_int_equal(unlink("cut.vcd") | unlink("whole.vcd"), 0);
    cmb_source_free(&cut);
    cmb_source_free(&whole);
    cmb_sim_free(endless);
    cmb_sim_free(shorter);
    free(message);
}

static void animations_on_a_small_disk_are_whole(void **state)
{
    static const char blinker[] = "wire w\nA == 0 -> A = 1 in w out w\nlamp A > 0 in w\n";
    static const char *const endings[] = {[CMB_GIF] = ";", [CMB_HTML] = "</script>\n"};

    (void)state;
    free_bytes = 100000;
    for (cmb_picture_format format = CMB_GIF; format <= CMB_HTML; format++) {
        cmb_sim *sim = start_sim(parse_netlist(blinker), ONE_TILE, "auto");
        cmb_recorder *recorder = cmb_recorder_start(sim, format, "film", &(cmb_recorder_options){0}, NULL);
        cmb_diags diags = {0};
        cmb_source film;

        assert_int_equal(cmb_sim_run(sim, 1000000, &diags), CMB_FAILED);
        expect_error(&diags, "film ends at tick");
        run_ticks(sim, 10); /* as a Lua program may, having caught the error */
        cmb_recorder_free(recorder);
        assert_true(cmb_source_read(&film, "film", NULL));
        assert_in_range(film.size, 50000, 60000);
        assert_string_equal(film.text + film.size - strlen(endings[format]), endings[format]);
        assert_int_equal(unlink("film"), 0);
        cmb_source_free(&film);
        cmb_sim_free(sim);
    }
}

static void a_large_disk_has_room_up_to_the_limit(void **state)
{
    cmb_diags diags = {0};
    cmb_output output;

    (void)state;
    free_bytes = (fsblkcnt_t)CMB_LIMIT_RECORDING_BYTES * 3;
    assert_true(cmb_output_open(&output, "sparse", NULL));
    assert_int_equal(fseeko(output.stream, CMB_LIMIT_RECORDING_BYTES - 1, SEEK_SET), 0);
    assert_true(cmb_check_room(&output, "sparse", 7, NULL));
    fputc(0, output.stream);
    assert_false(cmb_check_room(&output, "sparse", 7, &diags));
    expect_error(&diags, "sparse ends at tick 7: it has reached the limit of 1024 MiB");
    cmb_output_discard(&output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waveforms_on_a_small_disk_are_those_of_a_shorter_run),
        cmocka_unit_test(animations_on_a_small_disk_are_whole),
        cmocka_unit_test(a_large_disk_has_room_up_to_the_limit),
    };

    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
