#include "files/model/obj/tinyobj_parser.h"

#include <istream>
#include <streambuf>

// The namespace is renamed so that a host program may have its own copy, in single precision too.
#define tinyobj gouraud_tinyobj  // NOLINT(readability-identifier-naming)
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

namespace gouraud {
namespace {

/// Reads a string where it is, which std::istringstream would copy.
class TextStream : private std::streambuf, public std::istream {
 public:
  explicit TextStream(std::string& text) : std::istream(this) {
    setg(text.data(), text.data(), text.data() + text.size());
  }
};

ObjPiece& piece_at(void* context) { return *static_cast<ObjPiece*>(context); }

void add_position(void* piece, double x, double y, double z, double /*weight*/) {
  piece_at(piece).positions.push_back({x, y, z});
}

void add_uv(void* piece, double u, double v, double /*w*/) {
  piece_at(piece).uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
}

void add_normal(void* piece, double x, double y, double z) {
  piece_at(piece).normals.push_back(
      {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
}

Color to_color(const double (&rgb)[3]) { return {rgb[0], rgb[1], rgb[2]}; }

TextureMapping to_mapping(const tinyobj::texture_option_t& option) {
  return {.wrap = option.clamp ? Wrap::kClamp : Wrap::kRepeat,
          .uv_scale = {option.scale[0], option.scale[1]},
          .uv_offset = {option.origin_offset[0], option.origin_offset[1]}};
}

}  // namespace

[[gnu::flatten]] void parse_obj(std::string text, ObjPiece& piece) {
  piece.positions.reserve(piece.counts[kPosition]);
  piece.uvs.reserve(piece.counts[kUv]);
  piece.normals.reserve(piece.counts[kNormal]);

  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = add_position;
  callbacks.texcoord_cb = add_uv;
  callbacks.normal_cb = add_normal;
  TextStream stream(text);
  tinyobj::LoadObjWithCallback(stream, callbacks, &piece);
}

std::vector<MtlValues> parse_mtl(std::string text) {
  TextStream stream(text);
  std::map<std::string, int> names;
  std::vector<tinyobj::material_t> materials;
  std::string unused;
  tinyobj::LoadMtl(&names, &materials, &stream, &unused, &unused);

  std::vector<MtlValues> values;
  values.reserve(materials.size());
  for (const tinyobj::material_t& m : materials) {
    values.push_back(
        {to_color(m.ambient),
         to_color(m.diffuse),
         to_color(m.specular),
         to_color(m.emission),
         m.shininess,
         m.dissolve,
         m.illum,
         {to_mapping(m.diffuse_texopt), to_mapping(m.specular_texopt), to_mapping(m.alpha_texopt),
          to_mapping(m.emissive_texopt), to_mapping(m.ambient_texopt)}});
  }
  return values;
}

}  // namespace gouraud
