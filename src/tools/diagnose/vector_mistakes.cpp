// Mistakes in the vectors of the lighting equation: N, L, V, H and R.
#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

/// Lights a point or a normal that has gone through the projection too.
Edit projected(LightingTransform Recipe::*transform, bool divided) {
  return [transform, divided](Recipe& r) {
    Matrix4d projection = r.projection;
    if (!divided) projection.row(3) << 0, 0, 0, 1;
    const bool is_normal = transform == &Recipe::normal_transform;
    r.*transform = [projection, is_normal](const Matrix4d& model, const Matrix4d& view) {
      const Matrix4d matrix = projection * view * model;
      return is_normal ? linear_part(matrix) : matrix;
    };
  };
}

Edit positions_by(const LightingTransform& transform) {
  return [transform](Recipe& r) { r.position_transform = transform; };
}

Edit normals_by(const LightingTransform& transform) {
  return [transform](Recipe& r) { r.normal_transform = transform; };
}

Matrix4d inverse_transpose(const Matrix4d& matrix) {
  return linear_part(matrix).inverse().transpose();
}

void add_normal_mistakes(Catalog& c) {
  using M = const Matrix4d&;
  const Edit not_unit = [](Recipe& r) { r.scene.lighting.normalize = false; };
  const Edit by_model = normals_by([](M model, M view) { return linear_part(view * model); });
  c.add("normal_negated", "N is negated: the normals point into the surface",
        {normals_by([](M model, M view) -> Matrix4d { return -inverse_transpose(view * model); })});
  c.add("normal_not_normalized", "N is not normalised after it is transformed",
        {not_unit, by_model.then(not_unit)});
  c.add("normal_matrix", "normals go through the model matrix; they need its inverse transpose",
        {by_model});
  c.add(
      "normal_matrix_transposed",
      "the normal matrix is only inverted or only transposed; it is the inverse transpose",
      {normals_by([](M model, M view) -> Matrix4d { return linear_part(view * model).inverse(); }),
       normals_by(
           [](M model, M view) -> Matrix4d { return linear_part(view * model).transpose(); }),
       normals_by([](M model, M view) { return linear_part(view * model.inverse()); }),
       normals_by([](M model, M view) -> Matrix4d {
         return linear_part(view) * linear_part(model).transpose();
       })});
  c.add("normal_not_transformed",
        "normals do not go through the model matrix, or through any matrix",
        {normals_by([](M, M view) { return linear_part(view); }),
         normals_by([](M, M) -> Matrix4d { return Matrix4d::Identity(); })});
  c.add("normal_in_wrong_space",
        "N is in world space and the other vectors are in view space, or the other way round",
        {normals_by([](M model, M) { return inverse_transpose(model); }),
         normals_by([](M model, M view) { return inverse_transpose(view * view * model); })});
  c.add("normal_projected", "normals go through the projection matrix; light them in view space",
        {projected(&Recipe::normal_transform, false)});
  c.add("normal_from_position", "a vertex's position is used as its normal", {kPositionAsNormal});
  for (const int axis : {1, 2}) {
    c.add("normal_mirrored", "N has the wrong sign in its y or its z alone",
          {normals_by([axis](M model, M view) {
            Matrix4d matrix = inverse_transpose(view * model);
            matrix.row(axis) *= -1;
            return matrix;
          })});
  }
  c.add("normal_translated", "normals are translated like points; a direction has w = 0",
        {normals_by([](M model, M view) -> Matrix4d { return view * model; }),
         normals_by([](M model, M view) -> Matrix4d { return linear_part(view) * model; }),
         normals_by([](M model, M view) -> Matrix4d {
           Matrix4d matrix = inverse_transpose(view * model);
           matrix.col(3) = (view * model).col(3);
           return matrix;
         })});
  c.add("pixel_normal_not_normalized", "N is not normalised again after it is interpolated",
        {kPixelNormalNotUnit});
  c.add("two_sided_missing", "back faces are lit without reversing their normals",
        {each_object([](Object& o) { o.two_sided = false; })});
  c.add("two_sided", "the normals of back faces are reversed, where the scene does not ask for it",
        {each_object([](Object& o) { o.two_sided = true; })});
}

/// Changes each world-space light, given the view matrix.
Edit world_lights(void (*change)(Light&, const Matrix4d&)) {
  return [change](Recipe& r) {
    for (Light& light : r.scene.lights) {
      if (light.space == Space::kWorld) change(light, r.lighting_view);
    }
  };
}

Vec3 transformed(const Matrix4d& matrix, const Vec3& point) {
  return to_array((matrix * to_eigen(point).homogeneous()).head<3>());
}

Edit reversed_lights(LightType type) {
  return each_light([type](Light& light) {
    if (light.type == type) light.direction = to_array(-to_eigen(light.direction));
  });
}

