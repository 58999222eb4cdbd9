#include "files/model/gltf/gltf_file.h"

#include <fmt/core.h>

namespace gouraud {
namespace {

const tinygltf::Value& null_value() {
  static const tinygltf::Value null;
  return null;
}

}  // namespace

Error gltf_is_broken(std::string_view how) {
  return Error({fmt::format("the glTF file is broken ({}); copy or export it again", how)});
}

Error gltf_lacks(const char* what, int index) {
  return gltf_is_broken(fmt::format("it names {} {}, which it does not have", what, index));
}

std::string_view view_bytes(const Gltf& gltf, int view) {
  const tinygltf::BufferView& range = item_at(gltf.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& bytes = item_at(gltf.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > bytes.size() || range.byteLength > bytes.size() - range.byteOffset) {
    throw gltf_is_broken(fmt::format("buffer view {} claims more than its buffer holds", view));
  }
  return {reinterpret_cast<const char*>(bytes.data()) + range.byteOffset, range.byteLength};
}

const tinygltf::Value& extension_of(const tinygltf::ExtensionMap& extensions, const char* name) {
  const auto found = extensions.find(name);
  return found != extensions.end() ? found->second : null_value();
}

const tinygltf::Value& member_of(const tinygltf::Value& object, const char* name) {
  return object.IsObject() ? object.Get(name) : null_value();
}

double number_in(const tinygltf::Value& object, const char* name, double absent) {
  const tinygltf::Value& value = member_of(object, name);
  return value.IsNumber() ? value.GetNumberAsDouble() : absent;
}

int index_in(const tinygltf::Value& object, const char* name, int absent) {
  const tinygltf::Value& value = member_of(object, name);
  return value.IsInt() ? value.GetNumberAsInt() : absent;
}

std::vector<double> numbers_in(const tinygltf::Value& object, const char* name,
                               std::vector<double> absent) {
  const tinygltf::Value& list = member_of(object, name);
  for (std::size_t i = 0; i < absent.size() && i < list.ArrayLen(); ++i) {
    const tinygltf::Value& value = list.Get(static_cast<int>(i));
    if (value.IsNumber()) absent[i] = value.GetNumberAsDouble();
  }
  return absent;
}

}  // namespace gouraud
