// What the lights see of one drawable, for shadows.glsl. Each instance is drawn into one of 3 by 3 tiles, and keeps the
// highest surface or the lowest.

uniform vec4 caster; // x: its number, from 1; y: the middle height of the scene; z: one over the scene's height

#ifdef VERTEX
// Two for each tile. The first has the light's run for each unit of rise, and the corner of the grid. The second has
// texels a metre, columns, rows, and -1 to keep the highest or 1 the lowest.
uniform vec4 tiles[18];

layout(location = 0) in vec3 position;
out float height;

void main()
{
    vec4 place = tiles[2 * gl_InstanceID], extent = tiles[2 * gl_InstanceID + 1];
    vec2 texel = (position.xz - position.y * place.xy - place.zw) * extent.x;
    gl_ClipDistance[0] = texel.x;
    gl_ClipDistance[1] = texel.y;
    gl_ClipDistance[2] = extent.y - texel.x;
    gl_ClipDistance[3] = extent.z - texel.y;
    vec2 tile = vec2(gl_InstanceID % 3, gl_InstanceID / 3) + texel / float(MAX_SHADOW_SIDE);
    gl_Position = vec4(tile / 1.5 - 1.0, extent.w * (position.y - caster.y) * caster.z, 1.0);
    height = position.y;
}
#endif

#ifdef FRAGMENT
in float height;
out vec2 surface;

void main()
{
    surface = vec2(height, caster.x);
}
#endif
