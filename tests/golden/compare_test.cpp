#include "gouraud/compare.h"

#include <gmock/gmock.h>

#include "gouraud/diagnose.h"
#include "render/helpers.h"

namespace gouraud {
namespace {

constexpr Rgba kRed = {255, 0, 0, 255};
constexpr Rgba kBlue = {0, 90, 255, 255};

Image filled(int width, int height, std::uint8_t level, int channels = 3) {
  return {width, height, channels, std::vector<std::uint8_t>(width * height * channels, level)};
}

Image one_pixel(const Rgba& color) { return {1, 1, 4, {color.begin(), color.end()}}; }

TEST(Compare, FindsOneLevelInAnyChannelOfAnyPixel) {
  const Image expected = filled(67, 2, 100, 4);
  EXPECT_TRUE(compare(expected, expected).matches());
  for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
    Image actual = expected;
    ++actual.pixels[i];
    const Comparison result = compare(expected, actual);
    const int x = static_cast<int>(i / 4 % 67);
    const int y = static_cast<int>(i / 4 / 67);
    ASSERT_FALSE(result.matches());
    ASSERT_EQ(result.bounds, (PixelBounds{x, y, x, y}));
  }
}

TEST(Compare, GivesTheFiguresWorkedOutByHand) {
  const Image expected = filled(10, 10, 100);
  Image actual = expected;
  actual.pixels[actual.offset(7, 2)] = 110;
  actual.pixels[actual.offset(3, 5) + 2] = 80;
  const Comparison result = compare(expected, actual);
  EXPECT_EQ(result.differing_pixels, 2);
  EXPECT_EQ(result.bounds, (PixelBounds{3, 2, 7, 5}));
  EXPECT_DOUBLE_EQ(result.mean_error, 30.0 / 300);
  EXPECT_NEAR(result.psnr, 45.9123, 1e-4);  // 10 log10(255^2 x 300 / 500)
  EXPECT_THAT(result.text(), testing::HasSubstr("3,5: expected (100, 100, 100, 255), "
                                                "actual (100, 100, 80, 255), off by 20"));

  EXPECT_TRUE(compare(expected, actual, {.max_delta = 20}).matches());
  EXPECT_FALSE(compare(expected, actual, {.max_delta = 19}).matches());
  EXPECT_TRUE(compare(expected, actual, {.max_pixels = 2}).matches());
  EXPECT_FALSE(compare(expected, actual, {.max_pixels = 1}).matches());
  EXPECT_TRUE(compare(expected, actual, {.max_delta = 10, .max_pixels = 1}).matches());
}

TEST(Compare, IgnoresOnlyTheColourUnderAlphaZero) {
  EXPECT_TRUE(compare(one_pixel({9, 9, 9, 0}), one_pixel({200, 0, 0, 0})).matches());
  EXPECT_FALSE(compare(one_pixel({9, 9, 9, 1}), one_pixel({10, 9, 9, 1})).matches());
  EXPECT_FALSE(compare(one_pixel({0, 0, 0, 0}), filled(1, 1, 0)).matches());
  EXPECT_TRUE(compare(one_pixel({7, 7, 7, 255}), filled(1, 1, 7)).matches());
}

TEST(Compare, NoToleranceExcusesAnotherSize) {
  const Tolerance any = {255, 1000};
  EXPECT_FALSE(compare(filled(4, 4, 0), filled(4, 3, 0), any).matches());
  EXPECT_FALSE(compare(filled(6, 2, 0), filled(2, 6, 0), any).matches());
  const Image diff = diff_image(filled(6, 2, 0), filled(2, 6, 0));
  EXPECT_EQ(count_pixels(diff, {170, 0, 220, 255}), 6 * 6 - 2 * 2);
}

TEST(Compare, RefusesWhatMakesNoSense) {
  EXPECT_THROW(compare(Image{}, Image{}), Error);
  EXPECT_THROW(compare(filled(1, 1, 0), Image{1, 1}), Error);
  EXPECT_THROW(compare(filled(1, 1, 0), filled(1, 1, 0), {.max_delta = -1}), Error);
  EXPECT_THROW(diff_image(filled(1, 1, 0), filled(1, 1, 0), {.max_pixels = -1}), Error);
}

TEST(DiffImage, FramesALonePixelEvenInACorner) {
  const Image expected = filled(800, 100, 0);
  EXPECT_EQ(count_pixels(diff_image(expected, expected), kBlue), 0);
  for (const auto& [x, y] : {std::pair(400, 50), {0, 0}, {799, 99}}) {
    Image actual = expected;
    actual.pixels[actual.offset(x, y)] = 1;
    const Image diff = diff_image(expected, actual);
    EXPECT_EQ(diff.at(x, y), kRed);
    EXPECT_EQ(count_pixels(diff, kRed), 1);
    EXPECT_GT(count_pixels(diff, kBlue), 50);
  }
}

TEST(DiffImage, ShowsAsManyRedPixelsAsDiffer) {
  Random random(1);
  const Image expected = filled(120, 90, 100);
  Image actual = expected;
  for (int i = 0; i < 60; ++i) actual.pixels[random.below(120 * 90 * 3)] += random.below(4);
  const Tolerance tolerance = {.max_delta = 2};
  EXPECT_EQ(count_pixels(diff_image(expected, actual, tolerance), kRed),
            count_differing(expected, actual, 2));
}

TEST(DiffImage, ALargerDifferenceIsADarkerRed) {
  const auto mark = [](int level) {
    return diff_image(filled(1, 1, 0), filled(1, 1, level)).at(0, 0);
  };
  EXPECT_EQ(mark(3), kRed);
  EXPECT_EQ(mark(4), (Rgba{227, 0, 0, 255}));
  EXPECT_EQ(mark(255), (Rgba{87, 0, 0, 255}));
}

TEST(Locate, TellsObjectsOutlinesTriangleEdgesAndFacesApart) {
  Scene scene = pixel_space(64, 32);
  add(scene, rectangle(2, 2, 30, 30, 0.5, 0.5), unlit(grey(0.5))).name = "left";
  add(scene, rectangle(36, 2, 60, 30, 0.5, 0.5), unlit(grey(0.5)));
  const Image expected = render(scene);
  const auto change = [&](int x, int y) {
    Image actual = expected;
    for (int c = 0; c < 3; ++c) actual.pixels[actual.offset(x, y) + c] += 9;
    const std::vector<ObjectDifference> found = locate_differences(scene, expected, actual);
    EXPECT_THAT(locate_differences(scene, expected, actual, 9), testing::IsEmpty());
    return found.size() == 1 ? found[0].text() : "";
  };
  EXPECT_EQ(change(22, 8), "left: 1 pixel (1 inside faces), 9 levels brighter on average");
  EXPECT_THAT(change(16, 16), testing::StartsWith("left: 1 pixel (1 on triangle edges)"));
  EXPECT_THAT(change(36, 12), testing::StartsWith("object 1: 1 pixel (1 on its outline)"));
  EXPECT_THAT(change(35, 12), testing::StartsWith("object 1: 1 pixel (1 on its outline)"));
  EXPECT_THAT(change(33, 12), testing::StartsWith("background: 1 pixel,"));
  EXPECT_THROW(locate_differences(scene, expected, filled(8, 8, 0)), Error);
}

}  // namespace
}  // namespace gouraud