void add_light_mistakes(Catalog& c) {
  using M = const Matrix4d&;
  const Edit directional = reversed_lights(LightType::kDirectional);
  const Edit spots = reversed_lights(LightType::kSpot);
  c.add("light_negated",
        "L is negated for one or more types of light; it should point from the surface towards the "
        "light",
        {directional, directional.then(kPointLightNegated),
         directional.then(kPointLightNegated).then(spots), kPointLightNegated,
         Edit(kPointLightNegated).then(spots)});
  c.add("spot_axis_negated", "a spot light points backwards; rho is -L.A, not L.A", {spots});
  c.add("light_not_normalized", "L is not normalised, for one or more types of light",
        {kDirectionNotUnit, kPointLightNotUnit, Edit(kDirectionNotUnit).then(kPointLightNotUnit),
         Edit(kDirectionNotUnit).then(kSpotAxisNotUnit)});
  c.add("spot_axis_not_normalized", "a spot light's direction is not normalised",
        {kSpotAxisNotUnit});

  // Each of these moves the light in the world to where the mistake puts it in view space.
  const Edit directions = world_lights([](Light& light, M view) {
    light.direction = transformed(linear_part(view).inverse(), light.direction);
  });
  const Edit positions = world_lights(
      [](Light& light, M view) { light.position = transformed(view.inverse(), light.position); });
  const Edit spot_axes = world_lights([](Light& light, M view) {
    if (light.type != LightType::kSpot) return;
    light.direction = transformed(linear_part(view).inverse(), light.direction);
  });
  c.add("light_in_wrong_space",
        "a light's position or direction stays in world space while surfaces are in view space; "
        "apply the view matrix to both",
        {directions.then(positions), directions, positions, spot_axes});
  c.add("light_in_wrong_space", "lights are moved to view space while surfaces stay in world space",
        {world_lights([](Light& light, M view) {
          light.position = transformed(view, light.position);
          light.direction = transformed(linear_part(view), light.direction);
        })});
  c.add("light_in_wrong_space", "a light that is given in camera space is taken as in world space",
        {each_light([](Light& light) { light.space = Space::kWorld; })});
  c.add("light_direction_translated",
        "a light's direction is translated like a point; a direction has w = 0",
        {world_lights([](Light& light, M view) {
          light.direction = transformed(linear_part(view).inverse() * view, light.direction);
        })});
  c.add("light_position_not_translated",
        "a light's position is transformed like a direction; a point has w = 1",
        {world_lights([](Light& light, M view) {
          light.position = transformed(view.inverse() * linear_part(view), light.position);
        })});

  const auto as_directional = [](Light& light, M) {
    if (light.type == LightType::kDirectional) return;
    light.type = LightType::kDirectional;
    light.direction = to_array(-to_eigen(light.position));
  };
  c.add("light_position_as_direction",
        "a light's position is used as L; subtract the surface's position from it first",
        {world_lights(as_directional), kLightFromWorldOrigin, kLightFromEye});

  // V may still come from the right P.
  for (const Edit& moved :
       {positions_by([](M model, M) { return model; }),
        positions_by([](M, M view) { return view; }),
        positions_by([](M, M) -> Matrix4d { return Matrix4d::Identity(); }),
        positions_by([](M model, M view) -> Matrix4d { return view * view * model; }),
        projected(&Recipe::position_transform, false),
        projected(&Recipe::position_transform, true)}) {
    c.add("position_in_wrong_space", "P, the point that is lit, is not in the space of the lights",
          {moved, moved.then(kViewerFromRightPosition)});
  }
}

void add_viewer_mistakes(const Lighting& lighting, Catalog& c) {
  c.add("viewer_negated", "V is negated; it should point from the surface towards the eye",
        {kViewerNegated});
  c.add("viewer_not_normalized", "V is not normalised", {kViewerNotUnit});
  c.add("viewer_in_wrong_space",
        "V points to the wrong place; the eye is the origin in view space, and only there",
        {kViewerAtWorldOrigin, kViewerAtWorldEye});
  const Edit other_viewer = [](Recipe& r) {
    r.scene.lighting.local_viewer = !*r.scene.lighting.local_viewer;
  };
  if (*lighting.local_viewer) {
    c.add("infinite_viewer",
          "V is the same everywhere; it should point from each vertex to the eye",
          {other_viewer, kViewerConstant, kViewerAlongWorldZ});
  } else {
    c.add("local_viewer",
          "V points from each vertex to the eye; here it should be the same everywhere",
          {other_viewer});
  }
}

void add_highlight_mistakes(const Lighting& lighting, Catalog& c) {
  const auto with = [](Highlight highlight) -> Edit {
    return [highlight](Recipe& r) { r.scene.lighting.highlight = highlight; };
  };
  const Edit reflection = with(Highlight::kReflection);
  if (lighting.highlight == Highlight::kHalf) {
    c.add("reflection_vector",
          "highlights use the reflection vector, R.V; use the half vector, N.H",
          {reflection, reflection.then(kHighlightOnUnlitSide)});
  } else {
    c.add("half_vector", "highlights use the half vector, N.H; use the reflection vector, R.V",
          {with(Highlight::kHalf)});
  }
  c.add("half_vector_not_normalized", "H is not normalised; it is unit(L + V)",
        {kHalfNotUnit, kHalfIsMean});
  c.add("highlight_light_negated", "L has the wrong sign in H = unit(L + V) or R = 2 (N.L) N - L",
        {kHighlightLightNegated});
  if (lighting.highlight == Highlight::kHalf) {
    c.add("reflection_negated", "highlights use R.V with R negated; use the half vector, N.H",
          {reflection.then(kHighlightLightNegated),
           reflection.then(kHighlightLightNegated).then(kHighlightOnUnlitSide)});
  }
  c.add("highlight_wrong_vectors", "the highlight is the dot product of the wrong two vectors",
        {kHighlightAgainstOther, reflection.then(kHighlightAgainstOther), kHighlightOfNDotL,
         kHighlightOfNDotV});
}

}  // namespace

void add_vector_mistakes(const Recipe& right, Catalog& catalog) {
  add_light_mistakes(catalog);
  add_normal_mistakes(catalog);
  add_viewer_mistakes(right.scene.lighting, catalog);
  add_highlight_mistakes(right.scene.lighting, catalog);
}

}  // namespace gouraud::diagnosis
