"""Mistakes to plant in student.py, each as replacements in its text."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Planted:
    name: str
    stage: str
    cause: str | None  # None: the diagnosis does not know it, and should find only the stage.
    replacements: tuple[str, ...]  # Old and new text, in turn.


def group(stage: str, *rows: tuple[str, ...]) -> list[Planted]:
    """A row is a name and its replacements. A name is a cause's id, or starts with `?`."""
    return [Planted(name, stage, None if name.startswith("?") else name.split(" ")[0], tuple(edits))
            for name, *edits in rows]


FOV = 'math.radians(camera.get("fov", 45)) / 2'
MODEL = "move @ rz @ ry @ rx @ scale"
XS = "xs = (1 + triangle[:, 0] / w) * width / 2"
YS = "ys = (1 - triangle[:, 1] / w) * height / 2"
CENTER = "column[:, None] + 0.5, row[:, None] + 0.5"
DEPTH_TEST = "(depth <= depths[row, column])"
DEPTH = "depth = weights @ (triangle[:, 2] / w)"
CLIP = "clip_near(table[face])"
NORMAL = "n = unit(normals @ np.linalg.inv(to_view[:3, :3]))"
LAMBERT = "reach * md * ld * np.maximum(n_dot_l, 0)"
HIGHLIGHT = "reach * ms * ls * shine"
HALF = "half = unit(to_light + to_eye)"
FALLOFF = "(a0 + a1 * d + a2 * d * d)"
CONE = "math.radians(light[key]) / 2"
VERTEX_CLAMP = "np.clip(diffuse, 0, 1), np.clip(specular, 0, 1)"
PIXEL = "np.clip(values[:, :3] * texel + values[:, 3:6], 0, 1)"
TEXEL = "uv[:, :1] * columns - 0.5, (1 - uv[:, 1:]) * rows - 0.5"
BYTES = "np.floor(255 * image + 0.5)"
RESULT = "np.floor(255 * image + 0.5).astype(int).astype(np.uint8)"
BACKGROUND = ' + vec(scene["image"].get("background", 0))'

GEOMETRY = group(
    "geometry",
    ("fov_in_radians", FOV, 'camera.get("fov", 45) / 2'),
    ("fov_not_halved", FOV, FOV + " * 2"),
    ("fov_formula", "f = 1 / math.tan", "f = math.tan"),
    ("aspect_ignored", "width / height)", "width // height)"),
    ("aspect_inverted", "width / height)", "height / width)"),
    ("fov_horizontal", "[f / aspect, 0, 0, 0], [0, f, 0, 0]",
     "[f, 0, 0, 0], [0, f * aspect, 0, 0]"),
    ("transform_order", MODEL, "scale @ rz @ ry @ rx @ move"),
    ("transform_order scale", MODEL, "move @ scale @ rz @ ry @ rx"),
    ("rotation_order", MODEL, "move @ rx @ ry @ rz @ scale"),
    ("rotation_in_radians", "math.radians(degrees)", "degrees"),
    ("rotation_reversed", "m[j, i], m[i, j] =", "m[i, j], m[j, i] ="),
    ("translation_missing", MODEL, "rz @ ry @ rx @ scale"),
    ("model_view_order", "view @ model", "model @ view"),
    ("view_translation", "-view[:3, :3] @ eye", "-eye"),
    ("view_matrix_transposed", "    view[:3, 3] =", "    view = view.T\n    view[:3, 3] ="),
    ("view_axes_not_normalized", "unit(np.cross(up, back))", "np.cross(up, back)"),
    ("view_up_not_perpendicular", "np.cross(back, right), back", "up, back"),
    ("half_turn", "np.cross(up, back)", "np.cross(back, up)"),
    ("upside_down", YS, YS.replace("1 -", "1 +")),
    ("upside_down file", RESULT, RESULT + "[::-1]"),
    ("mirrored", XS, XS.replace("1 +", "1 -")),
    ("half_pixel", CENTER, "column[:, None], row[:, None]",
     "math.ceil(xs.max())", "math.ceil(xs.max()) + 1"),
    ("whole_pixel_vertices", YS, YS + "\n    xs, ys = np.trunc(xs), np.trunc(ys)"),
    ("whole_pixel_vertices round", YS, YS + "\n    xs, ys = np.round(xs), np.round(ys)"),
    ("viewport_one_less", "* width / 2", "* (width - 1) / 2", "* height / 2", "* (height - 1) / 2"),
    ("bounding_box", "math.ceil(", "math.floor("),
    ("empty_image", "unit(eye - vec(camera[\"target\"]))", "unit(vec(camera[\"target\"]) - eye)"),
    ("projection_scale", FOV, "0.6"),
    ("projection_stretch", "width / height)", "16 / 9)"),
    ("viewport_sides_swapped square", "* width / 2", "* height / 2"),
    ("projection_w", "[0, 0, -1, 0]", "[0, 0, -1, 1]"),
    ("? sheared", XS, XS + " + 20 * triangle[:, 1] / w"),
    ("? one rotation lost", MODEL, "move @ rz @ rx @ scale"),
    ("? translated twice", MODEL, "move @ " + MODEL),
    ("? target as direction", "unit(eye - vec(camera[\"target\"]))", "unit(eye + [0, 1, 0])"),
    ("? loose inside test", "weights >= -1e-12, weights > 1e-12", "weights > 0.04, weights > 0.04"),
)

