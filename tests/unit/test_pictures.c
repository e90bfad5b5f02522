/* Frames, and the files made of them, read back by libpng and by a GIF reader written here. */
#include <png.h>
#include <string.h>
#include <unistd.h>

#include "support/support.h"
#include "view/recorder.h"
#include "view/recorder/image.h"
#include "view/recorder/shapes.h"
#include "workspace/setup.h"

enum { BLACK = 0x000000, WHITE = 0xFFFFFF };

static cmb_sim *open_sim(const char *const *options)
{
    cmb_setup setup = {0};
    cmb_diags diags = {0};

    for (; *options; options += 2) {
        if (strcmp(options[0], "circuit") == 0)
            setup.circuit = options[1];
        else
            expect_ok(cmb_setup_set(&setup, options[0], options[1], &diags), &diags);
    }
    cmb_sim *sim = cmb_setup_open(&setup, &diags);

    expect_ok(sim != NULL, &diags);
    cmb_setup_free(&setup);
    return sim;
}

#define OPEN_SIM(...) open_sim((const char *const[]){__VA_ARGS__, NULL})

static cmb_frame sample(cmb_sim *sim, const char *palette, int64_t shrink)
{
    cmb_diags diags = {0};
    cmb_sampler sampler;
    cmb_frame frame = {0};

    expect_ok(cmb_sampler_init(&sampler, sim, CMB_SUBJECT_AUTO, palette, &diags), &diags);
    cmb_sampler_read(&sampler, cmb_sampler_extent(&sampler), shrink, &frame);
    cmb_sampler_free(&sampler);
    return frame;
}

static uint32_t pixel(const cmb_frame *frame, int x, int y)
{
    return frame->pixels.items[y * frame->width + x];
}

static cmb_frame blank_frame(int width, int height)
{
    size_t count = (size_t)width * (size_t)height;

    return (cmb_frame){width, height, {cmb_alloc(count, sizeof(uint32_t)), count, count}};
}

