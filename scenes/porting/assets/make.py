#!/usr/bin/python3
"""Writes the models and textures in this folder. Needs NumPy and Pillow."""
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Array = NDArray[np.float64]

FOLDER = Path(__file__).resolve().parent
HAZE = np.array([0.80, 0.62, 0.55])  # The fog's colour in terrain.toml.
REACH = 60  # The terrain spans this much either side of the origin.
FIRE = np.array([2.5, 0, -41])


def save(name: str, channels: Array) -> None:
    Image.fromarray(np.round(255 * channels.clip(0, 1)).astype(np.uint8)).save(FOLDER / name)


def write_obj(name: str, lines: Iterable[str]) -> None:
    (FOLDER / name).write_text("# Made by make.py.\n" + "".join(line + "\n" for line in lines))


def statement(keyword: str, numbers: ArrayLike) -> str:
    return " ".join([keyword, *(f"{number + 0:g}" for number in np.round(np.ravel(numbers), 3))])


def mix(a: ArrayLike, b: ArrayLike, share: Array) -> Array:
    t = share.clip(0, 1)[..., None]
    return np.asarray((1 - t) * np.asarray(a) + t * np.asarray(b))


def noise(x: Array, y: Array, seed: int, octaves: int = 4, period: int = 64) -> Array:
    """Value noise from 0 to 1, which repeats after `period`."""
    random = np.random.RandomState(seed)
    total = np.zeros_like(x)
    for octave in range(octaves):
        size = period << octave
        grid = random.rand(size, size)
        (i, u), (j, v) = (np.divmod(axis * 2**octave, 1) for axis in (x, y))
        u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
        for di, dj in product((0, 1), repeat=2):
            corner = grid[(i.astype(int) + di) % size, (j.astype(int) + dj) % size]
            total += corner * (u if di else 1 - u) * (v if dj else 1 - v) / 2**octave
    return total / (2 - 2.0 ** (1 - octaves))


def texel_centres(side: int) -> tuple[Array, Array]:
    """From -1 to 1: x to the right, and y up."""
    rows, columns = (np.indices((side, side)) + 0.5) * 2 / side - 1
    return columns, -rows


def height(x: Array, z: Array) -> Array:
    """A valley along z, with a lake below 0 and level ground around the fire."""
    valley = ((x - 6 * np.sin(z / 17)) / 30) ** 2
    ridges = 1 - abs(2 * noise(x / 22, z / 22, seed=4) - 1)
    land = (valley.clip(0, 1) + (z / 55).clip(0, 1) ** 2) * 15 * ridges**2
    land += 3 * noise(x / 9, z / 9, seed=2) - 2.3
    camp = np.exp(-(np.hypot(x - FIRE[0], z - FIRE[2] + 4) / 11) ** 4)
    return np.asarray(land + camp * (1 - land))


def terrain() -> None:
    cells = 64
    z, x = np.meshgrid(*2 * [np.linspace(-REACH, REACH, cells + 1)], indexing="ij")
    lines = [statement("v", point) for point in np.dstack([x, height(x, z), z]).reshape(-1, 3)]
    lines += [statement("vt", uv) for uv in (np.dstack([x, z]).reshape(-1, 2) / REACH + 1) / 2]
    for row, column in product(range(cells), repeat=2):
        a = row * (cells + 1) + column + 1
        lines.append("f " + " ".join(f"{i}/{i}" for i in (a, a + cells + 1, a + cells + 2, a + 1)))
    write_obj("terrain.obj", lines)

    # As in Direct3D, v = 0 is the top row.
    x, y = texel_centres(256)
    x, z = REACH * x, -REACH * y
    level = height(x, z)
    slope = np.hypot(*np.gradient(level, 2 * REACH / 256))
    patches = noise(x / 4, z / 4, seed=7)
    color = mix((0.20, 0.36, 0.13), (0.48, 0.52, 0.20), 2 * patches - 0.5)
    color = mix((0.68, 0.60, 0.42), color, 3 * level - 0.5)
    color = mix(color, (0.44, 0.39, 0.37), 3 * (slope - 0.5) + patches - 0.5)
    color = mix(color, (0.95, 0.95, 1), (level + 5 * patches - 15) / 1.5)
    save("ground.png", mix((0.3, 0.22, 0.15), color, np.hypot(x - FIRE[0], z - FIRE[2]) - 1.2))

    x, y = texel_centres(128)
    save("detail.png", 0.5 + 0.75 * (noise(8 * x, 8 * y, seed=9, octaves=3, period=16) - 0.5))


