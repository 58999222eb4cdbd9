// Mistakes in choosing which triangle is seen: clipping, culling and the depth test.
#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

/// In a scene with more objects than this, a single missing one is not looked for.
constexpr std::size_t kMostObjects = 24;

Edit only_object(std::size_t kept) {
  return [kept](Recipe& r) {
    for (std::size_t i = 0; i < r.scene.objects.size(); ++i) {
      if (i != kept) r.scene.objects[i].draw->faces = false;
    }
  };
}

void add_depth_mistakes(Catalog& c) {
  c.add("depth_test_missing",
        "the triangle that is drawn last wins: there is no depth test, depth is never written, or "
        "all depths are equal, as when they are stored as whole numbers",
        {kLastWins});
  c.add("first_triangle_wins",
        "the triangle that is drawn first wins, as when all depths are equal", {kFirstWins});
  c.add("depth_test_reversed", "the depth test is reversed: the farthest surface wins",
        {kFarthestWins});
  c.add("depth_never_passes",
        "no sample passes the depth test; clear the buffer to 1, and draw where depth is less",
        {each_object([](Object& o) { o.draw->faces = false; })});
  c.add("depth_ties", "of two surfaces at the same depth the earlier wins; the later should",
        {kEarlierWinsTies});
  c.add("depth_per_triangle", "each triangle has one depth; interpolate it for each pixel",
        {kDepthOfTriangle, kDepthOfCentroid, kDepthOfFirstVertex});
  c.add("depth_not_perspective",
        "view depth is interpolated linearly on the screen; interpolate z / w or 1 / w",
        {kDepthLinearOnScreen});
  c.add("depth_whole_numbers", "depth is stored as a whole number",
        {kDepthWhole, Edit(kDepthWhole).then(kEarlierWinsTies)});
  c.add("depth_cleared_per_object", "the depth buffer is cleared for each object; clear it once",
        {[](Recipe& r) {
          int layer = 0;
          for (Object& object : r.scene.objects) object.layer = layer++;
        }});
}

void add_culling_mistakes(Catalog& c) {
  const auto cull = [](Cull faces) { return each_object([faces](Object& o) { o.cull = faces; }); };
  c.add("wrong_culling",
        "front faces are culled and back faces are drawn; turning y downwards reverses a "
        "triangle's winding",
        {[](Recipe& r) { r.front_sign *= -1; }, cull(Cull::kFront)}, Family::kRemoval);
  c.add("wrong_culling", "back faces are culled, where the scene draws them", {cull(Cull::kBack)},
        Family::kRemoval);
  c.add("wrong_culling", "no faces are culled, where the scene culls some", {cull(Cull::kNone)},
        Family::kRemoval);
  c.add("mirrored_winding", "a mirroring model matrix reverses the winding, which culling ignores",
        {kMirroringIgnored});
}

void add_clipping_mistakes(Catalog& c) {
  const Edit no_near_plane = [](Recipe& r) { r.near_plane = {0, 0, r.forward, -1e-4}; };
  c.add("near_clipping_missing",
        "triangles are not clipped at the near plane, so vertices behind the eye are projected",
        {kNoClipping, Edit(kNoClipping).then(kBehindEyeKept)});
  c.add("near_triangles_dropped",
        "a triangle that crosses the near plane is dropped; clip it and draw the part in front",
        {kCrossingDropped, Edit(kCrossingDropped).then(no_near_plane)}, Family::kRemoval);
  c.add("clipped_triangle_missing",
        "clipping can leave four corners, but only the first triangle of them is drawn",
        {kClippedHalfDropped}, Family::kRemoval);
  c.add("clipped_vertex",
        "a vertex that clipping makes is wrong; use a + t (b - a) for all its values",
        {kCrossingFromOtherEnd, kCrossingKeepsAttributes});
  c.add("clip_range",
        "the near plane is misplaced; clip z runs from 0 to w here, and from -w to w in OpenGL",
        {[](Recipe& r) { r.near_plane -= r.far_plane; },
         [](Recipe& r) { r.near_plane = 2 * r.near_plane + r.far_plane; }});
  c.add("near_plane_ignored", "surfaces nearer than the near plane are drawn", {no_near_plane});
  c.add("far_plane_ignored", "surfaces beyond the far plane are drawn", {[](Recipe& r) {
          r.far_plane = {0, 0, 0, 1};
        }});
  c.add("off_screen_triangles_dropped",
        "a triangle with a vertex outside the image is dropped; limit its bounding box instead",
        {kOffScreenDropped, kOffScreenPieceDropped}, Family::kRemoval);
}

}  // namespace

void add_visibility_mistakes(const Recipe& right, Catalog& catalog) {
  add_depth_mistakes(catalog);
  add_culling_mistakes(catalog);
  add_clipping_mistakes(catalog);

  const std::vector<Object>& objects = right.scene.objects;
  if (objects.size() < 2 || objects.size() > kMostObjects) return;
  catalog.add("only_one_object", "only the first or only the last object appears",
              {only_object(0), only_object(objects.size() - 1)}, Family::kRemoval);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    catalog.add("object_missing", label("object", objects[i].name, i) + " does not appear",
                {[i](Recipe& r) { r.scene.objects[i].draw->faces = false; }}, Family::kRemoval);
  }
}

}  // namespace gouraud::diagnosis
