/* The inflate command. A solid's cells grow; a shell holds gas, and its edges lengthen. A feedback loop corrects both
 * until the measured volume matches. */
#ifndef GELATIN_WORLD_EFFECTS_INFLATION_H
#define GELATIN_WORLD_EFFECTS_INFLATION_H

#include "world/body/body.h"

/* `puff_growth` multiplies all lengths. */
void geli_plan_inflation(geli_body *body, const gel_context *context, float puff_growth);

/* Lets the gas out, so that it starts again from the volume that the body then has. */
void geli_restart_gas(geli_inflation *inflation);

/* Whether inflation may change the cells' rest shapes in this frame. */
bool geli_inflates_cells(const geli_state *state);

/* What inflation multiplies a cell's lengths by, and the strain that it adds to every cell. */
float geli_cell_growth(const geli_body *body, uint32_t cell);
gel_symmetric geli_rounding_strain(const geli_body *body);

/* Whether it has torn, and its gas has gone. */
bool geli_has_burst(const geli_state *state);

/* Whether its `pressure` acts. */
bool geli_is_pressurised(const geli_state *state);

#endif
