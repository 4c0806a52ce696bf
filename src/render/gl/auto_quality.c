#include "render/gl/auto_quality.h"

/* Drawing may take this much of a 60 Hz frame; the simulation needs the rest. */
#define BUDGET_SECONDS 0.013

/* The next quality up is tried only with this much room: medium costs several times low, and high under twice medium.
 */
#define ROOM_AT_LOW 0.004
#define ROOM_AT_MEDIUM 0.008

/* The first frames at a quality compile its shaders. */
#define SETTLING_FRAMES 2
#define SLOW_FRAMES 6
#define FAST_FRAMES 4

governor governor_start(void)
{
    return (governor){.quality = QUALITY_LOW, .ceiling = QUALITY_HIGH};
}

void governor_report(governor *governor, double seconds)
{
    if (governor->frames < SETTLING_FRAMES) {
        governor->frames++;
        return;
    }
    governor->slow = seconds > BUDGET_SECONDS ? governor->slow + 1 : 0;
    governor->fast =
        seconds < (governor->quality == QUALITY_LOW ? ROOM_AT_LOW : ROOM_AT_MEDIUM) ? governor->fast + 1 : 0;
    if (governor->slow >= SLOW_FRAMES && governor->quality > QUALITY_LOW)
        *governor = (struct governor){.quality = governor->quality - 1, .ceiling = governor->quality - 1};
    else if (governor->fast >= FAST_FRAMES && governor->quality < governor->ceiling)
        *governor = (struct governor){.quality = governor->quality + 1, .ceiling = governor->ceiling};
}