VISIBILITY = group(
    "visibility",
    ("depth_test_missing", DEPTH_TEST, "True"),
    ("depth_test_missing write", "depths[row, column] = depth[seen]", "pass"),
    ("depth_test_reversed", DEPTH_TEST, "(depth >= depths[row, column])",
     "np.ones((height, width))", "np.zeros((height, width))"),
    ("depth_per_triangle", DEPTH, "depth = 0 * row + (triangle[:, 2] / w).mean()"),
    ("first_triangle_wins", DEPTH, DEPTH + " // 1", "depth <=", "depth <"),
    ("depth_not_perspective", DEPTH, "depth = weights @ w / 1000"),
    ("depth_cleared_per_object", "        texture = None\n",
     "        texture = None\n        depths[:] = 1\n"),
    ("wrong_culling", '"back" and area > 0', '"back" and area < 0'),
    ("wrong_culling all", 'cull == "back" and area > 0', "area < 0"),
    ("near_clipping_missing", CLIP, "[table[face]]"),
    ("near_triangles_dropped", CLIP, "[table[face]] * int((table[face][:, 2] >= 0).all())"),
    ("clipped_triangle_missing", CLIP, CLIP + "[:1]"),
    ("clipped_vertex", "start + start[2] / (start[2] - end[2])",
     "start + end[2] / (end[2] - start[2])"),
    ("only_one_object", 'scene["object"]:', 'scene["object"][:1]:'),
    ("? eight bits of depth", DEPTH, DEPTH + " * 255 // 1 / 255"),
    ("? depth of clip z", DEPTH, "depth = weights @ triangle[:, 2] / 6"),
    ("? depth stored in the wrong row", "depths[row, column] = ", "depths[-1 - row, column] = "),
    ("? last faces lost", "for face in faces:", "for face in faces[:len(faces) * 2 // 3 + 1]:"),
)

