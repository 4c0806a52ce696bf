/* The layout of a gel_lines. Lines that share no particle have one colour, and eight of those that are about as long
 * make a group, which a kernel walks side by side. */
#ifndef GELATIN_PHYSICS_SHELL_LINES_H
#define GELATIN_PHYSICS_SHELL_LINES_H

#include "physics/simd/kernels.h"

/* The colours' first groups follow this header, then the groups' first blocks, and then the blocks. Each list of firsts
 * ends with the total. */
struct gel_lines {
    uint32_t colour_count, group_count;
    uint32_t max_steps; /* the most blocks in a group */
    size_t blocks_offset;
};

static inline const uint32_t *colour_firsts(const gel_lines *lines)
{
    return (const uint32_t *)(lines + 1);
}

static inline const uint32_t *group_firsts(const gel_lines *lines)
{
    return colour_firsts(lines) + lines->colour_count + 1;
}

#endif
