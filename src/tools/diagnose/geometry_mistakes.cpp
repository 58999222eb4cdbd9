// Mistakes in which pixels each triangle covers, and in which of those triangles is seen.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

Edit models(const std::function<Matrix4d(const Object&)>& make) {
  return [make](Recipe& r) { std::ranges::transform(r.scene.objects, r.to_world.begin(), make); };
}

/// Multiplies the angles about x, y and z.
Edit turned(double x, double y, double z) {
  return models([=](Object o) {
    o.rotate = {x * o.rotate[0], y * o.rotate[1], z * o.rotate[2]};
    return object_to_world(o);
  });
}

/// With indices that are one too high, the last is past the end of the vertices. A program may then
/// take the first, take the last, read zeros or skip the triangle.
void add_index_mistakes(const Recipe& right, Catalog& c) {
  enum class PastEnd { kFirst, kLast, kZeros, kSkipped };
  using enum PastEnd;
  for (const PastEnd past_end : {kFirst, kLast, kZeros, kSkipped}) {
    const auto shift = [past_end](MeshData& mesh) {
      const auto end = static_cast<std::uint32_t>(mesh.positions.size());
      const auto add_zero = [](auto&... lists) {
        (lists.resize(lists.empty() ? 0 : lists.size() + 1), ...);
      };
      add_zero(mesh.positions, mesh.normals, mesh.uvs, mesh.colors, mesh.alphas);
      for (auto& triangle : mesh.triangles) {
        for (std::uint32_t& index : triangle) ++index;
        if (past_end == kSkipped && std::ranges::count(triangle, end) > 0) triangle = {};
        if (past_end != kZeros)
          std::ranges::replace(triangle, end, past_end == kLast ? end - 1 : 0);
      }
    };
    c.add("obj_indices",
          "each face takes the wrong vertices; OBJ counts them from 1, so subtract 1",
          {each_mesh(right, shift)});
  }
}

void add_model_mistakes(Catalog& c) {
  c.add("model_matrix_missing", "the objects' model matrices are not applied to their positions",
        {models([](const Object&) { return Matrix4d::Identity(); })});
  c.add("translation_missing", "objects are not translated; a position needs w = 1",
        {models([](const Object& o) { return linear_part(object_to_world(o)); })});
  c.add("rotation_missing", "objects are not rotated", {turned(0, 0, 0)});
  c.add("scale_missing", "objects are not scaled", {models([](Object o) {
          o.scale.fill(1);
          return object_to_world(o);
        })});
  constexpr double kDegrees = 180 / std::numbers::pi;
  c.add("rotation_in_radians", "the angles of `rotate` are taken as radians; they are degrees",
        {turned(kDegrees, kDegrees, kDegrees)});
  c.add("rotation_reversed", "objects turn the wrong way; check the signs of the sines",
        {turned(-1, -1, -1), turned(-1, 1, 1), turned(1, -1, 1), turned(1, 1, -1)});
  c.add("model_matrix_transposed", "the model matrix, or its rotation, is transposed",
        {models([](Object o) {
           o.rotate = to_array(-to_eigen(o.rotate));
           return object_to_world(o, {0, 1, 2}, {2, 1, 0});
         }),
         models([](const Object& o) -> Matrix4d { return object_to_world(o).transpose(); }),
         models([](const Object& o) { return linear_part(object_to_world(o).transpose()); })});
  for (std::array order = {0, 1, 2}; std::ranges::next_permutation(order).found;) {
    c.add("transform_order",
          "the model matrix is multiplied in the wrong order; scale first, then rotate, then "
          "translate",
          {models([order](const Object& o) { return object_to_world(o, order); })});
    c.add("rotation_order", "the rotations are in the wrong order; turn about x, then y, then z",
          {models([order](const Object& o) {
            return object_to_world(o, {0, 1, 2}, order);
          })});
  }
}

