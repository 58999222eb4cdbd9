#include "renderer/pipeline/draw_queue.h"

#include <gtest/gtest.h>

#include <array>
#include <vector>

namespace gouraud {
namespace {

TEST(DrawQueue, DrawsEachMeshletOnceInTheOrderOfItsTriangles) {
  constexpr std::array<float, 4> kBoxes = {9, 8, 7, 2};
  constexpr std::array<float, 4> kTriangles = {5, 7.5F, 6, 1};
  std::array<BinnedMeshlet, 4> binned{};
  std::array<TileMeshlet, 4> meshlets{};
  std::vector<const TileMeshlet*> nearest_first;
  for (int i = 0; i < 4; ++i) {
    binned[i].nearest = kBoxes[i];
    meshlets[i] = {&binned[i], nullptr, nullptr, i};
    nearest_first.push_back(&meshlets[i]);
  }

  std::vector<int> taken, drawn;
  for (DrawQueue queue(nearest_first); !queue.empty();) {
    const int index = queue.take().first_number;
    taken.push_back(index);
    if (!queue.put_back(kTriangles[index])) drawn.push_back(index);
  }
  EXPECT_EQ(taken, (std::vector{0, 1, 2, 0, 3}));
  EXPECT_EQ(drawn, (std::vector{1, 2, 0, 3}));
}

}  // namespace
}  // namespace gouraud
