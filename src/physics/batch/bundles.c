/* Finds the constraints that repeat along a run of particles, and orders a grid so that most of its own do. */
#include "physics/batch/bundles.h"

#include <gelatin/physics.h>

enum {
    MAX_TRIED = 8,      /* of the records that start at one particle; a grid has four */
    PANEL_COLUMNS = 128 /* columns of a grid that are ordered together, so that a tile is many rows high */
};

/* The records that start at each particle, as linked lists. */
typedef struct record_lists {
    uint32_t *first, *next;
} record_lists;

static bool can_lead(const geli_records *records, uint32_t item)
{
    for (uint32_t k = 0; k < records->arity; k++) {
        uint32_t particle = field_of(records, item, k);
        if (particle % BLOCK || particle + BLOCK > records->particle_count ||
            particle / TILE != field_of(records, item, 0) / TILE)
            return false;
    }
    return true;
}

/* The record, in no bundle yet, whose particles all come `shift` after the leader's. */
static uint32_t find_shifted_record(const geli_records *records, record_lists lists, const uint32_t *leaders,
                                    uint32_t leader, uint32_t shift)
{
    uint32_t item = lists.first[field_of(records, leader, 0) + shift];
    for (uint32_t tried = 0; item != GEL_NONE && tried < MAX_TRIED; item = lists.next[item], tried++) {
        bool matches = leaders[item] == GEL_NONE;
        for (uint32_t k = 1; k < records->arity; k++)
            matches &= field_of(records, item, k) == field_of(records, leader, k) + shift;
        if (matches)
            return item;
    }
    return GEL_NONE;
}

void geli_find_bundles(const geli_records *records, uint32_t *leaders, uint32_t *scratch)
{
    record_lists lists = {scratch, scratch + records->particle_count};
    memset(lists.first, 0xFF, records->particle_count * sizeof *lists.first);
    for (uint32_t item = 0; item < records->count; item++) {
        leaders[item] = GEL_NONE;
        lists.next[item] = lists.first[field_of(records, item, 0)];
        lists.first[field_of(records, item, 0)] = item;
    }
    for (uint32_t item = 0; item < records->count; item++) {
        uint32_t members[BLOCK] = {item}, found = can_lead(records, item);
        while (found > 0 && found < BLOCK) {
            members[found] = find_shifted_record(records, lists, leaders, item, found);
            found = members[found] == GEL_NONE ? 0 : found + 1;
        }
        for (uint32_t k = 0; k < found; k++)
            leaders[members[k]] = item;
    }
}

/* A panel is cut into eight strips, and a run holds the corresponding point of each strip. Columns that are left over
 * come last. */
void gel_order_grid(uint32_t columns, uint32_t rows, uint32_t *indices)
{
    uint32_t next = 0, strips = columns / BLOCK, panels = (columns + PANEL_COLUMNS - 1) / PANEL_COLUMNS, left = 0;
    for (; panels > 0; panels--) {
        uint32_t width = strips / panels;
        for (size_t row = 0; row < rows; row++)
            for (uint32_t i = 0; i < width * BLOCK; i++)
                indices[row * columns + left + (i % BLOCK * width + i / BLOCK)] = next++;
        left += width * BLOCK;
        strips -= width;
    }
    for (size_t row = 0; row < rows; row++)
        for (uint32_t column = left; column < columns; column++)
            indices[row * columns + column] = next++;
}
