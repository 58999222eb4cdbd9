// The mistakes that the diagnosis knows, each as a way to make it on purpose.
#pragma once

#include <concepts>
#include <string>

#include "gouraud/diagnose.h"
#include "tools/diagnose/recipe.h"

namespace gouraud::diagnosis {

/// A change to a recipe: a function, a slip, or two changes in turn, written `a + b`.
struct Edit {
  template <std::invocable<Recipe&> Change>
  Edit(Change change) : apply(std::move(change)) {}
  Edit(Slip slip);

  std::function<void(Recipe&)> apply;
};

Edit operator+(const Edit& first, const Edit& second);
Edit each_object(const std::function<void(Object&)>& change);
Edit each_light(const std::function<void(Light&)>& change);
Edit each_material(const std::function<void(Material&)>& change);
/// Changes a copy of each mesh, once. It does nothing in a scene that is too large to copy.
Edit each_mesh(const Recipe& right, const std::function<void(MeshData&)>& change);
Edit no_diffuse();
Edit no_specular();

/// Mistakes of one family change the same number, or only take triangles away. Two of them together
/// could imitate many another, so a guess has one at most.
enum class Family { kNone, kZoom, kSampling, kRemoval, kInterpolation };

struct Mistake {
  std::string id;
  std::string description;
  PipelineStage stage;
  Edit edit;
  Family family = Family::kNone;
};

/// The mistakes that could be made in a scene. Those made together are applied in this order.
struct Catalog {
  explicit Catalog(const Recipe& right);

  /// Each form is one way in which renderers make the mistake.
  void add(const char* id, const std::string& description, std::initializer_list<Edit> forms,
           Family family = Family::kNone);

  std::vector<Mistake> mistakes;
  PipelineStage stage = PipelineStage::kGeometry;  ///< Of the mistakes that are added next.
};

void add_geometry_mistakes(const Recipe& right, Catalog& c);
void add_visibility_mistakes(const Recipe& right, Catalog& c);
void add_lighting_mistakes(const Recipe& right, Catalog& c);
void add_interpolation_mistakes(Catalog& c);
void add_texture_mistakes(const Recipe& right, Catalog& c);
void add_output_mistakes(Catalog& c);

/// A mistake that makes one number wrong by any amount in a range. The amount is read from the
/// image, and the description says only what it is, which is true whatever made it so.
struct FittedMistake {
  std::string id;
  PipelineStage stage;
  double least;  ///< Above 0.
  double most;
  std::function<std::string(double)> describe;
  std::function<void(Recipe&, double)> apply;
};

std::vector<FittedMistake> fitted_mistakes(const Recipe& right);

/// Of mistakes that give one image, the one with the least rarity is named first.
int rarity(const Mistake& mistake);

/// `light "key"` or `light 2`.
std::string label(const char* kind, const std::string& name, std::size_t index);

}  // namespace gouraud::diagnosis
