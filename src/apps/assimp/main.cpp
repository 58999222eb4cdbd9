// gouraud-assimp EXTENSION FILE SECONDS BYTES WHAT: reads a model with assimp, within that much
// processor time and memory, and prints it as imported_scene.h says. An FBX's clips are slow to
// read, so they come only if WHAT is "clips". On a fault it prints why and exits with 1.
//
// It is a program of its own so that assimp's crash or hang cannot end its caller, and so that a
// command that reads no such model never loads assimp.
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <sys/resource.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <unordered_map>

#include "apps/assimp/sums.h"
#include "files/model/assimp/imported_scene.h"

namespace gouraud::imported {
namespace {

/// Lets assimp open the model, under the name `alias`, and no file.
class ModelAlone : public Assimp::IOSystem {
 public:
  ModelAlone(std::string alias, std::string bytes)
      : alias_(std::move(alias)), bytes_(std::move(bytes)) {}

  bool Exists(const char* name) const override { return name == alias_; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (!Exists(name)) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                      bytes_.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  std::string alias_, bytes_;
};

/// Rewrites two things that assimp misreads in a Collada file.
void mend_collada(std::string& xml) {
  // It refuses a number that has a blank between it and its tag.
  std::size_t size = 0;
  for (const unsigned char letter : xml) {
    if (size == 0 || xml[size - 1] != '>' || letter > ' ') xml[size++] = letter;
  }
  xml.resize(size);

  // It gives a face with no material the one whose id sorts first.
  const std::size_t materials = xml.find("<library_materials");
  if (materials == std::string::npos) return;
  xml.insert(materials, R"(<library_effects><effect id="!"/></library_effects><library_materials>)"
                        R"(<material id="!" name="DefaultMaterial"><instance_effect url="#!"/>)"
                        R"(</material></library_materials>)");
}

/// In a text .x file, assimp takes the comma of 1,0 for a decimal point unless a blank follows it.
std::string with_spaced_commas(std::string_view text) {
  std::string spaced;
  bool is_quoted = false;
  for (const char letter : text) {
    is_quoted = letter != '\n' && is_quoted != (letter == '"');
    spaced += letter;
    if (letter == ',' && !is_quoted) spaced += ' ';
  }
  return spaced;
}

/// Older exporters write Collada's transparency where its opacity belongs, which hides what is
/// solid.
void mend_opacities(std::vector<Material>& materials) {
  const auto some_have = [&](float opacity) {
    return std::ranges::any_of(materials, [&](const Material& material) {
      return !material.name.empty() && material.opacity == opacity;
    });
  };
  if (!some_have(0) || some_have(1)) return;
  for (Material& material : materials) material.opacity = 1 - material.opacity;
}

/// Turns an FBX's own axes and unit into y up, z to the front, and metres.
aiMatrix4x4 fbx_conversion(const aiMetadata& settings) {
  float centimetres = 1;
  if (double wide = 1; settings.Get("UnitScaleFactor", wide)) centimetres = wide;
  settings.Get("UnitScaleFactor", centimetres);
  if (!(centimetres > 0)) centimetres = 1;

  aiMatrix4x4 matrix;
  unsigned row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    auto axis = static_cast<std::int32_t>(row);
    std::int32_t sign = 1;
    settings.Get(name, axis);
    settings.Get(name + "Sign", sign);
    for (int column = 0; column < 3; ++column)
      matrix[row][column] = column != axis ? 0.F : sign < 0 ? -1.F : 1.F;
    ++row;
  }
  if (matrix.Determinant() == 0) matrix = {};
  aiMatrix4x4 scaling;
  return aiMatrix4x4::Scaling(aiVector3D(centimetres / 100), scaling) * matrix;
}

constexpr std::array kUndrawnSlots = {std::pair{aiTextureType_NORMALS, "normal map"},
                                      std::pair{aiTextureType_NORMAL_CAMERA, "second normal map"},
                                      std::pair{aiTextureType_HEIGHT, "bump map"},
                                      std::pair{aiTextureType_DISPLACEMENT, "displacement map"},
                                      std::pair{aiTextureType_SHININESS, "shininess map"},
                                      std::pair{aiTextureType_DIFFUSE_ROUGHNESS, "roughness map"},
                                      std::pair{aiTextureType_METALNESS, "metallic map"},
                                      std::pair{aiTextureType_REFLECTION, "reflection map"},
                                      std::pair{aiTextureType_AMBIENT, "ambient map"},
                                      std::pair{aiTextureType_AMBIENT_OCCLUSION, "occlusion map"},
                                      std::pair{aiTextureType_LIGHTMAP, "light map"},
                                      std::pair{aiTextureType_EMISSION_COLOR, "emission map"}};

class Converter {
 public:
  Converter(const aiScene& source, std::string extension)
      : source_(source), extension_(std::move(extension)) {}

