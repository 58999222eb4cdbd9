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
TRUE_DEPTH = "depth = weights @ (triangle[:, 2] / triangle[:, 3])"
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
    ("bounding_box centres", "math.ceil(xs.max())", "math.floor(xs.max() - 0.5)",
     "math.ceil(ys.max())", "math.floor(ys.max() - 0.5)"),
    ("bounding_box limited", "math.ceil(xs.max()), width)", "int(xs.max()), width - 1)",
     "math.ceil(ys.max()), height)", "int(ys.max()), height - 1)"),
    ("obj_indices", "[0]) - 1 for", "[0]) % len(vertices) for"),
    ("obj_indices clamped", 'int(corner.split("/")[0]) - 1 for',
     'min(int(corner.split("/")[0]), len(vertices) - 1) for'),
    ("empty_image", "unit(eye - vec(camera[\"target\"]))", "unit(vec(camera[\"target\"]) - eye)"),
    ("projection_scale", FOV, "0.6"),
    ("projection_stretch", "width / height)", "16 / 9)"),
    ("viewport_sides_swapped square", "* width / 2", "* height / 2"),
    ("projection_w", "[0, 0, -1, 0]", "[0, 0, -1, 1]"),
    ("model_matrix_missing", MODEL, "np.eye(4)"),
    ("scale_missing", MODEL, "move @ rz @ ry @ rx"),
    ("model_matrix_transposed", MODEL, "move @ (rz @ ry @ rx).T @ scale"),
    ("perspective_divide_missing", "w = triangle[:, 3]", "w = np.ones(3)", DEPTH, TRUE_DEPTH),
    ("divided_by_z", "w = triangle[:, 3]", "w = triangle[:, 2]", DEPTH, TRUE_DEPTH),
    ("viewport_offset", "* width / 2", "* width", "* height / 2", "* height"),
    ("one_pixel_off", YS, YS + " - 1"),
    ("projection_scale halved twice", FOV, FOV + " / 2"),
    ("? target ignored", 'unit(eye - vec(camera["target"]))', "unit(eye)"),
    ("? vertices clamped", YS, YS + "\n    xs, ys = xs.clip(0, width - 1), ys.clip(0, height - 1)"),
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
    ("clipped_vertex outside", "(end - start))\n", "(end - start))\n"
     "            kept[-1][4:] = (start if start[2] < 0 else end)[4:]\n"),
    ("only_one_object", 'scene["object"]:', 'scene["object"][:1]:'),
    ("off_screen_triangles_dropped", "if not abs(area) > 0 or",
     "if min(*xs, *ys) < 0 or max(xs) > width or max(ys) > height or not abs(area) > 0 or"),
    ("? whole depths", DEPTH, "depth = 1 / (weights @ (1 / w)) // 1 / 100"),
    ("depth_in_bytes", DEPTH, DEPTH + " * 255 // 1 / 255"),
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
    ("light_position_as_direction", "to_light = offset / d", "to_light = unit(offset + p)"),
    ("highlight_light_negated", HALF, "half = unit(to_eye - to_light)"),
    ("n_dot_l_missing", LAMBERT, "reach * md * ld"),
    ("specular_without_material", HIGHLIGHT, "reach * ls * shine"),
    ("distance_after_normalizing", FALLOFF, "(a0 + a1 + a2)"),
    ("distance_squared", FALLOFF, "(a0 + a1 * d ** 2 + a2 * d ** 4)"),
    ("spot_cones_swapped", '("inner_angle", "outer_angle")', '("outer_angle", "inner_angle")'),
    ("spot_falloff_ignored", ' ** light.get("falloff", 1)', ""),
    ("diffuse_amount over pi", LAMBERT, LAMBERT + " / math.pi"),
    ("ambient_amount white", "ma * global_ambient", "ma"),
    ("material_twice", "reach * md * ld", "reach * md * md * ld"),
    ("material_twice in D", "np.clip(diffuse, 0, 1),", "np.clip(diffuse, 0, 1) * md,"),
    ("? distance from the eye", FALLOFF, "(a0 + a1 * dot(p, p) ** 0.5 + a2 * dot(p, p))"),
    ("? smooth ramp", 'ramp ** light.get("falloff", 1)', "ramp * ramp * (3 - 2 * ramp)"),
    ("? highlight of N.V", "dot(n, half)", "dot(n, to_eye)"),
    ("? power after Ms", HIGHLIGHT, 'reach * ms ** material.get("power", 32) * ls * shine'),
    ("? normal mirrored", NORMAL, NORMAL + " * [1, -1, 1]"),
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
    ("u_flipped", "uv[:, :1] * columns", "(1 - uv[:, :1]) * columns"),
    ("texture_added", PIXEL, PIXEL + " if texture is None else "
     "np.clip(values[:, :3] + texel + values[:, 3:6], 0, 1)"),
    ("texture_red_blue_swapped", 'convert("RGB")) / 255', 'convert("RGB"))[:, :, ::-1] / 255'),
    ("texture_gamma", 'np.array(file.convert("RGB")) / 255',
     '(np.array(file.convert("RGB")) / 255) ** 2.2'),
    ("uv_from_positions", "uvs * material", "vertices[:, :2] * material"),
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
    ("gamma root", "255 * image", "255 * image ** 0.5"),
    ("channels_mixed grey", "255 * image", "255 * image.mean(axis=2, keepdims=True) + 0 * image"),
    ("? four bits", RESULT, RESULT + " // 16 * 16"),
)

