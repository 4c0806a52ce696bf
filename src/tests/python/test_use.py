"""What the package does with good input and with bad, and the manual's examples."""

import copy
import gc
import multiprocessing
import re
import runpy
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest

import gelatin
from gelatin import ArgumentError

POINTS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], float)
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


@pytest.fixture
def world():
    with gelatin.World() as made:
        yield made


@pytest.fixture
def body(world):
    return world.add(gelatin.Mesh(POINTS, FACES), material="classic")


@pytest.mark.parametrize(
    "points, faces",
    [
        (POINTS.tolist(), FACES.tolist()),
        (POINTS.astype(np.int8), FACES.astype(np.uint64)),
        (np.asfortranarray(POINTS, ">f4"), np.asfortranarray(FACES, ">i2")),
        (np.repeat(POINTS, 2, axis=1)[:, ::2], list(FACES)),
    ],
)
def test_arrays_come_back_whatever_their_layout(points, faces):
    mesh = gelatin.Mesh(points, faces)
    assert np.array_equal(mesh.vertices, POINTS)
    assert np.array_equal(mesh.triangles, FACES)


def test_faces_may_differ_in_size_or_be_segments(world):
    house = gelatin.Mesh([[0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0], [1, 2, 0]], [[0, 1, 2, 3], [3, 2, 4]])
    rope = gelatin.Mesh(POINTS, [[0, 1], [1, 2], [2, 3]])
    assert house.triangles.shape == (3, 3) and rope.triangles.shape == (0, 3)
    assert world.add(rope).positions.shape == (4, 3)


def test_welded_vertices_keep_their_rows(world):
    soup = POINTS[FACES.ravel()]
    body = world.add(gelatin.Mesh(soup, np.arange(12).reshape(4, 3)), material="classic")
    body.pin([5])
    world.step(5)
    still = np.abs(body.model_positions - soup).max(axis=1) < 1e-6
    assert np.array_equal(still, FACES.ravel() == FACES.ravel()[5])


def test_unused_vertices_are_left_out_with_a_warning(world):
    with pytest.warns(gelatin.ModelWarning, match="no face uses 1 of"):
        mesh = gelatin.Mesh([[9, 9, 9], *POINTS], FACES + 1)
    assert mesh.source_indices.tolist() == [1, 2, 3, 4]
    body = world.add(mesh, material="classic")
    start = body.positions
    body.pin(3)
    world.step(5)
    assert (body.positions == start).all(axis=1).tolist() == [False, False, False, True]


def test_pin_sets_move_apart(world, body):
    start = body.positions
    first, second = body.pin([0]), body.pin(np.arange(4) == 1, add=True)
    first.move((0, 0.1, 0))
    second.move((0, 0, 0.1))
    second.move(angles=(0, 0, 0))
    world.step()
    assert np.allclose((body.positions - start)[:2], [[0, 0.1, 0], [0, 0, 0.1]], atol=1e-6)
    body.unpin()
    with pytest.raises(ArgumentError, match="replaced"):
        first.move((0, 0, 0))
    world.step(60)
    assert body.positions[:, 1].min() < 0.2
    world.reset()
    assert np.array_equal(body.positions, start) and world.frame == 61


def test_a_box_holds_and_lifts_a_body_until_it_is_removed(world):
    box = world.add_box((0, 0.2, 0), (3, 0.4, 3))
    body = world.add(gelatin.Mesh.load("models/cube.obj"), material="rubber", detail=2)
    for frame in range(60):
        box.move((0, 0.2 + frame / 300, 0))
        world.step()
    assert body.positions[:, 1].min() == pytest.approx(0.6, abs=0.03) and body.awake
    box.remove()
    world.step(20)
    assert body.positions[:, 1].min() < 0.3


def test_settings_read_back(world, body):
    world.configure(gravity=np.array([0, -1, 0]), attraction=-1, seed=2**32 - 1)
    world.configure(**world.settings)
    assert world.settings.items() >= {"gravity": (0, -1, 0), "attraction": -1, "seed": 2**32 - 1}.items()
    assert world.settings["substeps"] is None
    body.configure(material="rubber", friction=np.float32(0.5), self_collision=False, subdivide=1, size=None)
    body.configure(young=None)
    assert body.settings.items() >= {"material": "rubber", "friction": 0.5, "self_collision": False}.items()
    assert body.settings["young"] > 0 and body.settings["size"] == 1
    assert body.positions.shape == body.mesh.vertices.shape == (10, 3)


