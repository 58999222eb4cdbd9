// A rasterizer that follows docs/assignment/conventions.md, and shares no code with the project.
//
//   student [OPTION...] SCENE IMAGE
//
// An option is a fair choice (`float`, `snap`), or the name of a rule to break. grade_test.py reads
// those names from this file, with the number of a step that must then fail.
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

namespace {

std::set<std::string, std::less<>> options;

// Each use looks its option up once, since many are tested for every sample.
#define HAS(name)                                     \
  [] {                                                \
    static const bool given = options.contains(name); \
    return given;                                     \
  }()
#define BROKEN(step, rule) HAS(rule)

using Node = toml::node_view<const toml::node>;

template <class T>
struct Student {
  struct Vec {
    T x = 0, y = 0, z = 0;
    Vec operator+(Vec b) const { return {x + b.x, y + b.y, z + b.z}; }
    Vec operator-(Vec b) const { return {x - b.x, y - b.y, z - b.z}; }
    Vec operator*(Vec b) const { return {x * b.x, y * b.y, z * b.z}; }
    Vec operator*(T k) const { return {x * k, y * k, z * k}; }
  };
  using Row = std::array<T, 4>;
  using Matrix = std::array<Row, 4>;
  struct Vertex {
    Vec clip;
    T w = 1;
    Vec d, s, uv;
  };