MISTAKES = GEOMETRY + VISIBILITY + LIGHTING + TEXTURING + INTERPOLATION + OUTPUT
BY_NAME = {mistake.name: mistake for mistake in MISTAKES}

# Each of these must leave a first mistake in sight.
SECOND_MISTAKES = {
    Planted("black background", "output", "wrong_background", (BACKGROUND, "")): [
        "depth_test_missing", "clipped_vertex", "normal_matrix_transposed", "only_first_light",
        "power_fixed", "texture_missing"],
    BY_NAME["whole_pixel_vertices"]: [
        "first_triangle_wins", "light_not_normalized", "viewer_negated", "ambient_missing",
        "attenuation_missing", "diffuse_amount", "uv_transform_ignored"],
    Planted("vertices rounded up", "geometry", None,
            (YS, YS + "\n    xs, ys = np.ceil(xs - 0.2), np.ceil(ys - 0.2)")): [
        "wrong_culling all", "light_position_not_translated", "half_vector_not_normalized",
        "light_color_ignored", "spot_hard_edge", "uv_swapped", "barycentric_order"],
}
PAIRS = [(BY_NAME[name], second) for second, names in SECOND_MISTAKES.items() for name in names]

# Every image must get its stage, and its first mistake's cause if that has one. These do not. Each
# has the stage that it gets instead, and whether its cause is named.
SHORTFALLS = {
    # The image is empty, and black is the night's background.
    ("view_matrix_transposed", "night"): ("geometry", False),
    ("view_matrix_transposed", "table"): ("geometry", False),
    ("normal_translated", "night"): ("geometry", False),
    ("empty_image black", "night"): ("geometry", True),
    # Only the globe has colour, so a swap in its texture gives the same image.
    ("red_blue_swapped", "night"): ("texturing", True),
    # The floor passes the camera. What is drawn of it then depends on how depth is interpolated.
    ("perspective_divide_missing", "room"): ("geometry", False),
    ("near_clipping_missing", "room"): ("visibility", False),
    ("clipped_vertex", "room"): ("visibility", False),
    ("clipped_vertex + black background", "room"): ("texturing", False),
    ("? vertices clamped", "room"): ("visibility", False),
    # A flat mesh's wrong triangles overlap at one depth, and rounding picks among them.
    ("obj_indices", "room"): ("lighting", False),
    ("obj_indices clamped", "room"): ("lighting", False),
    ("obj_indices", "table"): ("geometry", False),
    # Wide gaps look like hidden surfaces.
    ("? loose inside test", "room"): ("visibility", False),
    # Beside edges that are off for an unknown reason, only a mistake in the colours is named.
    ("wrong_culling all + vertices rounded up", "night"): ("geometry", False),
    ("wrong_culling all + vertices rounded up", "room"): ("visibility", False),
    ("wrong_culling all + vertices rounded up", "table"): ("visibility", False),
    # An amount is fitted only beside the best guess, and the wrong amount hides which that is.
    ("diffuse_amount + whole_pixel_vertices", "night"): ("geometry", False),
    ("diffuse_amount + whole_pixel_vertices", "room"): ("geometry", False),
    ("diffuse_amount + whole_pixel_vertices", "table"): ("geometry", False),
}
