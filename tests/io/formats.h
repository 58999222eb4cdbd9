// A fixture that reads models from their bytes.
#pragma once

#include "gouraud/model.h"
#include "io/folder.h"

namespace gouraud {

template <class Value>
std::string packed(std::initializer_list<Value> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(Value)};
}

class Formats : public InFolder {
 protected:
  MeshData read(const std::string& name, const std::string& bytes) {
    model = load_model(write(name, bytes));
    return model.mesh.data();
  }

  std::string refusal(const std::string& name, const std::string& bytes) {
    return error_of([&] { read(name, bytes); });
  }

  void expect_every_cut_refused(const std::string& name, const std::string& bytes) {
    for (std::size_t size = 0; size < bytes.size(); size += 3) {
      ASSERT_THAT(refusal(name, bytes.substr(0, size)),
                  testing::AllOf(testing::HasSubstr(name), testing::HasSubstr("error: ")))
          << size;
    }
  }

  Model model;
};

}  // namespace gouraud