void add_view_mistakes(const Recipe& right, Catalog& c) {
  // A wrong view matrix spoils the lighting too, unless that is done in world space.
  const auto add = [&](const char* id, const char* words, const std::vector<Matrix4d>& views) {
    for (const Matrix4d& view : views) {
      c.add(id, words,
            {[view](Recipe& r) { r.view = view; },
             [view](Recipe& r) { r.lighting_view = r.view = view; }});
    }
  };
  const Camera& camera = right.scene.camera;
  const Vector3d eye = to_eigen(*camera.position);
  const Matrix3d axes = right.view.topLeftCorner<3, 3>();
  const auto from_eye = [&](const Matrix3d& rows) { return affine(rows, -rows * eye); };
  const auto scaled = [&](double x, double y, double z) {
    return from_eye(Vector3d(x, y, z).asDiagonal() * axes);
  };

  add("view_not_inverted", "the view matrix goes from the camera to the world; invert it",
      {right.view.inverse()});
  add("view_matrix_transposed", "the view matrix is transposed; the camera's axes are its rows",
      {from_eye(axes.transpose()), affine(axes.transpose(), -axes * eye), right.view.transpose()});
  add("view_translation",
      "the view matrix has the wrong translation; subtract the eye's position, then rotate",
      {affine(axes, -eye), affine(axes, axes * eye), affine(axes)});
  add("view_matrix_missing", "the view matrix, or its rotation, is not applied",
      {Matrix4d::Identity(), from_eye(Matrix3d::Identity())});
  add("view_reversed", "the camera looks away from its target; check the sign of its z axis",
      {scaled(-1, 1, -1)});
  Matrix3d with_up = axes;
  with_up.row(1) = to_eigen(camera.up).normalized();
  add("view_up_not_perpendicular",
      "the camera's y axis is `up` itself; make it perpendicular with a second cross product",
      {from_eye(with_up)});
  const double sine = to_eigen(camera.up).cross(Vector3d(axes.row(2))).norm();
  const double distance = (eye - to_eigen(*camera.target)).norm();
  add("view_axes_not_normalized", "the camera's axes are not normalised",
      {scaled(sine, sine, 1), scaled(1, distance, distance)});
  c.add("model_view_order", "the view matrix is applied before the model matrix; it comes after",
        {[](Recipe& r) {
          for (Matrix4d& model : r.to_world) model = r.view.inverse() * model * r.view;
        }});
}

/// Multiplies x and y in clip space.
Edit stretched(double x, double y) {
  return [x, y](Recipe& r) { r.projection = Vector4d(x, y, 1, 1).asDiagonal() * r.projection; };
}

void add_perspective_mistakes(const Recipe& right, Catalog& c) {
  const double degrees = right.scene.camera.fov;
  const double fov = degrees * std::numbers::pi / 180;
  const auto focal_length = [&](double wrong) {
    return stretched(wrong * std::tan(fov / 2), wrong * std::tan(fov / 2));
  };
  c.add("fov_in_radians", "the field of view is taken as radians; it is in degrees",
        {focal_length(1 / std::tan(degrees / 2))}, Family::kZoom);
  c.add("fov_not_halved", "the projection takes tan(fov); it needs half the angle, tan(fov / 2)",
        {focal_length(1 / std::tan(fov))}, Family::kZoom);
  c.add("fov_formula", "the projection does not scale x and y by 1 / tan(fov / 2)",
        {focal_length(std::tan(fov / 2)), focal_length(1)}, Family::kZoom);
  c.add("perspective_divide_missing", "x and y are not divided by w",
        {[](Recipe& r) { r.projection.row(3) = Vector4d::UnitW(); }});
  c.add("projection_w", "w is too large by 1; the last element of the perspective matrix is 0",
        {[](Recipe& r) { r.projection(3, 3) = 1; }});

  // OpenGL's clip z runs from -w to w.
  const Edit opengl = [](Recipe& r) { r.projection.row(2) = r.near_plane - r.far_plane; };
  const Edit by_z = [](Recipe& r) { r.projection.row(3) = r.projection.row(2); };
  const Edit transposed = [](Recipe& r) { r.projection.transposeInPlace(); };
  c.add("divided_by_z", "x and y are divided by clip z; divide them by w",
        {by_z, by_z + kDepthIgnored, opengl + by_z});
  c.add("projection_transposed", "the projection matrix is transposed",
        {transposed, opengl + transposed});
}

/// Maps clip x and y from -1..1 to a rectangle of pixels.
Edit viewport(double left, double top, double width, double height) {
  return [=](Recipe& r) {
    r.screen_offset = {left + width / 2, top + height / 2};
    r.screen_scale = {width / 2, -height / 2};
  };
}

Edit sampled_at(double x, double y) {
  return [x, y](Recipe& r) { r.pixel_center += Array2d(x, y); };
}

void add_viewport_mistakes(const ImageSettings& image, Catalog& c) {
  const double w = image.width;
  const double h = image.height;
  c.add("fov_horizontal", "the field of view is taken as horizontal; it is vertical",
        {stretched(w / h, w / h)}, Family::kZoom);
  c.add("aspect_ignored",
        "the aspect ratio is left out, or is a division of integers; divide x by width / height",
        {stretched(w / h, 1)});
  c.add("aspect_inverted", "the aspect ratio is inverted or on the wrong axis; divide x by it",
        {stretched(w * w / (h * h), 1), stretched(w / h, h / w)});
  c.add("viewport_offset", "the viewport is not centred; add 1 to x and y, and then halve them",
        {viewport(-w / 2, -h / 2, w, h), viewport(-w / 2, h / 2, w, h),
         viewport(0, 0, 2 * w, 2 * h)});
  c.add("viewport_sides_swapped",
        "the viewport uses the width in place of the height, or the other way round",
        {viewport(0, 0, h, w), viewport(0, 0, w, w), viewport(0, 0, h, h)});
  const Edit smaller = viewport(0, 0, w - 1, h - 1);
  c.add("viewport_one_less", "the viewport is scaled by width - 1 and height - 1",
        {smaller, smaller + sampled_at(-image.pixel_center, -image.pixel_center)});
}

