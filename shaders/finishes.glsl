// What looks alike at every quality: a roller's sectors, cotton, silk, foil, and the room that foil and glass mirror.
// Comes after surface.glsl, and before faces.glsl and quick.glsl.

#if defined(SECTORS) || defined(THREADS) || defined(SILK) || defined(FOIL) || defined(GLASS)
#define FINISHED
VARYING vec3 rest_point; // 0 to 1 along the longest side
VARYING vec3 seen_point; // from the eye
#endif

#ifdef SILK
VARYING vec3 thread_direction;
#endif

#ifdef VERTEX
layout(location = 5) in vec3 tangent;

void place_finish()
{
#ifdef SILK
    thread_direction = tangent;
#endif
#ifdef FINISHED
    rest_point = (rest_position + rest_map.xyz) * rest_map.w;
    seen_point = position - eye.xyz;
#endif
}
#endif

#if defined(FRAGMENT) && defined(FINISHED)
uniform vec4 seam; // the plane of foil's seam in rest_point's space: its normal, and its distance from the origin

// From a colour in frame_block to linear light. Low quality cannot afford the true curve.
#if QUALITY == LOW
#define LINEAR(color) ((color) * (color))
#else
#define LINEAR(color) (color)
#endif

// Undoes to_rig.
vec3 from_rig(vec3 d)
{
    return vec3(rig.x * d.x + rig.y * d.z, d.y, rig.x * d.z - rig.y * d.x);
}

const mat3 ODD_TURN = mat3(0.00, 0.80, 0.60, -0.80, 0.36, -0.48, -0.60, -0.48, 0.64);

// Smooth, irregular waves from -1 to 1.
vec3 swell(vec3 p)
{
    return sin(ODD_TURN * p + 1.1 * sin(p.yzx * 0.71 + 0.9));
}

// What a mirror sees. A metal shows its shape only where this changes, so the room has white cards with darkness
// between them, and no part of it is evenly lit.
vec3 mirrored_studio(vec3 position, vec3 ray, float blur)
{
    vec3 d = to_rig(ray);
    float soft = 0.015 + blur;
    vec3 paper = 0.35 + 0.8 * LINEAR(backdrop.rgb);
    float uneven = 0.5 + 0.5 * sin(8.0 * d.x + 3.5 * d.z + 4.0) * saturate(1.6 - 3.0 * blur);
    vec3 wall = paper * smoothstep(0.3, 1.0, -d.z) * (1.0 - smoothstep(0.0, 0.95, d.y)) * (0.55 + 0.55 * uneven);
    wall += 0.01 + (0.1 + 0.55 * d.y * d.y + 0.25 * d.x * d.x) * uneven * uneven;
    wall += 1.9 * softbox(d, normalize(vec3(0.45, 0.36, 0.8)), vec2(0.33, 0.36), soft);
    wall += softbox(d, normalize(vec3(-0.22, 0.2, 0.95)), vec2(0.13, 0.26), soft);
    wall += 1.5 * softbox(d, normalize(vec3(-0.2, 0.85, 0.45)), vec2(0.5, 0.17), soft);
    wall += 1.3 * softbox(d, normalize(vec3(-0.7, 0.45, -0.55)), vec2(0.16, 0.45), soft);
    wall += 1.1 * softbox(d, normalize(vec3(0.7, 0.4, -0.5)), vec2(0.14, 0.4), soft);
    wall += 0.08 * lamps(d, blur);

    vec2 point = position.xz - ray.xz * (max(position.y, 0.0) / min(ray.y, -0.01));
    vec3 lighting = mix(vec3(1.0), floor_lighting(point), pool.w);
    vec3 ground = (0.3 + 0.75 * LINEAR(pool.rgb)) * LINEAR(lighting) * (1.0 - 0.6 * uneven);
    ground *= mix(0.3 + 0.7 * smoothstep(0.0, 0.6, -d.y), 1.0, saturate(-d.z));
    return mix(wall, ground, smoothstep(-soft, soft, -0.14 - d.y));
}

