#!/usr/bin/python3
"""Times each feature on a usual job and on one ten times as large, and prints a table.

"Frame" is the library's time to draw a loaded scene; "whole" is the command's, start to end.
"""
import argparse
import shutil
import subprocess
from pathlib import Path
from typing import Any, Callable

import numpy as np
from PIL import Image

import meshes
from binary_formats import FORMATS
from gltf_models import Glb
from timing import BUILD, GOURAUD, timed
from workloads import ground, make_lights, make_materials, near, thing, write_scene

FOLDER = BUILD / "bench" / "features"
Arguments = list[str | Path]
Job = Callable[[int], Arguments]  # From the size, 1 or 10, to the command's arguments.


def made(name: str, write: Callable[[Path], Any]) -> Path:
    """Inputs are kept between runs."""
    path = FOLDER / name
    if not path.exists():
        write(path)
    return path


def scene(name: str, objects: Any = None, lights: int = 3, materials: Any = None) -> Path:
    def write(path: Path) -> None:
        rng = np.random.default_rng(1)
        made("knot.obj", meshes.grid(160, 16, meshes.knot, (8, 1)).write)
        made("panel.obj", meshes.grid(48, 48, meshes.panel, (8, 8)).write)
        made("bead.obj", meshes.grid(12, 6, meshes.ball, (1, 1)).write)
        things = objects or [thing("knot", "stone"), ground(6, -1)]
        known = make_materials(FOLDER, rng) | (materials or {})
        write_scene(path, image=dict(width=1920, height=1080), lighting=dict(ambient=0.2),
                    camera=dict(position=[0.6, 0.5, 2.8], target=[0, 0, 0]),
                    light=make_lights(rng, lights, 2), object=things,
                    material={each["material"]: known[each["material"]] for each in things})
    return made(f"{name}.toml", write)


def with_settings(*settings: str) -> Job:
    """The plain scene; the large job has ten times the pixels."""
    return lambda size: ["render", scene("plain"), "--size", {1: "1280x720", 10: "4048x2277"}[size],
                         *(f"-D{setting}" for setting in settings)]


def many_lights(shading: str) -> Job:
    return lambda size: ["render", scene(f"lights-{size}", lights=10 * size),
                         f"-Dlighting.shading={shading}"]


def layers(size: int) -> Arguments:
    panes = [thing("panel", "glass", translate=[0, 0, -0.01 * (7 * i % (5 * size))])
             for i in range(5 * size)]
    return ["render", scene(f"layers-{size}", panes)]


def cut_outs(size: int) -> Arguments:
    stripes = np.indices((256, 256)).sum(0) // 64 % 2 * 255
    holes = made("holes.png", Image.fromarray(stripes.astype(np.uint8)).save)
    return [*layers(size), "-Dmaterial.glass.opacity=1", "-Dmaterial.glass.alpha=cutout",
            f"-Dmaterial.glass.opacity_texture={holes}"]


def beads(count: int, material: Callable[[int], str]) -> list[Any]:
    rng = np.random.default_rng(2)
    return [thing("bead", material(i), scale=0.03, translate=near(rng, [0, 0, 0], 1))
            for i in range(count)]


def objects(size: int) -> Arguments:
    return ["render", scene(f"objects-{size}", beads(2000 * size, lambda i: "clay"))]


