// Sums, over every surface of jelly along each ray, what the nearest surface needs to know of the rest:
//   rg  how the far surfaces tilt, across the picture
//   b   the length of the ray that lies in jelly, in sizes of its body
//   a   the softboxes, reflected in the far surfaces

uniform vec4 body; // xyz: its centre; w: its size

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 from_eye, world_normal;

void main()
{
    from_eye = position - eye.xyz;
    world_normal = normal;
    gl_Position = project(position);
#ifdef FLAT_UNIFORMS
    hand_on_frame();
#endif
}
#endif

#ifdef FRAGMENT
in vec3 from_eye, world_normal;
out vec4 sum;

void main()
{
    // Measuring from the centre caps the holes of an open model there.
    float depth = dot(from_eye + eye.xyz - body.xyz, forward.xyz) / body.w;
    vec3 ray = normalize(from_eye);
    vec3 normal = normalize(world_normal + 1e-6);
    float n_dot_v = saturate(dot(normal, ray));
    float weight = min(3.0 * n_dot_v, 1.0);
    vec2 tilt = vec2(dot(normal, normalize(right.xyz)), dot(normal, normalize(up.xyz))) * weight;
    vec3 mirrored = to_rig(reflect(ray, normal));
    float glint = lamps(mirrored, 0.22).g * weight * weight;
    sum = gl_FrontFacing ? vec4(0.0, 0.0, -depth, 0.0) : vec4(tilt, depth, glint);
}
#endif
