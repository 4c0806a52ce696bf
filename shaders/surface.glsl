// What faces.glsl and quick.glsl share, and comes before both: a face's inputs, its texture and its pattern.

uniform vec4 tint;     // sRGB, and opacity
uniform vec4 uv_map;   // scale and offset
uniform vec4 rest_map; // takes a rest position to 0 to 1 along the longest side: offset and scale

#if defined(FLAT_UNIFORMS) && defined(FRAGMENT)
in flat_batch { flat vec4 body, gloss, softness; };
#else
uniform vec4 body;     // xyz: its centre; w: its size
uniform vec4 gloss;    // x: roughness; y: specular; z: clearcoat; w: sheen
uniform vec4 softness; // x: wrap; y: transmission; z: 1 to show cloth's check; w: cloudiness
#endif

#if defined(FLAT_UNIFORMS) && defined(VERTEX)
out flat_batch { flat vec4 body, gloss, softness; } batch;

void hand_on_uniforms()
{
    hand_on_frame();
    batch.body = body, batch.gloss = gloss, batch.softness = softness;
}
#endif

#ifdef TEXTURED
VARYING vec2 texel;
#endif
#if defined(GRAIN) || defined(WEAVE)
VARYING vec3 rest;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 rest_position;

void place_vertex()
{
#ifdef TEXTURED
    texel = uv * uv_map.xy + uv_map.zw;
    texel.y = 1.0 - texel.y;
#endif
#if defined(GRAIN) || defined(WEAVE)
    rest = (rest_position + rest_map.xyz) * rest_map.w;
#endif
#ifdef SCENERY
    gl_ClipDistance[0] = pool.w * step(0.0, eye.y) * (position.y + 1e-4 * body.w);
#endif
    gl_Position = project(position);
#ifdef FLAT_UNIFORMS
    hand_on_uniforms();
#endif
}
#endif

#ifdef FRAGMENT
uniform sampler2D picture;

// In sRGB.
vec3 textured()
{
#ifdef TEXTURED
    vec4 sampled = texture(picture, texel);
#if defined(CUT) && defined(FILM)
    if (sampled.a < 0.98)
        discard;
#elif defined(CUT)
    if (sampled.a < 0.5)
        discard;
#endif
    return sampled.rgb;
#else
    return vec3(1.0);
#endif
}

float opacity(float n_dot_v)
{
#ifdef GHOST
    return min(tint.a * (0.45 + 1.6 * (1.0 - n_dot_v) * (1.0 - n_dot_v)), 0.9);
#elif defined(FILM) && !defined(CUT)
    return tint.a * texture(picture, texel).a;
#else
    return tint.a;
#endif
}

#ifdef WEAVE
// A gingham check on the face of cloth that has its default colour. The back of any cloth is paler. In sRGB.
vec3 woven(vec3 dye)
{
    vec3 threads = rest * 7.5;
    vec3 across = dFdx(threads), down = dFdy(threads);
    vec3 stripes = clamp((abs(fract(threads + 0.5) - 0.5) - 0.25) / (abs(across) + abs(down) + 1e-4) + 0.5, 0.0, 1.0);
    // Stripes count only along the axes that the cloth runs in.
    vec3 plane_normal = cross(across, down);
    plane_normal *= plane_normal;
    vec3 runs = clamp(2.0 - 3.0 * plane_normal / (plane_normal.x + plane_normal.y + plane_normal.z + 1e-30), 0.0, 1.0);
    float dyed = dot(stripes, runs) / (runs.x + runs.y + runs.z);
    vec3 face = mix(dye, vec3(0.95, 0.94, 0.91), softness.z * (1.0 - dyed * (1.3 - 0.3 * dyed)));
    return gl_FrontFacing ? face : mix(face, 0.45 + 0.5 * dye, 0.2 + 0.3 * softness.z);
}
#endif
#endif
