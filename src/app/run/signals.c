#include "app/run/signals.h"

#include <signal.h>
#include <stdatomic.h>

#include "util/text.h"

/* Tools such as timeout send a signal twice, so it takes more than two to exit without finishing the outputs. */
#define SIGNALS_TO_EXIT 4

static atomic_int caught, count;

void signal_raise(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    atomic_store(&caught, number);
    if (atomic_fetch_add(&count, 1) + 1 >= SIGNALS_TO_EXIT)
        signal_raise(number);
}

void signals_catch(void)
{
    static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &before);
        if (stop_signals[i] != SIGHUP || before.sa_handler != SIG_IGN) /* nohup */
            sigaction(stop_signals[i], &action, NULL);
    }
}

int signal_caught(void)
{
    return atomic_load(&caught);
}
