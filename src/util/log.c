#include "util/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/utf8.h"

void log_message(logger *logger, log_level level, const char *format, ...)
{
    log_entry *entry = &logger->entries[logger->count++ % LOG_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry->text, sizeof entry->text, format, arguments);
    va_end(arguments);
    geli_make_printable(entry->text);
    entry->level = level;
    entry->time = seconds_now();
    if (level < LOG_INFO || (level == LOG_INFO && !isatty(STDERR_FILENO)))
        return;
    const char *prefix = level == LOG_WARNING ? "gelatin: warning: "
                         : level == LOG_HINT  ? "gelatin: hint: "
                                              : "gelatin: ";
    progress_line_print(&logger->progress, prefix, entry->text);
}

const log_entry *log_recent(const logger *logger, uint64_t age)
{
    return age < logger->count && age < LOG_CAPACITY ? &logger->entries[(logger->count - 1 - age) % LOG_CAPACITY]
                                                     : NULL;
}
