// Rows and vertices as CSV, JSON and SVG.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "explain/wall.h"
#include "gouraud/render.h"
#include "gouraud/teaching.h"

namespace gouraud {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

std::string vertices(const Scene& scene, TableFormat format) {
  std::string text;
  write_vertices(scene, format, [&](std::string_view piece) { text += piece; });
  return text;
}

std::string row(const Scene& scene, int y, TableFormat format) {
  std::string text;
  write_row(scene, y, format, [&](std::string_view piece) { text += piece; });
  return text;
}

/// Each line of a JSON table, with its cells under their columns' names.
std::vector<Json> records(const std::string& text) {
  const Json table = Json::parse(text);
  std::vector<Json> lines;
  for (const Json& cells : table.at("data")) {
    EXPECT_EQ(cells.size(), table.at("columns").size());
    Json& line = lines.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      line[table.at("columns").at(i).get<std::string>()] = cells[i];
    }
  }
  return lines;
}

TEST(Vertices, HaveTheirInputsAndLitColoursWhateverIsDrawn) {
  for (const std::string setting : {"lighting.shading=gouraud", "lighting.shading=phong",
                                    "image.show=normal", "object.0.cull=front"}) {
    const auto lines = records(vertices(wall({setting}), TableFormat::kJson));
    ASSERT_EQ(lines.size(), 4);
    const Json expected = {{"x", -1},          {"z", 1},           {"ny", 1},
                           {"view_x", -4},     {"view_nz", 1},     {"screen_y", 10},
                           {"diffuse_r", 0.6}, {"diffuse_g", 0.3}, {"specular_b", 0.225}};
    for (const auto& [column, value] : expected.items()) {
      EXPECT_NEAR(lines[0].at(column).get<double>(), value.get<double>(), 1e-4)
          << column << " under " << setting;
    }
    EXPECT_TRUE(lines[0].at("color_r").is_null());
  }
}

TEST(Vertices, StayInOrderInALongTable) {
  const Json data =
      Json::parse(vertices(wall({"object.0.segments=130"}), TableFormat::kJson)).at("data");
  ASSERT_EQ(data.size(), 131 * 131);
  for (std::size_t i = 0; i < data.size(); ++i) ASSERT_EQ(data[i][1], i);
}

TEST(Row, HasTheRenderedBytes) {
  const Scene scene = wall();
  const Image image = render(scene);
  const auto lines = records(row(scene, 8, TableFormat::kJson));
  ASSERT_EQ(lines.size(), 12);
  for (int x = 0; x < 12; ++x) {
    const Json& line = lines[x];
    EXPECT_EQ((Rgba{line["red"], line["green"], line["blue"], line["alpha"]}), image.at(x, 8));
    EXPECT_EQ(line["object_name"], x >= 2 && x < 10 ? "wall" : "");
  }
}

TEST(Row, IsCsvWithEmptyCellsForTheBackground) {
  const Scene scene =
      wall({"material.paint.lit=false", "material.paint.diffuse_texture=tiles.png"});
  const std::string csv = row(scene, 8, TableFormat::kCsv);
  EXPECT_THAT(csv, HasSubstr("\n0,0,0,0,255,0,,,,,,,,,,,,,\n"));
  EXPECT_THAT(csv,
              HasSubstr("\n6,22,24,31,255,1,0,0,1,0.5,0.25,0,0,0,0.5,0.25,1,\"wall\",\"paint\"\n"));
  EXPECT_THROW(row(scene, 12, TableFormat::kCsv), Error);
}

TEST(Row, GivesUvWithoutATexture) {
  EXPECT_THAT(row(wall({"material.paint.lit=false"}), 8, TableFormat::kCsv),
              HasSubstr("\n6,255,128,64,255,1,0,0,1,0.5,0.25,0,0,0,0.5,0.25,1,"));
}

TEST(Plot, DrawsEachByteAtItsHeight) {
  const Scene scene = wall();
  const Image image = render(scene);
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_string(plot_row(scene, 8).c_str()));
  for (const auto& [channel, name] : {std::pair(0, "red"), {1, "green"}, {2, "blue"}}) {
    const pugi::xml_node curve = svg.child("svg").find_child_by_attribute("polyline", "id", name);
    std::istringstream points(curve.attribute("points").value());
    std::vector<int> heights;
    for (std::string x; std::getline(points, x, ',') && x != " ";) points >> heights.emplace_back();
    ASSERT_EQ(heights.size(), 12);
    // The first pixel is black, and y runs down.
    for (int x = 0; x < 12; ++x) EXPECT_EQ(heights[0] - heights[x], image.at(x, 8)[channel]);
  }
}

Scene wall_named(const std::string& name) {
  Scene scene = wall();
  scene.objects[0].name = scene.objects[0].materials[0].name = scene.lights[0].name = name;
  return scene;
}

TEST(Names, StayTextInCsv) {
  for (const auto& [name, cell] : {std::pair("a,\"b\"\nc", "\"a,\"\"b\"\"\nc\""),
                                   {"=1+1", "\"'=1+1\""},
                                   {"@SUM(A1)", "\"'@SUM(A1)\""},
                                   {"-2", "\"'-2\""}}) {
    const std::string ending = fmt::format(",{0},{0}", cell);
    EXPECT_THAT(vertices(wall_named(name), TableFormat::kCsv), HasSubstr(ending + ","));
    EXPECT_THAT(row(wall_named(name), 8, TableFormat::kCsv), HasSubstr(ending + "\n"));
  }
}

TEST(Names, StayTextInJsonAndProse) {
  const Scene scene = wall_named("\"a\"\n\x1b[2J\xff");
  const std::string kept = "\"a\"\n\x1b[2J\xef\xbf\xbd";  // What is not UTF-8 becomes U+FFFD.
  const PixelWorking working = Explainer(scene).pixel(6, 8);
  EXPECT_EQ(records(vertices(scene, TableFormat::kJson))[0]["material_name"], kept);
  EXPECT_EQ(Json::parse(pixel_json(scene, working))["fragments"][0]["object_name"], kept);
  EXPECT_THAT(pixel_text(scene, working), HasSubstr(R"(Light 0 "\"a\"\n\u001b[2J)"));
}

TEST(Names, NeverReachTheSvg) {
  EXPECT_EQ(plot_row(wall_named("</text><b>&"), 8), plot_row(wall(), 8));
}

}  // namespace
}  // namespace gouraud
