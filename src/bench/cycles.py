"""Finds the processor time that Cycles needs to draw a jelly at 1280x720 with a given error. Run it in Blender:

    blender -b --factory-startup -P cycles.py -- MODEL.obj ERROR

The scene is like Gelatin's: a red dielectric that absorbs, a pale floor, a soft sun and an even sky. There is no
denoiser, and samples are clamped. The error is the RMS difference between two seeds, over √2, in 8-bit levels on the
jelly. Samples are raised at a quarter of the width until it is reached, and the time is scaled to the full size.
"""
import math
import os
import sys
import time
from typing import Any

import bpy

WIDTH, HEIGHT, SHRINK = 1280, 720, 4
MAX_SAMPLES = 4096


def add_jelly(path: str) -> None:
    bpy.ops.wm.obj_import(filepath=path)
    bpy.ops.object.shade_smooth()
    material = bpy.data.materials.new("jelly")
    material.use_nodes = True
    tree = material.node_tree
    glass, volume = tree.nodes.new("ShaderNodeBsdfGlass"), tree.nodes.new("ShaderNodeVolumeAbsorption")
    glass.inputs["IOR"].default_value = 1.35
    glass.inputs["Color"].default_value = (1, 1, 1, 1)
    volume.inputs["Color"].default_value = (0.98, 0, 0.12, 1)
    volume.inputs["Density"].default_value = 5
    tree.links.new(glass.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    tree.links.new(volume.outputs[0], tree.nodes["Material Output"].inputs["Volume"])
    jelly = bpy.context.selected_objects[0]
    jelly.data.materials.clear()
    jelly.data.materials.append(material)


def build_scene(path: str) -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    add_jelly(path)
    bpy.ops.object.light_add(type="SUN", rotation=(0, math.radians(-44), 0))
    bpy.context.object.data.energy = 2.5
    bpy.context.object.data.angle = 0.17
    bpy.ops.object.camera_add(location=(0, -3.1, 1.5), rotation=(math.radians(70), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.angle = math.radians(51)
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.5, 0.5, 0.5)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = WIDTH // SHRINK, HEIGHT // SHRINK
    scene.view_settings.view_transform = "Standard"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.sample_clamp_indirect = 10
    return scene


def render(scene: Any, path: str, samples: int, seed: int) -> list[float]:
    scene.cycles.samples, scene.cycles.seed, scene.render.filepath = samples, seed, path
    bpy.ops.render.render(write_still=True)
    return list(bpy.data.images.load(path).pixels)


def main() -> None:
    model, goal = sys.argv[-2], float(sys.argv[-1])
    path = os.path.join(os.path.dirname(model), "cycles.png")
    scene = build_scene(model)
    scene.render.film_transparent = True
    on_jelly = [4 * i for i, alpha in enumerate(render(scene, path, 4, 0)[3::4]) if alpha == 1]
    scene.render.film_transparent = False
    bpy.ops.mesh.primitive_plane_add(size=100, location=(0, 0, 0.002))  # within the jelly's base, so the contact is wet
    samples = 16
    while True:
        start = time.process_time()
        first, second = (render(scene, path, samples, seed) for seed in (1, 2))
        seconds = (time.process_time() - start) / 2
        squares = sum((first[i + channel] - second[i + channel]) ** 2 for i in on_jelly for channel in range(3))
        error = 255 * math.sqrt(squares / (6 * len(on_jelly)))
        if error < 1.5 * goal or samples >= MAX_SAMPLES:
            break
        samples *= 4
    factor = (error / goal) ** 2  # the error falls as the root of the samples
    print(f"cycles: {seconds * factor * SHRINK ** 2:.0f} {samples * factor:.0f}")


main()
