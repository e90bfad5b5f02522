/* Records a run as pictures; docs/pictures.md is their manual. */
#ifndef CMB_VIEW_RECORDER_H
#define CMB_VIEW_RECORDER_H

#include "view/frame.h"

/* Browsers slow down a GIF that asks for more. */
enum { CMB_MOST_FPS = 50 };

/* A PNG holds the last frame, and the others an animation. */
typedef enum cmb_picture_format { CMB_PNG, CMB_GIF, CMB_HTML } cmb_picture_format;

/* Zeros are the defaults. */
typedef struct cmb_recorder_options {
    cmb_subject subject;
    const char *palette; /* see cmb_palette_choose() */
    cmb_rect area;       /* cmb_sampler_extent() by default */
    int64_t scale;       /* pixels a cell; or */
    int64_t shrink;      /* cells a pixel. With neither, the picture fits a screen */
    int64_t every;       /* a frame every so many generations, or ticks if there are none */
    int64_t fps;
} cmb_recorder_options;

typedef struct cmb_recorder cmb_recorder;

/* Opens the file, takes the first frame, and observes the simulation, which must outlive the
 * recorder. NULL on failure. */
cmb_recorder *cmb_recorder_start(cmb_sim *sim, cmb_picture_format format, const char *path,
                                 const cmb_recorder_options *options, cmb_diags *diags);
/* Takes the last frame and completes the file. All that may follow is cmb_recorder_free(). */
bool cmb_recorder_finish(cmb_recorder *recorder, cmb_diags *diags);
/* A file that was not finished stays as it was. Takes NULL. */
void cmb_recorder_free(cmb_recorder *recorder);

#endif