def sky() -> None:
    """A box whose six faces lie side by side in one texture."""
    side = 128
    x, y = (axis * side / (side - 1) for axis in texel_centres(side))  # Edge texels lie on edges.
    east, up, north = np.eye(3)
    faces = [(north, east, up), (east, -north, up), (-north, -east, up), (-east, north, up),
             (up, east, -north), (-up, east, north)]
    images, lines = [], []
    for index, (ahead, right, top) in enumerate(faces):
        ray = ahead + x[..., None] * right + y[..., None] * top
        ray /= np.linalg.norm(ray, axis=2, keepdims=True)
        rise = ray[..., 1].clip(0, 1)
        color = mix(HAZE, (0.16, 0.26, 0.52), (2.2 * rise) ** 0.8)
        sun = (ray @ [-0.45, 0.2, 0.87]).clip(0, 1)
        color += (sun**40 * (6 * rise).clip(0, 1))[..., None] * [0.4, 0.28, 0.05]
        clouds = noise(1.3 * ray[..., 0] / (rise + 0.15), 1.3 * ray[..., 2] / (rise + 0.15), seed=3)
        images.append(mix(color, (1, 0.8, 0.68), (4 * clouds - 2.1) * (5 * rise).clip(0, 0.8)))
        for u, v in ((-1, -1), (-1, 1), (1, 1), (1, -1)):
            inset = (side - 1) / side / 2
            lines += [statement("v", ahead + u * right + v * top),
                      f"vt {(index + 0.5 + u * inset) / 6:.6f} {0.5 - v * inset:.6f}"]
        lines.append("f -4/-4 -3/-3 -2/-2 -1/-1")
    save("sky.png", np.hstack(images))
    write_obj("sky.obj", lines)


