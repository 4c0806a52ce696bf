/* Writes the contacts that the narrow phase finds. */
#include "physics/collision/contact.h"

static uint32_t add_feature(const contact_search *search, contact *added, uint32_t count,
                            const contact_feature *feature)
{
    if (!search->dynamic[feature->side])
        return count;
    quad anchor = quad_from(added->anchor);
    for (uint32_t k = 0; k < feature->count; k++) {
        float weight = feature->side == 0 ? feature->weights[k] : -feature->weights[k];
        added->particles[count] = feature->particles[k];
        added->weights[count] = weight;
        if (feature->weights[k] > 0) {
            anchor += search->sides[feature->side].points[feature->particles[k]] * weight;
            count++;
        }
    }
    added->anchor = quad_xyz(anchor);
    return count;
}

static float padding_at(const contact_search *search, const contact_feature *feature)
{
    float padding = 0;
    for (uint32_t k = 0; k < feature->count; k++)
        padding += search->sides[feature->side].rest[feature->particles[k]][3] * feature->weights[k];
    return min_f(padding, search->paddings[feature->side]);
}

void geli_add_contact(contact_search *search, const contact_feature *to, const contact_feature *from, gel_vec3 normal,
                      float distance)
{
    float separation = distance - search->gap - padding_at(search, to) - padding_at(search, from);
    if (vec_is_zero(normal) || !(separation <= search->margin))
        return;
    search->max_depth = max_f(-distance, search->max_depth);
    if (search->count++ >= search->capacity)
        return;
    contact *added = &search->contacts[search->count - 1];
    *added = (contact){.normal = to->side == 0 ? normal : vec_scale(normal, -1), .separation = separation};
    for (uint32_t k = add_feature(search, added, add_feature(search, added, 0, to), from); k < 4; k++) {
        added->particles[k] = added->particles[0];
        added->weights[k] = added->weights[0] * 0;
    }
}

float geli_vertex_range(const contact_search *search)
{
    float spacing = min_f(search->sides[0].header->spacing, search->sides[1].header->spacing);
    bool has_solid = search->sides[0].header->solid || search->sides[1].header->solid;
    return has_solid ? max_f(search->max_distance, min_f(0.3f * spacing, 0.012f * search->size)) : search->max_distance;
}
