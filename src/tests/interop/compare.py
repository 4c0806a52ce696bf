"""Run inside Blender: plays each folder's run.pc2 and two GLBs, and compares them with its OBJ sequence."""
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector, kdtree

TOLERANCES = {"run.pc2": 1e-5, "run.glb": 1e-5, "compact.glb": 2e-3}  # of the model's size
MAX_FACETING = 0.5  # Blender weights the faces round a vertex in its own way


def expected_points(path: Path) -> list[Any]:
    """In Blender's axes, where z is up."""
    rows = (line.split()[1:4] for line in path.read_text().splitlines() if line.startswith("v "))
    return [Vector((float(x), -float(z), float(y))) for x, y, z in rows]


def shown_objects(frame: int) -> list[Any]:
    bpy.context.scene.frame_set(frame)
    return [item.evaluated_get(bpy.context.evaluated_depsgraph_get()) for item in bpy.data.objects if item.data]


def shown_points(frame: int) -> list[Any]:
    return [shown.matrix_world @ vertex.co for shown in shown_objects(frame) for vertex in shown.to_mesh().vertices]


def faceting(path: Path) -> float:
    """How far the normals are from those of this frame's OBJ, over how far flat faces would be."""
    rows = [line.split() for line in path.read_text().splitlines()]
    normals = [Vector(map(float, row[1:])) for row in rows if row[0] == "vn"]
    faces = [[corner.split("/") for corner in row[1:]] for row in rows if row[0] == "f"]
    (shown,) = shown_objects(int(path.stem))
    mesh = shown.to_mesh()
    mesh.calc_normals_split()
    shown_turn, flat_turn = 0.0, 1e-3 * len(mesh.loops)  # radians
    for polygon, face in zip(mesh.polygons, faces, strict=True):
        for loop, corner in zip(polygon.loop_indices, face, strict=True):
            expected = normals[int(corner[2]) - 1] if len(corner) == 3 else polygon.normal
            shown_turn += mesh.loops[loop].normal.angle(expected, 0)
            flat_turn += polygon.normal.angle(expected, 0)
    return shown_turn / flat_turn if faces else 0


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
    frames = sorted(path.parent.glob("frames/*.obj"))
    size = max(max(axis) - min(axis) for axis in zip(*expected_points(frames[0]), strict=True))
    chosen = [frames[quarter * (len(frames) - 1) // 4] for quarter in range(5)]
    worst = max(gap(shown_points(int(frame.stem)), expected_points(frame)) for frame in chosen) / size
    moved = gap_as_sets(shown_points(0), expected_points(frames[-1])) / size
    faceted = max(faceting(frame) for frame in chosen) if path.suffix == ".pc2" else 0
    names = {line[7:] for library in path.parent.glob("*.mtl") for line in library.read_text().splitlines()
             if line.startswith("newmtl ") and "gelatin_plain" not in line}
    lost = names - {material.name for material in bpy.data.materials}
    images = sum(image.size[0] > 0 for image in bpy.data.images)
    print(f"compared {path}: {worst:.1e} of its size apart at worst; it moves {moved:.2f}; "
          f"{faceted:.0%} faceted; {len(bpy.data.materials)} materials, {len(lost)} renamed; {images} images")
    return bool(worst < TOLERANCES[path.name] and moved > 0.01 and faceted < MAX_FACETING and not lost)


folders = sys.argv[sys.argv.index("--") + 1:]
sys.exit(not all([check(Path(folder, name).resolve()) for folder in folders for name in TOLERANCES]))
