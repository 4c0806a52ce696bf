/* The scenes use default settings and small meshes. Most go on until they sleep, or for 15 seconds. */
#include "tests/support/lib_golden.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/lib_directing.h"
#include "tests/support/lib_rig.h"
#include "world/world_data.h"

enum {
    MAX_FRAMES_TO_SLEEP = 900
};

struct golden_run {
    scene scene; /* its body is the one added last */
    golden_result result;
    uint32_t frame;
    bool asleep;
};

static uint64_t fold(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x100000001B3u;
    return hash ^ hash >> 32;
}

static uint64_t fold_point(uint64_t hash, gel_vec3 point)
{
    const float numbers[3] = {point.x + 0, point.y + 0, point.z + 0}; /* adding 0 drops the sign of a zero */
    uint32_t bits[3];
    memcpy(bits, numbers, sizeof bits);
    return fold(fold(fold(hash, bits[0]), bits[1]), bits[2]);
}

static void step(golden_run *run, uint32_t frames)
{
    gel_world *world = run->scene.world;
    for (; frames > 0; frames--) {
        scene_step(run->scene, 1);
        run->frame++;
        run->result.state = fold(run->result.state, gel_world_hash(world));
        bool asleep = true;
        for (uint32_t index = 0; index < gel_world_body_count(world); index++) {
            const gel_body_view *view = gel_body_look(world, gel_world_body(world, index), 0);
            for (uint32_t i = 0; i < view->mesh->particle_count; i++)
                run->result.motion = fold_point(run->result.motion, view->positions[i]);
            asleep = asleep && !view->awake;
        }
        if (asleep && !run->asleep)
            run->result.sleep_frame = run->frame;
        run->asleep = asleep;
    }
}

static void step_until_asleep(golden_run *run)
{
    step(run, 1);
    for (uint32_t i = 1; i < MAX_FRAMES_TO_SLEEP && !run->asleep; i++)
        step(run, 1);
}

/* A coarse core, and a modulus that needs no trials, keep the scenes quick under sanitizers and emulators. */
static gel_body_def body_of(gel_material material, float height)
{
    gel_body_def def = scene_material(material);
    def.base.y = height;
    def.detail = 4;
    def.young = material == GEL_MATERIAL_JELLY ? 5e4f : GEL_AUTO;
    def.keep_clear = false;
    return def;
}

static void add(golden_run *run, const gel_mesh *mesh, gel_body_def def)
{
    MUST(gel_world_add_body(run->scene.world, mesh, &def, &run->scene.body, &error));
    gel_mesh_release(mesh);
}

static void add_free(golden_run *run, const gel_mesh *mesh, gel_body_def def)
{
    add(run, mesh, def);
    scene_pin(run->scene, GEL_PINS_NONE);
}

static void redefine(golden_run *run, gel_body_def def)
{
    MUST(gel_body_set_def(run->scene.world, run->scene.body, &def, &error));
}

static void change_material(golden_run *run, gel_material material)
{
    gel_body_def def = scene_def(run->scene);
    def.material = material;
    def.young = body_of(material, 0).young;
    redefine(run, def);
}

static gel_world_def world_def(const golden_run *run)
{
    gel_world_def def = gel_default_world_def();
    gel_world_get_def(run->scene.world, &def);
    return def;
}

static void redefine_world(golden_run *run, gel_world_def def)
{
    MUST(gel_world_set_def(run->scene.world, &def, &error));
}

static void add_obstacle(golden_run *run, gel_obstacle_kind kind, gel_vec3 position, gel_vec3 extent)
{
    gel_obstacle_def def = gel_default_obstacle_def(kind);
    def.position = position;
    def.extent = extent;
    def.radius = extent.x / 2;
    def.size = extent.x;
    def.mesh = kind == GEL_OBSTACLE_MESH ? mesh_box(6, 1, 6, 0.2f) : NULL;
    MUST(gel_world_add_obstacle(run->scene.world, &def, &error));
    gel_mesh_release(def.mesh);
}

static void grab_and_drag(golden_run *run, uint32_t particle, gel_vec3 offset, uint32_t frames)
{
    gel_vec3 start = scene_view(run->scene)->positions[particle];
    MUST(gel_world_grab(run->scene.world, run->scene.body, particle, &error));
    MUST(gel_world_drag(run->scene.world, vec_add(start, offset), &error));
    step(run, frames);
}

