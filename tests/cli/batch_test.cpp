// Folders of models, exact buffers, cameras, sheets and atlases. NumPy and Pillow read the files.
#include "support/ball_scene.h"

namespace gouraud {
namespace {

using testing::ElementsAre;

class Batch : public BallSceneTest {};

TEST_F(Batch, AFolderStandsForEveryModelUnderIt) {
  for (const char* name :
       {"top.obj", "a/model.obj", "b/c/model.OBJ", ".hidden/x.obj", "a/notes.txt"}) {
    write(std::string("assets/") + name, kQuadObj);
  }
  const std::string render = "gouraud render --size 8x8 ";
  const std::string files = " && find out -type f | LC_ALL=C sort | xargs; rm -r out";
  const std::string all = "out/a/model.png out/b/c/model.png out/top.png\n";
  EXPECT_EQ(succeed(render + "assets/ -o 'out/{dir}/{name}.png'" + files), all);
  EXPECT_EQ(succeed(render + "assets -o out/" + files), all);
  EXPECT_EQ(succeed("(mkdir out; cd out;" + render + "../assets -o '{dir}/{name}.png')" + files),
            all);

  const std::string two = "cd assets;" + render + "a/model.obj b/c/model.OBJ ";
  expect_error(two + "-o 'out/{name}.png'", "put {dir} in -o");
  EXPECT_EQ(succeed(two + "-o 'out/{dir}/{name}.png'" + files),
            "out/a/model.png out/b/c/model.png\n");
  expect_error("mkdir empty; gouraud render empty", "no model");
}

TEST_F(Batch, TwinModelsInAFolderKeepTheirExtensions) {
  write("pack/crate.obj", kQuadObj);
  write("pack/crate.stl", "broken");
  EXPECT_EQ(run("gouraud render pack --size 8x8 -o out/").status, 2);
  EXPECT_THAT(list("out"), ElementsAre("crate.obj.png"));
}

TEST_F(Batch, OneSceneServesForEveryModel) {
  write_model("assets/red", "Kd 1 0 0");
  write_model("assets/green", "Kd 0 1 0");
  write("studio/plain.toml",
        "image = {width = 20, height = 10, background = '#0000ff'}\nlighting.ambient = 0.2\n");
  succeed("gouraud render assets --scene studio/plain.toml -D 'material.*.ambient=1' -o out/");
  EXPECT_EQ(picture("out/red.png").at(0, 0), (Rgba{0, 0, 255, 255}));
  EXPECT_EQ(picture("out/green.png").at(10, 5), (Rgba{51, 51, 51, 255}));

  succeed(
      "gouraud init assets/red.obj --size 20x10 -o studio/made.toml\n"
      "gouraud render assets/green.obj --scene studio/made.toml -o a.png\n"
      "gouraud render assets/green.obj --size 20x10 -o b.png");
  EXPECT_EQ(picture("a.png"), picture("b.png"));

  write("studio/bad.toml", "[image]\nwidth = 0\n");
  expect_error("gouraud render assets --scene studio/bad.toml", "bad.toml:2: error:");
  expect_error("gouraud render ball.toml --scene studio/plain.toml", "serves for models");
}

TEST_F(Batch, AssetRootLetsAModelNameFilesUnderIt) {
  write_texel("shared/paint.png", {0, 255, 0, 255});
  write_model("pack/tile", "map_Kd ../shared/paint.png");
  expect_error("gouraud render pack/tile.obj --strict", "--asset-root");
  expect_error("gouraud render pack/tile.obj --strict --scene ball.toml", "--asset-root");
  succeed("gouraud render pack/tile.obj --strict --size 20x20 --asset-root shared");
  EXPECT_EQ(picture("tile.png").at(10, 10)[0], 0);
  expect_error("gouraud render pack/tile.obj --asset-root none", "no such folder");
}

TEST_F(Batch, DepthUnprojectedThroughTheCameraLiesOnTheSurface) {
  succeed(
      "gouraud render quad.obj --size 40x30 --turntable 4 --show color,depth,normal,uv,object "
      "-o '{frame}-{show}.npy' --json >out.json");
  python(R"(
import json, numpy as np
pictures = json.load(open('out.json'))['pictures']
assert len(pictures) == 20
for frame in range(4):
    color, depth, normal, uv, owner = [np.load(p['output']) for p in pictures[5 * frame:][:5]]
    assert [(a.dtype.name, a.shape) for a in (color, depth, normal, uv, owner)] == [
        ('uint8', (30, 40, 3)), ('float32', (30, 40)), ('float32', (30, 40, 3)),
        ('float32', (30, 40, 2)), ('int32', (30, 40))]
    assert set(owner.flat) == {-1, 0}
    assert not depth[owner < 0].any() and not normal[owner < 0].any()
    camera = pictures[5 * frame]['camera']
    fx, fy, cx, cy = camera['intrinsics']
    y, x = np.nonzero(owner == 0)
    z = depth[y, x]
    points = np.linalg.inv(camera['world_to_camera']) @ [(x - cx) / fx * z, (y - cy) / fy * z, z, z / z]
    assert abs(points[2]).max() < 2e-3 and abs(points[:2]).max() < 1.01
    assert abs((points[:2].T + 1) / 2 - uv[y, x]).max() < 2e-3
    facing = np.array(camera['world_to_camera'])[:3, 2] * [1, -1, -1]
    assert abs(abs(normal[y, x] @ facing) - 1).max() < 1e-5
)");
}

TEST_F(Batch, EachWordOfShowGivesTheImageThatItGivesAlone) {
  succeed(
      "gouraud render ball.toml -q --samples 4 --show color,diffuse,normal,depth,object -o all/\n"
      "for show in color diffuse normal depth object; do\n"
      "  gouraud render ball.toml -q --samples 4 --show $show -o each/ball-$show.png\n"
      "done");
  EXPECT_EQ(list("all").size(), 5);
  expect_same_files("all", "each");
  expect_error("gouraud render ball.toml --show color,depth -o a.png", "put {show} in -o");
  expect_error("gouraud render ball.toml --show color,deep", "choose from color,");
  expect_error("gouraud render ball.toml --sheet -o a.npy", "a sheet is a PNG");
}

TEST_F(Batch, ATurntableHasOneDepthScaleAndAnOrthographicCameraNoIntrinsics) {
  succeed(
      "gouraud render ball.toml -q --show depth --turntable 4 -D camera.projection=orthographic "
      "--json >out.json");
  python(R"(
import json
pictures = json.load(open('out.json'))['pictures']
assert [p['depth_scale'] for p in pictures] == 4 * [pictures[0]['depth_scale']]
assert pictures[0]['depth_scale']['white'] < pictures[0]['depth_scale']['black']
assert pictures[0]['camera']['intrinsics'] is None
)");
}

TEST_F(Batch, AnAtlasIsItsFramesAndNothingElse) {
  const std::string render = "gouraud render ball.toml --size 16x12 --turntable 5 ";
  succeed(render + "--background transparent\n" + render + "--atlas --columns 3 --json >out.json");
  python(R"(
import json
from PIL import Image
cells = json.load(open('out.json'))['pictures'][0]['cells']
assert [(c['x'], c['y'], c['width'], c['height']) for c in cells] == [
    (0, 0, 16, 12), (16, 0, 16, 12), (32, 0, 16, 12), (0, 12, 16, 12), (16, 12, 16, 12)]
expected = Image.new('RGBA', (48, 24))
for c in cells:
    expected.paste(Image.open('ball-%03d.png' % c['frame']), (c['x'], c['y']))
assert Image.open('ball.png').tobytes() == expected.tobytes()
)");
}

TEST_F(Batch, AJpegIsCloseToThePngAndIsNeverTransparent) {
  succeed(
      "set -e; for type in png JPEG; do gouraud render quad.obj --size 200x100 -o a.$type\n"
      "gouraud render quad.obj --size 200x100 --turntable 2 --sheet -o b.$type; done");
  python(R"(
import numpy as np
from PIL import Image
for name in 'ab':
    png, jpeg = Image.open(name + '.png'), Image.open(name + '.JPEG')
    assert jpeg.format == 'JPEG' and 'jfif' in jpeg.info
    assert abs(np.array(png, int) - np.array(jpeg, int)).mean() < 1.5
)");
  expect_error("gouraud render quad.obj --atlas -o c.jpg", "cannot be transparent");
  succeed("gouraud render quad.obj --atlas --background 1 -o c.jpg");
}

TEST_F(Batch, AWebpHasThePngsPixelsAndIsKeptOnlyWhileItIsWholeAndCurrent) {
  succeed(
      "set -e; draw() { gouraud render quad.obj --size 40x30 \"$@\"; }\n"
      "for type in png webp; do draw -o a.$type; draw --atlas -o b.$type; done\n"
      "gouraud compare b.png b.webp\n"
      "touch -d 2001-01-01 a.webp; touch -d 2002-01-01 then; cp a.webp whole\n"
      "draw --skip-existing -o a.webp; test a.webp -ot then\n"
      "truncate -s -2 a.webp; draw --skip-existing -o a.webp; cmp a.webp whole");
  python(R"(
from PIL import Image
for name in 'ab':
    png, webp = Image.open(name + '.png'), Image.open(name + '.webp')
    assert webp.format == 'WEBP' and webp.mode == png.mode and webp.tobytes() == png.tobytes()
png.save('foreign.webp')
)");
  expect_error("gouraud render quad.obj --skip-existing -o foreign.webp", "another program");
}

/// How many pixels of a part of the image are nearly white.
int ink(const Image& image, int left, int top, int width, int height) {
  int count = 0;
  for (int i = 0; i < width * height; ++i) {
    count += int{image.at(left + i % width, top + i / width)[1] > 160};
  }
  return count;
}

TEST_F(Batch, ASheetHoldsEachFrameUnchangedAboveALabel) {
  const std::string sweep =
      "gouraud render ball.toml --size 200x50 --sweep lighting.shading=flat,phong";
  succeed(sweep + "\n" + sweep + " --sheet");
  const Image sheet = picture("ball.png");
  const Image second = picture("ball-001.png");
  ASSERT_EQ(sheet.width, 8 + 2 * 208);
  for (int x = 0; x < 200; ++x) {
    for (int y = 0; y < 50; ++y) ASSERT_EQ(sheet.at(216 + x, 8 + y), second.at(x, y));
  }
  EXPECT_GT(ink(sheet, 216, 58, 200, sheet.height - 58), 100);
}

TEST_F(Batch, AnAccentStandsAboveItsLetter) {
  succeed(
      "for name in e é; do cp quad.obj $name.obj; gouraud render $name.obj --size 600x20 --sheet; "
      "done");
  const Image plain = picture("e.png");
  const Image accented = picture("é.png");
  int top = 28;
  while (ink(plain, 0, top, plain.width, 1) == 0) ++top;
  EXPECT_GT(ink(accented, 0, 28, plain.width, top - 29), 5);
  EXPECT_EQ(ink(accented, 0, top, plain.width, 20), ink(plain, 0, top, plain.width, 20));
}

TEST_F(Batch, ALabelKeepsAMinusSignWithItsNumber) {
  // Labels that break after their key differ in their last line alone.
  const std::string sweep =
      "gouraud render ball.toml --size 150x32 --sheet --sweep light.key.direction.0=";
  succeed(sweep + "-1.00000 -o a.png\n" + sweep + "+1.00000 -o b.png");
  const auto rows = [&](const char* name, int top) {
    const Image sheet = picture(name);
    return std::vector(&sheet.pixels[sheet.offset(0, top)],
                       &sheet.pixels[sheet.offset(0, top + 15)]);
  };
  EXPECT_EQ(rows("a.png", 59), rows("b.png", 59));
  EXPECT_NE(rows("a.png", 74), rows("b.png", 74));
}

TEST_F(Batch, ABadModelGetsACellAndItsSheetIsNotFinished) {
  write("bad.obj", "v 0 0 0\nf 1 2 3\n");
  const std::string render =
      "gouraud render quad.obj bad.obj --size 200x100 --sheet -o all.png --skip-existing";
  expect_error(render, "bad.obj:2: error:");
  const Image sheet = picture("all.png");
  EXPECT_GT(sheet.at(217, 9)[0], 2 * sheet.at(217, 9)[1]);
  EXPECT_GT(ink(sheet, 216, 8, 200, 100), 200);

  succeed("cp quad.obj bad.obj;" + render);
  EXPECT_EQ(picture("all.png").at(217, 9), sheet.at(9, 9));
}

}  // namespace
}  // namespace gouraud
