"""The package gives the program's bits."""

import os
import subprocess

import numpy as np
import pytest

import gelatin

FRAMES = 12


def run_app(*arguments):
    command = [os.environ["GELATIN"], "--no-config", "--headless", "--frames", str(FRAMES), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def assert_same(tmp_path, arguments, world, positions, direct=lambda frame: None):
    status = run_app(*arguments, "-e", f"@{FRAMES - 1} status", "-o", tmp_path / "run.pc2")
    frames = [positions()]
    for frame in range(FRAMES - 1):
        direct(frame)
        world.step()
        frames.append(positions())
    assert not np.array_equal(frames[0], frames[-1])
    assert np.array(frames, "<f4").tobytes() == (tmp_path / "run.pc2").read_bytes()[32:]
    assert f"hash={world.state_hash:016x}" in status


@pytest.mark.parametrize("material", [None, "classic", "rubber", "clay", "balloon", "cloth"])
def test_each_material(tmp_path, material):
    world = gelatin.World(threads=2)
    body = world.add(gelatin.Mesh.load("models/torus.obj"), material=material, base=(0, 0.02, 0))
    arguments = ["models/torus.obj", "--material", material or "auto", "--drop", "0.02"]
    assert_same(tmp_path, arguments, world, lambda: body.model_positions)


def test_settings_and_axes(tmp_path):
    world = gelatin.World(gravity=(0, -3, 1), wind=(4, 0, 0), seed=7, substeps=30)
    body = world.add(gelatin.Mesh.load("models/cube.obj"), z_up=True, size=2, subdivide=1, young=5e4, jiggle=True)
    arguments = "--gravity 0,-3,1 --wind 4,0,0 --seed 7 --substeps 30 --up z --size 2 --subdivide 1 --young 5e4"
    assert_same(
        tmp_path, ["models/cube.obj", *arguments.split(), "--jiggle", "on"], world, lambda: body.model_positions
    )


def test_pins_pushes_and_obstacles(tmp_path):
    world = gelatin.World()
    body = world.add(gelatin.Mesh.load("models/flag.obj"))
    pole = body.pin("group:pole")
    ball = world.add_sphere((0, 0.8, 0.25), 0.2)

    def direct(frame):
        if frame == 2:
            pole.move((0, 0.05, 0), (0, 5, 0))
        if frame == 4:
            body.push((0, 0, 2))
            ball.move((0, 0.8, 0.22), jump=True)

    script = "pins group:pole; collider sphere 0,0.8,0.25 0.2; @2 pins move 0,0.05,0; @2 pins rotate 0,5,0"
    script += "; @4 velocity 0,0,2; @4 collider move 0,0.8,0.22"
    arguments = [word for line in script.split("; ") for word in ("-e", line)]
    assert_same(tmp_path, ["models/flag.obj", *arguments], world, lambda: body.model_positions, direct)


def test_two_bodies_are_in_scene_units(tmp_path):
    world, mesh = gelatin.World(), gelatin.Mesh.load("models/cube.obj")
    bodies = [world.add(mesh), world.add(mesh)]
    arguments = ["models/cube.obj", "--add", "models/cube.obj"]
    assert_same(tmp_path, arguments, world, lambda: np.concatenate([body.positions for body in bodies]))


def test_the_version():
    assert gelatin.__version__ in run_app("--version").split()
