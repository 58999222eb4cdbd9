// Mistakes on the way from a mesh's vertices to the pixels that its triangles cover.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

using Order = std::array<int, 3>;

Edit models(const std::function<Matrix4d(Object)>& make) {
  return [make](Recipe& r) { std::ranges::transform(r.scene.objects, r.to_world.begin(), make); };
}

Edit moved_objects(const std::function<void(Object&)>& change) {
  return models([change](Object object) {
    change(object);
    return object_to_world(object);
  });
}

/// Each object's matrix is multiplied onto the one before, on the right or on the left.
Edit accumulated(bool on_right) {
  return [on_right](Recipe& r) {
    std::partial_sum(r.to_world.begin(), r.to_world.end(), r.to_world.begin(),
                     [on_right](const Matrix4d& before, const Matrix4d& own) -> Matrix4d {
                       return on_right ? before * own : own * before;
                     });
  };
}

void add_model_mistakes(Catalog& c) {
  c.add("model_matrix_not_reset",
        "an object's model matrix includes those of the objects before it",
        {accumulated(true), accumulated(false)});
  c.add("model_matrix_missing", "the objects' model matrices are not applied to their positions",
        {models([](const Object&) { return Matrix4d::Identity(); })});
  c.add("translation_missing", "objects are not translated; a position needs w = 1",
        {models([](const Object& o) { return linear_part(object_to_world(o)); })});
  c.add("rotation_missing", "objects are not rotated", {moved_objects([](Object& o) {
          o.rotate = {0, 0, 0};
        })});
  c.add("scale_missing", "objects are not scaled, or not by each axis's own factor",
        {moved_objects([](Object& o) {
           o.scale = {1, 1, 1};
         }),
         moved_objects([](Object& o) { o.scale.fill(o.scale[0]); })});
  c.add("rotation_in_radians", "the angles of `rotate` are taken as radians; they are degrees",
        {moved_objects([](Object& o) {
          for (double& angle : o.rotate) angle *= 180 / std::numbers::pi;
        })});

  std::vector<Edit> reversed;
  for (const Vector3d& sign : {Vector3d(-1, -1, -1), {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}}) {
    reversed.push_back(moved_objects(
        [sign](Object& o) { o.rotate = to_array(sign.cwiseProduct(to_eigen(o.rotate))); }));
  }
  c.add("rotation_reversed", "objects turn the wrong way; check the signs of the sines", reversed);
  c.add("model_matrix_transposed", "the model matrix, or its rotation, is transposed",
        {models([](const Object& o) {
           const auto [scale, rotation, translation] = object_transforms(o);
           return Matrix4d(translation * rotation.transpose() * scale);
         }),
         models([](const Object& o) { return Matrix4d(object_to_world(o).transpose()); }),
         models([](const Object& o) { return linear_part(object_to_world(o).transpose()); })});

  for (Order order = {0, 1, 2}; std::ranges::next_permutation(order).found;) {
    c.add("transform_order",
          "the model matrix is multiplied in the wrong order; scale first, then rotate, then "
          "translate",
          {models([order](const Object& o) {
            const std::array<Matrix4d, 3> steps = object_transforms(o);
            return Matrix4d(steps[order[2]] * steps[order[1]] * steps[order[0]]);
          })});
    c.add("rotation_order", "the rotations are in the wrong order; turn about x, then y, then z",
          {models([order](const Object& o) {
            const auto [scale, rotation, translation] = object_transforms(o, order);
            return Matrix4d(translation * rotation * scale);
          })});
  }
}

using ViewMaker = std::function<Matrix4d(const Recipe&)>;

/// A wrong view matrix spoils the lighting too, unless that is done in world space.
std::vector<Edit> views(const std::vector<ViewMaker>& makers) {
  std::vector<Edit> edits;
  for (const ViewMaker& make : makers) {
    edits.emplace_back([make](Recipe& r) { r.view = make(r); });
    edits.emplace_back([make](Recipe& r) { r.lighting_view = r.view = make(r); });
  }
  return edits;
}

