"""libgelatin as its headers declare it, under the same names. A test holds every line of this to them."""

import ctypes
from ctypes import POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_float, c_size_t, c_uint32, c_uint64
from ctypes import c_int32 as c_int
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any, TypeVar

from . import _errors

GEL_AUTO = -1
GEL_FRAME_RATE = 60
GEL_ERROR_MEMORY, GEL_ERROR_ARGUMENT, GEL_ERROR_FILE, GEL_ERROR_FORMAT, GEL_ERROR_LIMIT = range(1, 6)
GEL_PINS_NONE, GEL_PINS_STARTER = 1, 2
GEL_PINS_TOP, GEL_PINS_BOTTOM, GEL_PINS_CORNERS, GEL_PINS_RIM, GEL_PINS_GROUP, GEL_PINS_LIST = range(4, 10)
GEL_OBSTACLE_SPHERE, GEL_OBSTACLE_BOX = 0, 1


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class gel_vec3(Structure):
    _fields_ = fields(c_float, "x y z")


class gel_box(Structure):
    _fields_ = fields(gel_vec3, "low high")


class gel_error(Structure):
    _fields_ = [("status", c_int), ("line", c_uint32), ("message", c_char * 1016)]


class gel_context(Structure):
    _fields_ = [("struct_size", c_uint32), ("simd", c_int), *fields(pointer, "allocate allocator schedule scheduler")]


class gel_polygons(Structure):
    _fields_ = [
        ("vertices", pointer),
        ("vertex_count", c_uint32),
        *fields(pointer, "corners face_sizes"),
        ("face_count", c_uint32),
    ]


class gel_world_def(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        *fields(gel_vec3, "gravity wind"),
        ("damping", c_float),
        ("substeps", c_int),
        ("seed", c_uint32),
        *fields(c_bool, "floor sleep profile"),
        ("attractor", gel_vec3),
        *fields(c_float, "attraction turbulence"),
        ("record_contacts", c_bool),
    ]


class gel_body_def(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("size", c_float),
        ("base", gel_vec3),
        *fields(c_bool, "keep_clear z_up"),
        ("subdivide", c_uint32),
        *fields(c_int, "detail material"),
        *fields(c_float, "young poisson density friction thickness"),
        ("self_collision", c_int),
        *fields(c_float, "tear inflate strength"),
        *fields(c_bool, "jiggle puff experiment"),
        *fields(c_float, "viscosity cling"),
        ("glue", c_int),
        *fields(c_float, "bend pressure"),
        ("angles", gel_vec3),
        *fields(c_uint32, "remesh clip"),
        ("follow", c_float),
    ]


class gel_pins_def(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("set", c_int),
        ("step", c_uint32),
        ("group", c_char_p),
        ("vertices", POINTER(c_uint32)),
        ("vertex_count", c_uint32),
        *fields(c_double * 3, "low high"),
    ]


class gel_obstacle_def(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("kind", c_int),
        *fields(gel_vec3, "position extent"),
        *fields(c_float, "radius size"),
        ("mesh", pointer),
        ("z_up", c_bool),
    ]


class gel_target(Structure):
    _fields_ = [("struct_size", c_uint32), *fields(gel_vec3, "position angles spin")]


# Only the library makes the next three, so each is declared only as far as it is read.
class gel_mesh(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("origin", c_double * 3),
        ("unit", c_double),
        ("particle_count", c_uint32),
        *fields(pointer, "positions particle_part"),
        ("vertex_count", c_uint32),
        *fields(pointer, "vertex_particle vertex_number vertex_colors"),
        ("face_count", c_uint32),
        *fields(pointer, "face_start face_finish corner_vertex corner_uv corner_smooth"),
        ("uv_count", c_uint32),
        ("uvs", pointer),
        ("triangle_count", c_uint32),
        *fields(pointer, "triangle_corners triangle_particles"),
        *fields(c_uint32, "edge_count segment_count"),
        *fields(pointer, "edges edge_faces"),
        ("finish_count", c_uint32),
        ("finishes", pointer),
        ("group_count", c_uint32),
        ("groups", pointer),
        ("part_count", c_uint32),
        *fields(c_bool, "closed flat"),
        *fields(c_double, "area volume"),
        *fields(c_double * 3, "low high"),
        *fields(c_uint32, "file_vertex_count warning_count"),
        ("warnings", POINTER(c_char_p)),
    ]