  static T dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  static Vec unit(Vec v) { return v * (1 / std::sqrt(dot(v, v))); }
  static Vec cross(Vec a, Vec b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  static T clamp01(T v) { return std::clamp<T>(v, 0, 1); }
  static Vec clamp01(Vec v) { return {clamp01(v.x), clamp01(v.y), clamp01(v.z)}; }
  static T radians(T degrees) { return degrees * T(3.14159265358979323846) / 180; }
  static Vec all(T v) { return {v, v, v}; }
  static T number(Node node, double absent = 0) { return T(node.value_or(absent)); }
  static Vec vec(Node node, Vec absent = {}) {
    if (node.is_array()) return {number(node[0]), number(node[1]), number(node[2])};
    return node ? all(number(node)) : absent;
  }
  static T dot(const Row& row, Vec v, T w) { return dot({row[0], row[1], row[2]}, v) + row[3] * w; }
  static Vec apply(const Matrix& m, Vec v, T w) {
    return {dot(m[0], v, w), dot(m[1], v, w), dot(m[2], v, w)};
  }
  static Matrix times(const Matrix& a, const Matrix& b) {
    Matrix m{};
    for (int i = 0; i < 64; ++i) m[i / 16][i / 4 % 4] += a[i / 16][i % 4] * b[i % 4][i / 4 % 4];
    return m;
  }
  static Matrix affine(Vec x, Vec y, Vec z, Vec t = {}) {
    return {{{x.x, x.y, x.z, t.x}, {y.x, y.y, y.z, t.y}, {z.x, z.y, z.z, t.z}, {0, 0, 0, 1}}};
  }

  static Matrix model_matrix(Node object) {
    const Vec k = vec(object["scale"], all(1)), r = vec(object["rotate"]) * radians(1);
    const Vec c{std::cos(r.x), std::cos(r.y), std::cos(r.z)};
    Vec s{std::sin(r.x), std::sin(r.y), std::sin(r.z)};
    if (BROKEN(3, "sign of Rx")) s.x = -s.x;
    if (BROKEN(3, "sign of Ry")) s.y = -s.y;
    if (BROKEN(3, "sign of Rz")) s.z = -s.z;
    const Matrix rx = affine({1, 0, 0}, {0, c.x, -s.x}, {0, s.x, c.x});
    const Matrix ry = affine({c.y, 0, s.y}, {0, 1, 0}, {-s.y, 0, c.y});
    const Matrix rz = affine({c.z, -s.z, 0}, {s.z, c.z, 0}, {0, 0, 1});
    const Matrix scale = affine({k.x, 0, 0}, {0, k.y, 0}, {0, 0, k.z});
    const Matrix turn =
        BROKEN(3, "order of rotations") ? times(rx, times(ry, rz)) : times(rz, times(ry, rx));
    return times(affine({1, 0, 0}, {0, 1, 0}, {0, 0, 1}, vec(object["translate"])),
                 BROKEN(3, "scale first") ? times(scale, turn) : times(turn, scale));
  }

  void set_camera(Node camera) {
    const Vec eye = vec(camera["position"]), z = unit(eye - vec(camera["target"]));
    const Vec x = unit(cross(BROKEN(3, "up") ? Vec{0, 1, 0} : vec(camera["up"], {0, 1, 0}), z));
    const Vec y = cross(z, x);
    view = affine(x, y, z, {-dot(x, eye), -dot(y, eye), -dot(z, eye)});
    const T a = T(width) / T(height), n = number(camera["near"]), f = number(camera["far"]);
    if (camera["projection"] == "orthographic") {
      const T k = BROKEN(5, "orthographic height") ? 1 : 2 / number(camera["height"]);
      projection = affine({BROKEN(5, "orthographic aspect") ? k : k / a, 0, 0}, {0, k, 0},
                          {0, 0, 1 / (n - f)}, {0, 0, n / (n - f)});
      return;
    }
    const T k =
        1 / std::tan(radians(number(camera["fov"], BROKEN(4, "default fov") ? 40 : 45)) / 2);
    projection = affine({k / a, 0, 0}, {0, k, 0}, {0, 0, f / (n - f)}, {0, 0, n * f / (n - f)});
    projection[3] = {0, 0, -1, 0};
  }

  void add_light(Node light, Node material, Vec p, Vec n, Vec ma, Vec md, Vertex& out) const {
    const Vec axis = apply(view, vec(light["direction"], {0, 0, -1}), 0);
    Vec l = (BROKEN(5, "unit direction") ? axis : unit(axis)) * -1;
    T att = 1, spot = 1;
    if (light["type"] != "directional") {
      const Vec offset = apply(view, vec(light["position"]), 1) - p;
      const T d = std::sqrt(dot(offset, offset));
      const Vec a = vec(light["attenuation"], {1, 0, 0});
      l = unit(offset);
      att = 1 / (a.x + (BROKEN(6, "a1") ? 0 : a.y * d) + (BROKEN(6, "a2") ? 0 : a.z * d * d));
      if (BROKEN(6, "att is not clamped")) att = clamp01(att);
      if (d > number(light["range"], INFINITY) && !BROKEN(7, "range")) att = 0;
    }
    if (light["type"] == "spot") {
      const T inner = std::cos(radians(number(light["inner_angle"])) / 2);
      const T outer = std::cos(radians(number(light["outer_angle"])) / 2);
      const T ramp = (dot(l * -1, unit(axis)) - outer) / (inner - outer);
      const T falloff = number(light["falloff"], BROKEN(7, "default falloff") ? 2 : 1);
      spot = std::pow(BROKEN(7, "ramp is clamped") ? std::max<T>(ramp, 0) : clamp01(ramp),
                      BROKEN(7, "falloff") ? 1 : falloff);
    }
    const Vec ld = vec(light["diffuse"], all(BROKEN(7, "default Ld") ? 0 : 1));
    const Vec ls = vec(light["specular"], BROKEN(7, "default Ls") ? all(1) : ld);
    const Vec h = unit(l + (BROKEN(6, "V") ? Vec{0, 0, 1} : unit(p * -1)));
    const bool shines = (dot(n, l) > 0 || BROKEN(6, "highlights need N.L > 0")) &&
                        (dot(n, h) > 0 || BROKEN(6, "highlights need N.H > 0"));
    const T power = number(material["power"], BROKEN(8, "default power") ? 24 : 32);
    const T s = shines ? std::pow(dot(n, h), power) : 0;
    const T lambert = BROKEN(5, "N.L is clamped") ? dot(n, l) : std::max<T>(dot(n, l), 0);
    const T reach = (BROKEN(7, "La takes att") ? 1 : att) * (BROKEN(7, "La takes spot") ? 1 : spot);
    if (!BROKEN(7, "La")) out.d = out.d + ma * vec(light["ambient"]) * reach;
    out.d = out.d + md * ld * (att * spot * lambert);
    out.s = out.s + vec(material["specular"]) * (BROKEN(6, "Ls") ? ld : ls) * s *
                        (BROKEN(6, "S takes att") ? 1 : att) *
                        (BROKEN(7, "S takes spot") ? 1 : spot);
  }

  void light_vertex(Node material, Vec p, Vec n, const Vec* color, Vertex& out) const {
    const Vec own = vec(material["diffuse"], all(1));
    const Vec md = !color ? own : *color * (BROKEN(2, "vertex colour replaces") ? own : all(1));
    out.d = md;
    if (!material["lit"].value_or(true) && !BROKEN(1, "lit")) return;
    Vec ma = vec(material["ambient"], BROKEN(5, "Ma follows a vertex colour") ? own : md);
    if (color && BROKEN(5, "a given Ma stays")) ma = md;
    out.d = ma * vec(scene["lighting"]["ambient"], all(BROKEN(9, "default G") ? 0.2 : 0));
    if (!BROKEN(5, "Me")) out.d = out.d + vec(material["emissive"]);
    for (int i = 0; scene["light"][i]; ++i)
      add_light(scene["light"][i], material, p, n, ma, md, out);
    if (!BROKEN(8, "D is clamped")) out.d = clamp01(out.d);
    if (!BROKEN(6, "S is clamped")) out.s = clamp01(out.s);
  }

  Vec sample(Vec uv) const {
    if (!texels) return all(1);
    const T half = BROKEN(8, "texel centres") ? 0 : 0.5;
    const T x = uv.x * columns - half, y = uv.y * rows - half;
    const auto wrap = [](int i, int size) {
      return BROKEN(8, "the texture repeats") ? std::max(i, 0) % size : (i % size + size) % size;
    };
    const auto texel = [&](int right, int up) {
      const int row = wrap(int(std::floor(y)) + up, rows);
      const stbi_uc* t = texels +
                         3 * (BROKEN(8, "v = 0 is the bottom") ? row : rows - 1 - row) * columns +
                         3 * wrap(int(std::floor(x)) + right, columns);
      return Vec{T(t[0]), T(t[1]), T(t[2])} * (T(1) / 255);
    };
    T fx = x - std::floor(x), fy = y - std::floor(y);
    if (BROKEN(8, "bilinear")) fx = std::round(fx), fy = std::round(fy);
    return (texel(0, 0) * (1 - fx) + texel(1, 0) * fx) * (1 - fy) +
           (texel(0, 1) * (1 - fx) + texel(1, 1) * fx) * fy;
  }

  static T edge(Vec a, Vec b, Vec p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
  }

  static bool owns_edge(Vec from, Vec to, T area) {
    if (BROKEN(1, "fill rule, keeping every edge")) return true;
    if (BROKEN(1, "fill rule, keeping no edge")) return false;
    const bool reversed =
        area < 0 ? !BROKEN(1, "fill rule for front faces") : BROKEN(1, "fill rule for back faces");
    const Vec along = reversed ? from - to : to - from;
    return along.y < 0 || (along.y == 0 && along.x > 0 && !BROKEN(1, "top edges"));
  }

  void draw_triangle(const std::array<Vertex, 3>& v, bool culls) {
    std::array<Vec, 3> s;
    for (int i = 0; i < 3; ++i) {
      s[i] = {(1 + v[i].clip.x / v[i].w) * width / 2, (1 - v[i].clip.y / v[i].w) * height / 2,
              v[i].clip.z / v[i].w};
      const T steps = BROKEN(1, "vertices keep their fractions") ? 1 : HAS("snap") ? 256 : 0;
      if (steps == 0) continue;
      s[i].x = std::round(s[i].x * steps) / steps;
      s[i].y = std::round(s[i].y * steps) / steps;
    }
    const T area = edge(s[0], s[1], s[2]);
    if (area == 0 || (area > 0 && culls)) return;
    const auto [left, right] = std::minmax({s[0].x, s[1].x, s[2].x});
    const auto [top, bottom] = std::minmax({s[0].y, s[1].y, s[2].y});
    const T short_by = BROKEN(1, "the whole bounding box") ? 1 : 0;
    const T center = BROKEN(1, "pixel centres") ? 0 : 0.5;
    for (int y = int(std::clamp<T>(top, 0, height)); y < height && y + short_by <= bottom; ++y) {
      for (int x = int(std::clamp<T>(left, 0, width)); x < width && x + short_by <= right; ++x) {
        std::array<T, 3> k{};
        bool inside = true;
        for (int i = 0; i < 3 && inside; ++i) {
          const Vec from = s[(i + 1) % 3], to = s[(i + 2) % 3];
          k[i] = edge(from, to, {x + center, y + center}) / area;
          inside = k[i] > 0 || (k[i] == 0 && owns_edge(from, to, area));
        }
        if (inside) draw_sample(v, {s[0].z, s[1].z, s[2].z}, {k[0], k[1], k[2]}, y * width + x);
      }
    }
  }

  void draw_sample(const std::array<Vertex, 3>& v, Vec z, Vec flat, int pixel) {
    Vec k = flat * Vec{1 / v[0].w, 1 / v[1].w, 1 / v[2].w};
    k = k * (1 / (k.x + k.y + k.z));
    const T depth = dot(BROKEN(4, "depth takes the screen's weights") ? k : flat, z);
    const bool passes =
        BROKEN(1, "the later wins a tie") ? depth < depths[pixel] : depth <= depths[pixel];
    if (!passes && !BROKEN(4, "depth test")) return;
    depths[pixel] = depth;
    const auto mix = [&](Vec Vertex::*value, bool affinely) {
      const Vec by = affinely ? flat : k;
      return v[0].*value * by.x + v[1].*value * by.y + v[2].*value * by.z;
    };
    const Vec d = mix(&Vertex::d, BROKEN(3, "perspective-correct D")), s = mix(&Vertex::s, false);
    const Vec t = sample(mix(&Vertex::uv, BROKEN(8, "perspective-correct uv")));
    colors[pixel] = BROKEN(8, "S is not textured") ? (d + s) * t : d * t + s;
  }

  void clip_and_draw(const std::array<Vertex, 3>& v, bool culls) {
    if (BROKEN(9, "clipping")) return draw_triangle(v, culls);
    std::vector<Vertex> kept;
    for (int i = 0; i < 3; ++i) {
      const Vertex &a = v[i], &b = v[(i + 1) % 3];
      if (a.clip.z >= 0) kept.push_back(a);
      if ((a.clip.z >= 0) == (b.clip.z >= 0)) continue;
      const T t = a.clip.z / (a.clip.z - b.clip.z);
      const auto mix = [&](Vec Vertex::*value, bool copied) {
        return copied ? (a.clip.z < 0 ? a : b).*value : a.*value + (b.*value - a.*value) * t;
      };
      kept.push_back({mix(&Vertex::clip, false), a.w + (b.w - a.w) * t,
                      mix(&Vertex::d, BROKEN(9, "clipped D")),
                      mix(&Vertex::s, BROKEN(9, "clipped S")),
                      mix(&Vertex::uv, BROKEN(9, "clipped uv"))});
    }
    if (kept.size() > 2) draw_triangle({kept[0], kept[1], kept[2]}, culls);
    if (kept.size() > 3 && !BROKEN(9, "four corners"))
      draw_triangle({kept[0], kept[2], kept[3]}, culls);
  }

  void draw_object(Node object, const std::filesystem::path& folder) {
    std::vector<Vec> positions, paints, uvs, normals;
    std::vector<std::array<int, 3>> faces;
    std::ifstream file(folder / object["mesh"].value_or(""));
    for (std::string line, kind, a, b, c; std::getline(file, line);) {
      std::istringstream words(line);
      words >> kind >> a >> b;
      if (!(words >> c)) c = "0";
      const Vec v{T(std::stod(a)), T(std::stod(b)), T(std::stod(c))};
      if (kind == "f") faces.push_back({int(v.x) - 1, int(v.y) - 1, int(v.z) - 1});
      if (kind != "f") (kind == "v" ? positions : kind == "vt" ? uvs : normals).push_back(v);
      if (Vec paint; words >> paint.x >> paint.y >> paint.z) paints.push_back(paint);
    }
    if (BROKEN(2, "order of triangles")) std::reverse(faces.begin(), faces.end());

    const Node material = scene["material"][object["material"].value_or("")];
    const std::string texture = (folder / material["diffuse_texture"].value_or("none")).string();
    texels = stbi_load(texture.c_str(), &columns, &rows, nullptr, 3);
    const Matrix m = times(view, model_matrix(object));
    // The rows of the inverse transpose, but for a positive factor.
    const Vec x{m[0][0], m[0][1], m[0][2]}, y{m[1][0], m[1][1], m[1][2]},
        z{m[2][0], m[2][1], m[2][2]};
    const Matrix for_normals =
        BROKEN(5, "normal matrix") ? m : affine(cross(y, z), cross(z, x), cross(x, y));

    std::vector<Vertex> vertices;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const Vec p = apply(m, positions[i], 1), n = apply(for_normals, normals[i], 0);
      Vertex v{apply(projection, p, 1), dot(projection[3], p, 1), {}, {}, {}};
      if (!uvs.empty())
        v.uv = uvs[i] * (BROKEN(8, "uv_scale") ? all(1) : vec(material["uv_scale"], all(1)));
      light_vertex(material, p, BROKEN(5, "unit normals") ? n : unit(n),
                   paints.empty() ? nullptr : &paints[i], v);
      vertices.push_back(v);
    }
    const bool culls =
        (object["cull"] == "back" && !BROKEN(3, "culling")) || BROKEN(1, "default cull");
    for (const auto& f : faces)
      clip_and_draw({vertices[f[0]], vertices[f[1]], vertices[f[2]]}, culls);
    stbi_image_free(texels);
  }

