// What the texture filters promise beyond single worked values.
#include <gtest/gtest.h>

#include <cmath>

#include "render/helpers.h"

namespace gouraud {
namespace {

template <class Paint>
Image painted(int width, int height, const Paint& paint) {
  Image image = {width, height, 4};
  for (int i = 0; i < width * height; ++i) {
    const Rgba texel = paint(i % width, i / width);
    image.pixels.insert(image.pixels.end(), texel.begin(), texel.end());
  }
  return image;
}

Image noise(int width, int height, unsigned seed) {
  Random random(seed);
  const auto byte = [&] { return static_cast<std::uint8_t>(random.below(256)); };
  return painted(width, height, [&](int, int) { return Rgba{byte(), byte(), byte(), 255}; });
}

Scene grazing_floor(const Material& material, int scale = 1, double roll = 0) {
  Scene scene;
  scene.image = {.width = 96 * scale, .height = 48 * scale};
  scene.camera = {
      .position = Vec3{0.3, 0.25, 3}, .target = Vec3{0, 0, 1.2}, .up = {roll, 1, 0}, .fov = 12};
  add(scene, make_shape(Shape::kPlane, 1), material).scale = {40, 1, 40};
  return scene;
}

TEST(Anisotropic, HasUnderAThirdOfTrilinearsErrorOnAGrazingFloor) {
  const Texture checks(painted(128, 128, [](int x, int y) {
    const auto level = static_cast<std::uint8_t>((x / 16 + y / 16) % 2 * 255);
    return Rgba{level, level, level, 255};
  }));
  // With the camera rolled, a corner of the image needs more than 16 probes.
  for (const auto& [rolled, most] : {std::pair{0., 1. / 3}, {0.5, 0.4}}) {
    const double roll = rolled;
    const auto draw = [&](Filter filter, int scale) {
      const TextureMap map = {checks, {.uv_scale = {200, 200}}};
      return render(
          grazing_floor({.lit = false, .diffuse_texture = map, .filter = filter}, scale, roll));
    };
    const Image fine = draw(Filter::kBilinear, 8);
    const auto error = [&](const Image& image) {
      double sum = 0;
      for (int i = 0; i < image.width * image.height; ++i) {
        const int x = i % image.width, y = i / image.width;
        double mean = 0;
        for (int k = 0; k < 64; ++k) mean += fine.at(8 * x + k % 8, 8 * y + k / 8)[0] / 64.;
        sum += std::abs(image.at(x, y)[0] - mean);
      }
      return sum;
    };
    EXPECT_LT(error(draw(Filter::kAnisotropic, 1)) / error(draw(Filter::kTrilinear, 1)), most)
        << roll;
  }
}

TEST(Anisotropic, KeepsAPlainColour) {
  for (const std::uint8_t level : {0, 1, 77, 254, 255}) {
    const Texture plain = grey_texture(64, 64, std::vector<std::uint8_t>(64 * 64, level));
    Scene scene = grazing_floor({.lit = false,
                                 .diffuse_texture = {plain, {.uv_scale = {300, 300}}},
                                 .filter = Filter::kAnisotropic});
    scene.image.background = grey(level / 255.);
    EXPECT_EQ(count_pixels(render(scene), {level, level, level, 255}), 96 * 48) << int{level};
  }
}

TEST(UvOrigin, TopIsExactlyAFlippedImage) {
  const Image image = noise(37, 70, 1);
  const Image flipped = painted(37, 70, [&](int x, int y) { return image.at(x, 69 - y); });
  for (int round = 0; round < 12; ++round) {
    const TextureMapping mapping = {static_cast<Wrap>(round % 3), {90, 90}, {-44.5, -43}};
    Material material = {.lit = false,
                         .diffuse_texture = {Texture(flipped), mapping},
                         .filter = static_cast<Filter>(round % 4)};
    const Image expected = render(grazing_floor(material));
    material.diffuse_texture.texture = Texture(image);
    EXPECT_GT(count_differing(render(grazing_floor(material)), expected), 0) << round;
    material.uv_origin = UvOrigin::kTop;
    EXPECT_EQ(count_differing(render(grazing_floor(material)), expected), 0) << round;
  }
}

Image leaves(std::uint8_t hidden) {
  return painted(64, 64, [&](int x, int y) {
    const int dx = x % 16 - 8, dy = y % 16 - 8;
    return dx * dx + dy * dy < 20 ? Rgba{200, 200, 200, 255} : Rgba{hidden, hidden, hidden, 0};
  });
}

TEST(Holes, TheirColourNeverShowsUnlessTheFilterIsPlain) {
  for (const Filter filter : {Filter::kBilinear, Filter::kTrilinear, Filter::kAnisotropic}) {
    Scene scene = grazing_floor({.lit = false,
                                 .diffuse_texture = {Texture(leaves(0)), {.uv_scale = {300, 300}}},
                                 .filter = filter});
    scene.image.background = grey(200. / 255);
    EXPECT_EQ(count_pixels(render(scene), {200, 200, 200, 255}), 96 * 48);
    scene.objects[0].materials[0].alpha_filter = AlphaFilter::kPlain;
    EXPECT_LT(count_pixels(render(scene), {200, 200, 200, 255}), 96 * 44);
  }
}

TEST(Holes, AnOpaqueMaterialShowsTheirOwnColour) {
  Scene scene = textured(64, 64, Texture(leaves(33)), Filter::kTrilinear);
  scene.objects[0].materials[0].alpha = AlphaMode::kOpaque;
  EXPECT_EQ(reds(scene)[0], 33);
  EXPECT_EQ(scene.objects[0].materials[0].diffuse_texture.texture.image(), leaves(33));
}

TEST(Holes, ACutOutKeepsItsCoverageAsItRecedes) {
  const Image fence = painted(64, 64, [](int x, int) {
    return Rgba{200, 200, 200, static_cast<std::uint8_t>(x % 8 < 2 ? 255 : 0)};
  });
  for (const Image& image : {leaves(0), fence}) {
    const Texture texture(image);
    const auto coverage = [&](double repeats, AlphaFilter filter) {
      Scene scene =
          textured(199, 199, texture, Filter::kTrilinear, {.uv_scale = {repeats, repeats}});
      scene.objects[0].materials[0].alpha = AlphaMode::kCutout;
      scene.objects[0].materials[0].alpha_filter = filter;
      return 1 - count_pixels(render(scene), {0, 0, 0, 255}) / (199. * 199);
    };
    const double close = coverage(1, AlphaFilter::kWeighted);
    for (const double repeats : {5., 9., 14., 21., 30., 43., 70., 500.}) {
      EXPECT_NEAR(coverage(repeats, AlphaFilter::kWeighted) / close, 1, 0.25) << repeats;
    }
    EXPECT_EQ(coverage(500, AlphaFilter::kPlain), 0);
  }
}

/// The share of each quarter's middle that a cut-out covers, with the texture's top left first.
std::array<double, 4> covered_in_quarters(const Scene& scene) {
  const Image image = render(scene);
  const int half = image.width / 2;
  const int margin = half / 8;
  std::array<double, 4> shares{};
  for (int quarter = 0; quarter < 4; ++quarter) {
    for (int y = margin; y < half - margin; ++y) {
      for (int x = margin; x < half - margin; ++x)
        shares[quarter] += image.at(quarter % 2 * half + x, quarter / 2 * half + y)[0] > 0;
    }
    shares[quarter] /= (half - 2 * margin) * (half - 2 * margin);
  }
  return shares;
}

TEST(Holes, EachPartOfAnAtlasKeepsItsOwnCoverage) {
  // Solid at alpha 180, a hole at alpha 90, a fence of one quarter, and foliage of seven eighths.
  Random random(1);
  const Image alphas = painted(1024, 1024, [&](int x, int y) {
    const int parts[] = {180, 90, x % 8 < 2 ? 255 : 0, random.below(8) ? 255 : 0};
    return Rgba{255, 255, 255, static_cast<std::uint8_t>(parts[y / 512 * 2 + x / 512])};
  });
  const Image greys = painted(1024, 1024, [&](int x, int y) {
    const std::uint8_t level = alphas.at(x, y)[3];
    return Rgba{level, level, level, 255};
  });
  const Texture in_alpha(alphas);
  const Texture in_grey(greys, {.reload = [&] { return Image(greys); }, .largest_side = 64});
  for (const int size : {64, 90, 128, 200, 366, 512, 700}) {
    for (const Filter filter : {Filter::kTrilinear, Filter::kAnisotropic}) {
      Scene scene = textured(size, size, in_alpha, filter);
      Material& material = scene.objects[0].materials[0];
      material.alpha = AlphaMode::kCutout;
      if (size % 4 != 0) material.diffuse_texture = {}, material.opacity_texture = {in_grey};
      const auto [solid, hole, fence, foliage] = covered_in_quarters(scene);
      EXPECT_EQ(solid, 1) << size;
      EXPECT_EQ(hole, 0) << size;
      EXPECT_NEAR(fence, 0.25, 0.05) << size;
      EXPECT_NEAR(foliage, 0.875, 0.07) << size;
    }
  }
}

TEST(Holes, OpacityAndVertexAlphaMultiplyTheTexelsThatPass) {
  // Stripes of alpha 0.8, which still pass a reference of 0.5 at 0.7 times that, but not at 0.6.
  const Texture stripes(painted(256, 256, [](int x, int) {
    return Rgba{255, 255, 255, static_cast<std::uint8_t>(x % 4 < 2 ? 204 : 0)};
  }));
  for (const float factor : {0.7F, 0.6F}) {
    for (const bool from_vertices : {false, true}) {
      MeshData mesh = rectangle(0, 32, 32, 0, 0.5, 0.5);
      if (from_vertices) mesh.alphas.assign(4, factor);
      Material material = unlit(grey(1), from_vertices ? 1 : factor);
      material.diffuse_texture = {stripes};
      material.alpha = AlphaMode::kCutout;
      material.vertex_color.opacity = true;
      Scene scene = pixel_space(32, 32);
      add(scene, mesh, material);
      EXPECT_NEAR(count_pixels(render(scene), {255, 255, 255, 255}) / 1024.,
                  factor > 0.65 ? 0.5 : 0, 0.02)
          << factor << from_vertices;
    }
  }
}

TEST(Holes, TheEdgeOfALargeShapeStaysStraight) {
  for (int edge = 240; edge < 272; edge += 3) {
    const Texture half(painted(512, 512, [&](int x, int) {
      return Rgba{255, 255, 255, static_cast<std::uint8_t>(x < edge ? 255 : 0)};
    }));
    Scene scene = textured(50, 50, half, Filter::kTrilinear, {Wrap::kClamp});
    scene.objects[0].materials[0].alpha = AlphaMode::kCutout;
    const std::vector<int> top = reds(scene);
    EXPECT_NEAR(std::count(top.begin(), top.end(), 255), edge * 50 / 512., 0.6) << edge;
    EXPECT_EQ(count_pixels(render(scene), {255, 255, 255, 255}) % 50, 0) << edge;
  }
}

TEST(Holes, CutOutsThatOverlapFillEachOthersGaps) {
  Random random(3);
  const Texture sparse(painted(1024, 1024, [&](int, int) {
    return Rgba{255, 255, 255, static_cast<std::uint8_t>(random.below(4) ? 0 : 255)};
  }));
  Scene scene = pixel_space(40, 40);
  for (int i = 0; i < 24; ++i) {
    const float shift = random.between(0, 9);
    add(scene, rectangle(-shift, 40 + shift, 49, -9, 0.02F * (i + 1), 0.02F * (i + 1)),
        {.lit = false, .diffuse_texture = {sparse}, .alpha = AlphaMode::kCutout});
  }
  EXPECT_LT(count_pixels(render(scene), {0, 0, 0, 255}), 40 * 40 / 20);
}

TEST(Multisampling, NoTexelOutsideATriangleShows) {
  // The triangle's island is the lower left half of the texture, and the rest is red.
  const Texture atlas(painted(64, 64, [](int x, int y) {
    return x > y ? Rgba{255, 0, 0, 255} : Rgba{0, 255, 0, 255};
  }));
  Random random(2);
  for (int round = 0; round < 60; ++round) {
    Scene scene = pixel_space(24, 24);
    scene.image.samples = 2 << round % 3;
    MeshData mesh = {.uvs = {{0, 0}, {1, 0}, {0, 1}}, .triangles = {{0, 1, 2}}};
    for (int k = 0; k < 3; ++k)
      mesh.positions.push_back({random.between(0, 24), random.between(0, 24), 0.5});
    add(scene, mesh, {.lit = false, .diffuse_texture = {atlas}, .filter = Filter::kNearest});
    for (int y = 0; y < 24; ++y) ASSERT_EQ(reds(scene, y), std::vector<int>(24)) << round;
  }
}

TEST(Mipmaps, ThoseThatAreNotKeptAreLoadedOnlyIfAFrameNeedsThem) {
  const Image image = noise(500, 300, 3);
  int reloads = 0;
  const auto reload = [&] { return ++reloads, image; };
  const Texture whole(image);
  const Texture lean(image, {.reload = reload, .largest_side = 64});
  EXPECT_LT(whole.bytes(), 6 * 500 * 300);
  EXPECT_LT(lean.bytes(), whole.bytes() / 20);

  for (const Filter filter : {Filter::kTrilinear, Filter::kAnisotropic}) {
    EXPECT_EQ(render(textured(20, 12, lean, filter)), render(textured(20, 12, whole, filter)));
  }
  EXPECT_EQ(reloads, 0);
  EXPECT_EQ(render(textured(200, 200, lean, Filter::kTrilinear)),
            render(textured(200, 200, whole, Filter::kTrilinear)));
  EXPECT_EQ(render(textured(20, 20, lean, Filter::kNearest)),
            render(textured(20, 20, whole, Filter::kNearest)));
  EXPECT_EQ(reloads, 1);
}

}  // namespace
}  // namespace gouraud
