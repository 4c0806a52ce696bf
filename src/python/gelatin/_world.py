"""A world, and the obstacles in it."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_uint32, c_void_p
from typing import TYPE_CHECKING, cast

from numpy.typing import ArrayLike

from . import _native, _values
from ._body import BODY_KEYWORDS, Body, aim
from ._handle import Handle
from ._mesh import Mesh
from ._native import call, default, gel_body_def, gel_context, gel_obstacle_def, gel_target, gel_world_def, library
from ._settings import BodySettings, Keywords, WorldSettings

if TYPE_CHECKING:
    from typing_extensions import Unpack

FRAME_RATE = _native.GEL_FRAME_RATE
WORLD_KEYWORDS = Keywords(WorldSettings, gel_world_def)


def _definition(world: c_void_p) -> gel_world_def:
    definition = default(gel_world_def)
    library.gel_world_get_def(world, byref(definition))
    return definition


class World:
    """Owns bodies and steps them. It is freed by `close`, at the end of `with`, or when nothing refers to it."""

    def __init__(self, *, threads: int = 1, **settings: Unpack[WorldSettings]) -> None:
        """`threads` never changes a result; 0 is one for each processor."""
        threads = _values.integer("threads", threads)
        definition = default(gel_world_def)
        WORLD_KEYWORDS.write(definition, settings)
        world, pool = c_void_p(), c_void_p()

        def destroy() -> None:
            library.gel_world_destroy(world)
            library.gel_pool_destroy(pool)

        self._handle = Handle("world", world, destroy, has_threads=threads != 1)
        call(library.gel_pool_create, None, threads, byref(pool))
        context = default(gel_context)
        context.schedule = ctypes.cast(library.gel_pool_schedule, c_void_p)
        context.scheduler = pool
        call(library.gel_world_create, byref(context), byref(definition), byref(world))

    def __enter__(self) -> World:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees it now. Arrays and meshes that came from it stay valid."""
        self._handle.close()

    @property
    def frame(self) -> int:
        """How many frames it has stepped."""
        with self._handle as world:
            return int(library.gel_world_look(world).contents.clock)

    @property
    def state_hash(self) -> int:
        """Covers all that affects the next step. The app's `status` prints the same number."""
        with self._handle as world:
            return int(library.gel_world_hash(world))

    @property
    def settings(self) -> WorldSettings:
        """A copy."""
        with self._handle as world:
            return cast(WorldSettings, WORLD_KEYWORDS.read(_definition(world)))

    def configure(self, **settings: Unpack[WorldSettings]) -> None:
        """Changes these settings and keeps the others."""
        with self._handle as world:
            definition = _definition(world)
            WORLD_KEYWORDS.write(definition, settings)
            call(library.gel_world_set_def, world, byref(definition))

    def add(self, mesh: Mesh, **settings: Unpack[BodySettings]) -> Body:
        """Adds a body. With no settings it is 1 m across, and starts 0.5 m above the floor."""
        if not isinstance(mesh, Mesh):
            raise TypeError(f"a body needs a Mesh, not {type(mesh).__name__}")
        definition, body = default(gel_body_def), c_uint32()
        BODY_KEYWORDS.write(definition, settings)
        with self._handle as world, mesh._handle as source:
            call(library.gel_world_add_body, world, source, byref(definition), byref(body))
        return Body(self._handle, body.value)

    def add_sphere(self, centre: ArrayLike, radius: float) -> Obstacle:
        definition = default(gel_obstacle_def, _native.GEL_OBSTACLE_SPHERE)
        definition.radius = _values.real("radius", radius)
        return self._add_obstacle(definition, centre)

    def add_box(self, centre: ArrayLike, extent: ArrayLike) -> Obstacle:
        """`extent` is its width, height and depth."""
        definition = default(gel_obstacle_def, _native.GEL_OBSTACLE_BOX)
        definition.extent = _values.vector("extent", extent)
        return self._add_obstacle(definition, centre)

    def _add_obstacle(self, definition: gel_obstacle_def, centre: ArrayLike) -> Obstacle:
        definition.position = _values.vector("centre", centre)
        obstacle = c_uint32()
        with self._handle as world:
            call(library.gel_obstacle_create, world, byref(definition), byref(obstacle))
        return Obstacle(self._handle, obstacle.value)

    def step(self, frames: int = 1) -> None:
        """Advances by frames of 1 / FRAME_RATE seconds. Ctrl+C stops it between two."""
        for _ in range(_values.integer("frames", frames)):
            with self._handle as world:
                call(library.gel_world_step, world)

    def reset(self) -> None:
        """Puts every body back where it started, at rest."""
        with self._handle as world:
            call(library.gel_world_reset, world)


class Obstacle:
    """A rigid shape that no force moves. Made by World.add_sphere and World.add_box."""

    def __init__(self, world: Handle[c_void_p], handle: int) -> None:
        self._world = world
        self._handle = handle

    def move(self, centre: ArrayLike | None = None, angles: ArrayLike | None = None, *, jump: bool = False) -> None:
        """Sets where the next step takes it, pushing what it meets. With `jump` it is there at once."""
        with self._world as world:
            target = default(gel_target)
            library.gel_obstacle_get_target(world, self._handle, byref(target))
            aim(target, centre, angles)
            call(library.gel_obstacle_set_target, world, self._handle, byref(target), _values.flag("jump", jump))

    def remove(self) -> None:
        """Takes it out of its world."""
        with self._world as world:
            call(library.gel_obstacle_remove, world, self._handle)
