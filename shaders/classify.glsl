// Groups a pixel's samples of one batch into surfaces, which need lighting only once each. The output has two bytes for
// each sample that is the first of a surface: how much of the pixel that covers, and its mean bend. Bend jumps from one
// triangle to the next, so with one sample's a highlight would flicker. The depth holds the number of surfaces.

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
out uvec2 covered;

// Depths must be within 16 pixels, normals within the tolerance, and colours alike in their first five bits.
bool alike(uvec4 a, uvec4 b)
{
    vec2 turn = folded_normal(a) - folded_normal(b);
    return all(bvec3(abs(depth_of(a) - depth_of(b)) < 16.0 * up.w * depth_of(a),
                     dot(turn, turn) < deferred.z * deferred.z, ((a.z ^ b.z) & 0x3e0f83e0u) == 0u));
}

// Gives a later sample's share to an earlier one that has a share, if the two are alike. y is the share times the bend.
void merge(uvec4 earlier, uvec4 later, inout vec2 earlier_share, inout vec2 later_share)
{
    vec2 moved = later_share * float(all(bvec2(earlier_share.x > 0.0, alike(earlier, later))));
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
    vec4 bends = shares * vec4(bend_of(a), bend_of(b), bend_of(c), bend_of(d));
    vec2 of_a = vec2(shares.x, bends.x), of_b = vec2(shares.y, bends.y);
    vec2 of_c = vec2(shares.z, bends.z), of_d = vec2(shares.w, bends.w);
    merge(a, b, of_a, of_b);
    merge(a, c, of_a, of_c);
    merge(a, d, of_a, of_d);
    merge(b, c, of_b, of_c);
    merge(b, d, of_b, of_d);
    merge(c, d, of_c, of_d);
    shares = vec4(of_a.x, of_b.x, of_c.x, of_d.x);
    bends = vec4(of_a.y, of_b.y, of_c.y, of_d.y) / max(shares, 1e-6);
    covered = uvec2(pack_bytes(shares), pack_bytes(2.0 * bends));
    gl_FragDepth = 0.125 * dot(step(1.0, 255.0 * shares + 0.5), vec4(1.0));
}
#endif