  Scene convert() && {
    add_nodes();
    for (unsigned i = 0; i < source_.mNumMeshes; ++i) add_mesh(*source_.mMeshes[i]);
    for (unsigned i = 0; i < source_.mNumMaterials; ++i) add_material(*source_.mMaterials[i]);
    for (unsigned i = 0; i < source_.mNumTextures; ++i) {
      const aiTexture& image = *source_.mTextures[i];
      const bool is_a_file = image.mHeight == 0;
      scene_.images.emplace_back(reinterpret_cast<const char*>(image.pcData),
                                 is_a_file ? image.mWidth : 0);
    }
    for (unsigned i = 0; i < source_.mNumAnimations; ++i)
      scene_.clips.push_back(sum_clip(*source_.mAnimations[i]));
    if (extension_ == ".dae") mend_opacities(scene_.materials);
    return std::move(scene_);
  }

 private:
  void add_nodes() {
    struct Waiting {
      const aiNode* node;
      std::uint32_t parent;
      aiMatrix4x4 parent_to_world;
    };
    for (std::vector<Waiting> waiting = {{source_.mRootNode, kNone, {}}}; !waiting.empty();) {
      const auto [node, parent, parent_to_world] = waiting.back();
      waiting.pop_back();
      aiMatrix4x4 matrix = node->mTransformation;
      if (parent == kNone && extension_ == ".fbx" && source_.mMetaData != nullptr)
        matrix = fbx_conversion(*source_.mMetaData);
      const aiMatrix4x4 to_world = parent_to_world * matrix;
      std::string name = node->mName.C_Str();
      to_world_.emplace(name, to_world);

      // assimp makes up the root, unless a .x file has just one, and a node for each FBX pivot.
      const bool is_made_up = (parent == kNone && (extension_ != ".x" || name.starts_with('$'))) ||
                              name.find("$AssimpFbx$") != std::string::npos;
      const auto index = static_cast<std::uint32_t>(scene_.nodes.size());
      Node& added = scene_.nodes.emplace_back();
      added = {
          is_made_up ? "" : name, parent, {}, {node->mMeshes, node->mMeshes + node->mNumMeshes}};
      for (unsigned i = 0; i < 16; ++i) added.rows[i] = matrix[i / 4][i % 4];
      for (unsigned i = node->mNumChildren; i-- > 0;)
        waiting.push_back({node->mChildren[i], index, to_world});
    }
  }

  /// For each vertex, the mean of its joints' transforms by weight. Empty if it is to stay as
  /// stored.
  std::vector<aiMatrix4x4> skin(const aiMesh& mesh) const {
    // An FBX's mesh is at rest as it is, and assimp's matrices for its joints are often wrong.
    if (!mesh.HasBones() || extension_ == ".fbx") return {};
    std::vector<aiMatrix4x4> sums(mesh.mNumVertices, aiMatrix4x4() * 0.F);
    aiMatrix4x4 last;
    for (unsigned i = 0; i < mesh.mNumBones; ++i) {
      const aiBone& bone = *mesh.mBones[i];
      const auto joint = to_world_.find(bone.mName.C_Str());
      if (joint == to_world_.end()) return {};
      last = joint->second * bone.mOffsetMatrix;
      for (unsigned k = 0; k < bone.mNumWeights; ++k) {
        aiMatrix4x4& sum = sums.at(bone.mWeights[k].mVertexId);
        sum = sum + last * bone.mWeights[k].mWeight;
      }
    }
    for (aiMatrix4x4& sum : sums) sum = sum.d4 > 0 ? sum * (1 / sum.d4) : last;
    return sums;
  }