LIGHTING = group(
    "lighting",
    ("light_negated", "to_light = -axis", "to_light = axis"),
    ("light_negated point", "to_light = offset / d", "to_light = -offset / d"),
    ("light_not_normalized", "to_light = offset / d", "to_light = offset"),
    ("light_not_normalized direction", "axis = unit(view", "axis = (view"),
    ("light_in_wrong_space", "unit(view[:3, :3] @ vec", "unit(vec",
     '(view @ [*light["position"], 1])[:3]', 'vec(light["position"])'),
    ("light_direction_translated", "axis = unit(", "axis = unit(view[:3, 3] + "),
    ("light_position_not_translated", '[*light["position"], 1]', '[*light["position"], 0]'),
    ("normal_negated", "n = unit(", "n = -unit("),
    ("normal_not_normalized", "n = unit(", "n = ("),
    ("normal_matrix", NORMAL, "n = unit(normals @ to_view[:3, :3].T)"),
    ("normal_matrix_transposed", NORMAL, "n = unit(normals @ np.linalg.inv(to_view[:3, :3]).T)"),
    ("normal_in_wrong_space", "inv(to_view[:3, :3])", "inv(model[:3, :3])"),
    ("normal_not_transformed", NORMAL, "n = normals"),
    ("normal_translated", NORMAL, "n = unit(normals @ to_view[:3, :3].T + to_view[:3, 3])"),
    ("viewer_negated", "unit(-p)", "unit(p)"),
    ("viewer_not_normalized", "unit(-p)", "-p"),
    ("viewer_in_wrong_space", "unit(-p)", 'unit(vec(scene["camera"]["position"]) - p)'),
    ("infinite_viewer", "unit(-p)", "vec([0, 0, 1])"),
    ("half_vector_not_normalized", HALF, "half = (to_light + to_eye) / 2"),
    ("reflection_vector", "dot(n, half)", "dot(2 * n_dot_l * n - to_light, to_eye)"),
    ("n_dot_l_not_clamped", "np.maximum(n_dot_l, 0)", "n_dot_l"),
    ("n_dot_l_absolute", "np.maximum(n_dot_l, 0)", "abs(n_dot_l)"),
    ("highlight_on_unlit_side", " * (n_dot_l > 0)", ""),
    ("highlight_times_n_dot_l", "(n_dot_l > 0)", "np.maximum(n_dot_l, 0)"),
    ("power_missing", ' ** material.get("power", 32)', ""),
    ("ambient_without_material", "ma * global_ambient", "global_ambient"),
    ("ambient_missing", "ma * global_ambient", "0"),
    ("ambient_per_light", "ma * global_ambient", 'ma * global_ambient * len(scene["light"])'),
    ("emissive_missing", 'vec(material.get("emissive", 0))', "0"),
    ("diffuse_without_material", "reach * md * ld", "reach * ld"),
    ("light_color_ignored", "reach * md * ld", "reach * md"),
    ("specular_times_diffuse", HIGHLIGHT, HIGHLIGHT + " * md"),
    ("specular_missing", HIGHLIGHT, "0"),
    ("specular_not_attenuated", HIGHLIGHT, "ms * ls * shine"),
    ("only_first_light", 'scene.get("light", [])', 'scene.get("light", [])[:1]'),
    ("only_last_light", "specular += ", "specular = "),
    ("attenuation_multiplies", "/ " + FALLOFF, "* " + FALLOFF),
    ("attenuation_formula", FALLOFF, "(a0 + a1 * d + a2 * d)"),
    ("attenuation_missing", FALLOFF, "1"),
    ("spot_angles_not_halved", CONE, CONE + " * 2"),
    ("spot_angles_in_radians", CONE, "light[key] / 2"),
    ("spot_axis_negated", "dot(-to_light, axis)", "dot(to_light, axis)"),
    ("spot_hard_edge", 'ramp ** light.get("falloff", 1)', "(ramp > 0)"),
    ("vertex_clamp_missing", VERTEX_CLAMP, "diffuse, specular"),
    ("flat_shading", "values = corrected @ triangle[:, 4:]",
     "values = corrected @ triangle[:, 4:]\n    values[:, :6] = triangle[0, 4:10]"),
    ("n_dot_l_rescaled", "np.maximum(n_dot_l, 0)", "(n_dot_l + 1) / 2"),
    ("power_fixed", 'material.get("power", 32)', "50"),
    ("reflection_negated", "dot(n, half)", "dot(to_light - 2 * n_dot_l * n, to_eye)"),
    ("position_in_wrong_space", "[:3] - p\n", "[:3] - (p - view[:3, 3]) @ view[:3, :3]\n"),
    ("? cosine squared", "np.maximum(n_dot_l, 0)", "np.maximum(n_dot_l, 0) ** 2"),
    ("? fixed ambient", "ma * global_ambient", "0.05"),
    ("attenuation_twice", FALLOFF, FALLOFF + " ** 2"),
    ("? half vector from N", HALF, "half = unit(n + to_eye)"),
    ("? normal's y and z swapped", NORMAL, NORMAL + "[:, [0, 2, 1]]"),
    ("diffuse_amount", LAMBERT, "0.6 * " + LAMBERT),
    ("? light colour added", "reach * md * ld", "reach * (md + ld) / 2"),
    ("? Ms as the diffuse colour", "reach * md * ld", "reach * ms * ld"),
)

