"""The textures, from seeded noise and a few drawn lines. Row 0 is at v = 0, the bottom."""
import numpy as np
from PIL import Image, ImageDraw

from shapes import Array, length, resized, sphere, vector

Maps = tuple[Array, Array]  # Diffuse and specular.

GOLD = vector(0.93, 0.69, 0.3)


def noise(points: Array, seed: int, octaves: int = 5) -> Array:
    """Fractal value noise, from about -1 to 1."""
    lattice = np.random.default_rng(seed).uniform(-1, 1, (32, 32, 32))
    total = np.zeros(points.shape[:-1])
    for octave in range(octaves):
        place = np.moveaxis(points, -1, 0) * 2**octave + 7.3 * octave
        cell = np.floor(place).astype(int)
        t = ramp(place - cell, 0, 1)
        weights, cells = (1 - t, t), (cell & 31, (cell + 1) & 31)
        for i, j, k in np.ndindex(2, 2, 2):
            total += (0.55**octave * weights[i][0] * weights[j][1] * weights[k][2]
                      * lattice[cells[i][0], cells[j][1], cells[k][2]])
    return total


def ramp(x: Array, start: float, end: float) -> Array:
    t = np.clip((x - start) / (end - start), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def mix(a: Array, b: Array, t: Array) -> Array:
    return a + (b - a) * t[..., None]


def palette(x: Array, start: float, end: float, colors: str) -> Array:
    stops = np.array([list(bytes.fromhex(color)) for color in colors.split()]) / 255
    places = np.linspace(start, end, len(stops))
    return np.stack([np.interp(x, places, channel) for channel in stops.T], axis=-1)


def sheet(width: int, height: int) -> Array:
    """Points (u, v, 0)."""
    u, v = np.meshgrid(np.linspace(0, 1, width), np.linspace(0, 1, height))
    return np.stack([u, v, 0 * u], axis=-1)


class Engraving:
    """A mask drawn in scene units, with the origin at its centre."""

    def __init__(self, width: int, height: int, units_across: float) -> None:
        self.image = Image.new("L", (3 * width, 3 * height))
        self.pen = ImageDraw.Draw(self.image)
        self.scale = 3 * width / units_across

    def place(self, z: complex) -> tuple[float, float]:
        return (self.image.width / 2 + z.real * self.scale,
                self.image.height / 2 + z.imag * self.scale)

    def line(self, points: list[complex], width: float, ink: int = 255) -> None:
        self.pen.line([self.place(z) for z in points], ink, max(1, round(width * self.scale)))

    def circle(self, centre: complex, radius: float, width: float, ink: int = 255) -> None:
        self.line([centre + radius * turn(i) for i in range(361)], width, ink)

    def star(self, centre: complex, radius: float, rays: int = 4, waist: float = 0.3) -> None:
        self.pen.polygon([self.place(centre + radius * waist**(i % 2) * turn(180 * i / rays))
                          for i in range(2 * rays)], 255)

    def mask(self) -> Array:
        return np.asarray(self.image.reduce(3), dtype=np.float64) / 255


def turn(degrees: float) -> complex:
    return complex(np.exp(1j * np.radians(degrees)))


def engrave_numeral(art: Engraving, numeral: str, centre: complex, up: complex) -> None:
    strokes = {"I": [[.5, .5 + 1j]], "V": [[.1 + 1j, .5, .9 + 1j]],
               "X": [[.1, .9 + 1j], [.9, .1 + 1j]]}
    widths = [0.045 if letter == "I" else 0.095 for letter in numeral]
    left = -sum(widths) / 2

    def placed(x: float, y: float) -> complex:
        return centre + up * complex(0.15 * (y - 0.5), -x)

    for y in (0, 1):
        art.line([placed(left - 0.01, y), placed(0.01 - left, y)], 0.011)
    for letter, width in zip(numeral, widths):
        for stroke in strokes[letter]:
            art.line([placed(left + z.real * width, z.imag) for z in stroke], 0.017)
        left += width


def dial(size: int, radius: float) -> Maps:
    """Lapis lazuli, inlaid with a gold calendar."""
    art = Engraving(size, size, 2 * radius)
    for ring, width in [(1.86, .014), (1.76, .008), (1.69, .014), (1.41, .014), (1.37, .006)]:
        art.circle(0, ring, width)
    for day in range(0, 360, 2):
        art.line([turn(day) * 1.86, turn(day) * (1.76 if day % 10 else 1.69)], 0.008)
    for month, numeral in enumerate("I II III IV V VI VII VIII IX X XI XII".split()):
        outwards = turn(-30 * month + 105)
        engrave_numeral(art, numeral, 1.55 * outwards, -outwards)
        art.star(1.55 * outwards * turn(15), 0.06)
    for ray in range(48):
        art.line([0.3 * turn(7.5 * ray), (1.0 if ray % 2 else 1.3) * turn(7.5 * ray)], 0.006, 170)
    rng = np.random.default_rng(3)
    for _ in range(70):
        art.star(rng.uniform(1.0, 1.33) * turn(rng.uniform(0, 360)), rng.uniform(0.012, 0.032))
    stone = palette(noise(sheet(size, size) * 9, 1, 6), -1, 1, "060f30 0a1c52 122e74 234a98")
    gold = art.mask()
    return mix(stone, GOLD * 0.85, gold), mix(vector(0.16, 0.18, 0.24), GOLD, gold)


def star_chart(width: int, height: int, units_across: float) -> Maps:
    """Gilt constellations on a painted wall."""
    art = Engraving(width, height, units_across)
    pole = complex(-1.3, -0.9)
    for ring in (1.1, 2.1, 3.1, 4.1, 4.25, 5.4, 6.6):
        art.circle(pole, ring, 0.009, 110)
    for hour in range(24):
        art.line([pole + 1.1 * turn(15 * hour), pole + 9 * turn(15 * hour)], 0.007, 70)
    for degree in range(360):
        art.line([pole + 4.1 * turn(degree), pole + 4.25 * turn(degree)], 0.008, 120)
    rng = np.random.default_rng(11)
    for _ in range(900):
        art.star(complex(rng.uniform(-7, 7), rng.uniform(-2, 2)), rng.uniform(0.008, 0.026))
    for column, row in np.ndindex(8, 2):
        heading = rng.uniform(0, 360)
        stars = [complex(1.6 * column - 5.9 + 0.7 * row, 1.5 * row - 1 + rng.uniform(-.2, .2))]
        for _ in range(5):
            heading += rng.uniform(-50, 95)
            stars.append(stars[-1] + rng.uniform(0.2, 0.42) * turn(heading))
        art.line(stars, 0.008, 150)
        for star in stars:
            art.star(star, rng.uniform(0.035, 0.07), waist=0.26)
    plaster = noise(sheet(width, height) * vector(14, 4, 1), 2)
    gold = art.mask()
    return (mix(palette(plaster, -1.5, 1.5, "142c44 1f4058 28506a"), GOLD, gold),
            mix(vector(0.02, 0.02, 0.02), GOLD, gold))


def walnut(width: int, height: int, planks: int) -> Maps:
    at = sheet(width, height)
    plank, across = np.divmod(at[..., 1] * planks * 0.9999, 1)
    at[..., 2] = 3.7 * plank
    figure = noise(at * vector(4, 1.7 * planks, 1), 4, 3)
    grain = np.abs((5 * figure + 7 * across) % 1 * 2 - 1)
    pores = noise(at * vector(30, height / 4, 1), 5, 2)
    tone = 0.3 * grain + 0.22 * pores + 0.3 * figure + 0.12 * np.sin(2.4 * plank)
    joint = 0.25 + 0.75 * ramp(np.minimum(across, 1 - across), 0, 0.014)[..., None]
    return (palette(tone, -0.7, 1, "2c1c16 553524 7a5034 9a7048") * joint,
            (0.5 + 0.25 * pores + 0.2 * grain)[..., None] * joint * np.ones(3))


def globe(width: int) -> Array:
    return resized(sphere(1, 256), width // 2, width)


def earth() -> Maps:
    """An invented one. Only its seas shine."""
    at = globe(768)
    height = noise(at * 1.7, 23, 6) - 0.08
    land = ramp(height, -0.01, 0.01)
    color = mix(palette(height, -0.5, 0, "0b2f78 0f4398 1560ac 35a5c4"),
                palette(height, 0, 0.7, "c9c084 4c9142 36753a a39258 d6c6a0"), land)
    swirl = noise(at * 2.5, 8, 3)[..., None]
    white = np.maximum(0.85 * ramp(noise(at * vector(2.5, 6, 2.5) + swirl, 9), 0.25, 0.8),
                       ramp(np.abs(at[..., 1]) + 0.08 * height, 0.93, 0.95))
    return mix(color, np.ones(3), white), ((1 - land) * (1 - white))[..., None] * np.ones(3)


def banded(colors: str, seed: int, turbulence: float) -> Array:
    at = globe(512)
    latitude = at * vector(0, 1, 0) + turbulence * noise(at * 4, seed)[..., None] * vector(0, 1, 0)
    return palette(noise(latitude * 5.0, seed + 1, 4), -0.8, 0.8, colors)


def mottled(colors: str, seed: int, scale: float = 2) -> Array:
    return palette(noise(globe(256) * scale, seed), -0.9, 0.9, colors)


def sun() -> Array:
    """Darker towards the limb, as it is seen from the front and a little above."""
    at = globe(256)
    heat = at @ vector(0, 0.17, 0.98) + 0.07 * noise(at * 9, 6, 3)
    return palette(heat, 0, 1, "ffd070 ffdc80 ffeca8 fffae0 fffffa")


def rings() -> Array:
    at = sheet(4, 256) * vector(0, 1, 0)
    bands = noise(at * 14, 12, 3)
    alpha = (0.78 + 0.3 * bands) * ramp(np.abs(at[..., 1] - 0.33), 0.02, 0.04)
    alpha *= ramp(at[..., 1], 1, 0.75)
    return np.dstack([palette(bands, -1, 1, "a88a60 e0c898 fff2d4"), alpha])


def glow() -> Array:
    r = length(sheet(384, 384) * 2 - vector(1, 1, 0))
    alpha = (0.95 * np.exp(-11 * np.maximum(r - 0.17, 0)) + 0.3 * (1 - r)**2) * ramp(r, 1, 0.7)
    alpha *= ramp(r, 0.1, 0.185)
    return np.dstack([palette(r, 0.15, 0.6, "ffd070 ff9a38 ff8030"), alpha])
