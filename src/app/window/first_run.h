/* Remembers, in a marker file, whether this user has ever pressed a key in the window. Until then it shows a hint. */
#ifndef GELATIN_APP_WINDOW_FIRST_RUN_H
#define GELATIN_APP_WINDOW_FIRST_RUN_H

#include <stdbool.h>

bool is_first_run(void);
void end_first_run(void);

#endif