Vector3d eye_of(const Recipe& r) { return to_eigen(*r.scene.camera.position); }
Matrix3d axes_of(const Recipe& r) { return r.view.topLeftCorner<3, 3>(); }

Matrix4d affine(const Matrix3d& linear, const Vector3d& translation) {
  Matrix4d matrix = Matrix4d::Identity();
  matrix.topRows<3>() << linear, translation;
  return matrix;
}

Matrix4d looking_from_eye(const Recipe& r, const Matrix3d& axes) {
  return affine(axes, -axes * eye_of(r));
}

void add_view_mistakes(Catalog& c) {
  c.add("view_not_inverted", "the view matrix goes from the camera to the world; invert it",
        views({[](const Recipe& r) { return r.view.inverse().eval(); }}));
  c.add("view_matrix_transposed", "the view matrix is transposed; the camera's axes are its rows",
        views({[](const Recipe& r) { return looking_from_eye(r, axes_of(r).transpose()); },
               [](const Recipe& r) {
                 return affine(axes_of(r).transpose(), r.view.col(3).head<3>());
               },
               [](const Recipe& r) { return r.view.transpose().eval(); }}));
  c.add("view_translation",
        "the view matrix has the wrong translation; subtract the eye's position, then rotate",
        views({[](const Recipe& r) { return affine(axes_of(r), -eye_of(r)); },
               [](const Recipe& r) { return affine(axes_of(r), axes_of(r) * eye_of(r)); },
               [](const Recipe& r) { return linear_part(r.view); }}));
  c.add("view_rotation_missing", "the camera is moved to its position but not turned to its target",
        views({[](const Recipe& r) { return looking_from_eye(r, Matrix3d::Identity()); }}));
  c.add("view_matrix_missing", "the view matrix is not applied",
        views({[](const Recipe&) { return Matrix4d::Identity().eval(); }}));
  c.add("view_reversed", "the camera looks away from its target; check the sign of its z axis",
        views({[](const Recipe& r) {
          return looking_from_eye(r, Vector3d(-1, 1, -1).asDiagonal() * axes_of(r));
        }}));
  c.add("view_target_ignored", "the camera looks at the origin, not at its target",
        views({[](const Recipe& r) {
          const Vector3d z = -r.forward * eye_of(r).normalized();
          const Vector3d x = to_eigen(r.scene.camera.up).cross(z).normalized();
          Matrix3d axes;
          axes << x, z.cross(x), z;
          return looking_from_eye(r, axes.transpose());
        }}));
  c.add("view_up_not_perpendicular",
        "the camera's y axis is `up` itself; make it perpendicular with a second cross product",
        views({[](const Recipe& r) {
          Matrix3d axes = axes_of(r);
          axes.row(1) = to_eigen(r.scene.camera.up).normalized();
          return looking_from_eye(r, axes);
        }}));
  c.add("view_axes_not_normalized", "the camera's axes are not normalised",
        views({[](const Recipe& r) {
                 Matrix3d axes = axes_of(r);
                 axes.topRows<2>() *=
                     to_eigen(r.scene.camera.up).cross(Vector3d(axes.row(2))).norm();
                 return looking_from_eye(r, axes);
               },
               [](const Recipe& r) {
                 const double distance = (eye_of(r) - to_eigen(*r.scene.camera.target)).norm();
                 return looking_from_eye(r,
                                         Vector3d(1, distance, distance).asDiagonal() * axes_of(r));
               }}));
  c.add("model_view_order", "the view matrix is applied before the model matrix; it comes after",
        {[](Recipe& r) {
          for (Matrix4d& model : r.to_world) model = r.view.inverse() * model * r.view;
        }});
}

/// Replaces 1 / tan(fov / 2) by a function of the field of view in radians.
Edit focal_length(double (*wrong)(double)) {
  return [wrong](Recipe& r) {
    const double fov = r.scene.camera.fov * std::numbers::pi / 180;
    r.projection.topRows<2>() *= wrong(fov) * std::tan(fov / 2);
  };
}

