// All that a model's file says, whether or not it is drawn, in no one format's terms. Only an
// inventory needs this, so a reader leaves a function that gathers it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/model.h"

namespace gouraud {

/// One named value: text, numbers or an image.
struct Trait {
  struct Picture {
    std::string label{};                  ///< As the model names it.
    std::filesystem::path file{};         ///< Empty if it is embedded, or is not found.
    std::function<std::string()> read{};  ///< Gives an embedded image's bytes. Throws Error.
  };

  std::string name{};  ///< Fit for "the NAME of 'stone' has changed".
  std::string text{};
  std::vector<double> numbers{};
  std::optional<Picture> image{};
  bool is_sketch = false;  ///< The numbers are sums, which mean nothing to a reader.
};

/// A material, a part or a clip.
struct Described {
  std::string name{};
  bool is_named = true;  ///< False: the name is made from its number in the file.
  std::vector<Trait> traits{};
};

struct ModelDetails {
  std::vector<Described> materials{};  ///< Those in use, as the primitives number them.

  /// If so, those add to the Model's own materials, and `parts` add to its parts of their names.
  bool is_only_the_undrawn = false;

  // With no rig, Model::mesh is all the geometry that there is.
  std::shared_ptr<const Rig> rig{};  ///< With every node, and every attribute of each primitive.
  std::vector<Described> parts{};    ///< One for each node.
  std::vector<std::vector<std::string>> target_names{};  ///< For each mesh.
  std::vector<Clip> clips{};                             ///< They move the nodes of `rig`.
  std::vector<Described> described_clips{};
};

/// What a reader leaves in a Model.
struct ModelSource {
  /// Where each texture's file was found, by the file that names it and the name.
  std::map<std::pair<std::filesystem::path, std::string>, std::filesystem::path> found{};
  /// Empty if the Model holds all that the file says. What is broken becomes a trait, "fault".
  std::function<ModelDetails(const ModelSource&)> describe{};

  Trait::Picture picture(const std::filesystem::path& named_in, const std::string& name) const {
    const auto place = found.find({named_in, name});
    return {name, place == found.end() ? std::filesystem::path() : place->second};
  }
};

}  // namespace gouraud
