#include "app/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/utf8.h"

void voice_progress(voice *voice, const char *line)
{
    if (line || voice->progress_shown)
        fprintf(stderr, "\r%s\033[K", line ? line : "");
    voice->progress_shown = line != NULL;
}

void say(voice *voice, tone tone, const char *format, ...)
{
    remark *made = &voice->remarks[voice->count++ % VOICE_LINES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made->text, sizeof made->text, format, arguments);
    va_end(arguments);
    geli_make_printable(made->text);
    made->tone = tone;
    made->time = seconds_now();
    if (tone < TONE_NEWS || (tone == TONE_NEWS && !isatty(STDERR_FILENO)))
        return;
    voice_progress(voice, NULL);
    fprintf(stderr, "gelatin: %s%s\n",
            tone == TONE_WARNING ? "warning: "
            : tone == TONE_HINT  ? "hint: "
                                 : "",
            made->text);
}

const remark *voice_recall(const voice *voice, uint64_t age)
{
    return age < voice->count && age < VOICE_LINES ? &voice->remarks[(voice->count - 1 - age) % VOICE_LINES] : NULL;
}
