// The mistakes that the diagnosis knows, each as a way to make it on purpose.
#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "gouraud/diagnose.h"
#include "tools/diagnose/recipe.h"

namespace gouraud::diagnosis {

/// A change to a recipe: a function, a slip, or several changes in turn.
class Edit {
 public:
  template <std::invocable<Recipe&> Change>
  Edit(Change change) : steps_{std::move(change)} {}
  Edit(Slip slip) : Edit([slip](Recipe& recipe) { recipe.slips.set(slip); }) {}

  void apply(Recipe& recipe) const {
    for (const auto& step : steps_) step(recipe);
  }

  Edit then(const Edit& next) const {
    Edit both = *this;
    both.steps_.insert(both.steps_.end(), next.steps_.begin(), next.steps_.end());
    return both;
  }

 private:
  std::vector<std::function<void(Recipe&)>> steps_;
};

Edit each_object(const std::function<void(Object&)>& change);
Edit each_light(const std::function<void(Light&)>& change);
Edit each_material(const std::function<void(Material&)>& change);

// Each of these takes terms out of the lighting equation.
Edit no_emissive();
Edit no_ambient();
Edit no_direct_light();

/// Mistakes of one family change the same number, or only take triangles away.
enum class Family { kNone, kZoom, kSampling, kRemoval };

struct Mistake {
  std::string id;
  std::string description;
  PipelineStage stage;
  Edit edit;
  /// A mistake in interpolation counts as one in texturing if it shows mostly on textures.
  bool interpolates = false;
  Family family = Family::kNone;
};

/// A mistake that may have any amount in a range.
struct FittedMistake {
  std::string id;
  PipelineStage stage;
  double least;  ///< Above 0.
  double most;
  std::function<void(Recipe&, double)> apply;
  std::function<std::string(double)> describe;
};

std::vector<FittedMistake> fitted_mistakes(const Recipe& right);

/// Mistakes that are made together are applied in the order of this list.
class Catalog {
 public:
  /// The mistakes that could be made in this scene.
  explicit Catalog(const Recipe& right);

  /// Each variant is one way in which renderers make the mistake.
  void add(const std::string& id, const std::string& description, const std::vector<Edit>& variants,
           Family family = Family::kNone);

  std::vector<Mistake> mistakes;
  PipelineStage stage = PipelineStage::kGeometry;  ///< Of the mistakes that are added next.
  bool interpolates = false;                       ///< Likewise.
};

void add_geometry_mistakes(const Recipe& right, Catalog& catalog);
void add_visibility_mistakes(const Recipe& right, Catalog& catalog);
void add_vector_mistakes(const Recipe& right, Catalog& catalog);
void add_term_mistakes(const Recipe& right, Catalog& catalog);
void add_interpolation_mistakes(const Recipe& right, Catalog& catalog);
void add_texture_mistakes(const Recipe& right, Catalog& catalog);
void add_output_mistakes(Catalog& catalog);

/// `light "key"` or `light 2`.
std::string label(const char* kind, const std::string& name, std::size_t index);

}  // namespace gouraud::diagnosis
