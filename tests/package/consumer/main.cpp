// A program with its own copies of stb and tinyobjloader, set up unlike gouraud's. If the copies
// shared a symbol, the link would fail or the picture would differ from the command's.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define TINYOBJLOADER_IMPLEMENTATION
#include <gouraud/render.h>
#include <gouraud/scene_file.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <tiny_obj_loader.h>

// consumer MESH PICTURE
int main(int argc, char** argv) {
  stbi_set_flip_vertically_on_load(1);
  stbi_flip_vertically_on_write(1);
  if (argc != 3 || !tinyobj::ObjReader().ParseFromFile(argv[1])) return 2;
  gouraud::save_png(gouraud::render(gouraud::load_scene(argv[1]).scene), argv[2]);

  int width = 0;
  int height = 0;
  int channels = 0;
  return stbi_info(argv[2], &width, &height, &channels) == 1 && width == 800 ? 0 : 1;
}