  void add_mesh(const aiMesh& source) {
    unsigned set = 0;
    if (source.mMaterialIndex < source_.mNumMaterials)
      source_.mMaterials[source.mMaterialIndex]->Get(AI_MATKEY_UVWSRC_DIFFUSE(0), set);
    const aiVector3D* const uvs = source.mTextureCoords[source.HasTextureCoords(set) ? set : 0];
    const aiColor4D* const colors = source.mColors[0];
    const std::vector<aiMatrix4x4> skinned = skin(source);
    Mesh& mesh = scene_.meshes.emplace_back();
    mesh = {source.mMaterialIndex, uvs != nullptr, colors != nullptr, !skinned.empty()};
    sum_deformers(source, mesh);

    // assimp gives each corner a vertex of its own. Those that are alike become one.
    std::vector<std::uint32_t> places(source.mNumVertices);
    std::unordered_map<std::string_view, std::uint32_t> known(places.size());
    mesh.vertices.reserve(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      aiVector3D position = source.mVertices[i];
      aiVector3D normal = source.HasNormals() ? source.mNormals[i] : aiVector3D();
      if (!skinned.empty()) {
        position *= skinned[i];
        (normal *= aiMatrix3x3(skinned[i])).NormalizeSafe();
      }
      Vertex& vertex = mesh.vertices.emplace_back();
      vertex = {{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}};
      if (uvs != nullptr) vertex.uv = {uvs[i].x, uvs[i].y};
      if (colors != nullptr) vertex.color = {colors[i].r, colors[i].g, colors[i].b, colors[i].a};
      const std::string_view bytes(reinterpret_cast<const char*>(&vertex), sizeof vertex);
      const auto [first, is_new] = known.try_emplace(bytes, mesh.vertices.size() - 1);
      if (!is_new) mesh.vertices.pop_back();
      places[i] = first->second;
    }
    for (unsigned i = 0; i < source.mNumFaces; ++i) {
      const aiFace& face = source.mFaces[i];
      mesh.face_sizes.push_back(face.mNumIndices);
      for (unsigned k = 0; k < face.mNumIndices; ++k) {
        if (face.mIndices[k] >= places.size()) throw std::runtime_error("a vertex is absent");
        mesh.corners.push_back(places[face.mIndices[k]]);
      }
    }
  }

  Map map_of(const aiMaterial& material, aiTextureType type) const {
    aiString file;
    std::array<aiTextureMapMode, 3> modes{};
    if (material.GetTexture(type, 0, &file, nullptr, nullptr, nullptr, nullptr, modes.data()) !=
        aiReturn_SUCCESS)
      return {};
    Map map{.file = file.C_Str()};
    const aiTexture* const image = source_.GetEmbeddedTexture(file.C_Str());
    for (unsigned i = 0; image != nullptr && i < source_.mNumTextures; ++i) {
      if (source_.mTextures[i] == image) map.embedded = i;
    }
    aiUVTransform transform;
    material.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
    for (int axis = 0; axis < 2; ++axis) {
      map.scale[axis] = transform.mScaling[axis];
      map.offset[axis] = transform.mTranslation[axis];
      map.wrap[axis] = modes[axis] == aiTextureMapMode_Wrap     ? 0
                       : modes[axis] == aiTextureMapMode_Mirror ? 2
                                                                : 1;
    }
    return map;
  }

  void add_material(const aiMaterial& source) {
    const auto color = [&](const char* key, unsigned type, unsigned index, aiColor4D value) {
      source.Get(key, type, index, value);
      return std::array{value.r, value.g, value.b};
    };
    Material& material = scene_.materials.emplace_back();
    material = {.name = source.GetName().C_Str(),
                .ambient = color(AI_MATKEY_COLOR_AMBIENT, {}),
                .diffuse = color(AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1)),
                .specular = color(AI_MATKEY_COLOR_SPECULAR, {}),
                .emissive = color(AI_MATKEY_COLOR_EMISSIVE, {}),
                .diffuse_map = map_of(source, aiTextureType_DIFFUSE),
                .specular_map = map_of(source, aiTextureType_SPECULAR),
                .opacity_map = map_of(source, aiTextureType_OPACITY),
                .emissive_map = map_of(source, aiTextureType_EMISSIVE)};
    if (material.diffuse_map.file.empty())
      material.diffuse_map = map_of(source, aiTextureType_BASE_COLOR);
    for (const auto& [type, slot] : kUndrawnSlots) {
      Map map = map_of(source, type);
      map.slot = slot;
      if (!map.file.empty()) material.other_maps.push_back(map);
    }

