// The command, with a small scene and a small model to draw.
#pragma once

#include "support/command_test.h"

namespace gouraud {

class BallSceneTest : public CommandTest {
 protected:
  BallSceneTest() {
    write("ball.toml", R"(
      image = {width = 48, height = 32}
      light = [{type = "directional", name = "key", direction = [-1, -1, -1]}]
      object = [{shape = "sphere", segments = 8}, {shape = "cube", segments = 1, translate = [3, 0, 0]}])");
    write("quad.obj", kQuadObj);
  }
};

}  // namespace gouraud
