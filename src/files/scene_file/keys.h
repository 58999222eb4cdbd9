// Every key of the scene file, once. The reader and `export` walk these lists. The printer, the
// viewer and the command have them as data, from spelling.h.
// In `key(name, field, format, note)`, the note is the comment in a printed scene.
#pragma once

#include "files/scene_file/description.h"
#include "files/scene_file/formats.h"
#include "gouraud/scene.h"
#include "renderer/scene/textures.h"

namespace gouraud {

// The words that several keys share, or that spelling.h gives to the rest of the program.
inline constexpr AsChoice<Show> kAsShow{
    {"color emissive ambient diffuse specular normal uv depth shadow object part material"}};
inline constexpr AsChoice<LightingModel> kAsLightingModel{{"d3d9 luna opengl"}};
inline constexpr AsChoice<Shading> kAsShading{{"flat gouraud phong"}};
inline constexpr AsChoice<Highlight> kAsHighlight{{"half reflection"}};
inline constexpr AsChoice<LightType> kAsLightType{{"directional point spot"}};
inline constexpr AsChoice<Filter> kAsFilter{{"nearest bilinear trilinear anisotropic"}};
inline constexpr AsChoice<Cull> kAsCull{{"none back front"}};
inline constexpr AsChoice<Blend> kAsBlend{{"over add subtract multiply"}};
inline constexpr AsChoice<StageOp> kAsStageOp{
    {"modulate modulate2x modulate4x add add_signed subtract decal"}};

inline constexpr AsFlags<VertexColorTargets, 5> kAsVertexColorTargets{
    {"diffuse ambient specular emissive opacity"},
    {&VertexColorTargets::diffuse, &VertexColorTargets::ambient, &VertexColorTargets::specular,
     &VertexColorTargets::emissive, &VertexColorTargets::opacity}};
inline constexpr AsFlags<Primitives, 3> kAsPrimitives{
    {"faces lines points"}, {&Primitives::faces, &Primitives::lines, &Primitives::points}};

/// The formats of keys that hold tables, which each visitor walks in its own way. Such a key is
/// last in its list, since in TOML its tables end the keys before it.
struct AsStages {};
struct AsMaterials {};

template <class Visitor>
void visit_keys(ImageSettings& image, Visitor& key) {
  key("width", image.width, AsWhole{}, "pixels");
  key("height", image.height, AsWhole{});
  Background background{image.background, image.background_alpha};
  key("background", background, AsBackground{}, R"(grey, [r, g, b], "#rrggbb" or "transparent")");
  image.background = background.color;
  image.background_alpha = background.alpha;
  key("samples", image.samples, AsWhole{}, "1, 2, 4 or 8; more give smoother edges");
  key("pixel_center", image.pixel_center, AsNumber{}, "0 samples where Direct3D 9 does");
  key("show", image.show, kAsShow);
  key("wireframe", image.wireframe, AsFlag{});
  key("light_markers", image.light_markers, AsFlag{});
  key("normal_markers", image.normal_markers, AsFlag{});
  key("ground_shadow", image.ground_shadow, AsNumber{}, "how dark shadows are on an unseen floor");
  key("ground_level", image.ground_level, AsNumber{}, "leave out for the scene's lowest point");
}

template <class Visitor>
void visit_keys(Camera& camera, Visitor& key) {
  key("position", camera.position, AsVector{}, "leave out to fit the whole scene");
  key("target", camera.target, AsVector{}, "leave out for the scene's centre");
  key("up", camera.up, AsVector{}, "[0, 0, 1] for a Z-up model");
  key("azimuth", camera.azimuth, AsNumber{}, "degrees about up; or give position and target");
  key("elevation", camera.elevation, AsNumber{}, "degrees towards up");
  key("projection", camera.projection, AsChoice<Projection>{{"perspective orthographic"}});
  key("fov", camera.fov, AsNumber{}, "vertical field of view, in degrees");
  key("height", camera.height, AsNumber{}, "of an orthographic view");
  key("zoom", camera.zoom, AsNumber{}, "a fitted view is this many times as close");
  key("near", camera.near, AsNumber{});
  key("far", camera.far, AsNumber{});
  key("handedness", camera.handedness, AsChoice<Handedness>{{"right left"}});
  key("projection_matrix", camera.projection_matrix, AsMatrix{});
  key("intrinsics", camera.intrinsics, AsIntrinsics{}, "OpenCV's fx, fy, cx and cy; replaces fov");
  key("world_to_camera", camera.world_to_camera, AsMatrix{}, "x right, y down, z forward");
}

template <class Visitor>
void visit_keys(Lighting& lighting, Visitor& key) {
  key("model", lighting.model, kAsLightingModel);
  key("shading", lighting.shading, kAsShading,
      R"(per vertex; "phong" per pixel, "flat" per triangle)");
  key("ambient", lighting.ambient, AsColor{}, "light that reaches every surface");
  key("local_viewer", lighting.local_viewer, AsFlag{});
  key("interpolation", lighting.interpolation, AsChoice<Interpolation>{{"perspective affine"}});
  key("highlight", lighting.highlight, kAsHighlight);
  key("normalize", lighting.normalize, AsFlag{});
}

template <class Visitor>
void visit_keys(Fog& fog, Visitor& key) {
  key("mode", fog.mode, AsChoice<FogMode>{{"linear exp exp2"}});
  key("color", fog.color, AsColor{});
  key("start", fog.start, AsNumber{});
  key("end", fog.end, AsNumber{});
  key("density", fog.density, AsNumber{});
  key("radial", fog.radial, AsFlag{});
  key("per_pixel", fog.per_pixel, AsFlag{});
}

template <class Visitor>
void visit_keys(Light& light, Visitor& key) {
  key("type", light.type, kAsLightType, R"("directional", "point" or "spot")");
  key("name", light.name, AsText{}, "for -D light.NAME.diffuse=0.5");
  key("enabled", light.enabled, AsFlag{});
  key("space", light.space, AsChoice<Space>{{"world camera"}},
      R"("camera" follows the view; "world" stays put)");
  key("position", light.position, AsVector{});
  key("direction", light.direction, AsVector{}, "the way the light shines");
  key("diffuse", light.diffuse, AsColor{}, "its colour; 1 is full");
  key("specular", light.specular, AsColor{}, "the colour of its highlights");
  key("ambient", light.ambient, AsColor{});
  key("range", light.range, AsNumber{});
  key("attenuation", light.attenuation, AsVector{}, "constant, linear, quadratic");
  key("inner_angle", light.inner_angle, AsNumber{}, "the whole cone, in degrees");
  key("outer_angle", light.outer_angle, AsNumber{});
  key("falloff", light.falloff, AsNumber{});
  key("exponent", light.exponent, AsNumber{});
  key("shadows", light.shadows, AsFlag{}, "surfaces block it");
}

template <class Visitor>
void visit_keys(TextureMapping& mapping, Visitor& key) {
  std::array<Wrap, 2> wraps = {mapping.wrap, resolve(mapping).wrap_v.value()};
  key("wrap", wraps, AsWraps{});
  mapping.wrap = wraps[0];
  mapping.wrap_v = wraps[1] == wraps[0] ? std::nullopt : std::optional(wraps[1]);
  key("uv_scale", mapping.uv_scale, AsPair{});
  key("uv_offset", mapping.uv_offset, AsPair{});
}

template <class Visitor>
void visit_keys(StageEntry& entry, Visitor& key) {
  TextureStage& stage = entry.stage;
  key("texture", entry.texture, AsPath{});
  key("op", stage.op, kAsStageOp);
  key("uv", stage.uv, AsChoice<UvSource>{{"first second normal sphere"}});
  key("filter", stage.filter, kAsFilter);
  key("anisotropy", stage.anisotropy, AsWhole{});
  visit_keys(stage.texture.mapping, key);
}

template <class Visitor>
void visit_keys(MaterialEntry& entry, Visitor& key) {
  Material& material = entry.material;
  key("diffuse", material.diffuse, AsColor{}, "the surface's colour");
  key("ambient", material.ambient, AsColor{});
  key("specular", material.specular, AsColor{}, "the colour of its highlights");
  key("emissive", material.emissive, AsColor{});
  key("power", material.power, AsNumber{}, "higher gives smaller highlights");
  key("opacity", material.opacity, AsNumber{});
  key("lit", material.lit, AsFlag{});
  key("vertex_color", material.vertex_color, kAsVertexColorTargets);
  for (const NamedTexture& named : kNamedTextures) {
    std::optional<std::string> path;
    key(named.key, path, AsPath{});
    if (path) entry.textures[named.key] = *path;
  }
  key("filter", material.filter, kAsFilter);
  key("anisotropy", material.anisotropy, AsWhole{});
  for (const NamedTexture& named : kNamedTextures) visit_keys((material.*named.map).mapping, key);
  key("uv_origin", material.uv_origin, AsChoice<UvOrigin>{{"bottom top"}});
  key("alpha", material.alpha, AsChoice<AlphaMode>{{"auto opaque cutout blend"}});
  key("alpha_ref", material.alpha_ref, AsNumber{});
  key("alpha_filter", material.alpha_filter, AsChoice<AlphaFilter>{{"weighted plain"}});
  key("color_key", material.color_key, AsColor{});
  key("blend", material.blend, kAsBlend);
  key("fog", material.fog, AsFlag{});
  key("cull", material.cull, kAsCull);
  key("two_sided", material.two_sided, AsFlag{});
  key("stage", entry, AsStages{});
}

template <class Visitor>
void visit_keys(ObjectEntry& entry, Visitor& key) {
  Object& object = entry.object;
  key("mesh", entry.mesh, AsPath{}, "absolute, or from this file's folder");
  key("shape", entry.shape, AsChoice<Shape>{{"sphere plane cube cylinder cone torus"}});
  key("segments", entry.segments, AsWhole{});
  key("name", object.name, AsText{});
  key("encoding", entry.encoding, AsText{}, "of the OBJ and MTL text");
  key("asset_root", entry.asset_root, AsPath{}, "the model may name files in this folder too");
  key("clip", entry.pose.clip, AsClip{}, "one of the model's animations, by name or by index");
  key("time", entry.pose.time, AsNumber{}, "seconds into the clip");
  key("hide", entry.pose.hide, AsPatterns{}, "parts to leave out; * and ? are wildcards");
  key("material", entry.material, AsText{}, "for every face");
  key("default_material", entry.default_material, AsText{},
      "for faces with none; `material` covers every face");
  key("scale", object.scale, AsScale{});
  key("rotate", object.rotate, AsVector{}, "degrees about x, then y, then z");
  key("translate", object.translate, AsVector{});
  key("matrix", object.matrix, AsMatrix{});
  key("cull", object.cull, kAsCull);
  key("two_sided", object.two_sided, AsFlag{}, "light the side that is seen");
  key("normals", entry.normals, AsChoice<Normals>{{"file smooth face"}},
      R"("smooth" or "face" computes them afresh)");
  key("layer", object.layer, AsWhole{}, "higher layers are drawn over lower ones");
  key("lights", object.lights, AsNames{});
  key("casts_shadows", object.casts_shadows, AsFlag{});
  key("shading", object.shading, kAsShading);
  key("draw", object.draw, kAsPrimitives);
  key("fill", object.fill, AsChoice<Fill>{{"solid wireframe points"}});
  key("line_width", object.line_width, AsNumber{}, "pixels");
  key("point_size", object.point_size, AsNumber{}, "pixels");
  MaterialRules& rules = entry.rules;
  key("ambient_follows_diffuse", rules.ambient_follows_diffuse, AsFlag{}, "ignore an MTL's Ka");
  key("white_under_texture", rules.white_under_texture, AsFlag{},
      "an MTL's grey Kd does not darken its texture");
  key("light_untextured", rules.light_untextured, AsFlag{},
      "light an MTL's illum 0 if it has no texture");
  key("mirrors_and_glass", rules.mirrors_and_glass, AsFlag{}, "a ray tracer's are not left black");
  key("crisp_pixel_art", rules.crisp_pixel_art, AsFlag{}, "tiny textures get the nearest filter");
  key("default_filter", rules.default_filter, kAsFilter, "for the other materials");
  key("materials", entry.materials, AsMaterials{});
}

template <class Visitor>
void visit_keys(TestEntry& test, Visitor& key) {
  key("max_delta", test.tolerance.max_delta, AsWhole{});
  key("max_pixels", test.tolerance.max_pixels, AsWhole{});
  key("turntable", test.turntable, AsWhole{});
}

/// The keys that have a value. A material's are those in effect on `mesh`, without its textures.
toml::table key_values(const Camera& camera);
toml::table key_values(const Material& material, const Mesh& mesh);
toml::table key_values(const ObjectEntry& object);

}  // namespace gouraud
