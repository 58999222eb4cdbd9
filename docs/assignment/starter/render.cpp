// A start for the assignment. It reads a scene, and writes an image of its background.
//
//   sudo apt install libtomlplusplus-dev libstb-dev
//   c++ -std=c++17 -O2 -I/usr/include/stb render.cpp -o render
//   gouraud grade -- ./render
//
// Both libraries are only headers, so on another system you can download them and name their
// folders with -I.
// stb_image.h, from the same library, reads the texture of step 8.
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

using Vec3 = std::array<double, 3>;
using Node = toml::node_view<const toml::node>;

// A colour or a vector. A scene may give one number for all three, or leave the key out.
Vec3 read_vec3(Node node, Vec3 absent) {
  if (!node) return absent;
  if (node.is_array()) return {node[0].value_or(0.0), node[1].value_or(0.0), node[2].value_or(0.0)};
  const double all = node.value_or(0.0);
  return {all, all, all};
}

struct Image {
  int width;
  int height;
  std::vector<Vec3> pixels;  // Pixel (i, j) is pixels[j * width + i]. The top row comes first.
};

Image render(const toml::table& scene, const std::filesystem::path& folder) {
  Image image{scene["image"]["width"].value_or(0), scene["image"]["height"].value_or(0), {}};
  image.pixels.assign(image.width * image.height, read_vec3(scene["image"]["background"], {}));

  for (std::size_t i = 0; scene["object"][i]; ++i) {
    const Node object = scene["object"][i];
    const Node material = scene["material"][object["material"].value_or("")];
    const std::filesystem::path mesh = folder / object["mesh"].value_or("");
    const Vec3 diffuse = read_vec3(material["diffuse"], {1, 1, 1});

    // Step 1 starts here: read the mesh, and draw its triangles in this colour.
    std::cout << mesh << ' ' << diffuse[0] << ' ' << diffuse[1] << ' ' << diffuse[2] << '\n';
  }
  return image;
}

bool write_png(const Image& image, const char* path) {
  std::vector<unsigned char> bytes;
  for (const Vec3& color : image.pixels) {
    for (const double value : color)
      bytes.push_back(std::lround(255 * std::clamp(value, 0.0, 1.0)));
  }
  return stbi_write_png(path, image.width, image.height, 3, bytes.data(), 3 * image.width) != 0;
}

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: render SCENE IMAGE.png");
  const Image image =
      render(toml::parse_file(argv[1]), std::filesystem::path(argv[1]).parent_path());
  if (!write_png(image, argv[2])) throw std::runtime_error("cannot write the image");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