static uint32_t rgb(const uint8_t *bytes)
{
    return (uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
}

static cmb_frame read_png(const void *bytes, size_t size)
{
    png_image image = {.version = PNG_IMAGE_VERSION};

    assert_true(png_image_begin_read_from_memory(&image, bytes, size));
    image.format = PNG_FORMAT_RGB;
    cmb_frame frame = blank_frame((int)image.width, (int)image.height);
    uint8_t *colors = cmb_alloc(frame.pixels.count, 3);

    assert_true(png_image_finish_read(&image, NULL, colors, 0, NULL));
    for (size_t i = 0; i < frame.pixels.count; i++)
        frame.pixels.items[i] = rgb(colors + 3 * i);
    free(colors);
    return frame;
}

typedef struct gif_reader {
    const uint8_t *at, *global;
    cmb_frame screen;
    int delay;
} gif_reader;

static int word(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static gif_reader open_gif(const void *bytes)
{
    const uint8_t *header = bytes;

    assert_memory_equal(header, "GIF89a", 6);
    return (gif_reader){header + 13 + (6 << (header[10] & 7)), header + 13,
                        blank_frame(word(header + 6), word(header + 8)), 0};
}

static void read_blocks(gif_reader *gif, cmb_text *data)
{
    cmb_text_clear(data);
    for (size_t size; (size = *gif->at++) > 0; gif->at += size)
        cmb_text_append(data, gif->at, size);
}

/* LZW. Each entry of the dictionary is a stretch of what has been unpacked already. */
static void unpack(const cmb_text *data, int bits, uint8_t *out)
{
    size_t starts[4096] = {0}, lengths[4096] = {0}, done = 0, previous = 0, bit = 0;
    int clear = 1 << bits, next = clear + 2, width = bits + 1;

    for (;;) {
        int code = 0;

        for (int i = 0; i < width; i++, bit++)
            code |= ((uint8_t)data->items[bit / 8] >> bit % 8 & 1) << i;
        if (code == clear + 1)
            return;
        if (code == clear) {
            next = clear + 2;
            width = bits + 1;
            previous = 0;
            continue;
        }
        if (previous && next < 4096) {
            starts[next] = done - previous;
            lengths[next++] = previous + 1;
            width += next == 1 << width && width < 12;
        }
        previous = code < clear ? 1 : lengths[code];
        for (size_t i = 0; i < previous; i++)
            out[done++] = code < clear ? (uint8_t)code : out[starts[code] + i];
    }
}

/* Paints the next frame on the screen. False at the end. */
static bool next_gif_frame(gif_reader *gif)
{
    cmb_text data = {0};
    int transparent = -1;

    while (*gif->at == '!') {
        if (gif->at[1] == 0xF9) {
            transparent = gif->at[3] & 1 ? gif->at[6] : -1;
            gif->delay = word(gif->at + 4);
        }
        gif->at += 2;
        read_blocks(gif, &data);
    }
    bool found = *gif->at == ',';

    if (found) {
        const uint8_t *head = gif->at + 1, *colors = head[8] & 0x80 ? head + 9 : gif->global;
        int left = word(head), top = word(head + 2), width = word(head + 4), height = word(head + 6);
        uint8_t *numbers = cmb_alloc((size_t)width, (size_t)height);

        gif->at = head + 9 + (head[8] & 0x80 ? 6 << (head[8] & 7) : 0);
        int bits = *gif->at++;

        read_blocks(gif, &data);
        unpack(&data, bits, numbers);
        for (int i = 0; i < width * height; i++) {
            if (numbers[i] != transparent)
                gif->screen.pixels.items[(top + i / width) * gif->screen.width + left + i % width] =
                    rgb(colors + (size_t)3 * numbers[i]);
        }
        free(numbers);
    }
    cmb_text_free(&data);
    return found;
}

/* Each colour channel may be off by `tolerance`. */
static void expect_scaled(const cmb_frame *picture, const cmb_frame *frame, int scale, int tolerance)
{
    assert_int_equal(picture->width, frame->width * scale);
    assert_int_equal(picture->height, frame->height * scale);
    for (int i = 0; i < 3 * picture->width * picture->height; i++) {
        int x = i / 3 % picture->width, y = i / 3 / picture->width, shift = i % 3 * 8;
        uint32_t got = pixel(picture, x, y), want = pixel(frame, x / scale, y / scale);

        if (abs((int)(got >> shift & 0xFF) - (int)(want >> shift & 0xFF)) > tolerance)
            fail_msg("pixel %d,%d is %06X, not %06X", x, y, got, want);
    }
}

static cmb_frame noise(uint64_t seed, uint64_t colors)
{
    cmb_frame frame = blank_frame(37, 29);

    for (size_t i = 0; i < frame.pixels.count; i++)
        frame.pixels.items[i] = cmb_hash_mix(cmb_hash_mix(seed << 32 | i) % colors) & WHITE;
    return frame;
}

static const uint64_t color_counts[] = {1, 2, 2, 3, 16, 17, 255, 256, 100000, 2};

static void png_is_exact_for_any_number_of_colors(void **state)
{
    (void)state;
    for (size_t i = 0; i < CMB_COUNT(color_counts); i++) {
        cmb_frame frame = noise(i, color_counts[i]), picture;
        int scale = 1 + (int)i % 3;
        char *bytes;
        size_t size;
        FILE *stream = open_memstream(&bytes, &size);

        assert_true(cmb_png_write(stream, &frame, scale, NULL));
        fclose(stream);
        picture = read_png(bytes, size);
        expect_scaled(&picture, &frame, scale, 0);
        cmb_frame_free(&picture);
        cmb_frame_free(&frame);
        free(bytes);
    }
}

static void gif_is_exact_up_to_255_colors_and_close_beyond(void **state)
{
    cmb_frame frames[CMB_COUNT(color_counts)];
    cmb_palette palette = {.state_count = 2, .states = {cmb_hash_mix(0) & WHITE, cmb_hash_mix(1) & WHITE}};
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    cmb_gif *gif = cmb_gif_begin(stream, &palette, 2, 25);

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(frames); i++) {
        frames[i] = noise(i, color_counts[i]);
        assert_true(cmb_gif_add(gif, &frames[i], NULL));
    }
    assert_true(cmb_gif_end(gif, NULL));
    fclose(stream);
    gif_reader reader = open_gif(bytes);

    for (size_t i = 0; i < CMB_COUNT(frames); i++) {
        assert_true(next_gif_frame(&reader));
        assert_int_equal(reader.delay, 4);
        expect_scaled(&reader.screen, &frames[i], 2, color_counts[i] > 255 ? 32 : 0);
        cmb_frame_free(&frames[i]);
    }
    assert_false(next_gif_frame(&reader));
    cmb_frame_free(&reader.screen);
    free(bytes);
}

static void expect_board(const cmb_frame *picture, cmb_sim *sim, cmb_rect area, int scale)
{
    cmb_frame frame = blank_frame((int)area.width, (int)area.height);
    uint8_t *cells = cmb_alloc(frame.pixels.count, 1);

    cmb_sim_read_cells(sim, CMB_VIEW_SHOWN, area, cells);
    for (size_t i = 0; i < frame.pixels.count; i++)
        frame.pixels.items[i] = cells[i] ? WHITE : BLACK;
    expect_scaled(picture, &frame, scale, 0);
    cmb_frame_free(&frame);
    free(cells);
}

static void a_recording_has_every_nth_generation_and_the_last(void **state)
{
    char path[] = "/tmp/combsim-gif-XXXXXX";
    cmb_recorder_options options = {.palette = "000,fff", .area = {2, 1, 11, 8}, .scale = 3, .every = 3};
    cmb_sim *sim = OPEN_SIM("circuit", "life", "grid", "15x10", "soup", "0.4");
    cmb_sim *twin = OPEN_SIM("circuit", "life", "grid", "15x10", "soup", "0.4");
    static const int generations[] = {0, 3, 6, 7};
    cmb_diags diags = {0};
    char bytes[1 << 16];

    (void)state;
    close(mkstemp(path));
    cmb_recorder *recorder = cmb_recorder_start(sim, CMB_GIF, path, &options, &diags);

    expect_ok(recorder != NULL, &diags);
    run_ticks(sim, 6);
    run_ticks(sim, 8);
    expect_ok(cmb_recorder_finish(recorder, &diags), &diags);
    cmb_recorder_free(recorder);
    FILE *file = fopen(path, "rb");

    assert_in_range(fread(bytes, 1, sizeof bytes, file), 1, sizeof bytes - 1);
    fclose(file);
    unlink(path);
    gif_reader reader = open_gif(bytes);

    for (size_t i = 0; i < CMB_COUNT(generations); i++) {
        run_ticks(twin, (int64_t)2 * generations[i] - twin->tick);
        assert_true(next_gif_frame(&reader));
        expect_board(&reader.screen, twin, options.area, 3);
    }
    assert_false(next_gif_frame(&reader));
    cmb_frame_free(&reader.screen);
    cmb_sim_free(sim);
    cmb_sim_free(twin);
}

static void shrinking_keeps_a_lone_cell_and_shows_fullness(void **state)
{
    cmb_sim *sim = OPEN_SIM("circuit", "life", "grid", "25x10");
    cmb_board board = {0};

    (void)state;
    for (int i = 0; i < 100; i++)
        cmb_board_set(&board, i % 10, i / 10, 1);
    cmb_board_set(&board, 24, 9, 1);
    assert_true(cmb_sim_load(sim, &board, NULL));
    cmb_frame frame = sample(sim, "000,fff", 10);

    assert_int_equal(frame.width, 3);
    assert_int_equal(frame.height, 1);
    assert_int_equal(pixel(&frame, 0, 0), WHITE);
    assert_int_equal(pixel(&frame, 1, 0), BLACK);
    assert_in_range(pixel(&frame, 2, 0), 0x404040, 0x808080);
    cmb_frame_free(&frame);
    cmb_board_free(&board);
    cmb_sim_free(sim);
}

static void the_ant_is_shown_on_its_trail(void **state)
{
    cmb_sim *sim = OPEN_SIM("rule", "ant:RLR", "grid", "7x7");

    (void)state;
    /* It turns right on each fresh tile: east, then south. */
    run_ticks(sim, (int64_t)2 * sim->world.circuit->cell.period);
    cmb_frame frame = sample(sim, "000,00f,0f0", 1), small = sample(sim, "000,00f,0f0", 7);

    assert_int_equal(pixel(&frame, 3, 3), 0x0000FF);
    assert_int_equal(pixel(&frame, 4, 3), 0x0000FF);
    assert_int_equal(pixel(&frame, 3, 4), BLACK);
    assert_int_equal(pixel(&frame, 4, 4) >> 16, 0xFF);
    assert_int_equal(pixel(&small, 0, 0), pixel(&frame, 4, 4));
    cmb_frame_free(&frame);
    cmb_frame_free(&small);
    cmb_sim_free(sim);
}

static void lamps_have_their_colors_and_places(void **state)
{
    cmb_sim *sim = start_sim(parse_netlist("wire a, b\n"
                                           "constant A = 1, W = 0x123456, signal-green = 1 out a\n"
                                           "constant A = 1, W = 0x654321 out b\n"
                                           "lamp A > 0 in a at -1.5, -0.5\n"
                                           "lamp A > 0 colors in a at -0.5, -0.5\n"
                                           "lamp A > 0 colors packed W in a at 0.5, -0.5\n"
                                           "lamp A > 0 colors packed W in b at -1.5, 0.5\n"
                                           "lamp A > 0 color 0xFF8000 in b at -0.5, 0.5\n"
                                           "lamp A > 1 colors in a at 0.5, 0.5\n"),
                             ONE_TILE, "auto");
    static const uint32_t want[] = {0xEEEEEE, 0x00FF00, 0x123456, 0x654321, 0xFF8000, 0x111111};

    (void)state;
    run_ticks(sim, 2);
    cmb_frame frame = sample(sim, "111,eee", 1);

    assert_int_equal(frame.width, 3);
    assert_int_equal(frame.height, 2);
    assert_memory_equal(frame.pixels.items, want, sizeof want);
    cmb_frame_free(&frame);
    cmb_sim_free(sim);
}

static void every_state_has_a_color_of_its_own(void **state)
{
    static const cmb_cell cells[] = {
        {.rule = "WireWorld", .fields = {{.states = 4}}},
        {.rule = "B2/S/C3", .fields = {{.states = 3}}},
        {.rule = "B2/S/C48", .fields = {{.states = 48}}},
        {.fields = {{.states = 256}}},
    };
    static const char *const choices[] = {"dark", "light", "#000, #f00, #0000ff"};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(cells) * CMB_COUNT(choices); i++) {
        cmb_palette palette;

        assert_true(
            cmb_palette_choose(&palette, choices[i / CMB_COUNT(cells)], &cells[i % CMB_COUNT(cells)], NULL));
        for (int a = 0; a < palette.state_count; a++) {
            for (int b = 0; b < a; b++)
                assert_int_not_equal(palette.states[a], palette.states[b]);
        }
    }
}