TEXTURING = group(
    "texturing",
    ("v_flipped", "(1 - uv[:, 1:])", "uv[:, 1:]"),
    ("texel_centers", TEXEL, TEXEL.replace(" - 0.5", "")),
    ("texel_centers span", TEXEL,
     "uv[:, :1] % 1 * (columns - 1), (1 - uv[:, 1:] % 1) * (rows - 1)"),
    ("uv_swapped", "sample(texture, values[:, 6:])", "sample(texture, values[:, [7, 6]])"),
    ("wrong_wrap", "j % rows, i % columns", "j.clip(0, rows - 1), i.clip(0, columns - 1)"),
    ("wrong_filter", "x - np.floor(x), y - np.floor(y)", "np.round(x % 1), np.round(y % 1)"),
    ("bilinear_weights", "fx, fy = ", "fy, fx = "),
    ("texture_missing", "texel = 1 if texture is None else", "texel = 1 if True else"),
    ("specular_textured", PIXEL, "np.clip(values[:, :3] + values[:, 3:6], 0, 1) * texel"),
    ("texture_replaces_lighting", PIXEL, PIXEL + " if texture is None else texel"),
    ("texel_not_scaled", ' / 255\n', '\n'),
    ("uv_transform_ignored", 'material.get("uv_scale", 1)', "1"),
    ("? u for both", "sample(texture, values[:, 6:])", "sample(texture, values[:, [6, 6]])"),
    ("? wrong row length", "texture[j % rows, i % columns]",
     "texture[(j + i // 8) % rows, i % columns]"),
    ("? one row filtered", "(1 - fy) * upper + fy * lower", "upper"),
    ("? texel squared", "(1 - fy) * upper + fy * lower", "((1 - fy) * upper + fy * lower) ** 3"),
)

# These show in the lit colours and in textures alike.
INTERPOLATION = group(
    "lighting or texturing",
    ("affine_interpolation", "corrected = weights / w", "corrected = weights"),
    ("perspective_correction", "corrected = weights / w", "corrected = weights * w"),
    ("perspective_correction sum", " / corrected.sum(axis=1, keepdims=True)", ""),
    ("barycentric_order", "corrected = weights / w", "corrected = weights[:, [1, 2, 0]] / w"),
)

OUTPUT = group(
    "output",
    ("wrong_background", BACKGROUND, " + 1"),
    ("red_blue_swapped", RESULT, RESULT + "[:, :, ::-1]"),
    ("gamma", "255 * image", "255 * image ** (1 / 2.2)"),
    ("byte_overflow", PIXEL, "values[:, :3] * texel + values[:, 3:6]"),
    ("bytes_truncated", BYTES, "(255 * image)"),
    ("empty_image black", BYTES, "(0.99 * image)"),
    ("wrong_alpha", RESULT, f"np.dstack([{RESULT}, np.zeros(depths.shape, np.uint8)])"),
    ("wrong_alpha background", RESULT, f"np.dstack([{RESULT}, np.uint8(255) * (depths < 1)])"),
    ("tone_mapping", "255 * image", "255 * image / (1 + image)"),
    ("bytes_scale", "255 * image", "100 * image"),
    ("? other tone mapping", "255 * image", "255 * image / (0.6 + image)"),
    ("channels_mixed", RESULT, RESULT + "[:, :, [0, 2, 1]]"),
    ("channels_mixed red", RESULT, RESULT + "[:, :, [0, 0, 0]]"),
    ("? four bits", RESULT, RESULT + " // 16 * 16"),
)

MISTAKES = GEOMETRY + VISIBILITY + LIGHTING + TEXTURING + INTERPOLATION + OUTPUT

# Each of these must leave a first mistake in sight.
SECOND_MISTAKES = [
    Planted("black background", "output", "wrong_background", (BACKGROUND, "")),
    next(mistake for mistake in GEOMETRY if mistake.name == "whole_pixel_vertices"),
    Planted("vertices rounded up", "geometry", None,
            (YS, YS + "\n    xs, ys = np.ceil(xs - 0.2), np.ceil(ys - 0.2)")),
]
