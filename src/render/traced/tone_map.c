#include "render/traced/tone_map.h"

#include "base/vector.h"

#define TONE_KNEE 0.72f
#define HUE_SHIFT 0.6f /* as on film, where amber burns out through yellow and not through pink */

static float roll_off(float value)
{
    float over = max_f(value - TONE_KNEE, 0);
    return value - over * over / (over + 1 - TONE_KNEE);
}

gel_vec3 tone_map(gel_vec3 color)
{
    float peak = vec_peak(color);
    if (peak <= TONE_KNEE)
        return color;
    float top = roll_off(peak), lost = peak - top, cube = lost * lost * lost;
    gel_vec3 same_hue = vec_mix(vec_scale(color, top / peak), vec_all(top), cube / (cube + 0.55f));
    return vec_mix(same_hue, vec(roll_off(color.x), roll_off(color.y), roll_off(color.z)), HUE_SHIFT);
}
