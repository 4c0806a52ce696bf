#include "render/gl/auto_quality.h"

/* Drawing may take this much of a 60 Hz frame; the simulation needs the rest. */
#define BUDGET_SECONDS 0.013

/* The next quality up is tried only if a frame takes less than this: medium costs several times as much as low, and
 * high under twice as much as medium. */
#define STEP_UP_SECONDS_LOW 0.004
#define STEP_UP_SECONDS_MEDIUM 0.008

/* The first frames at a quality compile its shaders. */
#define WARM_UP_FRAMES 2
#define SLOW_FRAMES 6
#define FAST_FRAMES 4

auto_quality auto_quality_start(void)
{
    return (auto_quality){.quality = QUALITY_LOW, .ceiling = QUALITY_HIGH};
}

void auto_quality_report(auto_quality *auto_quality, double seconds)
{
    if (auto_quality->frames < WARM_UP_FRAMES) {
        auto_quality->frames++;
        return;
    }
    auto_quality->slow = seconds > BUDGET_SECONDS ? auto_quality->slow + 1 : 0;
    auto_quality->fast = seconds < (auto_quality->quality == QUALITY_LOW ? STEP_UP_SECONDS_LOW : STEP_UP_SECONDS_MEDIUM)
                             ? auto_quality->fast + 1
                             : 0;
    if (auto_quality->slow >= SLOW_FRAMES && auto_quality->quality > QUALITY_LOW)
        *auto_quality =
            (struct auto_quality){.quality = auto_quality->quality - 1, .ceiling = auto_quality->quality - 1};
    else if (auto_quality->fast >= FAST_FRAMES && auto_quality->quality < auto_quality->ceiling)
        *auto_quality = (struct auto_quality){.quality = auto_quality->quality + 1, .ceiling = auto_quality->ceiling};
}
