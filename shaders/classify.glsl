// Groups a pixel's samples of one batch into surfaces, which need lighting only once each. The colour holds, for each
// sample that is the first of a surface, how much of the pixel that covers. The depth holds the number of surfaces.

#ifdef VERTEX
void main()
{
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);
#ifdef FLAT_UNIFORMS
    hand_on_frame();
#endif
}
#endif

#ifdef FRAGMENT
uniform sampler2DMS drawn_over;
out vec4 covered;

// Depths must be within 16 pixels, normals within about 4 degrees, and colours alike in their first five bits.
bool alike(uvec4 a, uvec4 b)
{
    vec2 turn = folded_normal(a) - folded_normal(b);
    return all(bvec3(abs(depth_of(a) - depth_of(b)) < 16.0 * up.w * depth_of(a), dot(turn, turn) < 0.002,
                     ((a.z ^ b.z) & 0x3e0f83e0u) == 0u));
}

// Gives a later sample's share to an earlier one that has a share, if the two are alike.
void merge(uvec4 earlier, uvec4 later, inout float earlier_share, inout float later_share)
{
    float moved = later_share * float(all(bvec2(earlier_share > 0.0, alike(earlier, later))));
    earlier_share += moved;
    later_share -= moved;
}

// This has no loops, since llvmpipe would leave them rolled, and take twice as long.
void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    uvec4 a = texelFetch(gbuffer, here, 0), b = texelFetch(gbuffer, here, 1);
    uvec4 c = texelFetch(gbuffer, here, 2), d = texelFetch(gbuffer, here, 3);
    ivec4 numbers = ivec4(number_of(a), number_of(b), number_of(c), number_of(d));
    vec4 shares = 0.25 * vec4(equal(numbers, ivec4(deferred.x)));
#ifndef DEFERRED_ONLY
    shares *= 1.0 - vec4(texelFetch(drawn_over, here, 0).a, texelFetch(drawn_over, here, 1).a,
                         texelFetch(drawn_over, here, 2).a, texelFetch(drawn_over, here, 3).a);
#endif
    merge(a, b, shares.x, shares.y);
    merge(a, c, shares.x, shares.z);
    merge(a, d, shares.x, shares.w);
    merge(b, c, shares.y, shares.z);
    merge(b, d, shares.y, shares.w);
    merge(c, d, shares.z, shares.w);
    covered = shares;
    gl_FragDepth = 0.125 * dot(step(0.5 / 255.0, shares), vec4(1.0));
}
#endif