Edit snapped(double x_bias, double y_bias) {
  return [x_bias, y_bias](Recipe& r) {
    r.snap_steps = 1;
    r.snap_bias = {x_bias, y_bias};
  };
}

void add_sampling_mistakes(const ImageSettings& image, Catalog& c) {
  const double center = image.pixel_center;
  for (const double x : {-0.5, 0.0, 0.5}) {
    for (const double y : {-0.5, 0.0, 0.5}) {
      c.add("half_pixel",
            fmt::format("the image is half a pixel off; sample pixel (x, y) at (x + {0}, y + {0})",
                        center),
            {sampled_at(x, y)}, Family::kSampling);
      c.add("one_pixel_off", "the image is one pixel off; the last row is height - 1",
            {sampled_at(2 * x, 2 * y)});
    }
  }

  // Rounded down, cut off, rounded down with y counted from the bottom, or rounded.
  const Edit down = snapped(1e-9, 1e-9);
  for (const Edit& snap :
       {down, down + kSnappedTowardsZero, snapped(1e-9, 1 - 1e-9), snapped(0.5, 0.5)}) {
    for (const Edit& sampling :
         {sampled_at(0, 0), sampled_at(-center, -center), sampled_at(-center, 1 - center)}) {
      c.add("whole_pixel_vertices", "vertices are moved to whole pixels; keep their fractions",
            {snap + sampling, snap + sampling + kEdgesIncluded}, Family::kSampling);
    }
  }
  c.add("fill_rule",
        "a sample exactly on an edge belongs to the triangle only at a top or left edge",
        {kEdgesExcluded, kEdgesIncluded});
  c.add("fill_rule",
        "the fill rule keeps bottom and right edges; its test depends on the sign of the area",
        {kFrontRuleReversed, kBackRuleReversed, Edit(kFrontRuleReversed) + kBackRuleReversed});
  c.add("bounding_box", "each triangle's bounding box leaves out a row and a column of pixels",
        {kBoxEndsEarly, kBoxStartsLate, Edit(kBoxEndsEarly) + kBoxStartsLate, kBoxLacksLast,
         Edit(kBoxEndsEarly) + kBoxClampedEarly});
  c.add("bounding_box", "no triangle's bounding box reaches the image's last row and column",
        {kBoxClampedEarly});
  c.add(
      "multisampling_missing",
      fmt::format("edges are not multisampled; the scene takes {} samples a pixel", image.samples),
      {[](Recipe& r) { r.scene.image.samples = 1; }});
}

/// Mirrors the screen along an axis, which reverses each triangle's winding on it.
Edit mirror(int axis) {
  return [axis](Recipe& r) {
    const int size = axis == 0 ? r.scene.image.width : r.scene.image.height;
    r.screen_offset[axis] = size - r.screen_offset[axis];
    r.screen_scale[axis] *= -1;
    r.pixel_center[axis] = 1 - r.pixel_center[axis];
    r.snap_bias[axis] = 1 - r.snap_bias[axis];
    r.pattern_sign[axis] *= -1;
  };
}

void reverse_winding(Recipe& r) { r.front_sign *= -1; }

void add_depth_mistakes(Catalog& c) {
  c.add("depth_test_missing",
        "the triangle that is drawn last wins: there is no depth test, depth is never written, or "
        "all depths are equal, as when they are stored as whole numbers",
        {kDepthIgnored});
  c.add("first_triangle_wins",
        "the triangle that is drawn first wins, as when all depths are equal",
        {Edit(kDepthIgnored) + kEarlierWinsTies});
  c.add("depth_test_reversed", "the depth test is reversed: the farthest surface wins",
        {kFarthestWins});
  c.add("depth_ties", "of two surfaces at the same depth the earlier wins; the later should",
        {kEarlierWinsTies});
  c.add("depth_per_triangle", "each triangle has one depth; interpolate it for each pixel",
        {kDepthOfTriangle, kDepthOfCentroid});
  c.add("depth_not_perspective",
        "view depth is interpolated linearly on the screen; interpolate z / w or 1 / w",
        {kDepthLinearOnScreen});
  c.add("depth_corrected",
        "z / w is interpolated with perspective-correct weights; it takes the screen's weights",
        {kDepthWeightsCorrected});
  const Edit rounded = Edit(kDepthInBytes) + kDepthRounded;
  c.add(
      "depth_in_bytes", "the depth buffer has only 256 levels; keep each depth as a float",
      {kDepthInBytes, rounded, Edit(kDepthInBytes) + kEarlierWinsTies, rounded + kEarlierWinsTies});
  c.add("depth_cleared_per_object", "the depth buffer is cleared for each object; clear it once",
        {[](Recipe& r) {
          for (int layer = 0; Object & object : r.scene.objects) object.layer = layer++;
        }});
}