static const gel_mesh *mesh_brick(void)
{
    return mesh_box(4, 3, 3, 0.25f);
}

/* ---- The scenes ---- */

static void drop(golden_run *run, const gel_mesh *mesh, gel_material material)
{
    add_free(run, mesh, body_of(material, 0.5f));
    MUST(gel_world_kick(run->scene.world, vec(0.6f, 0, 0.2f), &error));
    step_until_asleep(run);
}

static void drop_classic(golden_run *run)
{
    drop(run, mesh_ball(3, 0.5f), GEL_MATERIAL_CLASSIC);
}

/* With the automatic detail and modulus. */
static void drop_jelly(golden_run *run)
{
    add(run, mesh_brick(), scene_material(GEL_MATERIAL_JELLY));
    MUST(gel_world_kick(run->scene.world, vec(0.6f, 0, 0.2f), &error));
    step_until_asleep(run);
}

static void drop_rubber(golden_run *run)
{
    drop(run, mesh_brick(), GEL_MATERIAL_RUBBER);
}

static void drop_clay(golden_run *run)
{
    drop(run, mesh_brick(), GEL_MATERIAL_CLAY);
}

static void drop_balloon(golden_run *run)
{
    drop(run, mesh_brick(), GEL_MATERIAL_BALLOON);
}

static void drop_cloth(golden_run *run)
{
    drop(run, mesh_sheet(10), GEL_MATERIAL_CLOTH);
}

static void squash(golden_run *run, gel_material material, float height)
{
    add(run, mesh_brick(), body_of(material, height));
    step(run, 20);
    MUST(gel_body_squash(run->scene.world, run->scene.body, 0.5f, &error));
    step_until_asleep(run);
}

static void squash_on_the_floor(golden_run *run)
{
    squash(run, GEL_MATERIAL_JELLY, 0.05f);
}

static void squash_on_a_box(golden_run *run)
{
    add_obstacle(run, GEL_OBSTACLE_BOX, vec(0, 0.25f, 0), vec(3, 0.5f, 3));
    squash(run, GEL_MATERIAL_CLAY, 0.55f);
}

static void scale_while_squashed_and_grabbed(golden_run *run)
{
    add(run, mesh_brick(), body_of(GEL_MATERIAL_JELLY, 0.02f));
    scene_pin(run->scene, GEL_PINS_BOTTOM);
    MUST(gel_body_squash(run->scene.world, run->scene.body, 0.7f, &error));
    grab_and_drag(run, 9, vec(0.2f, 0, 0), 30);
    MUST(gel_body_scale(run->scene.world, run->scene.body, 1.25f, &error));
    step(run, 10);
    gel_world_release(run->scene.world);
    step_until_asleep(run);
}

static void spin_in_free_flight(golden_run *run)
{
    add(run, mesh_brick(), body_of(GEL_MATERIAL_JELLY, 6));
    grab_and_drag(run, 0, vec(1, 0, -1), 6);
    gel_world_release(run->scene.world);
    step_until_asleep(run);
}

/* The gap is about a cell wide, so that the boxes are separate components. */
static void loose_parts_collide(golden_run *run)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec(0, 0, 0), (uint32_t[]){2, 2, 2}, 0.21f);
    mesh_builder_box(&parts, vec(0, 0.58f, 0), (uint32_t[]){2, 2, 2}, 0.21f);
    gel_body_def def = body_of(GEL_MATERIAL_JELLY, 0.4f);
    def.detail = 7;
    add(run, mesh_builder_finish(&parts), def);
    step(run, 8);
    scene_pin(run->scene, GEL_PINS_TOP);
    step_until_asleep(run);
}

static void solid_on_a_sheet(golden_run *run)
{
    gel_body_def cloth = body_of(GEL_MATERIAL_CLOTH, 0.02f);
    cloth.size = 1.6f;
    add_free(run, mesh_sheet(9), cloth);
    add(run, mesh_brick(), body_of(GEL_MATERIAL_JELLY, 0.3f));
    step_until_asleep(run);
}

static void wake_a_sleeper(golden_run *run)
{
    add(run, mesh_brick(), body_of(GEL_MATERIAL_JELLY, 0.02f));
    gel_body lower = run->scene.body;
    step_until_asleep(run);
    gel_body_def upper = body_of(GEL_MATERIAL_CLAY, 1.1f);
    upper.size = 0.6f;
    add(run, mesh_brick(), upper);
    step_until_asleep(run);
    MUST(gel_world_remove_body(run->scene.world, lower, &error));
    step_until_asleep(run);
}

