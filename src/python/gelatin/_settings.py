"""The keywords that set up a world or a body. They are the fields of gel_world_def and gel_body_def in world.h."""

from collections.abc import Mapping
from ctypes import Structure, c_bool, c_float, c_int32
from typing import Any, Literal, TypedDict, get_args, get_type_hints

from numpy.typing import ArrayLike

from . import _values
from ._errors import ArgumentError
from ._native import GEL_AUTO, gel_vec3

Material = Literal["classic", "jelly", "rubber", "clay", "balloon", "cloth"]
MATERIALS: tuple[str, ...] = get_args(Material)  # in the order of gel_material


class WorldSettings(TypedDict, total=False):
    """None leaves a setting to each body's material."""

    gravity: ArrayLike
    wind: ArrayLike
    damping: float | None
    substeps: int | None
    seed: int
    floor: bool
    sleep: bool
    attractor: ArrayLike
    attraction: float
    turbulence: float


class BodySettings(TypedDict, total=False):
    """None leaves a setting to the material; for `size`, it takes the model's units as metres."""

    size: float | None
    base: ArrayLike
    angles: ArrayLike
    keep_clear: bool
    z_up: bool
    subdivide: int
    remesh: int
    detail: int | None
    glue: bool | None
    material: Material | None
    young: float | None
    poisson: float | None
    density: float | None
    friction: float | None
    thickness: float | None
    viscosity: float | None
    cling: float | None
    bend: float | None
    pressure: float | None
    self_collision: bool | None
    tear: float
    inflate: float
    strength: float
    jiggle: bool
    puff: bool
    experiment: bool


class Keywords:
    """Carries one of those sets of keywords to and from its struct."""

    def __init__(self, settings: type[Any], struct: type[Structure]) -> None:
        self._kinds = {field[0]: field[1] for field in struct._fields_}
        self._options = {name: get_args(hint) for name, hint in get_type_hints(settings).items()}

    def _may_be_auto(self, name: str) -> bool:
        return type(None) in self._options[name]

    def _is_flag(self, name: str) -> bool:
        return self._kinds[name] is c_bool or bool in self._options[name]

    def _encode(self, name: str, value: object) -> object:
        if name not in self._options:
            raise TypeError(f"there is no setting '{name}'; there are {', '.join(self._options)}")
        if self._kinds[name] is gel_vec3:
            return _values.vector(name, value)
        if value is None and self._may_be_auto(name):
            return GEL_AUTO
        if name == "material":
            if not isinstance(value, str) or value not in MATERIALS:
                raise ArgumentError(f"there is no material {value!r}; there are {', '.join(MATERIALS)}")
            return MATERIALS.index(value)
        if self._is_flag(name):
            return _values.flag(name, value)
        if self._kinds[name] is not c_float:
            return _values.integer(name, value, 2**31 - 1 if self._kinds[name] is c_int32 else 2**32 - 1)
        number = _values.real(name, value)
        if number < 0 and self._may_be_auto(name):  # or -1 would pass for GEL_AUTO
            raise ArgumentError(f"{name} must not be negative")
        return number

    def _decode(self, name: str, value: Any) -> object:
        if isinstance(value, gel_vec3):
            return (value.x, value.y, value.z)
        if value == GEL_AUTO and self._may_be_auto(name):
            return None
        if name == "material":
            return MATERIALS[value]
        return bool(value) if self._is_flag(name) else value

    def write(self, struct: Structure, settings: Mapping[str, object]) -> None:
        for name, value in settings.items():
            setattr(struct, name, self._encode(name, value))

    def read(self, struct: Structure) -> dict[str, object]:
        return {name: self._decode(name, getattr(struct, name)) for name in self._options}