    int shading = aiShadingMode_Phong;
    float strength = 1;
    source.Get(AI_MATKEY_SHADING_MODEL, shading);
    source.Get(AI_MATKEY_SHININESS_STRENGTH, strength);
    for (float& level : material.specular) level *= strength;
    if (shading != aiShadingMode_Gouraud && shading != aiShadingMode_Flat)
      source.Get(AI_MATKEY_SHININESS, material.power);
    material.is_lit = shading != aiShadingMode_NoShading;
    if (aiColor4D diffuse(1); extension_ == ".x" || extension_ == ".3mf") {
      source.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
      // A 3MF's colour of six digits comes with an alpha of 0.
      material.opacity = diffuse.a == 0 && extension_ == ".3mf" ? 1 : diffuse.a;
    } else {
      source.Get(AI_MATKEY_OPACITY, material.opacity);
    }

    // These come from assimp, and not from the file.
    if (material.ambient == std::array{0.1F, 0.1F, 0.1F} && extension_ == ".dae")
      material.ambient = {};
    const bool is_made_up = material.name == AI_DEFAULT_MATERIAL_NAME ||
                            material.name == "%%%DEFAULT" ||
                            (material.name.empty() && (extension_ == ".3mf" || extension_ == ".x"));
    if (is_made_up) {
      material.name.clear();
    } else if (material.name.empty()) {
      material.name = "material_" + std::to_string(scene_.materials.size() - 1);
    }
  }

  const aiScene& source_;
  const std::string extension_;
  Scene scene_;
  std::unordered_map<std::string, aiMatrix4x4> to_world_;  ///< By a node's name.
};

Scene import_scene(const std::string& extension, const std::string& path, bool with_clips) {
  const std::string alias = "model" + extension;
  Assimp::Importer importer;
  std::string bytes = (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  if (extension == ".dae") mend_collada(bytes);
  if (extension == ".x" && bytes.substr(0, 12).ends_with("txt ")) bytes = with_spaced_commas(bytes);
  const bool has_parts = extension == ".3mf" && bytes.find("3D/Objects/") != std::string::npos;
  importer.SetIOHandler(new ModelAlone(alias, std::move(bytes)));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, with_clips);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  // assimp mirrors a .x file as it reads. These steps give the file's own numbers back.
  const unsigned steps =
      extension == ".x" ? aiProcess_MakeLeftHanded | aiProcess_FlipWindingOrder : 0;
  const aiScene* const scene = importer.ReadFile(alias, steps);
  if (scene == nullptr || scene->mRootNode == nullptr)
    throw std::runtime_error(importer.GetErrorString());
  if (has_parts && !scene->HasMeshes())
    throw std::runtime_error("its objects are in parts of their own, as Bambu Studio saves them");
  return Converter(*scene, extension).convert();
}

struct StandardOutput {
  static void bytes(const void* address, std::size_t size) {
    std::fwrite(address, 1, size, stdout);
  }
  static void resize(auto& /*list*/, std::uint64_t /*length*/) {}
};

/// A lower limit that the user has set stays.
void limit(decltype(RLIMIT_CPU) resource, rlim_t most) {
  rlimit limits{};
  getrlimit(resource, &limits);
  limits.rlim_cur = std::min(limits.rlim_cur, most);
  setrlimit(resource, &limits);
}

}  // namespace
}  // namespace gouraud::imported

int main(int argc, char** argv) try {
  using namespace gouraud::imported;
  if (argc != 6) throw std::runtime_error("gouraud runs this program itself, to read some models");
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_CPU, std::stoull(argv[3]));
  limit(RLIMIT_AS, std::stoull(argv[4]));

  Scene scene = import_scene(argv[1], argv[2], argv[5] == std::string_view("clips"));
  StandardOutput::bytes(kSignature.data(), kSignature.size());
  Transfer<StandardOutput>{}(scene);
  return 0;
} catch (const std::exception& fault) {
  std::fputs(fault.what(), stderr);
  return 1;
}