static void land_on_obstacles(golden_run *run)
{
    add_obstacle(run, GEL_OBSTACLE_BOX, vec(-0.7f, 0.1f, 0), vec(1, 0.2f, 2));
    add_obstacle(run, GEL_OBSTACLE_MESH, vec(0.85f, 0, 0), vec_all(1.2f));
    add_obstacle(run, GEL_OBSTACLE_SPHERE, vec(0, 0, 0), vec_all(0.42f));
    add(run, mesh_box(12, 6, 9, 0.1f), body_of(GEL_MATERIAL_JELLY, 0.6f));
    step_until_asleep(run);
}

static void ride_a_turntable_under_a_roller(golden_run *run)
{
    add(run, mesh_brick(), body_of(GEL_MATERIAL_JELLY, 0.21f));
    add_obstacle(run, GEL_OBSTACLE_MESH, vec_all(0), vec_all(1.2f));
    gel_obstacle table = gel_obstacle_look(run->scene.world, 0)->obstacle;
    gel_obstacle roller = scene_cylinder(run->scene, vec(-0.9f, 1, 0), 0.3f, 2);
    scene_turn(run->scene, table, vec(0, 10, 0), vec(0, 40, 0));
    scene_turn(run->scene, roller, vec(5, 0, 0), vec(0, 0, -200));
    scene_slide(run->scene, roller, vec(0.9f, 1, 0), 60);
    scene_turn(run->scene, table, vec(0, 50, 0), vec_all(0));
    MUST(gel_obstacle_remove(run->scene.world, roller, &error));
    step_until_asleep(run);
}

static void carry_a_cape_through_eddies(golden_run *run)
{
    gel_world_def world = world_def(run);
    world.turbulence = 3;
    world.attraction = 1;
    redefine_world(run, world);
    gel_body_def def = body_of(GEL_MATERIAL_JELLY, 0.3f);
    def.angles = vec(0, 20, 90);
    add(run, mesh_brick(), def);
    scene wearer = run->scene;
    gel_pins_def top = gel_default_pins_def(GEL_PINS_TOP);
    scene_pin(wearer, GEL_PINS_BOTTOM);
    MUST(gel_body_stiffen(wearer.world, wearer.body, &top, 3, NULL, &error));
    add(run, mesh_sheet(6), body_of(GEL_MATERIAL_CLOTH, 1.35f));
    MUST(gel_body_attach(wearer.world, run->scene.body, 0, wearer.body, &error));
    scene_slide_pins(wearer, 0, vec(0.5f, 0, 0), vec(0, 45, 0), 30);
    step(run, 20);
}

static void change_materials(golden_run *run)
{
    add_free(run, mesh_brick(), body_of(GEL_MATERIAL_CLASSIC, 0.2f));
    MUST(gel_world_kick(run->scene.world, vec(1, 0, 0), &error));
    step(run, 70);
    change_material(run, GEL_MATERIAL_JELLY);
    step(run, 60);
    change_material(run, GEL_MATERIAL_CLAY);
    grab_and_drag(run, 3, vec(0, 0.5f, 0), 10);
    change_material(run, GEL_MATERIAL_CLOTH);
    step(run, 10);
    change_material(run, GEL_MATERIAL_JELLY);
    gel_world_release(run->scene.world);
    step_until_asleep(run);
}

static void scale_reset_and_restore(golden_run *run)
{
    gel_snapshot *snapshot = NULL;
    add(run, mesh_brick(), body_of(GEL_MATERIAL_CLAY, 0.5f));
    step(run, 25);
    MUST(gel_world_save(run->scene.world, &snapshot, &error));
    MUST(gel_body_scale(run->scene.world, run->scene.body, 1.5f, &error));
    step(run, 15);
    MUST(gel_world_reset(run->scene.world, &error));
    step(run, 15);
    MUST(gel_world_restore(run->scene.world, snapshot, &error));
    gel_snapshot_destroy(snapshot);
    step_until_asleep(run);
}