BAD = {
    TypeError: [
        "gelatin.Mesh(POINTS.astype(complex), FACES)",
        "gelatin.Mesh(POINTS.astype(str), FACES)",
        "gelatin.Mesh(None, FACES)",
        "gelatin.Mesh(POINTS, FACES.astype(float))",
        "gelatin.Mesh(POINTS, [[0, 1, 2.5]])",
        "gelatin.Mesh(POINTS, [0, 1, 2])",
        "gelatin.Mesh.load(3)",
        "gelatin.World(gravty=(0, 0, 0))",
        "gelatin.World(struct_size=4)",
        "gelatin.World(floor='no')",
        "gelatin.World(attraction=None)",
        "world.add('models/cube.obj')",
        "world.step(1.5)",
        "body.configure(detail=2.5)",
        "body.configure(young='1e4')",
        "body.pin([0.5])",
        "body.pin(None)",
        "copy.deepcopy(world)",
    ],
    ArgumentError: [
        "gelatin.Mesh(POINTS[:, :2], FACES)",
        "gelatin.Mesh(POINTS.ravel(), FACES)",
        "gelatin.Mesh([[0, 0, 0], [1, 0], [0, 1, 0]], [[0, 1, 2]])",
        "gelatin.Mesh(POINTS * np.nan, FACES)",
        "gelatin.Mesh(POINTS * 1e39, FACES)",
        "gelatin.Mesh(POINTS, FACES + 1)",
        "gelatin.Mesh(POINTS, FACES - 1)",
        "gelatin.Mesh(POINTS, FACES + 2**32)",
        "gelatin.Mesh(POINTS, FACES.ravel())",
        "gelatin.Mesh(POINTS, FACES[:0])",
        "gelatin.Mesh(POINTS, [])",
        "gelatin.Mesh(POINTS, [[0, 1, 2], []])",
        "gelatin.Mesh(POINTS, [[[0, 1], [1, 2]]])",
        "gelatin.Mesh(POINTS[:0], FACES)",
        "gelatin.Mesh.load('models/cube.obj\\0')",
        "gelatin.World(threads=-1)",
        "gelatin.World(gravity=(0, np.nan, 0))",
        "gelatin.World(gravity=-9.81)",
        "gelatin.World(substeps=2**32 + 1)",
        "gelatin.World(substeps=2**32 - 1)",
        "world.configure(wind=(1e6, 0, 0))",
        "world.step(-1)",
        "world.add_sphere((0, 0, 0), -1)",
        "world.add_box((0, 0, 0), (1, np.inf, 1))",
        "body.configure(material='jam')",
        "body.configure(friction=-1)",
        "body.configure(poisson=0.7)",
        "body.pin([4])",
        "body.pin([-1])",
        "body.pin([2**32])",
        "body.pin([[0, 1]])",
        "body.pin([True, False])",
        "body.pin([], add=True)",
        "body.pin('middle')",
        "body.pin('group:none')",
        "body.push((1e9, 0, 0))",
    ],
    gelatin.LimitError: ["gelatin.World(threads=1000)", "body.configure(subdivide=30)"],
    gelatin.FileError: ["gelatin.Mesh.load('no such.obj')", "gelatin.Mesh.load(Path('models'))"],
    gelatin.FormatError: ["gelatin.Mesh.load('README.md')", "gelatin.Mesh(POINTS * 0, FACES)"],
}


@pytest.mark.parametrize("exception, line", [(exception, line) for exception in BAD for line in BAD[exception]])
def test_bad_input_raises_and_changes_nothing(world, body, exception, line):
    before = world.state_hash
    with pytest.raises(exception):
        eval(line)
    assert world.state_hash == before


def test_a_fault_in_a_file_is_placed(tmp_path):
    path = tmp_path / "würfel.obj"
    path.write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(gelatin.FormatError, match="würfel.obj:2: "):
        gelatin.Mesh.load(path)
    path.write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(gelatin.ModelWarning, match="gone.mtl"):
        gelatin.Mesh.load(path)


@pytest.mark.parametrize("closes", [True, False])
def test_what_is_closed_or_removed_raises(world, body, closes):
    pins, ball, twin = body.pin("top"), world.add_sphere((5, 0, 0), 1), copy.copy(world)
    positions, mesh = body.positions, body.mesh
    uses = ["body.positions", "body.model_positions", "body.mesh", "body.awake", "body.settings", "body.configure()"]
    uses += ["body.push()", "body.pin([0])", "body.pin('top')", "body.unpin()", "body.remove()"]
    uses += ["pins.move()", "ball.move()", "ball.remove()"]
    if closes:
        world.close()
        uses += ["world.step()", "world.reset()", "world.frame", "world.state_hash", "world.settings", "twin.step()"]
        uses += ["world.configure()", "world.add(mesh)", "world.add_sphere((0, 0, 0), 1)"]
    else:
        body.remove()
        ball.remove()
        world.add(mesh)
    for use in uses:
        with pytest.raises(ArgumentError):
            eval(use, {"world": world, "twin": twin, "body": body, "pins": pins, "ball": ball, "mesh": mesh})
    assert np.isfinite(positions).all() and np.array_equal(mesh.vertices, POINTS)


def test_a_body_keeps_its_world_alive():
    body = gelatin.World(threads=2).add(gelatin.Mesh(POINTS, FACES))
    gc.collect()
    assert np.allclose(body.model_positions, POINTS, atol=1e-6)


def test_closing_from_another_thread_stops_a_step(world, body):
    closer = threading.Thread(target=world.close)
    with pytest.raises(ArgumentError, match="closed"):
        closer.start()
        world.step(2**32 - 1)
    closer.join()


def test_closing_within_a_call_waits_for_its_end(world):
    class Closing:
        def __array__(self, *_, **__):
            world.close()
            return np.zeros(3)

    world.configure(gravity=Closing())
    with pytest.raises(ArgumentError, match="closed"):
        world.step()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_never_waits_for_lost_threads(world, body):
    threaded = gelatin.World(threads=2)

    def child():
        world.step()
        with pytest.raises(ArgumentError, match="fork"):
            threaded.step()
        threaded.close()

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 0


def test_the_example(tmp_path, monkeypatch):
    example = Path("src/examples/swing.py").resolve()
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(example))
    hem = np.load("swing.npy")[:, :16, 2]
    assert hem.min() < -0.2 and hem.max() > 0.2


def test_the_manual(tmp_path, monkeypatch):
    page = Path("docs/python.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    shutil.copy("models/torus.obj", tmp_path / "model.obj")
    monkeypatch.chdir(tmp_path)
    assert blocks
    exec("".join(blocks), {})
    for name in [*gelatin.__all__, *gelatin.WorldSettings.__annotations__, *gelatin.BodySettings.__annotations__]:
        assert re.search(rf"\b{name}\b", page), f"{name} is not in the manual"
