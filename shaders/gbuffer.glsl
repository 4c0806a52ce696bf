// The multisampled G-buffer of src/render/gl/deferred.h. Comes before faces.glsl and classify.glsl.

#ifdef FRAGMENT
// What lighting needs to know of a face at one pixel.
struct surface_sample {
    float depth;    // along the camera's axis, in metres
    vec3 normal;    // on the side that is seen
    float bend;     // how far the normal turns across the pixel, up to 0.5
    vec3 albedo;    // sRGB
};

uniform usampler2DMS gbuffer;
uniform usampler2D coverage;
uniform vec4 deferred; // x: the batch's number, 1 to 255; y: which of a pixel's surfaces to light;
                       // z: how far apart the folded normals of one surface may be

// Four numbers from 0 to 1.
int pack_bytes(vec4 values)
{
    ivec4 bytes = ivec4(255.0 * values + 0.5);
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

vec4 unpack_bytes(uint word)
{
    return vec4(ivec4(word, word >> 8, word >> 16, word >> 24) & 255) * (1.0 / 255.0);
}

// The words hold 24 bits of depth and 8 of bend; 24 of normal and 8 of number; and 30 of albedo, if the buffer is that
// wide. Depth is taken from the camera's target, where it is then finest. The normal is folded onto an octahedron.
uvec4 pack_sample(surface_sample face)
{
    vec3 n = face.normal / (abs(face.normal.x) + abs(face.normal.y) + abs(face.normal.z));
    vec2 folded = n.y < 0.0 ? (1.0 - abs(n.zx)) * (2.0 * step(0.0, n.xz) - 1.0) : n.xz;
    ivec2 normal = ivec2(folded * 2047.0 + 2048.5);
    ivec3 albedo = ivec3(min(face.albedo, 1.0) * 1023.0 + 0.5);
    return uvec4(floatBitsToInt(face.depth - eye.w) & ~255 | int(face.bend * 510.0 + 0.5),
                 normal.x << 20 | normal.y << 8 | int(deferred.x), albedo.r | albedo.g << 10 | albedo.b << 20, 0);
}

float depth_of(uvec4 bits)
{
    return eye.w + uintBitsToFloat(bits.x);
}

float bend_of(uvec4 bits)
{
    return float(int(bits.x) & 255) * (1.0 / 510.0);
}

vec2 folded_normal(uvec4 bits)
{
    return vec2(ivec2(bits.y >> 20, bits.y >> 8 & 4095u) - 2048) * (1.0 / 2047.0);
}

int number_of(uvec4 bits)
{
    return int(bits.y) & 255;
}

surface_sample unpack_sample(uvec4 bits)
{
    vec2 folded = folded_normal(bits);
    float y = 1.0 - abs(folded.x) - abs(folded.y);
    folded -= max(-y, 0.0) * (2.0 * step(0.0, folded) - 1.0);
    return surface_sample(depth_of(bits), normalize(vec3(folded.x, y, folded.y)), bend_of(bits),
                          vec3(ivec3(bits.z, bits.z >> 10, bits.z >> 20) & 1023) * (1.0 / 1023.0));
}
#endif