/* No public call can make a body non-finite, so this one is damaged from inside. */
static void recover_from_overflow(golden_run *run)
{
    add(run, mesh_brick(), body_of(GEL_MATERIAL_BALLOON, 0.5f));
    grab_and_drag(run, 0, vec(0, 0.2f, 0), 10);
    geli_nodes(&run->scene.world->bodies[0]->state)[7].inverse_mass = INFINITY;
    step_until_asleep(run);
}

static void inflate_and_deflate(golden_run *run, const gel_mesh *mesh, gel_material material)
{
    gel_body_def def = body_of(material, 0.05f);
    def.inflate = 3;
    add_free(run, mesh, def);
    step(run, 70);
    def.inflate = 0.7f;
    redefine(run, def);
    step_until_asleep(run);
}

static void inflate_jelly(golden_run *run)
{
    inflate_and_deflate(run, mesh_brick(), GEL_MATERIAL_JELLY);
}

static void inflate_balloon(golden_run *run)
{
    inflate_and_deflate(run, mesh_brick(), GEL_MATERIAL_BALLOON);
}

static void inflate_classic(golden_run *run)
{
    inflate_and_deflate(run, mesh_brick(), GEL_MATERIAL_CLASSIC);
}

static void inflate_a_pinned_sheet(golden_run *run)
{
    gel_body_def def = body_of(GEL_MATERIAL_BALLOON, 0.5f);
    def.inflate = 3;
    add(run, mesh_sheet(8), def);
    scene_pin(run->scene, GEL_PINS_RIM);
    step_until_asleep(run);
}

/* Two boxes of stiff cloth that pass through each other, and so are sewn together. */
static void pressurise_sewn_cloth(golden_run *run)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec(0, 0, 0), (uint32_t[]){6, 2, 6}, 0.1f);
    mesh_builder_box(&parts, vec(0.23f, 0.16f, 0.21f), (uint32_t[]){2, 2, 2}, 0.09f);
    gel_body_def def = body_of(GEL_MATERIAL_CLOTH, 0.05f);
    def.pressure = 30;
    def.bend = 0.5f;
    add(run, mesh_builder_finish(&parts), def);
    scene_pin(run->scene, GEL_PINS_NONE);
    step_until_asleep(run);
}

static void inflate_until_it_bursts(golden_run *run)
{
    gel_body_def def = body_of(GEL_MATERIAL_BALLOON, 0.05f);
    def.inflate = 3;
    def.tear = 0.2f;
    add(run, mesh_ball(4, 0), def);
    step_until_asleep(run);
}

/* Too few substeps for sweeps, so its sides are solved as lines. */
static void hang_taut_cloth(golden_run *run)
{
    gel_world_def world = world_def(run);
    world.substeps = 2;
    world.damping = 4;
    redefine_world(run, world);
    add(run, mesh_sheet(12), body_of(GEL_MATERIAL_CLOTH, 1.5f));
    step_until_asleep(run);
}

static void grab_hanging_cloth(golden_run *run)
{
    add(run, mesh_sheet(9), body_of(GEL_MATERIAL_CLOTH, 1.5f));
    step(run, 20);
    grab_and_drag(run, 76, vec(0.3f, 0, 0.4f), 30);
    gel_world_release(run->scene.world);
    step_until_asleep(run);
}

static void tear_cloth_by_hand(golden_run *run)
{
    gel_body_def def = body_of(GEL_MATERIAL_CLOTH, 0.3f);
    def.tear = 0.05f;
    add(run, mesh_sheet(14), def);
    scene_pin(run->scene, GEL_PINS_RIM);
    grab_and_drag(run, 105, vec(0, 2, 0), 25);
    gel_world_release(run->scene.world);
    step(run, 40);
}

/* Most of a dense mesh's vertices are not skin particles, so their pins become anchors. */
static void grab_beside_an_anchor(golden_run *run)
{
    gel_body_def def = body_of(GEL_MATERIAL_JELLY, 0.1f);
    def.detail = 7;
    add(run, mesh_ball(14, 0.5f), def);
    for (uint32_t particle = 100; particle < 104; particle++)
        MUST(gel_body_pin(run->scene.world, run->scene.body, particle, true, &error));
    grab_and_drag(run, 101, vec(0.2f, 0.2f, 0), 15);
    MUST(gel_body_scale(run->scene.world, run->scene.body, 0.9f, &error));
    change_material(run, GEL_MATERIAL_CLAY);
    step(run, 10);
    gel_world_release(run->scene.world);
    step(run, 30);
}