class gel_body_view(Structure):
    _fields_ = [
        ("body", c_uint32),
        ("mesh", POINTER(gel_mesh)),
        ("revision", c_uint32),
        *fields(pointer, "positions normals"),
        ("bounds", gel_box),
        ("material", c_int),
        ("awake", c_bool),
        *fields(c_uint32, "notices substeps"),
        ("pin_set", c_int),
        *fields(c_uint32, "pin_step pin_count"),
        ("pins", pointer),
        ("offset", c_double * 3),
        ("scale", c_double),
        ("z_up", c_bool),
    ]


class gel_world_view(Structure):
    _fields_ = [("clock", c_uint64)]


# The result, and then the parameters.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "gel_version": (c_char_p,),
    "gel_context_init": (None, pointer, c_size_t),
    "gel_pool_create": (c_int, pointer, c_uint32, pointer, pointer),
    "gel_pool_destroy": (None, pointer),
    "gel_mesh_load": (c_int, pointer, c_char_p, pointer, pointer),
    "gel_mesh_create": (c_int, pointer, pointer, pointer, pointer),
    "gel_mesh_retain": (POINTER(gel_mesh), pointer),
    "gel_mesh_release": (None, pointer),
    "gel_world_def_init": (None, pointer, c_size_t),
    "gel_world_create": (c_int, pointer, pointer, pointer, pointer),
    "gel_world_destroy": (None, pointer),
    "gel_world_get_def": (None, pointer, pointer),
    "gel_world_set_def": (c_int, pointer, pointer, pointer),
    "gel_world_step": (c_int, pointer, pointer),
    "gel_world_reset": (c_int, pointer, pointer),
    "gel_world_look": (POINTER(gel_world_view), pointer),
    "gel_world_hash": (c_uint64, pointer),
    "gel_world_add_body": (c_int, pointer, pointer, pointer, pointer, pointer),
    "gel_world_remove_body": (c_int, pointer, c_uint32, pointer),
    "gel_body_def_init": (None, pointer, c_size_t),
    "gel_body_get_def": (c_int, pointer, c_uint32, c_bool, pointer),
    "gel_body_set_def": (c_int, pointer, c_uint32, pointer, pointer),
    "gel_body_look": (POINTER(gel_body_view), pointer, c_uint32, c_uint32),
    "gel_body_add_velocity": (c_int, pointer, c_uint32, gel_vec3, gel_vec3, pointer),
    "gel_pins_def_init": (None, pointer, c_size_t, c_int),
    "gel_body_set_pins": (c_int, pointer, c_uint32, pointer, pointer),
    "gel_body_add_pins": (c_int, pointer, c_uint32, pointer, pointer, pointer),
    "gel_target_init": (None, pointer, c_size_t),
    "gel_body_get_pin_target": (c_int, pointer, c_uint32, c_uint32, pointer),
    "gel_body_set_pin_target": (c_int, pointer, c_uint32, c_uint32, pointer, pointer),
    "gel_obstacle_def_init": (None, pointer, c_size_t, c_int),
    "gel_obstacle_create": (c_int, pointer, pointer, pointer, pointer),
    "gel_obstacle_remove": (c_int, pointer, c_uint32, pointer),
    "gel_obstacle_get_target": (c_int, pointer, c_uint32, pointer),
    "gel_obstacle_set_target": (c_int, pointer, c_uint32, pointer, c_bool, pointer),
}

EXCEPTIONS = {
    GEL_ERROR_MEMORY: MemoryError,
    GEL_ERROR_ARGUMENT: _errors.ArgumentError,
    GEL_ERROR_FILE: _errors.FileError,
    GEL_ERROR_FORMAT: _errors.FormatError,
    GEL_ERROR_LIMIT: _errors.LimitError,
}

# pip puts the library here, and `make install` a link to it.
library = ctypes.CDLL(str(Path(__file__).with_name("libgelatin.so.1")))
for _name, (_result, *_parameters) in SIGNATURES.items():
    getattr(library, _name).restype = _result
    getattr(library, _name).argtypes = _parameters

Struct = TypeVar("Struct", bound=Structure)


def default(kind: type[Struct], *arguments: int) -> Struct:
    """What gel_default_NAME gives in C."""
    made = kind()
    getattr(library, f"{kind.__name__}_init")(ctypes.byref(made), ctypes.sizeof(made), *arguments)
    return made


def call(function: Any, *arguments: object) -> None:
    """Calls a function whose last parameter is a gel_error, and raises that."""
    error = gel_error()
    status = function(*arguments, ctypes.byref(error))
    if status != 0:
        raise EXCEPTIONS.get(status, _errors.Error)(error.message.decode())
