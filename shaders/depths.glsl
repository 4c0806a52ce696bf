// Sums, over every surface of jelly along each ray, what the nearest surface needs to know of the rest:
//   rg  how the far surfaces tilt, across the picture
//   b   the length of the ray that lies in jelly, in sizes of its body
//   a   the softboxes, reflected in the far surfaces

uniform vec4 body; // xyz: its centre; w: its size

VARYING float depth;
VARYING vec3 rig_ray, rig_normal;
VARYING vec2 tilt;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

void main()
{
    // Measuring from the centre caps the holes of an open model there.
    depth = dot(position - body.xyz, forward.xyz) / body.w;
    rig_ray = to_rig(position - eye.xyz);
    rig_normal = to_rig(normal + 1e-6);
    tilt = vec2(dot(normal, normalize(right.xyz)), dot(normal, normalize(up.xyz)));
    gl_Position = project(position);
#ifdef FLAT_UNIFORMS
    hand_on_frame();
#endif
}
#endif

#ifdef FRAGMENT
out vec4 sum;

vec4 far_surface()
{
    vec3 ray = normalize(rig_ray);
    float scale = inversesqrt(dot(rig_normal, rig_normal));
    vec3 normal = rig_normal * scale;
    float weight = saturate(3.0 * dot(normal, ray));
    return vec4(tilt * scale * weight, depth, lamps(reflect(ray, normal), 0.22).g * weight * weight);
}

void main()
{
    sum = vec4(0.0, 0.0, -depth, 0.0);
#ifndef FRONT_ONLY
    sum = gl_FrontFacing ? sum : far_surface();
#endif
}
#endif