def noise(name: str, side: int, seed: int) -> Path:
    coarse = np.random.default_rng(seed).integers(0, 256, (side // 16, side // 16, 3), np.uint8)
    return made(name, lambda path: Image.fromarray(coarse).resize((side, side)).save(path))


def materials(size: int) -> Arguments:
    count = 50 * size
    paints = {f"m{i}": dict(diffuse_texture=noise(f"m{i}.png", 128, i).name) for i in range(count)}
    things = beads(2000, lambda i: f"m{i % count}")
    return ["render", scene(f"materials-{size}", things, materials=paints)]


def texture(size: int) -> Arguments:
    large = noise(f"large-{size}.png", {1: 2590, 10: 8192}[size], 3)
    return ["render", scene("plain"), f"-Dmaterial.grass.diffuse_texture={large}"]


def mesh_file(name: str, make: Callable[[int], meshes.Mesh], with_normals: bool = True) -> Job:
    return lambda size: [
        "render", made(f"{name}-{size}.obj", lambda path: make(size).write(path, with_normals))]


def binary_scan(name: str) -> Job:
    return lambda size: ["render", made(
        f"scan-{size}.{name}", lambda path: path.write_bytes(FORMATS[name](scan(500_000 * size))))]


def scan(triangles: int) -> meshes.Mesh:
    return meshes.grid(triangles // 2000, 1000, meshes.rough_ball(np.random.default_rng(4)))


def glb(name: str, make: Callable[[int], Glb], *options: str) -> Job:
    return lambda size: [
        "render", made(f"{name}-{size}.glb", lambda path: make(size).write(path)), *options]


def prop(size: int) -> Glb:
    return Glb(scan(100_000 * size))


def textured(kind: str, glows: bool = False) -> Job:
    def make(size: int) -> Glb:
        base, glow = (noise(f"map-{seed}-{size}.{kind}", {1: 1024, 10: 3238}[size], seed)
                      for seed in (1, 2))
        return Glb(meshes.grid(64, 32, meshes.ball, (1, 1))).textured(base, glow if glows else None)
    return glb(f"{kind}-{glows}", make, "--size", "256x256")


def posed(*options: str) -> Job:
    return glb("skinned", lambda size: prop(size).skinned(), *options)


def through_assimp(extension: str) -> Job:
    # assimp 5.2 cannot read the binary FBX that it writes.
    exporter = extension.replace("fbx", "fbxa").replace("dae", "collada")
    return lambda size: ["render", made(f"prop-{size}.{extension}", lambda path: subprocess.run(
        ["assimp", "export", glb("prop", prop)(size)[1], path, f"-f{exporter}"], check=True,
        capture_output=True))]


def quads(size: int) -> meshes.Mesh:
    mesh = scan(200_000 * size)
    return meshes.Mesh(mesh.points, mesh.faces.reshape(-1, 6)[:, [0, 1, 2, 5]])


def star(size: int) -> meshes.Mesh:
    angle = np.linspace(0, 2 * np.pi, 20_000 * size, endpoint=False)
    radius = 1 + 0.3 * np.sin(50 * angle)
    points = np.stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle], 1)
    return meshes.Mesh(points, np.arange(len(points))[None])


def picture(name: str, arguments: Arguments) -> Path:
    return made(name, lambda path: timed(GOURAUD, *arguments, "-o", path))


def compare(with_scene: bool) -> Job:
    def job(size: int) -> Arguments:
        _, plain, *options = with_settings()(size)
        ours = picture(f"plain-{size}.png", with_settings()(size))
        phong = picture(f"phong-{size}.png", with_settings("lighting.shading=phong")(size))
        return ["compare", ours, phong, *(["--scene", plain, *options] if with_scene else [])]
    return job


def copies(source: Path, count: int) -> list[Path]:
    folder = made(f"{source.stem}-copies-{count}", Path.mkdir)
    return [made(f"{folder.name}/{i}{source.suffix}", lambda path: shutil.copy(source, path))
            for i in range(count)]


def suite(*words: str | Path) -> Arguments:
    """A run that passes."""
    arguments: Arguments = ["test", *words, "--references"]
    return [*arguments, made(f"references-{Path(words[0]).name}",
                             lambda path: timed(GOURAUD, *arguments, path, "--update"))]


def scene_suite(size: int) -> Arguments:
    small = made("small.toml", lambda path: path.write_text(
        scene("plain").read_text().replace("1920", "160").replace("1080", "120")
        .replace('mesh = "', 'mesh = "../')))
    return suite(copies(small, 100 * size)[0].parent)


def pack(size: int) -> Path:
    """A folder of models that all embed the same texture."""
    return copies(Path(textured("png")(1)[1]), 100 * size)[0].parent


def photographs(size: int) -> Arguments:
    side = {1: 1295, 10: 4096}[size]
    paints = {f"m{i}": dict(diffuse_texture=noise(f"photo-{i}-{size}.jpg", side, i).name)
              for i in range(8)}
    things = beads(200, lambda i: f"m{i % 8}")
    return ["render", scene(f"photographs-{size}", things, materials=paints), "--size", "256"]


def grade(size: int) -> Arguments:
    """gouraud is the student. The large job is all the steps."""
    return ["grade", *(["--step", "3"] if size == 1 else []), "--",
            "sh", "-c", '"$0" render "$1" -o "$2"', GOURAUD]


def thumbnails(size: int) -> Arguments:
    return ["render", *copies(scene("plain").with_name("knot.obj"), 100 * size),
            "--size", "256x256", "-o", f"{FOLDER}/out/"]


def frames(*options: str) -> Job:
    return lambda size: ["render", scene("plain"), "--turntable", str(12 * size), *options]


def explain(*options: str) -> Job:
    return lambda size: ["explain", mesh_file("quads", quads, False)(size)[1], *options]


def nearly_solid(alpha: str) -> Job:
    """Panes that each fill the picture. Their texture has 64 holes, which take 2% of it."""
    def write(path: Path) -> None:
        texels = np.random.default_rng(1).integers(0, 256, (512, 512, 4), np.uint8)
        texels[..., 3] = 255 * (np.indices((512, 512)) % 64 >= 9).any(0)
        Image.fromarray(texels).save(path)

    def job(size: int) -> Arguments:
        places = np.random.default_rng(1).uniform([-0.2, -0.2, -0.4], [0.2, 0.2, 0], (20 * size, 3))
        panes = [thing("panel", "pane", scale=3, translate=place.tolist()) for place in places]
        pane = dict(diffuse_texture=made("pierced.png", write).name)
        return ["render", scene(f"solid-{size}", panes, materials=dict(pane=pane)),
                f"-Dmaterial.pane.alpha={alpha}"]
    return job


JOBS: dict[str, Job] = {
    "gouraud, 720p": with_settings(),
    **{f"{model} {shading}": with_settings(f"lighting.model={model}", f"lighting.shading={shading}")
       for model, shading in (("d3d9", "flat"), ("d3d9", "phong"), ("luna", "phong"),
                              ("opengl", "phong"))},
    "8 samples": with_settings("image.samples=8"),
    "fog": with_settings("fog={mode='exp2', density=0.2}"),
    "one light's shadows": with_settings("light.0.shadows=true"),
    "shadows and ground": lambda size: [*with_settings()(size), "--shadows"],
    "shadows of 100,000 triangles": glb("prop", prop, "--shadows"),
    "wireframe": with_settings("image.wireframe=true"),
    **{f"show {show}": with_settings(f"image.show={show}") for show in (
        "emissive", "ambient", "diffuse", "specular", "normal", "uv", "depth", "object")},
    "10 lights": many_lights("gouraud"),
    "10 lights, phong": many_lights("phong"),
    "5 translucent layers": layers,
    "5 cut-out layers": cut_outs,
    "20 nearly solid layers, cut out": nearly_solid("cutout"),
    "20 nearly solid layers, opaque": nearly_solid("opaque"),
    "2,000 objects": objects,
    "50 textured materials": materials,
    "2590-pixel texture": texture,
    "5181-pixel image": lambda size: [
        "render", scene("plain"), "--size", {1: "5181x5181", 10: "16384x16384"}[size]],
    "2 million triangles": mesh_file("scan", lambda size: scan(2_000_000 * size)),
    **{f"500,000 triangles, {name}": binary_scan(name) for name in FORMATS},
    "500,000 triangles, glb": glb("scan", lambda size: Glb(scan(500_000 * size), False)),
    "100,000 triangles, glb": glb("prop", prop),
    "100,000 triangles, Draco": glb("draco", lambda size: prop(size).draco()),
    "100,000 triangles, meshopt": glb("meshopt", lambda size: prop(size).meshopt()),
    **{f"100,000 triangles, {name}": through_assimp(name) for name in ("fbx", "dae", "3ds")},
    "100,000 triangles, skinned": posed(),
    "100,000 triangles, posed": posed("--clip", "0", "-Dobject.0.time=0.5"),
    "100,000 triangles, 8 poses": posed("--clip", "0", "--frames", "8", "-o", f"{FOLDER}/out/"),
    "10,000 instances": glb("instances", lambda size: Glb(
        meshes.grid(12, 6, meshes.ball)).instanced(10_000 * size)),
    **{f"thumbnail, 1024-pixel {kind}": textured(kind) for kind in ("png", "jpeg", "webp")},
    "thumbnail, emissive map": textured("png", True),
    "thumbnail, eight 1295-pixel jpegs": photographs,
    "100,000 quads, no normals": mesh_file("quads", quads, False),
    "a face of 20,000 corners": mesh_file("star", star, False),
    "turntable of 12": frames("-o", f"{FOLDER}/out/"),
    "sheet of 12": frames("--size", "256x256", "--sheet", "-o", f"{FOLDER}/sheet.png"),
    "100 thumbnails": thumbnails,
    "100 thumbnails, one embedded png": lambda size: [
        "render", pack(size), "--size", "256", "-o", f"{FOLDER}/out/"],
    "test 100 scenes": scene_suite,
    "test 100 models from 4 sides": lambda size: suite(pack(size), "--models", "--turntable", "4"),
    "inventory of 100,000 triangles": lambda size: ["info", glb("prop", prop)(size)[1]],
    "inventory with a clip": lambda size: ["info", posed()(size)[1]],
    "grade a step": grade,
    "compare, 720p": compare(False),
    "compare --scene": compare(True),
    "explain a pixel": explain("--pixel", "400,300"),
    "explain a row": explain("--row", "300"),
    "explain vertices": explain("--vertices", "-o", f"{FOLDER}/vertices.csv"),
}


def measure(arguments: Arguments, rounds: int) -> tuple[float | None, float, float]:
    """The frame's ms, if the job is one picture; the whole command's ms; its MB."""
    frame = None
    if arguments[0] == "render" and "-o" not in arguments:
        frame = min(timed(GOURAUD, "bench", *arguments[1:], "--frames", "5", "--json")["frame_ms"]
                    for _ in range(rounds))
        arguments = [*arguments, "-o", FOLDER / "out.png"]
    runs = [timed(GOURAUD, *arguments) for _ in range(rounds)]
    return frame, min(run["wall_ms"] for run in runs), min(run["mb"] for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the jobs with one of these in the name")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    (FOLDER / "out").mkdir(parents=True, exist_ok=True)
    print("| Usual job | Frame ms | Tenfold | Whole ms | Tenfold | MB | Tenfold |")
    print("|---|" + "--:|" * 6)
    for name, job in JOBS.items():
        if not args.words or any(word in name for word in args.words):
            pairs = zip(measure(job(1), args.rounds), measure(job(10), args.rounds))
            cells = ["" if value is None else f"{value:.{int(value < 10)}f}"
                     for pair in pairs for value in pair]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
