/* The options that say what a picture shows, and which pictures to write. */
#ifndef COMBSIM_PICTURES_H
#define COMBSIM_PICTURES_H

#include "cli/session.h"
#include "view/recorder.h"

/* Rows for a command's table of options. */
/* clang-format off */
#define CLI_VIEW_OPTIONS                                                                       \
    {"show", "board|lamps", "what pictures show (a cell's board, any other circuit's lamps)"}, \
    {"window", "X,Y,WxH", "the part to show or print, from its top left cell (all)"},          \
    {"palette", "COLOURS", "dark, light, or a colour a state, such as 000000,ff8800 (dark)"}

#define CLI_PICTURE_OPTIONS                                                                    \
    {"png", "FILE", "write the last frame"},                                                   \
    {"gif", "FILE", "write an animation"},                                                     \
    {"html", "FILE", "write the animation as one page with a player"},                         \
    {"scale", "N|1/N", "N pixels a cell, or N cells a pixel (to fit a screen)"},               \
    {"every", "N", "a frame every N generations, or ticks if there are none (1)"},             \
    {"fps", "N", "frames a second, up to 50 (20)"},                                            \
    CLI_VIEW_OPTIONS
/* clang-format on */

/* Reads those of the options above that were given. */
bool cli_read_pictures(cli_args *args, cmb_recorder_options *options);
/* Like cli_session_run(), and writes the pictures that the options ask for, even of an interrupted run. */
cmb_outcome cli_session_record(cli_session *session, cli_args *args, int64_t ticks);
/* Whether one of them goes to standard output. */
bool cli_picture_takes_stdout(const cli_args *args);

#endif
