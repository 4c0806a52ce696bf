"""Models, from files or arrays."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from ctypes import POINTER, byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _values
from ._errors import ArgumentError, ModelWarning
from ._handle import Handle
from ._native import call, gel_mesh, gel_polygons, library


def _flattened(faces: ArrayLike | Sequence[Sequence[int]], count: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """The corners of all faces, and the size of each."""
    if isinstance(faces, list | tuple):
        sizes = np.array([len(face) for face in faces], np.uint32)
        corners = _values.indices("faces", [corner for face in faces for corner in face], count)
    else:
        corners = _values.indices("faces", faces, count)
        sizes = np.full(len(corners), corners.shape[1], np.uint32) if corners.ndim == 2 else np.zeros(0, np.uint32)
    if sizes.size and sizes.min() >= 2 and sizes.sum() == corners.size:
        return corners, sizes
    raise ArgumentError("faces must hold at least one row, each of two or more vertex indices")


def at_vertices(mesh: gel_mesh, address: int) -> NDArray[np.float32]:
    """Gives each vertex its particle's point."""
    points: NDArray[np.float32] = _values.copied(address, np.float32, mesh.particle_count, 3)
    return points.take(_values.copied(mesh.vertex_particle, np.uint32, mesh.vertex_count), axis=0)


def in_file_units(mesh: gel_mesh, points: NDArray[Any]) -> NDArray[np.float64]:
    scaled: NDArray[np.float64] = np.array(mesh.origin) + mesh.unit * points.astype(np.float64)
    return scaled


class Mesh:
    """A welded and repaired model, which never changes. Its vertices are those that some face uses, in their order."""

    def __init__(self, vertices: ArrayLike, faces: ArrayLike | Sequence[Sequence[int]]) -> None:
        """`vertices` has shape (n, 3). Each row of `faces` is a polygon's indices, from 0; two make a segment."""
        points = _values.floats("vertices", vertices, (None, 3))
        corners, sizes = _flattened(faces, len(points))
        polygons = gel_polygons(
            points.ctypes.data,
            _values.integer("the vertex count", len(points)),
            corners.ctypes.data,
            sizes.ctypes.data,
            _values.integer("the face count", len(sizes)),
        )
        made = POINTER(gel_mesh)()
        call(library.gel_mesh_create, None, byref(polygons), byref(made))
        self._own(made)
        self._warn()
        if made.contents.vertex_count < len(points):
            unused = len(points) - made.contents.vertex_count
            message = f"no face uses {unused} of the vertices, so they are left out; see Mesh.source_indices"
            warnings.warn(message, ModelWarning, stacklevel=2)

    @classmethod
    def load(cls, path: str | bytes | os.PathLike[str]) -> Mesh:
        """Reads an OBJ or .gelmesh file."""
        made = POINTER(gel_mesh)()
        call(library.gel_mesh_load, None, _values.text("the path", os.fsencode(path)), byref(made))
        mesh = cls._owning(made)
        mesh._warn()
        return mesh

    @classmethod
    def _owning(cls, pointer: Any) -> Mesh:
        mesh = cls.__new__(cls)
        mesh._own(pointer)
        return mesh

    def _own(self, pointer: Any) -> None:
        self._handle = Handle("mesh", pointer, lambda: library.gel_mesh_release(pointer))

    def _warn(self) -> None:
        with self._handle as mesh:
            for message in mesh.contents.warnings[: mesh.contents.warning_count]:
                warnings.warn(message.decode(), ModelWarning, stacklevel=3)

    @property
    def vertices(self) -> NDArray[np.float64]:
        """The rest shape, (n, 3), in the model's own units."""
        with self._handle as mesh:
            return in_file_units(mesh.contents, at_vertices(mesh.contents, mesh.contents.positions))

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """The faces as triangles, (m, 3), wound outward."""
        with self._handle as pointer:
            mesh = pointer.contents
            starts = _values.copied(mesh.face_start, np.uint32, mesh.face_count + 1)
            vertices: NDArray[np.uint32] = _values.copied(mesh.corner_vertex, np.uint32, int(starts[-1]))
            return vertices.take(_values.copied(mesh.triangle_corners, np.uint32, mesh.triangle_count, 3))

    @property
    def source_indices(self) -> NDArray[np.uint32]:
        """For each vertex, its index from 0 in the file or array. Those made by subdividing or tearing lie past it."""
        with self._handle as mesh:
            numbers: NDArray[np.uint32] = _values.copied(
                mesh.contents.vertex_number, np.uint32, mesh.contents.vertex_count
            )
            return numbers - np.uint32(1)
