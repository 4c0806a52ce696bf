/* Turns SIGINT, SIGTERM and SIGHUP into a request to finish the outputs and stop. */
#ifndef GELATIN_APP_RUN_SIGNALS_H
#define GELATIN_APP_RUN_SIGNALS_H

void signals_catch(void);

/* The signal that asked the run to stop, or 0. */
int signal_caught(void);

/* Ends the program by that signal. A shell stops its loop for this, and not for an exit status. */
void signal_raise(int number);

#endif
