/* Exported forms of the defaults that the headers hold inline, for callers in other languages. */
#include <gelatin/gelatin.h>

#include "base/versioned.h"

void gel_context_init(gel_context *context, size_t size)
{
    gel_context defaults = gel_default_context();
    geli_fill_def(context, size, &defaults, sizeof defaults);
}

void gel_surface_def_init(gel_surface_def *def, size_t size)
{
    gel_surface_def defaults = gel_default_surface_def();
    geli_fill_def(def, size, &defaults, sizeof defaults);
}

void gel_target_init(gel_target *target, size_t size)
{
    gel_target defaults = gel_default_target();
    geli_fill_def(target, size, &defaults, sizeof defaults);
}

void gel_fields_init(gel_fields *fields, size_t size)
{
    gel_fields defaults = gel_default_fields();
    geli_fill_def(fields, size, &defaults, sizeof defaults);
}

void gel_collider_set_init(gel_collider_set *set, size_t size, const gel_collider *colliders)
{
    gel_collider_set defaults = gel_default_collider_set(colliders);
    geli_fill_def(set, size, &defaults, sizeof defaults);
}

void gel_drawing_init(gel_drawing *drawing, size_t size)
{
    gel_drawing defaults = gel_default_drawing();
    geli_fill_def(drawing, size, &defaults, sizeof defaults);
}

void gel_slice_def_init(gel_slice_def *def, size_t size)
{
    gel_slice_def defaults = gel_default_slice_def();
    geli_fill_def(def, size, &defaults, sizeof defaults);
}

void gel_solid_model_def_init(gel_solid_model_def *def, size_t size)
{
    gel_solid_model_def defaults = gel_default_solid_model_def();
    geli_fill_def(def, size, &defaults, sizeof defaults);
}

void gel_pins_def_init(gel_pins_def *def, size_t size, gel_pin_set set)
{
    gel_pins_def defaults = gel_default_pins_def(set);
    geli_fill_def(def, size, &defaults, sizeof defaults);
}

void gel_obstacle_def_init(gel_obstacle_def *def, size_t size, gel_obstacle_kind kind)
{
    gel_obstacle_def defaults = gel_default_obstacle_def(kind);
    geli_fill_def(def, size, &defaults, sizeof defaults);
}

void gel_finish_maps_init(gel_finish_maps *maps)
{
    *maps = gel_default_finish_maps();
}