void add_clipping_mistakes(Catalog& c) {
  const Edit no_near_plane = [](Recipe& r) { r.near_plane = {0, 0, r.forward, -1e-4}; };
  c.add("near_clipping_missing",
        "triangles are not clipped at the near plane, so vertices behind the eye are projected",
        {kNoClipping, Edit(kNoClipping) + kBehindEyeKept});
  c.add("near_triangles_dropped",
        "a triangle that crosses the near plane is dropped; clip it and draw the part in front",
        {kCrossingDropped, no_near_plane + kCrossingDropped}, Family::kRemoval);
  c.add("clipped_triangle_missing",
        "clipping can leave four corners, but only the first triangle of them is drawn",
        {kClippedHalfDropped}, Family::kRemoval);
  c.add(
      "clipped_vertex",
      "a vertex that clipping makes is wrong; use a + t (b - a) for all its values",
      {kCrossingFromOtherEnd, kCrossingCopiesStart, kCrossingCopiesOutside, kCrossingCopiesInside});
  c.add("near_plane_ignored",
        "surfaces nearer than the near plane are drawn; keep only clip z >= 0",
        {no_near_plane, [](Recipe& r) { r.near_plane = 2 * r.near_plane + r.far_plane; }});
  c.add("far_plane_ignored", "surfaces beyond the far plane are drawn",
        {[](Recipe& r) { r.far_plane = Vector4d::UnitW(); }});
  c.add("off_screen_triangles_dropped",
        "a triangle with a vertex outside the image is dropped; limit its bounding box instead",
        {kOffScreenDropped, Edit(kOffScreenDropped) + kCrossingDropped}, Family::kRemoval);
}

}  // namespace

void add_geometry_mistakes(const Recipe& right, Catalog& c) {
  add_index_mistakes(right, c);
  add_model_mistakes(c);
  add_view_mistakes(right, c);
  if (right.projection(3, 2) != 0) add_perspective_mistakes(right, c);
  add_viewport_mistakes(right.scene.image, c);
  add_sampling_mistakes(right.scene.image, c);
  c.add("upside_down", "the image is upside down; its first row is the top, where clip y is +1",
        {mirror(1) + reverse_winding, mirror(1)});
  c.add("mirrored",
        "the image is mirrored left to right; check the order of the camera's cross product",
        {mirror(0) + reverse_winding, mirror(0)});
  c.add("half_turn",
        "the image is turned by 180 degrees; check the sign of w and the camera's cross product",
        {mirror(0) + mirror(1)});
}

void add_visibility_mistakes(const Recipe& right, Catalog& c) {
  add_depth_mistakes(c);
  add_clipping_mistakes(c);
  const auto cull = [](Cull faces) { return each_object([faces](Object& o) { o.cull = faces; }); };
  c.add("wrong_culling",
        "front faces are culled and back faces are drawn; turning y downwards reverses a "
        "triangle's winding",
        {reverse_winding, cull(Cull::kFront)}, Family::kRemoval);
  c.add("wrong_culling", "back faces are culled, where the scene draws them", {cull(Cull::kBack)},
        Family::kRemoval);
  c.add("wrong_culling", "no faces are culled, where the scene culls some", {cull(Cull::kNone)},
        Family::kRemoval);

  constexpr std::size_t kMostObjects = 24;
  const std::vector<Object>& objects = right.scene.objects;
  if (objects.size() < 2 || objects.size() > kMostObjects) return;
  const Edit none = each_object([](Object& o) { o.draw->faces = false; });
  const auto shown = [](std::size_t i, bool faces) -> Edit {
    return [i, faces](Recipe& r) { r.scene.objects[i].draw->faces = faces; };
  };
  c.add("only_one_object", "only the first or only the last object appears",
        {none + shown(0, true), none + shown(objects.size() - 1, true)}, Family::kRemoval);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    c.add("object_missing", label("object", objects[i].name, i) + " does not appear",
          {shown(i, false)}, Family::kRemoval);
  }
}

}  // namespace gouraud::diagnosis
