/* Reads the picture options, and records a run by them. */
#include "cli/pictures.h"

#include <string.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/output.h"

/* Takes "X,Y,WxH" and "X,Y,W,H". */
static bool read_window(cli_args *args, cmb_rect *area)
{
    const char *text = cli_value(args, "window");
    const char *comma = text ? strchr(text, ',') : NULL;
    int64_t at[2], size[2];

    if (!text)
        return true;
    comma = comma ? strchr(comma + 1, ',') : NULL;
    if (!comma)
        return cmb_fail(&args->diags, "--window: expected X,Y,WxH such as 0,0,80x50, not '%s'", text);
    char *corner = cmb_strndup(text, (size_t)(comma - text));
    bool ok =
        cmb_parse_integer_pair("--window's corner", corner, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE, at,
                               &args->diags) &&
        cmb_parse_integer_pair("--window's size", comma + 1, 1, CMB_LIMIT_COORDINATE, size, &args->diags);

    if (ok)
        *area = (cmb_rect){at[0], at[1], size[0], size[1]};
    free(corner);
    return ok;
}

static bool read_scale(cli_args *args, cmb_recorder_options *options)
{
    const char *text = cli_value(args, "scale");
    int64_t scale = 0;

    if (text && strncmp(text, "1/", 2) == 0)
        return cmb_parse_integer("--scale 1/N", text + 2, 1, CMB_LIMIT_COORDINATE, &options->shrink,
                                 &args->diags);
    if (!cli_integer(args, "scale", 1, CMB_LIMIT_PICTURE_SIDE, &scale))
        return false;
    options->scale = (int)scale;
    return true;
}

bool cli_read_pictures(cli_args *args, cmb_recorder_options *options)
{
    static const char *const subjects[] = {"board", "lamps", NULL};
    int subject = -1;
    int64_t fps = 0;

    *options = (cmb_recorder_options){
        .gif = cli_value(args, "gif"),
        .png = cli_value(args, "png"),
        .html = cli_value(args, "html"),
        .palette = cli_value(args, "palette"),
    };
    if (!cli_choice(args, "show", subjects, &subject) || !read_window(args, &options->area) ||
        !read_scale(args, options) || !cli_integer(args, "every", 1, CMB_LIMIT_TICK, &options->every) ||
        !cli_integer(args, "fps", 1, CMB_MOST_FPS, &fps))
        return false;
    options->fps = (int)fps;
    if (subject >= 0)
        options->subject = subject == 0 ? CMB_SUBJECT_BOARD : CMB_SUBJECT_LAMPS;
    return true;
}

cmb_outcome cli_session_record(cli_session *session, cli_args *args, int64_t ticks)
{
    cmb_recorder_options options;

    if (!cli_read_pictures(args, &options))
        return CMB_FAILED;
    if (!options.gif && !options.png && !options.html)
        return cli_session_run(session, args, ticks);
    cmb_recorder *recorder = cmb_recorder_start(session->sim, &options, &args->diags);
    cmb_outcome outcome = recorder ? cli_session_run(session, args, ticks) : CMB_FAILED;

    if (outcome != CMB_FAILED && !cmb_recorder_finish(recorder, &args->diags))
        outcome = CMB_FAILED;
    cmb_recorder_free(recorder);
    return outcome;
}

bool cli_picture_takes_stdout(const cli_args *args)
{
    static const char *const files[] = {"png", "gif", "html"};

    for (size_t i = 0; i < CMB_COUNT(files); i++) {
        if (cmb_path_is_standard(cli_value(args, files[i])))
            return true;
    }
    return false;
}
