"""Run inside Blender: plays each folder's run.pc2 and run.glb, and compares them with its OBJ sequence."""
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector, kdtree

TOLERANCE = 1e-5  # of the model's size


def expected_points(path: Path) -> list[Any]:
    """In Blender's axes, where z is up."""
    rows = (line.split()[1:4] for line in path.read_text().splitlines() if line.startswith("v "))
    return [Vector((float(x), -float(z), float(y))) for x, y, z in rows]


def shown_points(frame: int) -> list[Any]:
    bpy.context.scene.frame_set(frame)
    (shown,) = (item.evaluated_get(bpy.context.evaluated_depsgraph_get()) for item in bpy.data.objects)
    return [shown.matrix_world @ vertex.co for vertex in shown.to_mesh().vertices]


def gap_in_order(shown: list[Any], expected: list[Any]) -> float:
    return float(max((a - b).length for a, b in zip(shown, expected, strict=True)))


def gap_to_nearest(points: list[Any], others: list[Any]) -> float:
    tree = kdtree.KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return float(max(tree.find(point)[2] for point in points))


def gap_as_sets(shown: list[Any], expected: list[Any]) -> float:
    """glTF splits vertices at seams, and the importer orders them by material."""
    return max(gap_to_nearest(shown, expected), gap_to_nearest(expected, shown))


def import_cache(path: Path) -> None:
    bpy.ops.wm.obj_import(filepath=str(path.with_suffix(".obj")))
    cache = bpy.data.objects[0].modifiers.new("cache", "MESH_CACHE")
    cache.cache_format = "PC2"
    cache.filepath = str(path)


def import_glb(path: Path) -> None:
    bpy.ops.import_scene.gltf(filepath=str(path), import_shading="SMOOTH")


def check(path: Path) -> bool:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 60
    load, gap = (import_cache, gap_in_order) if path.suffix == ".pc2" else (import_glb, gap_as_sets)
    load(path)
    size = max(bpy.data.objects[0].dimensions)
    frames = sorted(path.parent.glob("frames/*.obj"))
    chosen = [frames[quarter * (len(frames) - 1) // 4] for quarter in range(5)]
    worst = max(gap(shown_points(int(frame.stem)), expected_points(frame)) for frame in chosen) / size
    moved = gap_as_sets(shown_points(0), expected_points(frames[-1])) / size
    images = sum(image.size[0] > 0 for image in bpy.data.images)
    print(f"compared {path}: {worst:.1e} of its size apart at worst; it moves {moved:.2f}; "
          f"{len(bpy.data.materials)} materials, {images} images")
    return bool(worst < TOLERANCE < moved / 100)


folders = sys.argv[sys.argv.index("--") + 1:]
sys.exit(not all([check(Path(folder, name).resolve()) for folder in folders for name in ("run.pc2", "run.glb")]))
