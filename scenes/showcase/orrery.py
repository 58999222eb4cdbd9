"""The model: what its parts are, where they stand and what they are made of."""
from dataclasses import dataclass

import numpy as np

import paint
from shapes import (Array, arc, around, gear_rim, lathe, rectangle, sphere, tilted, tube, vector)

DIAL_RADIUS = 1.92
DIAL_Y = 0.42
SUN = vector(0, 1.95, 0)


@dataclass
class Part:
    material: str
    grid: Array
    diffuse: Array | None = None
    specular: Array | None = None


def base() -> list[Array]:
    grids = [lathe(arc(1.95, DIAL_Y, 0.04, 6, -70, 200), 128),
             lathe(arc(2.04, 0.15, 0.035, 5, -90, 135), 128)]
    foot = [(0.1, 0.0)] + arc(0.1, 0.065, 0.065, 6)
    grids += [lathe(foot, 20) + around(1.85, 60 * i + 38, 0) for i in range(6)]
    return grids + [sphere(0.022, 8) + around(1.965, 7.5 * i, 0.31) for i in range(-14, 17)]


def column() -> Array:
    profile = [(0.24, DIAL_Y), (0.24, 0.46), (0.17, 0.48), (0.12, 0.54), (0.1, 0.7)]
    for i in range(7):
        profile += arc(0.085 - 0.005 * i, 0.8 + 0.075 * i, 0.028, 4)
    profile += [(0.035, 1.32), *arc(0.03, 1.42, 0.04, 5), (0.025, 1.5), (0.025, 1.66)]
    return lathe(profile, 28)


def gear(centre: Array, radius: float) -> list[Array]:
    y = float(centre[1])
    hub = [(0.05, DIAL_Y - y), (0.03, DIAL_Y - y + 0.03), (0.03, -0.01), (0.065, -0.01),
           (0.065, 0.045), *arc(0, 0.05, 0.035, 3, 0, 90)]
    grids = [gear_rim(radius, round(radius * 70), 0.035), lathe(hub, 16)]
    for degrees in range(10, 370, 60 if radius > 0.3 else 90):
        spoke = np.linspace(around(0.04, degrees, 0.017), around(radius - 0.06, degrees, 0.017), 4)
        grids.append(tube(spoke, around(1, degrees + 90, 0), 0.017, 8))
    return [grid + centre for grid in grids]


def gears() -> list[Array]:
    train = [(0, 0, 0.56, 0.52), (0.8, 52, 0.56, 0.28), (0.8, 52, 0.68, 0.17),
             (0, 0, 0.68, 0.63), (0.88, -48, 0.56, 0.36), (0.92, 165, 0.68, 0.29),
             (1.12, 73, 0.56, 0.18), (1.05, -100, 0.68, 0.42)]
    return [grid for out, degrees, y, radius in train
            for grid in gear(around(out, degrees, y), radius)]


def arm(level: int, out: float, degrees: float, top: float) -> list[Array]:
    """Out from the column, round a bend, and up to a cup under the planet."""
    y = 0.8 + 0.075 * level
    bend = min(0.2, top - y - 0.08)
    profile = [(r, y) for r in np.linspace(0.05, out - bend, 14)[:-1]]
    profile += arc(out - bend, y + bend, bend, 6, -90, 0) + [(out, top)]
    path = np.array([around(r, degrees, height) for r, height in profile])
    cup = lathe([*arc(0.016, -0.075, 0.018, 4), (0.018, -0.035), (0.05, 0.008)], 14)
    return [tube(path, around(1, degrees + 90, 0), 0.018), cup + path[-1]]


def planets() -> list[Part]:
    # From the lowest arm up: name, distance, bearing, height, radius, segments and maps.
    bodies = [
        ("neptune", 2.75, 146, 1.85, 0.19, 40, paint.banded("1c48b8 2f78dc 7cc0f0", 40, .05), None),
        ("saturn", 2.55, 100, 1.55, 0.3, 56, paint.banded("b08850 dfbf84 f6e6bc", 31, .02), None),
        ("jupiter", 2.55, -106, 1.75, 0.42, 64,
         paint.banded("b87848 8a4c2c d8a878 fff0d8 c89868 f4e0c0", 52, .05), None),
        ("mars", 1.75, -150, 2.0, 0.15, 32, paint.mottled("58281c b84c24 e08848", 7), None),
        ("earth", 1.45, -56, 1.52, 0.31, 72, *paint.earth()),
        ("venus", 1.1, 66, 1.6, 0.15, 36, paint.banded("d09848 f0d090 fff4d8", 60, .4), None),
        ("mercury", 0.8, 128, 2.0, 0.085, 24, paint.mottled("585050 a09890 d8d0c8", 8), None)]
    parts = []
    for level, (name, out, degrees, y, radius, segments, diffuse, specular) in enumerate(bodies):
        centre = around(out, degrees, y)
        parts.append(Part(name, tilted(sphere(radius, segments), 14, 16) + centre, diffuse,
                          specular))
        parts += [Part("brass", grid) for grid in arm(level, out, degrees, y - radius)]
        if name == "saturn":
            ring = lathe([(r, 0) for r in np.linspace(0.68, 0.38, 4)], 72)
            parts.append(Part("rings", tilted(ring, 14, 16) + centre, paint.rings()))
        if name == "earth":
            orbit = tilted(lathe(arc(0.47, 0, 0.008, 6, -180, 180), 56), 8, -12) + centre
            meridian = tilted(lathe(arc(0.345, 0, 0.011, 6, -180, 180), 56), 90, 0) + centre
            moon = sphere(0.065, 24) + orbit[0, 16]
            parts += [Part("brass", orbit), Part("brass", meridian),
                      Part("moon", moon, paint.mottled("707078 c8c8c8 f4f4f0", 9))]
    return parts


def parts() -> list[Part]:
    drum = [(0.0, 0.12), (2.03, 0.12), (2.03, 0.19), (1.99, 0.205), (1.965, 0.24), (1.955, 0.3),
            (1.955, 0.35), (1.965, 0.4)]
    face = lathe([(r, DIAL_Y) for r in np.linspace(DIAL_RADIUS, 0, 17)], 96)
    desk = rectangle((-6, 0, 3.2), (12, 0, 0), (0, 0, -6.6), 60, 32)
    wall = rectangle((-6, 0, -3.4), (12, 0, 0), (0, 3.6, 0), 48, 16)
    glow = tilted(rectangle((-1.6, -1.6, 0.31), (3.2, 0, 0), (0, 3.2, 0), 1, 1), -10, 0) + SUN
    return [
        Part("desk", desk, *paint.walnut(2048, 1024, 7)),
        Part("wall", wall, *paint.star_chart(2000, 600, 12)),
        Part("dial", face, *paint.dial(1280, DIAL_RADIUS)),
        Part("drum", lathe(drum, 128), paint.walnut(1024, 128, 1)[0] * vector(.8, .5, .45)),
        *(Part("brass", grid) for grid in [*base(), column(), *gears()]),
        *planets(),
        Part("sun", sphere(0.3, 48) + SUN, paint.sun()),
        Part("glow", glow, paint.glow())]
