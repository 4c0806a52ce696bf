// The floor's grid at low quality: plain lines in short segments, which cover few pixels.

#ifdef VERTEX
out float strength;

void main()
{
    int along = (gl_VertexID % (2 * GRID_SEGMENTS) + 1) / 2;
    int line = gl_VertexID / (2 * GRID_SEGMENTS);
    float reach = min(2.4 * target.w, 0.5 * float(GRID_LINES - 1) / grid.w);
    bool turned = line >= GRID_LINES;
    vec2 centre = turned ? target.zx : target.xz;
    float across = (round(centre.x * grid.w) + float(line % GRID_LINES - GRID_LINES / 2)) / grid.w - centre.x;
    float half_length = sqrt(max(reach * reach - across * across, 0.0));
    vec2 offset = vec2(across, half_length * (2.0 * float(along) / float(GRID_SEGMENTS) - 1.0));
    vec2 point = target.xz + (turned ? offset.yx : offset);
    strength = 0.1 * saturate(1.0 - dot(offset, offset) / (reach * reach));
    gl_Position = project(vec3(point.x, 0.0, point.y)).xyww;
}
#endif

#ifdef FRAGMENT
in float strength;
out vec4 color;

void main()
{
    // Black on a light floor and white on a dark one, so that they show in a shadow too.
    color = vec4(vec3(step(pool.g, grid.g)), 1.0) * strength;
}
#endif
