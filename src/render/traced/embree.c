/* The Makefile defines EMBREE as the major version that it found, or 0. */
#include "render/traced/embree.h"

#include "base/vector.h"
#include "util/text.h"

#if EMBREE >= 4
#include <embree4/rtcore.h>
#elif EMBREE == 3
#include <embree3/rtcore.h>
#endif

#if EMBREE

bool embree_check(gel_error *error)
{
    (void)error;
    return true;
}

/* Most rays from the floor miss everything, and this is quicker than asking. */
static bool misses_box(gel_box box, gel_vec3 origin, gel_vec3 direction)
{
    float near = 0, far = FLT_MAX;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float rate = vec_axis(direction, axis), inverse = 1 / (fabsf(rate) > 1e-12f ? rate : 1e-12f);
        float low = (vec_axis(box.low, axis) - vec_axis(origin, axis)) * inverse;
        float high = (vec_axis(box.high, axis) - vec_axis(origin, axis)) * inverse;
        near = max_f(near, min_f(low, high));
        far = min_f(far, max_f(low, high));
    }
    return !(near <= far);
}

static bool cast(const void *data, gel_vec3 origin, gel_vec3 direction, float reach, ray_hit *hit)
{
    const embree *embree = data;
    if (misses_box(embree->bounds, origin, direction))
        return false;
    struct RTCRayHit query = {
        .ray = {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, reach, UINT32_MAX, 0, 0},
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
#if EMBREE >= 4
    rtcIntersect1(embree->scene, &query, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(embree->scene, &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return false;
    *hit = (ray_hit){query.hit.geomID, query.hit.primID, query.hit.u, query.hit.v, query.ray.tfar};
    return true;
}

static void add_optic(embree *embree, const optic *optic, uint32_t index)
{
    RTCGeometry geometry = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, optic->positions, 0,
                               sizeof(gel_vec3), optic->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, optic->indices, 0,
                               sizeof(uint32_t[3]), optic->triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(embree->scene, geometry, index);
    rtcReleaseGeometry(geometry);
}

bool embree_attach(embree *embree, optic_scene *optics, gel_error *error)
{
    /* A hierarchy that several threads have built may differ, and break a tie between two hits the other way. */
    if (!embree->device)
        embree->device = rtcNewDevice("threads=1");
    if (!embree->device)
        return set_error(error, GEL_ERROR_LIMIT, "Embree cannot run here (its error %d)", rtcGetDeviceError(NULL));
    if (embree->scene)
        rtcReleaseScene(embree->scene);
    embree->scene = rtcNewScene(embree->device);
    rtcSetSceneFlags(embree->scene, RTC_SCENE_FLAG_ROBUST);
    for (uint32_t i = 0; i < optics->count; i++)
        add_optic(embree, &optics->optics[i], i);
    rtcCommitScene(embree->scene);
    embree->bounds = optics->count ? box_widen(optics->bounds, 1e-3f * box_longest(optics->bounds)) : (gel_box){0};
    optics->cast = cast;
    optics->caster = embree;
    enum RTCError failure = rtcGetDeviceError(embree->device);
    if (failure == RTC_ERROR_OUT_OF_MEMORY)
        return set_out_of_memory(error);
    return failure == RTC_ERROR_NONE ||
           set_error(error, GEL_ERROR_LIMIT, "Embree could not take the scene (its error %d)", failure);
}

void embree_free(embree *embree)
{
    if (embree->scene)
        rtcReleaseScene(embree->scene);
    if (embree->device)
        rtcReleaseDevice(embree->device);
    *embree = (struct embree){0};
}

#else

bool embree_check(gel_error *error)
{
    return set_error(error, GEL_ERROR_LIMIT,
                     "quality traced needs Embree, and this Gelatin was built without it; install libembree-dev "
                     "(version 3 or 4) and run make again");
}

bool embree_attach(embree *embree, optic_scene *optics, gel_error *error)
{
    (void)embree;
    (void)optics;
    return embree_check(error);
}

void embree_free(embree *embree)
{
    (void)embree;
}

#endif