  void run(const std::filesystem::path& input, const char* output) {
    const toml::table table = toml::parse_file(input.string());
    scene = Node(table);
    width = scene["image"]["width"].value_or(0);
    height = scene["image"]["height"].value_or(0);
    const Vec absent = all(BROKEN(2, "default background") ? 0.1 : 0);
    colors.assign(width * height, vec(scene["image"]["background"], absent));
    depths.assign(width * height, BROKEN(9, "depth is cleared to 1") ? INFINITY : 1);
    set_camera(scene["camera"]);
    const int count = static_cast<int>(scene["object"].as_array()->size());
    for (int i = 0; i < count; ++i) {
      draw_object(scene["object"][(BROKEN(1, "order of objects") ? count - 1 - i : i)],
                  input.parent_path());
    }
    std::string bytes = "P6 " + std::to_string(width) + ' ' + std::to_string(height) + " 255\n";
    for (const Vec& c : colors) {
      for (const T channel : {c.x, c.y, c.z}) {
        const T level = 255 * (BROKEN(6, "colours are clamped") ? channel : clamp01(channel));
        bytes += static_cast<char>(int(BROKEN(1, "bytes are rounded") ? level : std::round(level)));
      }
    }
    std::ofstream(output, std::ios::binary) << bytes;
  }

  Node scene;
  int width = 0, height = 0, columns = 0, rows = 0;
  Matrix view{}, projection{};
  stbi_uc* texels = nullptr;
  std::vector<Vec> colors;
  std::vector<T> depths;
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a crash fails the step.
  options.insert(argv + 1, argv + argc - 2);
  if (HAS("float")) {
    Student<float>().run(argv[argc - 2], argv[argc - 1]);
  } else {
    Student<double>().run(argv[argc - 2], argv[argc - 1]);
  }
}
