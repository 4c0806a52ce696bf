"""Soft-body physics for any model, over libgelatin. Units are SI, and y is up."""

from ._body import Body, Pins
from ._errors import ArgumentError, Error, FileError, FormatError, LimitError, ModelWarning
from ._mesh import Mesh
from ._native import library as _library
from ._settings import BodySettings, Material, WorldSettings
from ._world import FRAME_RATE, Obstacle, World

__version__: str = _library.gel_version().decode()

__all__ = [
    "FRAME_RATE",
    "ArgumentError",
    "Body",
    "BodySettings",
    "Error",
    "FileError",
    "FormatError",
    "LimitError",
    "Material",
    "Mesh",
    "ModelWarning",
    "Obstacle",
    "Pins",
    "World",
    "WorldSettings",
]
