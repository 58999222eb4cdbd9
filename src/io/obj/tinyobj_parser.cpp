#include "io/obj/tinyobj_parser.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <istream>
#include <sstream>
#include <streambuf>

#include "io/obj/statements.h"
#include "mesh/vector_math.h"

namespace gouraud {
namespace {

/// Reads a string where it is, which std::istringstream would copy.
class TextStream : private std::streambuf, public std::istream {
 public:
  explicit TextStream(std::string& text) : std::istream(this) {
    setg(text.data(), text.data(), text.data() + text.size());
  }

  void take_line(std::string& line) {
    const std::string_view rest(gptr(), egptr());
    const std::size_t size = std::min(rest.find('\n'), rest.size());
    line.clear();
    line.append(rest.data(), size);
    setg(eback(), gptr() + std::min(size + 1, rest.size()), egptr());
  }
};

}  // namespace
}  // namespace gouraud

// tinyobjloader's namespace is renamed to this one, so a host program may have its own copy. Its
// calls to these C functions then find the ones here first.
// NOLINTBEGIN(readability-identifier-naming)
namespace gouraud_tinyobj {

// On words of a few bytes, calling the C library costs more than the work: these inline.
template <::std::size_t N>
inline bool is_among(char c, const char (&set)[N]) {
  bool found = false;
  for (::std::size_t i = 0; i + 1 < N; ++i) found |= c == set[i];
  return found;
}

template <::std::size_t N>
inline ::std::size_t strspn(const char* text, const char (&set)[N]) {
  const char* p = text;
  while (is_among(*p, set)) ++p;
  return p - text;
}

template <::std::size_t N>
inline ::std::size_t strcspn(const char* text, const char (&set)[N]) {
  const char* p = text;
  const char highest = *::std::max_element(set, set + N);  // Digits are above it.
  while (*p > highest || (*p != 0 && !is_among(*p, set))) ++p;
  return p - text;
}

/// Screening has left no blank, plus sign or overflow.
inline int atoi(const char* text) {
  const bool negative = *text == '-';
  int value = 0;
  for (text += negative; gouraud::is_digit(*text); ++text) value = 10 * value + (*text - '0');
  return negative ? -value : value;
}

// Its own line reader appends a byte at a time, which takes as long as all its parsing. The macro
// below adds `WholeLine()` to that function's definition, where it declares a parameter of function
// type, and to its calls, where it is a value, so the calls come here.
struct WholeLine {};
inline void safeGetline(::std::istream& stream, ::std::string& line, WholeLine /*tag*/) {
  static_cast<gouraud::TextStream&>(stream).take_line(line);
}

namespace std {
using namespace ::std;

/// Scales digits after the seventh, and exponents. The C library's last bit varies by processor.
inline double pow(double base, int exponent) {
  double power = 1;
  for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2, base *= base) {
    if (bits % 2 != 0) power *= base;
  }
  return exponent < 0 ? 1 / power : power;
}

}  // namespace std
}  // namespace gouraud_tinyobj

#define tinyobj gouraud_tinyobj
#define safeGetline(stream, line) safeGetline(stream, line, WholeLine())
#define peek() rdbuf()->sgetc()  // The same, without a sentry for each line.
// NOLINTEND(readability-identifier-naming)
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

namespace gouraud {
namespace {

using namespace mesh_math;

ObjPiece& piece_at(void* context) { return *static_cast<ObjPiece*>(context); }

void add_position(void* piece, double x, double y, double z, double /*weight*/) {
  piece_at(piece).positions.push_back({x, y, z});
}

void add_color(void* piece, double r, double g, double b, double /*weight*/) {
  piece_at(piece).colors.push_back(narrow({r, g, b}));
}

void add_uv(void* piece, double u, double v, double /*w*/) {
  piece_at(piece).uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
}

/// The renderer normalises in single precision, where an extreme length cannot be squared.
void add_normal(void* piece, double x, double y, double z) {
  const Vec3 normal = {x, y, z};
  const double square = dot(normal, normal);
  piece_at(piece).normals.push_back(narrow(square > 1e-6 && square < 1e6 ? normal : unit(normal)));
}

void add_face(void* piece, tinyobj::index_t* corners, int count) {
  std::array<IndexColumn, 3>& columns = piece_at(piece).columns;
  for (int i = 0; i < count; ++i) {
    columns[kPosition].indices.push_back(corners[i].vertex_index);
    columns[kUv].indices.push_back(corners[i].texcoord_index);
    columns[kNormal].indices.push_back(corners[i].normal_index);
  }
}

void drop_if_redundant(IndexColumn& column, const std::vector<int>& positions) {
  int bits = 0;  // Negative if any index is, and zero if all are.
  for (const int index : column.indices) bits |= index;
  column.same_as_position = bits > 0 && column.indices == positions;
  if (bits == 0 || column.same_as_position) column.indices = std::vector<int>();
}

Color to_color(const double (&rgb)[3]) { return {rgb[0], rgb[1], rgb[2]}; }

TextureMapping to_mapping(const tinyobj::texture_option_t& option) {
  return {.wrap = option.clamp ? Wrap::kClamp : Wrap::kRepeat,
          .uv_scale = {option.scale[0], option.scale[1]},
          .uv_offset = {option.origin_offset[0], option.origin_offset[1]}};
}

}  // namespace

[[gnu::flatten]] void parse_obj(ScreenedObj text, ObjPiece& piece) {
  piece.positions.reserve(piece.counts[kPosition]);
  piece.uvs.reserve(piece.counts[kUv]);
  piece.normals.reserve(piece.counts[kNormal]);
  piece.colors.reserve(piece.colored_vertices.size());
  for (IndexColumn& column : piece.columns) column.indices.reserve(piece.corners);

  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = add_position;
  callbacks.texcoord_cb = add_uv;
  callbacks.normal_cb = add_normal;
  callbacks.index_cb = add_face;
  TextStream geometry(text.geometry);
  tinyobj::LoadObjWithCallback(geometry, callbacks, &piece);

  callbacks.vertex_cb = add_color;
  TextStream colors(text.colors);
  tinyobj::LoadObjWithCallback(colors, callbacks, &piece);

  for (const Slot slot : {kUv, kNormal}) {
    drop_if_redundant(piece.columns[slot], piece.columns[kPosition].indices);
  }
}

std::vector<MtlValues> parse_mtl(std::string text) {
  TextStream stream(text);
  std::map<std::string, int> names;
  std::vector<tinyobj::material_t> materials;
  std::string unused;
  tinyobj::LoadMtl(&names, &materials, &stream, &unused, &unused);

  std::vector<MtlValues> values;
  values.reserve(materials.size());
  for (const tinyobj::material_t& m : materials) {
    values.push_back({to_color(m.ambient),
                      to_color(m.diffuse),
                      to_color(m.specular),
                      to_color(m.emission),
                      m.shininess,
                      m.dissolve,
                      m.illum,
                      {to_mapping(m.diffuse_texopt), to_mapping(m.specular_texopt),
                       to_mapping(m.alpha_texopt)}});
  }
  return values;
}

}  // namespace gouraud
