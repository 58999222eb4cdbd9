// `gouraud explain` and `--show`, from a shell.
#include "support/command_test.h"

#include <nlohmann/json.hpp>

#include "explain/wall.h"
#include "gouraud/render.h"

namespace gouraud {
namespace {

using testing::StartsWith;

class Teaching : public CommandTest {
 protected:
  Teaching() { write("wall.toml", kWall); }

  Rgba rendered(const std::string& options, int x = 6, int y = 8) const {
    succeed("gouraud render wall.toml -q " + options);
    return picture("wall.png").at(x, y);
  }
};

TEST_F(Teaching, JsonHasTheRenderedBytesUnderTheSameOptions) {
  for (const std::string options : {"", "--shading phong --size 20x20", "--show depth"}) {
    const auto json =
        nlohmann::json::parse(succeed("gouraud explain wall.toml --pixel 6,8 --json " + options));
    EXPECT_EQ(json.at("rgba").get<Rgba>(), rendered(options));
  }
}

TEST_F(Teaching, EachFormGoesToAFileAsItDoesToStandardOutput) {
  for (const auto& [form, start] : {std::pair<std::string, std::string>("--pixel 6,8", "Pixel 6,8"),
                                    {"--row 8", "x,red,green,blue,alpha,"},
                                    {"--row 8 --plot", "<svg "},
                                    {"--vertices", "object,vertex,x,y,z,"},
                                    {"--vertices --json", "{\"columns\""}}) {
    const std::string printed = succeed("gouraud explain wall.toml " + form);
    EXPECT_THAT(printed, StartsWith(start));
    EXPECT_EQ(succeed("gouraud explain wall.toml -o new/out " + form), "");
    EXPECT_EQ(read_file(path("new/out")), printed);
  }
}

TEST_F(Teaching, OverwritesNoInputAndNoOtherModel) {
  write_model("quad", "Kd 1 0 0");
  expect_error("gouraud explain wall.toml --vertices -o ./wall.toml", "is an input");
  expect_error("gouraud explain quad.obj --vertices -o quad.mtl", "is an input");
  write("other.obj", kQuadObj);
  expect_error("gouraud explain quad.obj --vertices -o other.obj", "other.obj");
  EXPECT_EQ(read_file(path("other.obj")), kQuadObj);
  EXPECT_EQ(read_file(path("wall.toml")), kWall);
  EXPECT_THAT(read_file(path("quad.mtl")), StartsWith("newmtl"));
}

TEST_F(Teaching, SaysWhatToAsk) {
  expect_error("gouraud explain wall.toml", "give one of --pixel X,Y, --row Y and --vertices");
  expect_error("gouraud explain wall.toml --row 1 --vertices", "give one of");
  expect_error("gouraud explain wall.toml --pixel 6", "give X,Y");
  expect_error("gouraud explain wall.toml --pixel 12,0", "from 0 to 11");
  expect_error("gouraud explain wall.toml --row 12", "from 0 to 11");
  expect_error("gouraud explain wall.toml --plot", "add --row Y");
  expect_error("gouraud explain wall.toml --row 1 --plot --json", "SVG, not JSON");
}

TEST_F(Teaching, ShowsEachTermAndBuffer) {
  // N.L = 0.8 and s = 0.9 everywhere.
  const std::string sun =
      "-D 'light.0={type=\"directional\", direction=[-3,0,-4], diffuse=0.5}' "
      "-D 'material.paint.emissive=[0,0,0.4]' --show ";
  EXPECT_EQ(rendered(sun + "emissive"), (Rgba{0, 0, 102, 255}));
  EXPECT_EQ(rendered(sun + "ambient")[0], 51);
  EXPECT_EQ(rendered(sun + "diffuse")[0], 102);
  EXPECT_EQ(rendered(sun + "specular"), (Rgba{57, 57, 57, 255}));
  EXPECT_EQ(rendered(sun + "color")[0], 51 + 102 + 57);
  EXPECT_EQ(rendered("--show normal"), (Rgba{128, 128, 255, 255}));
  EXPECT_EQ(rendered("--show uv", 8, 8), (Rgba{191, 64, 0, 255}));

  // Half of this pixel's samples would miss the wall.
  EXPECT_EQ(rendered("--show object --samples 4", 2, 6), object_color(0));
}

}  // namespace
}  // namespace gouraud
