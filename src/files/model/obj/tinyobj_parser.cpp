// tinyobjloader, compiled for this library alone, and the two calls of it.
//
// An OBJ goes through its callbacks. Unlike ObjReader, they keep a face of any size whole, and they
// give indices as written, so a piece of a file can be parsed without the rest.
#include <sstream>

#include "files/model/obj/mtl_file.h"
#include "files/model/obj/obj_piece.h"

// The namespace is renamed so that a host program may have its own copy, in single precision too.
#define tinyobj gouraud_tinyobj  // NOLINT(readability-identifier-naming)
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

namespace gouraud {
namespace {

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

void add_face(void* piece, tinyobj::index_t* corners, int count) {
  for (int i = 0; i < count; ++i) {
    piece_at(piece).corners.push_back(
        {corners[i].vertex_index, corners[i].texcoord_index, corners[i].normal_index});
  }
}

Color to_color(const double (&rgb)[3]) { return {rgb[0], rgb[1], rgb[2]}; }

void set_map(MtlMap& map, const std::string& name, const tinyobj::texture_option_t& option) {
  map.file.name = name;
  map.mapping = {.wrap = option.clamp ? Wrap::kClamp : Wrap::kRepeat,
                 .uv_scale = {option.scale[0], option.scale[1]},
                 .uv_offset = {option.origin_offset[0], option.origin_offset[1]}};
}

}  // namespace

[[gnu::flatten]] void parse_obj(std::string tidy_text, ObjPiece& piece) {
  std::size_t corners = 0;
  for (const FaceRun& run : piece.runs) corners += std::size_t{run.faces} * run.corners;
  piece.corners.reserve(corners);
  piece.positions.reserve(piece.counts[kPosition]);
  piece.uvs.reserve(piece.counts[kUv]);
  piece.normals.reserve(piece.counts[kNormal]);

  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = add_position;
  callbacks.texcoord_cb = add_uv;
  callbacks.normal_cb = add_normal;
  callbacks.index_cb = add_face;
  std::istringstream stream(std::move(tidy_text));
  tinyobj::LoadObjWithCallback(stream, callbacks, &piece);
}

void parse_mtl(const std::string& tidy_text, MtlMaterial& material) {
  std::istringstream stream(tidy_text);
  std::map<std::string, int> names;
  std::vector<tinyobj::material_t> materials;
  std::string unused;
  tinyobj::LoadMtl(&names, &materials, &stream, &unused, &unused);

  const tinyobj::material_t& parsed = materials.at(0);
  material.ambient = to_color(parsed.ambient);
  material.diffuse = to_color(parsed.diffuse);
  material.specular = to_color(parsed.specular);
  material.emissive = to_color(parsed.emission);
  material.power = parsed.shininess;
  material.opacity = parsed.dissolve;
  material.illum = parsed.illum;
  set_map(material.maps[kDiffuseMap], parsed.diffuse_texname, parsed.diffuse_texopt);
  set_map(material.maps[kSpecularMap], parsed.specular_texname, parsed.specular_texopt);
  set_map(material.maps[kOpacityMap], parsed.alpha_texname, parsed.alpha_texopt);
  set_map(material.maps[kEmissiveMap], parsed.emissive_texname, parsed.emissive_texopt);
  set_map(material.maps[kAmbientMap], parsed.ambient_texname, parsed.ambient_texopt);
}

}  // namespace gouraud
