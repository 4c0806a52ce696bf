#include "control/timing.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "control/text/scan.h"
#include "util/nearest_word.h"

#define ELLIPSIS "\xe2\x80\xa6"

/* The length of the mark between a span's ends, or 0. A word processor turns dots into an ellipsis. */
static size_t dots_at(const char *at)
{
    return strncmp(at, ELLIPSIS, strlen(ELLIPSIS)) == 0 ? strlen(ELLIPSIS) : at[0] == '.' && at[1] == '.' ? 2 : 0;
}

/* The number is copied out first, since strtod would take the first of two dots. */
bool scan_frames(const char **at, double *frames)
{
    const char *start = scan_blanks(*at);
    size_t word = scan_word_length(start), length = 0;
    while (length < word && start[length] != ':' && !dots_at(start + length))
        length++;
    bool seconds = length && (start[length - 1] == 's' || start[length - 1] == 'S');
    char digits[NUMBER_SIZE];
    const char *number = digits;
    snprintf(digits, sizeof digits, "%.*s", (int)(length - seconds), start);
    if (length >= sizeof digits || !scan_numbers(&number, frames, 1))
        return false;
    if (seconds)
        *frames = round(*frames * GEL_FRAME_RATE);
    *at = start + length;
    return true;
}

bool scan_time(const char **at, int64_t *frame)
{
    double frames = 0;
    if (!scan_frames(at, &frames) || frames < 0 || frames > MAX_FRAME || frames != floor(frames))
        return false;
    *frame = (int64_t)frames;
    return true;
}

static bool parse_easing(const char **at, command *command, gel_error *error)
{
    nearest_word nearest = {.typed = scan_blanks(*at), .length = scan_word_length(scan_blanks(*at))};
    for (int i = 0; easing_names[i]; i++) {
        command->easing = (easing)i;
        if (scan_word(at, easing_names[i]))
            return true;
        nearest_word_consider(&nearest, easing_names[i]);
    }
    set_error(error, GEL_ERROR_ARGUMENT, "there is no easing '%.*s'; ",
              (int)(nearest.length < 40 ? nearest.length : 40), nearest.typed);
    if (nearest.best)
        text_append(error->message, sizeof error->message, "did you mean '%s'?", nearest.best);
    else
        text_append(error->message, sizeof error->message, "choose from linear, in, out and smooth");
    return false;
}

static bool parse_span_end(const char **at, command *command, gel_error *error)
{
    int64_t end = 0;
    if (**at == '.' && (*at)[-1] == '.') /* three dots */
        ++*at;
    if (!scan_time(at, &end) || dots_at(*at))
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "a span needs a frame number up to %d or a time at its end, as in @30..90 or @0.5s..1.5s",
                         MAX_FRAME);
    if (end <= command->frame)
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "a span must end after it begins, and this one runs from frame %" PRId64 " to frame %" PRId64,
                         command->frame, end);
    command->duration = end - command->frame;
    const char *next = scan_blanks(*at);
    if (*next != ':')
        return true;
    *at = next + 1;
    return parse_easing(at, command, error);
}

bool timing_parse(const char **at, command *command, gel_error *error)
{
    if (!scan_time(at, &command->frame) || **at == ':')
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "@ needs a frame number from 0 to %d, a time or a span, as in @30, @0.5s or @30..90",
                         MAX_FRAME);
    const char *next = scan_blanks(*at);
    if (!dots_at(next))
        return true;
    *at = next + dots_at(next);
    return parse_span_end(at, command, error);
}

/* Words such as `off` and `slower` come to a number. The others leave the value to something else. */
static bool is_reachable(const argument *argument, const value *value)
{
    return value->form != VALUE_WORD ||
           (argument->type != ARGUMENT_COLOR && strcmp(argument->words[value->word], "none") != 0 &&
            strcmp(argument->words[value->word], "auto") != 0);
}

bool timing_check_span(const command *command, gel_error *error)
{
    const command_row *row = &command_table[command->id];
    const value *first = &command->values[0];
    if (command_has(command, TRAIT_REBUILDS))
        return set_error(error, GEL_ERROR_ARGUMENT, "%s rebuilds the body, so it cannot ease over a span%s", row->name,
                         command->id == COMMAND_SIZE     ? "; scale can"
                         : command->id == COMMAND_ROTATE ? "; pins rotate can"
                                                         : "");
    if (!argument_eases(&row->arguments[0]) && !argument_eases(&row->arguments[1]))
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "%s cannot ease over a span, as it is not a setting with a number; give it one frame",
                         row->name);
    if (!is_reachable(&row->arguments[0], first))
        return set_error(error, GEL_ERROR_ARGUMENT, "%s needs a value to ease to, which '%s' is not", row->name,
                         row->arguments[0].words[first->word]);
    return true;
}
