"""Makes a sheet from arrays, hangs it by one edge, swings that edge, and saves the run as swing.npy."""

import numpy as np

import gelatin

SIDE = 16

x, y = np.meshgrid(np.linspace(0, 1, SIDE), np.linspace(0, 1, SIDE))
vertices = np.column_stack([x.ravel(), y.ravel(), np.zeros(SIDE * SIDE)])
corners = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[:-1, :-1].ravel()
quads = np.column_stack([corners, corners + 1, corners + SIDE + 1, corners + SIDE])

with gelatin.World() as world:
    sheet = world.add(gelatin.Mesh(vertices, quads), material="cloth")
    rail = sheet.pin(vertices[:, 1] == 1)
    frames = []
    for frame in range(2 * gelatin.FRAME_RATE):
        rail.move((0, 0, 0.3 * np.sin(np.pi * frame / gelatin.FRAME_RATE)))
        world.step()
        frames.append(sheet.positions)

run = np.stack(frames)
np.save("swing.npy", run)
print(f"The hem swung from z = {run[:, :SIDE, 2].min():.2f} to {run[:, :SIDE, 2].max():.2f} m")