#ifdef SECTORS
// Ten sectors about z, in two tones, round a plain hub. In sRGB.
vec3 sectored(vec3 paint)
{
    vec2 point = 2.0 * rest_point.xy - 1.0;
    vec2 square = point * point;
    // The sine of five times the angle, times a power of the radius.
    float wave = point.y * (5.0 * square.x * (square.x - 2.0 * square.y) + square.y * square.y);
    float from_hub = length(point) - 0.24;
    float marked = saturate(0.5 + wave / (fwidth(wave) + 1e-9)) * saturate(0.5 + from_hub / (fwidth(from_hub) + 1e-9));
    // A dark colour is lightened as well, or its sectors would not show.
    return mix(paint + 0.1 * (1.0 - smoothstep(0.0, 0.6, peak(paint))), 0.9 * paint, marked);
}
#endif

#ifdef THREADS
vec3 hash(vec3 p)
{
    p = fract(p * 0.1031);
    p *= p + 33.33;
    return fract(p * (p + p));
}

// Threads that are each a little thicker or thinner, and swell along their length. They fade before they can shimmer.
vec3 yarn(float count)
{
    vec3 thread = rest_point * count;
    vec3 which = floor(thread), across = fract(thread);
    vec3 seed = 40.0 * hash(which + vec3(0.0, 311.0, 719.0));
    vec3 along = 0.11 * (thread.yzx + thread.zxy);
    vec3 slub = sin(seed + along) + 0.7 * sin(2.7 * seed + 2.3 * along);
    return slub * 4.0 * across * (1.0 - across) * clamp(1.7 - 2.0 * fwidth(thread), 0.0, 1.0);
}

// A plain weave, in sRGB.
vec3 threaded(vec3 dye)
{
    vec3 facing = normalize(cross(dFdx(rest_point), dFdy(rest_point)) + 1e-16);
    float relief = dot(yarn(310.0) + 0.55 * yarn(130.0), 1.0 - facing * facing);
    return max(dye + relief * (0.014 + 0.016 * dye), 0.0);
}
#endif

#ifdef SILK
// An anisotropic GGX distribution that peaks at 1. `frame` is the thread, the way across it, and the normal.
float lustre(mat3 frame, vec3 ray, vec3 light, float roughness)
{
    vec3 halfway = normalize(light - ray) * frame / vec3(roughness, SILK_ANISOTROPY * roughness, 1.0);
    float spread = dot(halfway, halfway);
    return saturate(0.25 + 1.5 * dot(frame[2], light)) / (spread * spread);
}

// Satin. Its threads mirror light into a band across them, and most of that has been through the dye, so folds run from
// deep to bright. Directions are in the scene's space; `key` and `sky` are how much of each reaches the point.
vec3 silk(vec3 dye, vec3 normal, vec3 ray, float key, float sky)
{
    normal = to_rig(normal);
    ray = to_rig(ray);
    vec3 across = cross(normal, to_rig(thread_direction));
    // Where the threads meet at a pole they have no direction, and less lustre.
    float ordered = smoothstep(0.0, 0.5, length(across));
    across = normalize(across + 1e-6);
    // Silk never lies quite flat, and the least ripple shows.
    vec2 ripple = 0.05 * ordered * swell(rest_point * 11.0).xy;
    normal = normalize(normal + ripple.x * across + ripple.y * cross(across, normal));
    vec3 along = normalize(cross(across, normal));
    mat3 frame = mat3(along, cross(normal, along), normal);

    float shine = lustre(frame, ray, KEY, gloss.x) * key + 0.8 * lustre(frame, ray, LAMP, gloss.x) * sky;
    shine += 0.55 * lustre(frame, ray, normalize(vec3(0.8, 0.45, 0.3)), gloss.x) * sky;
    shine += 0.45 * lustre(frame, ray, RIM, gloss.x) * sky;
    shine *= gloss.y * mix(0.5, 1.0, ordered);
    float grazing = 1.0 - abs(dot(normal, ray));
    float diffuse = 0.1 + 0.3 * saturate(0.2 + 0.8 * dot(normal, KEY)) * key + (0.2 + 0.07 * normal.y) * sky;
    vec3 deep = dye * mix(vec3(1.0), dye / (peak(dye) + 1e-4), 0.4);
    vec3 glow = mix(dye, sqrt(dye), 0.4);
    vec3 lit = deep * diffuse + glow * (shine + gloss.w * grazing * grazing * grazing * sky);
    // A pale dye is shown darker, or its highlights would have no room above it.
    return lit / (1.0 + 0.55 * dot(dye, vec3(0.3, 0.6, 0.1))) + 0.11 * shine * shine;
}
#endif