/// Multiplies x and y in clip space by these powers of the aspect ratio.
Edit aspect_powers(double x, double y) {
  return [x, y](Recipe& r) {
    const double aspect = static_cast<double>(r.scene.image.width) / r.scene.image.height;
    r.projection.row(0) *= std::pow(aspect, x);
    r.projection.row(1) *= std::pow(aspect, y);
  };
}

void add_perspective_mistakes(Catalog& c) {
  c.add("fov_in_radians", "the field of view is taken as radians; it is in degrees",
        {focal_length([](double fov) { return 1 / std::tan(fov * 90 / std::numbers::pi); })},
        Family::kZoom);
  c.add("fov_not_halved", "the projection takes tan(fov); it needs half the angle, tan(fov / 2)",
        {focal_length([](double fov) { return 1 / std::tan(fov); })}, Family::kZoom);
  c.add("fov_halved_twice", "the field of view is halved twice",
        {focal_length([](double fov) { return 1 / std::tan(fov / 4); })}, Family::kZoom);
  c.add("fov_formula", "the projection does not scale x and y by 1 / tan(fov / 2)",
        {focal_length([](double fov) { return std::tan(fov / 2); }),
         focal_length([](double fov) { return 2 / std::tan(fov); }),
         focal_length([](double) { return 1.0; })},
        Family::kZoom);
  c.add("perspective_divide_missing", "x and y are not divided by w",
        {[](Recipe& r) { r.projection.row(3) << 0, 0, 0, 1; }});
  c.add("divided_by_z", "x and y are divided by clip z; divide them by w",
        {kDividedByClipZ, Edit(kDividedByClipZ).then(kLastWins),
         [](Recipe& r) { r.projection.row(3) = r.projection.row(2); },
         [](Recipe& r) { r.projection.row(3) = 2 * r.projection.row(2) - r.projection.row(3); }});
  c.add("projection_w", "w is too large by 1; the last element of the perspective matrix is 0",
        {[](Recipe& r) { r.projection(3, 3) = 1; }});
  c.add("projection_transposed", "the projection matrix is transposed",
        {[](Recipe& r) { r.projection.transposeInPlace(); },
         [](Recipe& r) {
           // OpenGL's matrix, whose clip z runs from -w to w.
           r.projection.row(2) = 2 * r.projection.row(2) - r.projection.row(3);
           r.projection.transposeInPlace();
         }});
}

void add_viewport_mistakes(Catalog& c) {
  c.add("fov_horizontal", "the field of view is taken as horizontal; it is vertical",
        {aspect_powers(1, 1)}, Family::kZoom);
  c.add("aspect_ignored",
        "the aspect ratio is left out, or is a division of integers; divide x by width / height",
        {aspect_powers(1, 0)});
  c.add("aspect_inverted", "the aspect ratio is inverted or on the wrong axis; divide x by it",
        {aspect_powers(2, 0), aspect_powers(1, -1)});
  c.add("viewport_scale",
        "the image is twice or half its size; clip x and y run from -1 to 1 across it",
        {[](Recipe& r) { r.screen_scale *= 2; }, [](Recipe& r) { r.screen_scale /= 2; },
         [](Recipe& r) {
           r.screen_scale *= 2;
           r.screen_offset *= 2;
         }},
        Family::kZoom);
  c.add("viewport_offset", "the viewport is not centred; add 1 to x and y before scaling them",
        {[](Recipe& r) { r.screen_offset.setZero(); },
         [](Recipe& r) {
           r.screen_offset = {0, r.scene.image.height};
         }});
  const auto sides = [](int across, int down) -> Edit {
    return [across, down](Recipe& r) {
      r.screen_offset = Vector2d(r.screen_offset[across], r.screen_offset[down]);
      r.screen_scale = {r.screen_offset.x(), -r.screen_offset.y()};
    };
  };
  c.add("viewport_sides_swapped",
        "the viewport uses the width in place of the height, or the other way round",
        {sides(1, 0), sides(0, 0), sides(1, 1)});
  c.add("vertices_clamped", "vertices are moved into the image; limit the bounding box instead",
        {kVerticesKeptOnScreen});
}