static void a_cells_own_colors_give_way_to_a_chosen_palette(void **state)
{
    cmb_sim *sim = OPEN_SIM("rule", "examples/rules/Rule110.rule", "pattern", "blinker", "grid", "3x3");
    cmb_frame own = sample(sim, NULL, 1), chosen = sample(sim, "light", 1);

    (void)state;
    assert_int_equal(pixel(&own, 0, 0), 0xFAF6EB);
    assert_int_equal(pixel(&own, 1, 1), 0x282C46);
    assert_int_equal(pixel(&chosen, 1, 1), BLACK);
    cmb_frame_free(&own);
    cmb_frame_free(&chosen);
    cmb_sim_free(sim);
}

static void a_hexagon_touches_its_six_neighbours(void **state)
{
    cmb_frame cells = blank_frame(3, 3), picture = {0};
    bool touches[10] = {false};

    (void)state;
    for (uint32_t i = 0; i < 9; i++)
        cells.pixels.items[i] = i + 1;
    cmb_draw_hexagons(&picture, &cells, 7, 0);
    for (int y = 1; y + 1 < picture.height; y++) {
        for (int x = 1; x + 1 < picture.width; x++) {
            for (int around = 0; around < 9 && pixel(&picture, x, y) == 5; around++)
                touches[pixel(&picture, x + around % 3 - 1, y + around / 3 - 1)] = true;
        }
    }
    /* No floor, north-east or south-west. */
    assert_memory_equal(touches, ((bool[]){0, 1, 1, 0, 1, 1, 1, 0, 1, 1}), sizeof touches);
    cmb_frame_free(&cells);
    cmb_frame_free(&picture);
}