#ifdef FOIL
// Turns a direction in the rest shape as this triangle has turned.
mat3 rest_to_world()
{
    vec3 rest_x = normalize(dFdx(rest_point) + 1e-12), now_x = normalize(dFdx(seen_point));
    vec3 rest_z = normalize(cross(rest_x, dFdy(rest_point)) + 1e-12), now_z = normalize(cross(now_x, dFdy(seen_point)));
    return mat3(now_x, cross(now_z, now_x), now_z) * transpose(mat3(rest_x, cross(rest_z, rest_x), rest_z));
}

// The slope of three sets of creases, with flat facets between them. A crease is kept about a pixel wide.
vec3 creases(vec3 p)
{
    vec3 wave = sin(ODD_TURN * p + 8.8 * abs(fract(0.13 * p.yzx + 0.21 * p.zxy) - 0.5));
    vec3 width = fwidth(wave);
    return clamp(wave / (0.04 + 1.5 * width), -1.0, 1.0) * clamp(1.5 - 1.5 * width, 0.0, 1.0) * ODD_TURN;
}

// The pleats that gather along a balloon's seam, which runs round it where its surface is square to that plane.
vec3 pleats(vec3 rest_normal, float from_seam)
{
    vec3 axis = seam.xyz;
    vec3 stretched = rest_point - 0.93 * axis * dot(rest_point, axis);
    vec3 wave = swell(stretched * 47.0), fine = swell(stretched.yzx * 121.0);
    float fold = wave.x + wave.y + 0.8 * (fine.x + fine.z);
    from_seam = max(0.8 * from_seam, abs(dot(rest_normal, axis)));
    float depth = 1.0 - smoothstep(0.1, 0.62 + 0.2 * wave.z + 0.1 * fine.y, from_seam);
    float width = fwidth(fold);
    return cross(rest_normal, axis) * depth * fold / (abs(fold) + 0.7 + width) * saturate(1.6 - 0.8 * width);
}

// Thin, crinkled metal under a clear film, as of a party balloon. The arguments are as for silk.
vec3 foil(vec3 metal, vec3 normal, vec3 ray, float key, float sky)
{
    mat3 turn = rest_to_world();
    vec3 broad = swell(rest_point * 7.0);
    // It is crumpled in patches and toward the seam, and elsewhere drawn nearly smooth. A flat sheet is all seam.
    float from_seam = abs(dot(rest_point, seam.xyz) - seam.w) / (seam.w + 1e-3);
    float crumpled = smoothstep(-0.2, 1.1, broad.x * broad.y + 0.5 * broad.z);
    crumpled += 1.0 - smoothstep(0.1, 0.8, from_seam);
    vec3 slope = 0.014 * broad + (0.016 + 0.02 * crumpled) * creases(rest_point * 19.0 + broad);
    slope += (0.005 + 0.035 * crumpled) * creases(rest_point.zxy * 53.0 + broad).yzx;
    slope += 0.55 * pleats(normal * turn, from_seam);
    float blur = gloss.x + min(0.7 * length(fwidth(normal)) + 0.25 * length(fwidth(slope)), 0.4);
    slope = turn * slope;
    normal = normalize(normal + slope - normal * dot(slope, normal));

    vec3 seen = mirrored_studio(eye.xyz + seen_point, reflect(ray, normal), blur);
    seen = seen * (0.3 + 0.7 * sky) + 0.03 + 0.08 * saturate(dot(to_rig(normal), KEY)) * key;
    // Where little else is to be seen, as in a fold, the foil sees itself and takes its colour twice.
    float dim = saturate(1.0 - 1.5 * seen.g);
    vec3 reflectance = metal * mix(vec3(1.0), metal / (peak(metal) + 1e-4), 0.5 * dim);
    float film = 0.015 + 0.35 * fresnel(min(abs(dot(normal, ray)), 1.0));
    return mix(reflectance, vec3(1.0), film) * seen + 0.05 * max(seen - 0.8, 0.0);
}
#endif
#endif

#ifdef FRAGMENT
// In sRGB.
vec3 patterned(vec3 albedo)
{
#ifdef SECTORS
    albedo = sectored(albedo);
#endif
#ifdef THREADS
    albedo = threaded(albedo);
#endif
#ifdef WEAVE
    albedo = woven(albedo);
#endif
    return albedo;
}
#endif