static void flag_in_the_wind(golden_run *run)
{
    gel_world_def windy = world_def(run);
    windy.wind = vec(1, 0, 6);
    redefine_world(run, windy);
    add(run, mesh_sheet(10), body_of(GEL_MATERIAL_CLOTH, 1.5f));
    step(run, 120);
}

static void shake_then_rest(golden_run *run, gel_material material, gel_pin_set pins)
{
    gel_body_def def = body_of(material, 0.1f);
    def.jiggle = def.puff = def.experiment = true;
    add(run, mesh_brick(), def);
    scene_pin(run->scene, pins);
    step(run, 45);
    def.jiggle = def.puff = def.experiment = false;
    redefine(run, def);
    step_until_asleep(run);
}

static void shake_jelly(golden_run *run)
{
    shake_then_rest(run, GEL_MATERIAL_JELLY, GEL_PINS_NONE);
}

static void shake_classic_on_average_pins(golden_run *run)
{
    add(run, mesh_brick(), body_of(GEL_MATERIAL_CLASSIC, 0.5f));
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_AVERAGE);
    pins.step = 4;
    MUST(gel_body_set_pins(run->scene.world, run->scene.body, &pins, &error));
    gel_body_def def = scene_def(run->scene);
    def.jiggle = def.puff = true;
    redefine(run, def);
    step(run, 45);
    def.jiggle = def.puff = false;
    redefine(run, def);
    step_until_asleep(run);
}

static void shake_a_free_shell(golden_run *run)
{
    shake_then_rest(run, GEL_MATERIAL_CLASSIC, GEL_PINS_NONE);
}

static void play_clips_under_a_sheet(golden_run *run)
{
    gel_obstacle_def rigid = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    gel_obstacle arm = 0;
    rigid.mesh = mesh_arm();
    rigid.position.x = 0.4f;
    MUST(gel_obstacle_create(run->scene.world, &rigid, &arm, &error));
    MUST(gel_obstacle_play(run->scene.world, arm, ARM_SWELL, &error));
    gel_body_def def = body_of(GEL_MATERIAL_JELLY, 0);
    def.clip = ARM_BEND;
    add(run, rigid.mesh, def);
    add_free(run, mesh_sheet(7), body_of(GEL_MATERIAL_CLOTH, 1.05f));
    step(run, 40);
}

static void cut_clay_and_a_remeshed_balloon(golden_run *run)
{
    gel_body_def def = body_of(GEL_MATERIAL_BALLOON, 1);
    def.remesh = 6;
    add(run, mesh_brick(), def);
    add(run, mesh_brick(), body_of(GEL_MATERIAL_CLAY, 0.1f));
    step(run, 15);
    for (uint32_t i = 0; i < 2; i++)
        MUST(gel_body_cut(run->scene.world, gel_world_body(run->scene.world, i), vec(0.1f, 0.5f, 0), vec(1, 0.2f, 0.1f),
                          NULL, &error));
    step(run, 20);
}

#define GOLDEN(play) #play, play

