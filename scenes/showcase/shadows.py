"""Soft shadows and occlusion: the mean of many shadow maps, each from a slightly moved light."""
from typing import Any

import numpy as np

from shapes import Array, cross, length, unit, vector

Table = dict[str, Any]

MAP_SIZE = 420
SPACING = 0.008  # Between the points that stand for the shadow casters; under a map's texel.
SOFTNESS = {"point": 0.13, "spot": 0.32, "directional": 0.018}


def axes(forward: Array) -> Array:
    right = unit(cross(forward, vector(0.001, 1, 0.002)))
    return np.stack([right, cross(right, forward), forward])


def project(points: Array, forward: Array, eye: Array | None) -> Array:
    """Rows of x, y and depth: orthographic, or stereographic from an eye."""
    if eye is None:
        return np.asarray(axes(forward) @ points.T)
    x, y, z = axes(forward) @ (points - eye).T
    distance = np.sqrt(x * x + y * y + z * z)
    spread = distance + np.maximum(z, -0.3 * distance)
    return np.stack([x / spread, y / spread, distance])


def unshadowed(casters: Array, points: Array, forward: Array, eye: Array | None) -> Array:
    cast, seen = project(casters, forward, eye), project(points, forward, eye)
    low, size = cast[:2].min(axis=1)[:, None], np.ptp(cast[:2], axis=1).max()

    def texels(projected: Array) -> Any:
        place = (projected[:2] - low) * ((MAP_SIZE - 3) / size) + 1
        x, y = np.clip(place, 0, MAP_SIZE - 1).astype(np.int32)
        return y * MAP_SIZE + x

    far_to_near = np.argsort((cast[2] * -1000).astype(np.int16), kind="stable")
    depth = np.full(MAP_SIZE**2, np.inf)
    depth[texels(cast)[far_to_near]] = cast[2][far_to_near]
    return np.asarray(seen[2] < depth[texels(seen)] + 0.02, dtype=np.float64)


def spiral(count: int) -> Array:
    """Points spread evenly over the unit disc."""
    i = np.arange(count) + 0.5
    return np.transpose(np.sqrt(i / count) * np.stack([np.cos(2.4 * i), np.sin(2.4 * i)]))


def through_window(points: Array, forward: Array) -> Array:
    """The moon shines through the panes of a window that is out of the picture, to the left."""
    _, y, z = (points - forward * ((points[:, 0] + 7) / forward[0])[:, None]).T
    across, up = (z + 0.1) / 1.2, (y - 1.7) / 1.55
    inside = (0 < across) & (across < 5) & (0 < up) & (up < 4)
    return np.asarray(inside & (across % 1 > 0.13) & (up % 1 > 0.13), dtype=np.float64)


def visibility(light: Table, casters: Array, points: Array) -> Array:
    forward = unit(vector(*light.get("direction", (0, -1, 0))))
    shifts = spiral(20) @ axes(forward)[:2] * SOFTNESS[light["type"]]
    total = np.zeros(len(points))
    for shift in shifts:
        if light["type"] == "directional":
            way = unit(forward + shift)
            total += (unshadowed(casters, points, way, None)
                      * through_window(points, unit(forward + 0.4 * shift)))
        else:
            total += unshadowed(casters, points, forward, vector(*light["position"]) + shift)
    return total / len(shifts)


def openness(casters: Array, points: Array, normals: Array) -> Array:
    """How much of the sky each point sees."""
    seen, whole = np.full(len(points), 0.5), np.full(len(points), 0.5)
    for x, z in spiral(48):
        way = vector(x, -np.sqrt(1 - x * x - z * z), z)
        weight = np.maximum(-normals @ way, 0)
        seen += weight * unshadowed(casters, points, way, None)
        whole += weight
    return np.asarray(seen / whole)


def arriving(light: Table, points: Array, normals: Array) -> Array:
    """Roughly the light's diffuse term. It only weighs one light's shadow against another's."""
    if light["type"] == "directional":
        strength = -normals @ unit(vector(*light["direction"]))
    else:
        offset = vector(*light["position"]) - points
        strength = (normals * unit(offset)).sum(axis=-1)
        strength /= np.polyval(light.get("attenuation", [1])[::-1], length(offset))
        if light["type"] == "spot":
            inner, outer = np.cos(np.radians([light["inner_angle"], light["outer_angle"]]) / 2)
            rho = -unit(offset) @ unit(vector(*light["direction"]))
            strength *= np.clip((rho - outer) / (inner - outer), 0, 1)**light["falloff"]
    return np.asarray(np.maximum(strength, 0)[:, None] * vector(*light["diffuse"]))


def shade(scene: Table, casters: Array, points: Array, normals: Array) -> Array:
    """For each point and channel, the share of the scene's light that shadows let through."""
    lifted = points + 0.014 * normals
    whole = np.ones_like(points) * vector(*scene["lighting"]["ambient"])
    sky = openness(casters, lifted, normals)[:, None]
    passed = whole * sky
    for light in scene["light"]:
        term = arriving(light, points, normals)
        whole += term
        # What a shadow keeps stands for light that has bounced.
        passed += term * np.maximum(visibility(light, casters, lifted)[:, None], 0.1 * sky)
    return np.asarray(passed / whole)
