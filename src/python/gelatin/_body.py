"""A soft body, and its pins."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_uint32, c_void_p
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _values
from ._errors import ArgumentError
from ._handle import Handle
from ._mesh import Mesh, at_vertices, in_file_units
from ._native import call, default, gel_body_def, gel_body_view, gel_pins_def, gel_target, library
from ._settings import BodySettings, Keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack

BODY_KEYWORDS = Keywords(BodySettings, gel_body_def)
PIN_SETS = {
    "starter": _native.GEL_PINS_STARTER,
    "top": _native.GEL_PINS_TOP,
    "bottom": _native.GEL_PINS_BOTTOM,
    "corners": _native.GEL_PINS_CORNERS,
    "rim": _native.GEL_PINS_RIM,
}


def _named_pins(name: str) -> gel_pins_def:
    if name in PIN_SETS:
        return default(gel_pins_def, PIN_SETS[name])
    if not name.startswith("group:"):
        raise ArgumentError(f"there is no pin set '{name}'; there are {', '.join(PIN_SETS)} and group:NAME")
    pins = default(gel_pins_def, _native.GEL_PINS_GROUP)
    pins.group = _values.text("the group's name", name.removeprefix("group:").encode())
    return pins


def _listed_pins(where: ArrayLike, mesh: Mesh) -> gel_pins_def:
    numbers = mesh.source_indices + 1
    chosen = _values.array("pins", where, "biu", "integers or booleans")
    if chosen.dtype != bool:
        chosen = _values.indices("pins", chosen, len(numbers))
    elif chosen.shape != numbers.shape:
        raise ArgumentError(f"a mask of pins must have shape {numbers.shape}, not {chosen.shape}")
    if chosen.ndim > 1:
        raise ArgumentError(f"pins must have shape (n,), not {chosen.shape}")
    listed = np.array(numbers[chosen], np.uint32, ndmin=1)
    pins = default(gel_pins_def, _native.GEL_PINS_LIST)
    pins.vertices = (c_uint32 * len(listed)).from_buffer_copy(listed.tobytes())  # the struct keeps it alive
    pins.vertex_count = len(listed)
    return pins


def aim(target: gel_target, position: ArrayLike | None, angles: ArrayLike | None) -> None:
    """None keeps what the target has."""
    if position is not None:
        target.position = _values.vector("the position", position)
    if angles is not None:
        target.angles = _values.vector("angles", angles)


class Body:
    """Made by World.add. Each array that it gives is a new copy."""

    def __init__(self, world: Handle[c_void_p], handle: int) -> None:
        self._world = world
        self._handle = handle
        self._pin_generation = 0  # rises when the pins are replaced

    @contextmanager
    def _looking(self) -> Iterator[gel_body_view]:
        with self._world as world:
            view = library.gel_body_look(world, self._handle, 0)
            if not view:
                raise ArgumentError("the body has been removed")
            yield view.contents

    def _definition(self, world: c_void_p, resolved: bool) -> gel_body_def:
        definition = default(gel_body_def)
        if library.gel_body_get_def(world, self._handle, resolved, byref(definition)) != 0:
            raise ArgumentError("the body has been removed")
        return definition

    @property
    def positions(self) -> NDArray[np.float32]:
        """Where each vertex of `mesh` is in the scene, (n, 3), in metres."""
        with self._looking() as view:
            return at_vertices(view.mesh.contents, view.positions)

    @property
    def model_positions(self) -> NDArray[np.float64]:
        """The same in the model's own units and axes, so that they start as `mesh.vertices`."""
        with self._looking() as view:
            points = (at_vertices(view.mesh.contents, view.positions) - np.array(view.offset)) / view.scale
            return in_file_units(view.mesh.contents, points[:, [0, 2, 1]] * [1, -1, 1] if view.z_up else points)

    @property
    def mesh(self) -> Mesh:
        """Its mesh now, after any remeshing, subdividing and tearing."""
        with self._looking() as view:
            return Mesh._owning(library.gel_mesh_retain(view.mesh))

    @property
    def awake(self) -> bool:
        """False once it has come to rest."""
        with self._looking() as view:
            return bool(view.awake)

    @property
    def settings(self) -> BodySettings:
        """A copy, with the material's own values in place of None."""
        with self._world as world:
            return cast(BodySettings, BODY_KEYWORDS.read(self._definition(world, resolved=True)))

    def configure(self, **settings: Unpack[BodySettings]) -> None:
        """Changes these settings and keeps the others. A change to its shape or start starts the body again."""
        with self._world as world:
            definition = self._definition(world, resolved=False)
            BODY_KEYWORDS.write(definition, settings)
            call(library.gel_body_set_def, world, self._handle, byref(definition))

    def push(self, velocity: ArrayLike = (0, 0, 0), spin: ArrayLike = (0, 0, 0)) -> None:
        """Adds a velocity in m/s, and a spin about the centre of mass in degrees a second."""
        linear, angular = _values.vector("velocity", velocity), _values.vector("spin", spin)
        with self._world as world:
            call(library.gel_body_add_velocity, world, self._handle, linear, angular)

    def pin(self, where: str | ArrayLike, *, add: bool = False) -> Pins:
        """Holds vertices where they are now, in place of any other pins unless `add`.

        `where` is rows of `positions`, as indices or a mask; "top", "bottom", "corners", "rim" or "starter"; or
        "group:NAME".
        """
        with self._world as world:
            pins = _named_pins(where) if isinstance(where, str) else _listed_pins(where, self.mesh)
            number = c_uint32()
            if _values.flag("add", add):
                call(library.gel_body_add_pins, world, self._handle, byref(pins), byref(number))
            else:
                self._replace_pins(world, pins)
            return Pins(self, number.value)

    def unpin(self) -> None:
        """Lets go of all its pins, including those that cloth and classic start with."""
        with self._world as world:
            self._replace_pins(world, default(gel_pins_def, _native.GEL_PINS_NONE))

    def _replace_pins(self, world: c_void_p, pins: gel_pins_def) -> None:
        call(library.gel_body_set_pins, world, self._handle, byref(pins))
        self._pin_generation += 1

    def remove(self) -> None:
        """Takes it out of its world."""
        with self._world as world:
            call(library.gel_world_remove_body, world, self._handle)


class Pins:
    """A set of pins that move as one. Made by Body.pin."""

    def __init__(self, body: Body, number: int) -> None:
        self._body = body
        self._number = number
        self._generation = body._pin_generation

    def move(self, offset: ArrayLike | None = None, angles: ArrayLike | None = None) -> None:
        """Sets where the next step takes them: metres from where they were pinned, and degrees about their centre."""
        with self._body._world as world:
            if self._generation != self._body._pin_generation:
                raise ArgumentError("these pins have been replaced")
            target = default(gel_target)
            library.gel_body_get_pin_target(world, self._body._handle, self._number, byref(target))
            aim(target, offset, angles)
            call(library.gel_body_set_pin_target, world, self._body._handle, self._number, byref(target))