const golden_scene golden_scenes[] = {
    {GOLDEN(drop_classic), {0xECDBDF0D53F2A2E0u, 0xEB77E8CCE0034C08u, 518}},
    {GOLDEN(drop_jelly), {0x79F942E8AFC0568Cu, 0xC83EA966F39C68C4u, 677}},
    {GOLDEN(drop_rubber), {0x7BF23C207A1CC142u, 0xDBF77E47FB4A2C0Bu, 532}},
    {GOLDEN(drop_clay), {0x81560F1FB45775FBu, 0x8B242CE7D399A787u, 126}},
    {GOLDEN(drop_balloon), {0xEF4ED32190ADD54Du, 0x31F63CF835441B65u, 134}},
    {GOLDEN(drop_cloth), {0xEB8F8AEDD7D240CAu, 0x253C06DEBF618789u, 65}},
    {GOLDEN(squash_on_the_floor), {0x97A3BE0E5AF40D77u, 0x99AC464AD6E57824u, 289}},
    {GOLDEN(squash_on_a_box), {0x2F37FC6216DE36D5u, 0xA94EB905299B618Au, 184}},
    {GOLDEN(scale_while_squashed_and_grabbed), {0xB51DE4E2CAE9E943u, 0x3991D00D9C042E51u, 0}},
    {GOLDEN(spin_in_free_flight), {0x46B5242B0FF5E886u, 0x9E1517295A0851DFu, 516}},
    {GOLDEN(loose_parts_collide), {0x514C58FE3AC06FEFu, 0xC41488317F904641u, 331}},
    {GOLDEN(solid_on_a_sheet), {0x295F425A6FD629BCu, 0x0B933E758BE1CD96u, 307}},
    {GOLDEN(wake_a_sleeper), {0xA4FBD827B5A63852u, 0x79297E777AA13FA8u, 863}},
    {GOLDEN(land_on_obstacles), {0x7909816BB3348006u, 0xB07E8DE4323E09C5u, 196}},
    {GOLDEN(ride_a_turntable_under_a_roller), {0xA83A4232A48F5431u, 0x2CC951C77BC61CD3u, 433}},
    {GOLDEN(carry_a_cape_through_eddies), {0x62C51EE5276BE774u, 0x6457F4D057545BD6u, 0}},
    {GOLDEN(change_materials), {0x4FA6C391E663C3BCu, 0x3C1DA305CA38A698u, 500}},
    {GOLDEN(scale_reset_and_restore), {0x73FF13F0EFE1A451u, 0x7ABBBA540DF7A574u, 154}},
    {GOLDEN(recover_from_overflow), {0xD3322594AEDA238Eu, 0x070ED85C33A224CAu, 196}},
    {GOLDEN(inflate_jelly), {0xA36D0D74282931C8u, 0xA9517917DC460EF1u, 309}},
    {GOLDEN(inflate_balloon), {0xE8C75634EAF2EA5Eu, 0xC4C567497E03ECF0u, 188}},
    {GOLDEN(inflate_classic), {0xE65E1D99D5756D78u, 0xCC109D6870EEA415u, 770}},
    {GOLDEN(inflate_a_pinned_sheet), {0x09C0A9F1CBC61EA5u, 0xBF2530398C424F1Fu, 167}},
    {GOLDEN(pressurise_sewn_cloth), {0xA8D1AE3F0172055Bu, 0x414B0BAB465071B1u, 489}},
    {GOLDEN(inflate_until_it_bursts), {0x797974129D84B426u, 0x5115C75C8A6AF77Bu, 192}},
    {GOLDEN(hang_taut_cloth), {0xE847B1A4F3B7BC6Eu, 0xDF4F44459A6C9926u, 439}},
    {GOLDEN(grab_hanging_cloth), {0x90F8F21F820DCF49u, 0xAFF1180934EF85E7u, 0}},
    {GOLDEN(tear_cloth_by_hand), {0x8ED61F98787061EEu, 0xC1D9196F412E94F9u, 0}},
    {GOLDEN(grab_beside_an_anchor), {0xB3CF083D47DEBB91u, 0x868E94DADB4A32B4u, 0}},
    {GOLDEN(flag_in_the_wind), {0x383B1DC71257224Au, 0xBDFE084F380E0B41u, 0}},
    {GOLDEN(shake_jelly), {0xE17D828C231CC0C6u, 0x84A7B835A26208E3u, 318}},
    {GOLDEN(shake_classic_on_average_pins), {0xE384247806DAF66Bu, 0xD828186BB6F10236u, 0}},
    {GOLDEN(shake_a_free_shell), {0x0ADE8E1310A28274u, 0x255E1A0D0AE3EAA8u, 451}},
    {GOLDEN(play_clips_under_a_sheet), {0xF33239F35E676A43u, 0x4B0631D47A5874AFu, 0}},
    {GOLDEN(cut_clay_and_a_remeshed_balloon), {0x0EEF0EEF166B4D5Au, 0xF4213156A19F7B1Eu, 0}},
};

const uint32_t golden_scene_count = sizeof golden_scenes / sizeof *golden_scenes;

bool golden_matches(const golden_scene *golden, const gel_context *context)
{
    golden_run run = {0};
    MUST(gel_world_create(context, NULL, &run.scene.world, &error));
    golden->play(&run);
    gel_world_destroy(run.scene.world);
    const golden_result *got = &run.result, *pinned = &golden->pinned;
    if (got->state == pinned->state && got->motion == pinned->motion && got->sleep_frame == pinned->sleep_frame)
        return true;
    printf("    {GOLDEN(%s), {0x%016" PRIX64 "u, 0x%016" PRIX64 "u, %" PRIu32 "}},\n", golden->name, got->state,
           got->motion, got->sleep_frame);
    return false;
}
