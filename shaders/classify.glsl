// Groups a pixel's samples of one batch into surfaces, which need lighting only once each. The colour holds, for each
// sample that is the first of a surface, how much of the pixel that covers. The depth holds the number of surfaces.

#ifdef VERTEX
void main()
{
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform sampler2DMS drawn_over;
out vec4 covered;

// `reach` is the size of a few pixels, one metre from the eye. Normals must be within about 4 degrees, and colours must
// agree in their first five bits.
bool alike(uvec4 a, uvec4 b, float reach)
{
    vec2 turn = folded_normal(a) - folded_normal(b);
    float near = uintBitsToFloat(a.x), far = uintBitsToFloat(b.x);
    return dot(turn, turn) < 0.002 && abs(far - near) < reach * near && ((a.z ^ b.z) & 0x3e0f83e0u) == 0u;
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    uvec4 samples[4];
    vec4 shares;
    for (int i = 0; i < 4; i++) {
        samples[i] = texelFetch(gbuffer, here, i);
        shares[i] = batch_of(samples[i]) == int(deferred.x) ? 0.25 : 0.0;
#ifndef DEFERRED_ONLY
        shares[i] *= 1.0 - texelFetch(drawn_over, here, i).a;
#endif
    }
    for (int i = 1; i < 4; i++) {
        for (int first = 0; first < i; first++) {
            float moved = shares[first] > 0.0 && alike(samples[first], samples[i], 16.0 * up.w) ? shares[i] : 0.0;
            shares[first] += moved;
            shares[i] -= moved;
        }
    }
    covered = shares;
    gl_FragDepth = 0.125 * dot(step(0.5 / 255.0, shares), vec4(1.0));
}
#endif
