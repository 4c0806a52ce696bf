// The multisampled G-buffer of src/render/gl/deferred.h. Comes before faces.glsl and classify.glsl.

#ifdef FRAGMENT
// What lighting needs to know of a face at one pixel.
struct surface_sample {
    float distance; // from the eye, in metres
    vec3 normal;    // on the side that is seen
    float bend;     // how far the normal turns across the pixel, up to 0.5
    vec3 albedo;    // sRGB
};

uniform usampler2DMS gbuffer;
uniform sampler2D coverage;
uniform vec4 deferred; // x: the batch's number, 1 to 65,535; y: which of a pixel's surfaces to light

// The normal is folded onto an octahedron, which takes two numbers.
uvec4 pack_sample(surface_sample face)
{
    vec3 n = face.normal / (abs(face.normal.x) + abs(face.normal.y) + abs(face.normal.z));
    vec2 folded = n.y < 0.0 ? (1.0 - abs(n.zx)) * (2.0 * step(0.0, n.xz) - 1.0) : n.xz;
    ivec2 normal = ivec2(folded * 32767.0 + 32768.0);
    ivec3 albedo = ivec3(min(face.albedo, 1.0) * 1023.0 + 0.5);
    return uvec4(floatBitsToInt(face.distance), normal.x | normal.y << 16, albedo.r | albedo.g << 10 | albedo.b << 20,
                 int(deferred.x) << 16 | int(face.bend * 65535.0));
}

vec2 folded_normal(uvec4 bits)
{
    return (vec2(ivec2(bits.y & 65535u, bits.y >> 16)) - 32767.5) * (1.0 / 32767.0);
}

surface_sample unpack_sample(uvec4 bits)
{
    vec2 folded = folded_normal(bits);
    float y = 1.0 - abs(folded.x) - abs(folded.y);
    folded -= max(-y, 0.0) * (2.0 * step(0.0, folded) - 1.0);
    return surface_sample(uintBitsToFloat(bits.x), normalize(vec3(folded.x, y, folded.y)),
                          float(int(bits.w) & 65535) * (1.0 / 65535.0),
                          vec3(ivec3(bits.z, bits.z >> 10, bits.z >> 20) & 1023) * (1.0 / 1023.0));
}

// 0 for none.
int batch_of(uvec4 bits)
{
    return int(bits.w >> 16);
}
#endif