def card(centre: Array, right: ArrayLike, top: ArrayLike, rgba: Sequence[float]) -> list[str]:
    """A square that uses the four coordinates of CARD_UVS."""
    corners = [centre + u * np.asarray(right) + v * np.asarray(top)
               for u, v in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    return [*(statement("v", [*corner, *rgba]) for corner in corners), "f -4/1 -3/2 -2/3 -1/4"]


CARD_UVS = ["vt 0 1", "vt 0 0", "vt 1 0", "vt 1 1"]


def trees() -> None:
    x, y = texel_centres(128)
    down = (1 - y) / 2
    bough = (7 * down + 1.2 * -abs(x)) % 1
    ragged = noise(14 * x, 14 * y, seed=5, octaves=2)
    crown = (abs(x) < down * (0.35 + 0.45 * bough + 0.3 * ragged)) & (down < 0.88)
    color = mix((0.05, 0.13, 0.08), (0.26, 0.38, 0.15), 0.5 * bough + 0.6 * ragged - 0.2 - 0.5 * x)
    color = np.where(crown[..., None], color, (0.2, 0.13, 0.08))
    save("tree.png", np.dstack([color, crown | ((abs(x) < 0.06) & (down > 0.8))]))

    random = np.random.RandomState(11)
    lines = list(CARD_UVS)
    for east, north, size in random.uniform((-40, -42, 1.1), (40, 30, 2.1), (420, 3)):
        ground = float(height(np.array([east]), np.array([north]))[0])
        if 0.5 < ground < 6 and np.hypot(east - 1, north + 44) > 8:
            centre = np.array([east, ground + 0.9 * size, north])
            lines += card(centre, (0.55 * size, 0, 0), (0, size, 0), [])
    write_obj("trees.obj", lines)


def fire() -> None:
    x, y = texel_centres(32)
    save("spark.png", (1 - np.hypot(x, y)).clip(0, 1) ** 1.5)

    random = np.random.RandomState(1)
    lines = list(CARD_UVS)
    for count, rise, spread, size in ((60, 1.7, 0.22, 0.55), (45, 4.2, 0.5, 0.07)):
        for age in random.rand(count):
            is_flame = size > 0.1
            offset = random.normal(0, spread * (1 - 0.7 * age if is_flame else age), 3)
            centre = FIRE + offset * [1, 0, 1] + [0.35 * rise * age**2 / 2, 1.25 + rise * age, 0]
            half = size * (1 - 0.6 * age)
            color = [1, 0.55 - 0.35 * age, 0.15 - 0.1 * age, 0.5 - 0.3 * age if is_flame else 1]
            lines += card(centre, (half, 0, 0), (0, 1.3 * half, 0), color)
    write_obj("fire.obj", lines)


def sphere_maps() -> None:
    """What a mirror ball shows in a studio, and two highlights on black."""
    x, y = texel_centres(128)
    z = np.sqrt((1 - x * x - y * y).clip(0, 1))
    up = 2 * z * y + 0.25 * x
    sky_side = mix((1, 1, 1), (0.35, 0.5, 0.8), 1.3 * up)
    ground_side = mix((0.16, 0.14, 0.16), (0.85, 0.7, 0.55), -1.2 * up)
    save("chrome.png", mix(ground_side, sky_side, 12 * up + 0.5))

    window = (5 - 22 * np.hypot((x + 0.38) / 1.2, y - 0.48)).clip(0, 1)
    rim = ((0.55 - z) / 0.55).clip(0, 1) ** 1.5 * (0.5 + 0.5 * x).clip(0, 1)
    save("gloss.png", 0.6 * window[..., None] + rim[..., None] * [0.35, 0.55, 0.8])


def polyline(points: Iterable[ArrayLike], color: Sequence[float], keyword: str = "l") -> list[str]:
    lines = [statement("v", [*np.ravel(point), *color]) for point in points]
    return [*lines, " ".join([keyword, *map(str, range(-len(lines), 0))])]


def debug_lines() -> None:
    grid: list[str] = []
    for step in np.arange(-8, 8.1, 0.5):
        color = (0.36, 0.4, 0.48) if step % 2 == 0 else (0.2, 0.23, 0.28)
        grid += polyline([(step, 0, -8), (step, 0, 8)], color)
        grid += polyline([(-8, 0, step), (8, 0, step)], color)
    write_obj("grid.obj", grid)

    colors = ((1, 0.3, 0.3), (0.4, 0.9, 0.3), (0.3, 0.55, 1))
    write_obj("axes.obj", [line for axis, color in zip(np.eye(3), colors)
                           for line in polyline([0 * axis, axis], color) + ["p -1"]])

    corners = list(product((-1, 1), repeat=3))
    write_obj("box.obj", [*(statement("v", corner) for corner in corners),
                          *(f"l {i + 1} {(i | bit) + 1}"
                            for i, bit in product(range(8), (1, 2, 4)) if not i & bit)])

    # A ball that bounces three times.
    time = np.linspace(0, 3, 73)
    rise = 8 * (time % 1) * (1 - time % 1) * 0.6 ** np.floor(time)
    path = np.stack([1.7 * time - 3.2, rise + 0.03, 0.5 * time + 1.6], axis=1)
    write_obj("path.obj", polyline(path, (1, 0.8, 0.2)) + polyline(path[::6], (1, 1, 1), "p"))


if __name__ == "__main__":
    terrain()
    sky()
    trees()
    fire()
    sphere_maps()
    debug_lines()