static void large_hexagons_never_touch(void **state)
{
    cmb_frame cells = blank_frame(3, 3), picture = {0};

    (void)state;
    for (uint32_t i = 0; i < 9; i++)
        cells.pixels.items[i] = i + 1;
    for (int scale = 8; scale < 12; scale++) {
        cmb_draw_hexagons(&picture, &cells, scale, 0);
        for (int y = 0; y < picture.height; y++) {
            for (int x = 1; x < picture.width; x++) {
                uint32_t left = pixel(&picture, x - 1, y), right = pixel(&picture, x, y);

                assert_true(left == right || !left || !right);
            }
        }
    }
    cmb_frame_free(&cells);
    cmb_frame_free(&picture);
}

static void the_ant_shows_on_a_red_tile(void **state)
{
    cmb_frame cells = blank_frame(2, 1), picture = {0};
    cmb_palette palette;

    (void)state;
    assert_true(cmb_palette_choose(&palette, "000,ff2d2d", &(cmb_cell){.fields = {{.states = 2}}}, NULL));
    assert_true((palette.ant & 0xFF) > 0xC0 || (palette.ant >> 8 & 0xFF) > 0xC0);
    cells.pixels.items[0] = palette.states[1];
    cells.pixels.items[1] = palette.ant;
    cmb_draw_marked_squares(&picture, &cells, 8, palette.ant);
    assert_memory_equal(&picture.pixels.items[4 * 16 + 7],
                        ((uint32_t[]){0xFF2D2D, BLACK, WHITE, palette.ant}), 4 * sizeof(uint32_t));
    cmb_frame_free(&cells);
    cmb_frame_free(&picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_is_exact_for_any_number_of_colors),
        cmocka_unit_test(gif_is_exact_up_to_255_colors_and_close_beyond),
        cmocka_unit_test(a_recording_has_every_nth_generation_and_the_last),
        cmocka_unit_test(shrinking_keeps_a_lone_cell_and_shows_fullness),
        cmocka_unit_test(the_ant_is_shown_on_its_trail),
        cmocka_unit_test(lamps_have_their_colors_and_places),
        cmocka_unit_test(every_state_has_a_color_of_its_own),
        cmocka_unit_test(a_cells_own_colors_give_way_to_a_chosen_palette),
        cmocka_unit_test(a_hexagon_touches_its_six_neighbours),
        cmocka_unit_test(large_hexagons_never_touch),
        cmocka_unit_test(the_ant_shows_on_a_red_tile),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