Edit sampled_at(double x, double y) {
  return [x, y](Recipe& r) { r.pixel_center += Vector2d(x, y); };
}

void add_sampling_mistakes(const Recipe& right, Catalog& c) {
  const double center = right.scene.image.pixel_center;
  for (const double x : {-0.5, 0.0, 0.5}) {
    for (const double y : {-0.5, 0.0, 0.5}) {
      if (x == 0 && y == 0) continue;
      c.add("half_pixel",
            fmt::format("the image is half a pixel off; sample pixel (x, y) at (x + {0}, y + {0})",
                        center),
            {sampled_at(x, y)}, Family::kSampling);
      c.add("one_pixel_off", "the image is one pixel off; the last row is height - 1",
            {sampled_at(2 * x, 2 * y)});
    }
  }

  const Edit smaller = [](Recipe& r) {
    r.screen_offset -= Vector2d(0.5, 0.5);
    r.screen_scale -= Vector2d(0.5, -0.5);
  };
  c.add("viewport_one_less", "the viewport is scaled by width - 1 and height - 1",
        {smaller, smaller.then(sampled_at(-center, -center))});

  // Rounded down, cut off, rounded down with y counted from the bottom, or rounded.
  const auto whole = [](double x_bias, double y_bias) -> Edit {
    return [x_bias, y_bias](Recipe& r) {
      r.snap_steps = 1;
      r.snap_bias = {x_bias, y_bias};
    };
  };
  const Edit down = whole(1e-9, 1e-9);
  std::vector<Edit> snapped;
  for (const Edit& snap :
       {down, down.then(kSnappedTowardsZero), whole(1e-9, 1 - 1e-9), whole(0.5, 0.5)}) {
    for (const Edit& sampling :
         {sampled_at(0, 0), sampled_at(-center, -center), sampled_at(-center, 1 - center)}) {
      snapped.push_back(snap.then(sampling));
      snapped.push_back(snap.then(sampling).then(kEdgesIncluded));
    }
  }
  c.add("whole_pixel_vertices", "vertices are moved to whole pixels; keep their fractions", snapped,
        Family::kSampling);

  c.add("fill_rule",
        "a sample exactly on an edge belongs to the triangle only at a top or left edge",
        {kEdgesExcluded, kEdgesIncluded});
  c.add("bounding_box", "each triangle's bounding box leaves out a row and a column of pixels",
        {kBoxEndsEarly, Edit(kBoxEndsEarly).then(kImageEndsEarly), kImageEndsEarly, kBoxStartsLate,
         Edit(kBoxEndsEarly).then(kBoxStartsLate)});
  c.add("triangles_missing", "every second triangle is missing", {kOddTrianglesDropped},
        Family::kRemoval);
  c.add("triangles_missing", "each mesh's last triangle is missing", {kLastTriangleDropped},
        Family::kRemoval);
  c.add("multisampling_missing",
        fmt::format("edges are not multisampled; the scene takes {} samples a pixel",
                    right.scene.image.samples),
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

void add_mirroring_mistakes(Catalog& c) {
  const Edit same_faces = [](Recipe& r) { r.front_sign *= -1; };
  c.add("upside_down", "the image is upside down; its first row is the top, where clip y is +1",
        {mirror(1).then(same_faces), mirror(1)});
  c.add("mirrored",
        "the image is mirrored left to right; check the order of the camera's cross product",
        {mirror(0).then(same_faces), mirror(0)});
  c.add("half_turn",
        "the image is turned by 180 degrees; check the sign of w and the camera's cross product",
        {mirror(0).then(mirror(1))});
}

}  // namespace

void add_geometry_mistakes(const Recipe& right, Catalog& catalog) {
  add_model_mistakes(catalog);
  add_view_mistakes(catalog);
  if (right.projection(3, 2) != 0) add_perspective_mistakes(catalog);
  add_viewport_mistakes(catalog);
  add_sampling_mistakes(right, catalog);
  add_mirroring_mistakes(catalog);
}

}  // namespace gouraud::diagnosis
