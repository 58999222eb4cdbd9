// The docs' examples work as they are written.
#include <nlohmann/json.hpp>

#include "gouraud/scene_file.h"
#include "puppet.h"
#include "support/command_test.h"

namespace gouraud {
namespace {

std::string page(const std::string& name) { return read_file(GOURAUD_SOURCE_DIR "/docs/" + name); }

std::vector<std::string> code_blocks(const std::string& text, const std::string& language) {
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

class Docs : public CommandTest {
 protected:
  Docs() {
    write("scene.toml", code_blocks(page("scene-file.md"), "toml").at(0));
    for (const char* name : {"model.obj", "models/a.obj", "models/b.obj"}) write(name, kQuadObj);
    write_puppet(*this, "hero");
    write_texel("paint.png", {200, 40, 40, 255});
  }
};

TEST_F(Docs, EveryShellExampleRuns) {
  write("studio.toml", "image = {width = 32, height = 32}");
  for (const std::string& script : code_blocks(page("command-line.md"), "sh")) {
    const Outcome outcome = run("set -e; rm -rf thumbnails; export PARALLEL_HOME=$PWD\n" + script);
    EXPECT_EQ(outcome.status, 0) << script << outcome.err;
    if (script.starts_with("parallel")) {
      EXPECT_THAT(list("thumbnails"), testing::ElementsAre("a.png", "b.png"));
    }
  }
  EXPECT_EQ(list("turn").size(), 12);
  EXPECT_EQ(succeed("ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 turn.mp4"),
            "60\n");
  EXPECT_EQ(list("sweep").size(), 4);
  EXPECT_EQ(picture("walk.png").width, 512);
  EXPECT_NE(picture("toon.png"), picture("walk.png"));
  EXPECT_EQ(list("views").size(), 4);
}

TEST_F(Docs, DepthUnprojectsOntoTheModel) {
  for (const std::string projection : {"perspective", "orthographic"}) {
    succeed(
        "gouraud render model.obj --show depth -o 'buffers/{show}.npy' --json >buffers.json "
        "-D camera.projection=" +
        projection);
    // The model is the square from -1 to 1 in the plane z = 0.
    python(code_blocks(page("command-line.md"), "python").at(0) +
           "assert len(points) > 1000 and abs(points[:, 2]).max() < 1e-3\n"
           "assert abs(abs(points[:, :2]).max(axis=0) - 1).max() < 2e-3");
  }
}

TEST_F(Docs, TheGoldenTestGuideRunsFromStartToEnd) {
  std::string script = "set -e\n";
  for (const std::string& block : code_blocks(page("golden-tests.md"), "sh")) script += block;
  write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nvn 1 0 1\nf 1//1 2//2 3//2\n");
  write("assets/props/crate.obj", kQuadObj);
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, 1) << outcome.err;  // It ends with an image that differs.
  EXPECT_THAT(outcome.out, testing::HasSubstr("1 passed"));
  EXPECT_THAT(outcome.out, testing::HasSubstr("4 passed"));
  EXPECT_THAT(outcome.out, testing::HasSubstr("pixels differ"));
}

TEST_F(Docs, TheSlurmScriptDrawsItsTasksShare) {
  succeed("SLURM_CPUS_PER_TASK=2 SLURM_ARRAY_TASK_ID=2\n" +
          code_blocks(page("command-line.md"), "bash").at(0));
  EXPECT_THAT(list("thumbnails"), testing::ElementsAre("b.png"));
}

TEST_F(Docs, EveryLibraryExampleRuns) {
  succeed("set -e; gouraud render model.obj; for example in '" GOURAUD_EXAMPLES_DIR
          "'/example_?; do \"$example\"; done\n"
          "gouraud render scene.toml --shading phong -o expected.png");
  EXPECT_EQ(picture("scene.png"), picture("expected.png"));
  EXPECT_EQ(list("turn").size(), 8);
  const Image triangle = picture("triangle.png");
  EXPECT_EQ(triangle.at(140, 140)[2], 0);
  EXPECT_GT(triangle.at(180, 140)[2], 100);
}

TEST_F(Docs, TheSceneReferenceHasEveryKey) {
  const std::string reference = page("scene-file.md");
  const std::string values =
      scene_values(load_scene(path("model.obj"), {.settings = {"fog.end=9"}}));
  const auto scene = nlohmann::json::parse(values);
  for (const char* table : {"/image", "/camera", "/lighting", "/fog", "/light/0",
                            "/material/plain_grey", "/object/0", "/test"}) {
    for (const auto& [key, value] : scene.at(nlohmann::json::json_pointer(table)).items()) {
      const std::string mention =
          key == "stage" || key == "materials" ? "." + key : "`" + key + "`";
      EXPECT_NE(reference.find(mention), std::string::npos) << table << "/" << key;
    }
  }
}

}  // namespace
}  // namespace gouraud
