// Renders a scene file with Mesa's llvmpipe, as the measure of speed and as a second opinion
// on the picture. It reads the part of the scene format that the workloads use, with the `d3d9`
// lighting model, and gives llvmpipe its best case: indexed buffers, shaders specialised to the
// scene, and no read-back inside the timed frame.
//
//   llvmpipe_peer SCENE.toml OUT.png [FRAMES]     prints one line of JSON
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <tiny_obj_loader.h>
#include <toml++/toml.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace fs = std::filesystem;
using Eigen::Matrix3f, Eigen::Matrix4f, Eigen::Vector3f;
using Node = toml::node_view<const toml::node>;
using Clock = std::chrono::steady_clock;

namespace {

constexpr float kDegree = 3.14159265358979f / 180;
constexpr float kOrbitPerFrame = 0.5f * kDegree;

struct Vertex {
  float position[3], normal[3], uv[2];
};
struct Mesh {
  GLuint vertex_array;
  GLsizei index_count;
  GLenum mode;
};
struct Draw {
  Mesh mesh;
  GLuint program, diffuse_texture, specular_texture, stage_texture;
  Matrix4f world;
  bool cull, blend, adds;
  float point_size;
};

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

Vector3f vec3(Node node, const Vector3f& fallback) {
  if (node.is_number()) return Vector3f::Constant(node.value_or(0.f));
  if (!node.is_array()) return fallback;
  return {node[0].value_or(0.f), node[1].value_or(0.f), node[2].value_or(0.f)};
}

std::string glsl(float value) {
  char text[32];
  std::snprintf(text, sizeof text, "(%.9e)", value);
  return text;
}
std::string glsl(const Vector3f& v) {
  return "vec3(" + glsl(v.x()) + "," + glsl(v.y()) + "," + glsl(v.z()) + ")";
}

void open_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                               3,
                               EGL_CONTEXT_MINOR_VERSION,
                               3,
                               EGL_CONTEXT_OPENGL_NO_ERROR_KHR,
                               EGL_TRUE,
                               EGL_NONE};
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API) ||
      !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes)) ||
      !glGetString(GL_RENDERER))
    throw std::runtime_error("no surfaceless EGL context");
}

GLuint make_target(int width, int height, int samples) {
  GLuint framebuffer, buffers[2];
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glGenRenderbuffers(2, buffers);
  const GLenum formats[] = {GL_RGBA8, GL_DEPTH_COMPONENT32F};
  const GLenum slots[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
  for (int i = 0; i < 2; ++i) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, formats[i], width,
                                     height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, slots[i], GL_RENDERBUFFER, buffers[i]);
  }
  return framebuffer;
}

Mesh load_mesh(const fs::path& path) {
  tinyobj::ObjReader reader;
  if (!reader.ParseFromFile(path)) throw std::runtime_error(reader.Error());
  const tinyobj::attrib_t& source = reader.GetAttrib();

  struct Variant {
    int normal, uv, next;
  };
  std::vector<int> first_variant(source.vertices.size() / 3, -1);
  std::vector<Variant> variants;
  std::vector<Vertex> vertices;
  std::vector<GLuint> indices;
  for (const auto& shape : reader.GetShapes())
    for (const auto& [p, n, t] : shape.mesh.indices) {
      if (n < 0) throw std::runtime_error(path.string() + " has no normals");
      int found = first_variant[p];
      while (found >= 0 && (variants[found].normal != n || variants[found].uv != t))
        found = variants[found].next;
      if (found < 0) {
        found = int(vertices.size());
        variants.push_back({n, t, first_variant[p]});
        first_variant[p] = found;
        Vertex& vertex = vertices.emplace_back();
        std::copy_n(&source.vertices[3 * p], 3, vertex.position);
        std::copy_n(&source.normals[3 * n], 3, vertex.normal);
        if (t >= 0) std::copy_n(&source.texcoords[2 * t], 2, vertex.uv);
      }
      indices.push_back(found);
    }

  // A point cloud's colours take the place of normals.
  const bool points = indices.empty();
  for (GLuint i = 0; points && i < first_variant.size(); ++i) {
    Vertex& vertex = vertices.emplace_back();
    std::copy_n(&source.vertices[3 * i], 3, vertex.position);
    std::copy_n(&source.colors[3 * i], 3, vertex.normal);
    indices.push_back(i);
  }

  GLuint vertex_array, buffers[2];
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  glGenBuffers(2, buffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBufferData(GL_ARRAY_BUFFER, vertices.size() * sizeof(Vertex), vertices.data(), GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, indices.size() * sizeof(GLuint), indices.data(),
               GL_STATIC_DRAW);
  for (GLuint i = 0; i < 3; ++i) {
    glEnableVertexAttribArray(i);
    glVertexAttribPointer(
        i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, sizeof(Vertex),
        (void*)(size_t{12} * i));  // NOLINT(performance-no-int-to-ptr): OpenGL takes the offset so.
  }
  return {vertex_array, GLsizei(indices.size()), GLenum(points ? GL_POINTS : GL_TRIANGLES)};
}

GLuint load_texture(const fs::path& path, const std::string& filter) {
  int width, height, channels;
  stbi_set_flip_vertically_on_load(1);
  stbi_uc* texels = stbi_load(path.c_str(), &width, &height, &channels, 4);
  if (!texels) throw std::runtime_error("cannot read " + path.string());
  GLuint texture;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  stbi_image_free(texels);
  const GLint magnify = filter == "nearest" ? GL_NEAREST : GL_LINEAR;
  const bool mipmapped = filter == "trilinear" || filter == "anisotropic";
  if (mipmapped) glGenerateMipmap(GL_TEXTURE_2D);
  if (filter == "anisotropic") glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 16);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                  mipmapped ? GL_LINEAR_MIPMAP_LINEAR : magnify);
  return texture;
}

// The lighting equation with this scene's lights and this material folded in as constants.
std::string lighting_function(Node scene, Node material) {
  const Vector3f zero = Vector3f::Zero(), one = Vector3f::Ones();
  const Vector3f diffuse = vec3(material["diffuse"], one),
                 ambient = vec3(material["ambient"], diffuse);
  if (!material["lit"].value_or(true)) {
    return "void light(vec3 P, vec3 N, out vec3 D, out vec3 S) { S = vec3(0); D = " +
           glsl(diffuse) + "; }\n";
  }
  const Vector3f specular = vec3(material["specular"], zero);
  const Vector3f unlit = vec3(scene["lighting"]["ambient"], zero).cwiseProduct(ambient) +
                         vec3(material["emissive"], zero);
  std::string code =
      "uniform vec3 eye;\nvoid light(vec3 P, vec3 N, out vec3 D, out vec3 S) {\n"
      "vec3 V = normalize(eye - P), L; float a, d, nl; S = vec3(0); D = " +
      glsl(unlit) + ";\n";
  for (size_t i = 0; scene["light"][i]; ++i) {
    const Node light = scene["light"][i];
    const std::string type = light["type"].value_or("");
    const Vector3f back = -vec3(light["direction"], -Vector3f::UnitZ()).normalized();
    if (type == "directional") {
      code += "a = 1.0; L = " + glsl(back) + ";\n";
    } else {
      code += "L = " + glsl(vec3(light["position"], zero)) +
              " - P; d = length(L); L /= d;\n"
              "a = 1.0 / dot(" +
              glsl(vec3(light["attenuation"], Vector3f::UnitX())) + ", vec3(1, d, d * d));\n";
      if (light["range"]) code += "a *= float(d <= " + glsl(light["range"].value_or(0.f)) + ");\n";
    }
    if (type == "spot") {
      const float inner = std::cos(light["inner_angle"].value_or(0.f) * kDegree / 2);
      const float outer = std::cos(light["outer_angle"].value_or(0.f) * kDegree / 2);
      code += "a *= pow(clamp((dot(L, " + glsl(back) + ") - " + glsl(outer) + ") * " +
              glsl(1 / (inner - outer)) + ", 0.0, 1.0), " + glsl(light["falloff"].value_or(1.f)) +
              ");\n";
    }
    const Vector3f light_diffuse = vec3(light["diffuse"], one);
    code += "nl = dot(N, L); D += a * (max(nl, 0.0) * " +
            glsl(light_diffuse.cwiseProduct(diffuse)) + " + " +
            glsl(vec3(light["ambient"], zero).cwiseProduct(ambient)) + ");\n";
    if (!specular.isZero())
      code += "S += a * float(nl > 0.0) * pow(max(dot(N, normalize(L + V)), 0.0), " +
              glsl(material["power"].value_or(32.f)) + ") * " +
              glsl(vec3(light["specular"], light_diffuse).cwiseProduct(specular)) + ";\n";
  }
  return code + "D = clamp(D, 0.0, 1.0); S = clamp(S, 0.0, 1.0); }\n";
}

GLuint make_program(Node scene, Node material, bool points) {
  const bool per_pixel = scene["lighting"]["shading"] == "phong";
  const std::string light = lighting_function(scene, material);
  const std::string vertex =
      "#version 330 core\nlayout(location=0) in vec3 p; layout(location=1) in vec3 n; "
      "layout(location=2) in vec2 t;\n"
      "uniform mat4 world, clip; uniform mat3 normal; out vec3 A, B; out vec2 T;\n" +
      light +
      "void main() { gl_Position = clip * vec4(p, 1); T = t;\n"
      "vec3 P = (world * vec4(p, 1)).xyz, N = normalize(normal * n);\n" +
      (points      ? "A = n; B = vec3(0); }"
       : per_pixel ? "A = P; B = N; }"
                   : "light(P, N, A, B); }");
  const std::string fragment =
      "#version 330 core\nin vec3 A, B; in vec2 T; out vec4 color; uniform sampler2D diffuse, "
      "specular, stage;\n" +
      light + "void main() { vec3 D = A, S = B;\n" +
      (per_pixel ? "light(A, normalize(B), D, S);\n" : "") +
      (material["diffuse_texture"] ? "vec4 t = texture(diffuse, T); D *= t.rgb;\n" : "") +
      (material["alpha"] == "cutout" ? "if (t.a < 0.5) discard;\n" : "") +
      (material["stage"]
           ? "D = min(2.0 * D * texture(stage, T * " +
                 glsl(material["stage"][0]["uv_scale"][0].value_or(1.f)) + ").rgb, 1.0);\n"
           : "") +
      (material["specular_texture"] ? "S *= texture(specular, T).rgb;\n" : "") +
      "color = vec4(D + S, " + glsl(material["opacity"].value_or(1.f)) + "); }";
  const GLuint program = glCreateProgram();
  for (const auto& [kind, text] :
       {std::pair{GL_VERTEX_SHADER, vertex.c_str()}, {GL_FRAGMENT_SHADER, fragment.c_str()}}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) throw std::runtime_error("shaders do not link");
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "specular"), 1);
  glUniform1i(glGetUniformLocation(program, "stage"), 2);
  return program;
}

Matrix4f world_matrix(Node object) {
  const Vector3f angles = vec3(object["rotate"], Vector3f::Zero()) * kDegree;
  const Eigen::Affine3f world = Eigen::Translation3f(vec3(object["translate"], Vector3f::Zero())) *
                                Eigen::AngleAxisf(angles.z(), Vector3f::UnitZ()) *
                                Eigen::AngleAxisf(angles.y(), Vector3f::UnitY()) *
                                Eigen::AngleAxisf(angles.x(), Vector3f::UnitX()) *
                                Eigen::Scaling(vec3(object["scale"], Vector3f::Ones()));
  return world.matrix();
}

std::vector<Draw> load_draws(Node scene, const fs::path& folder) {
  std::map<std::string, Mesh> meshes;
  std::map<std::string, GLuint> programs, textures;
  std::vector<Draw> draws;
  for (size_t i = 0; scene["object"][i]; ++i) {
    const Node object = scene["object"][i];
    const std::string mesh = object["mesh"].value_or(""), name = object["material"].value_or("");
    const Node material = scene["material"][name];
    const auto texture = [&](Node table, const char* key) -> GLuint {
      const std::string file = table[key].value_or(""),
                        filter = table["filter"].value_or("trilinear");
      if (file.empty()) return 0;
      GLuint& id = textures[file + filter];
      return id ? id : id = load_texture(folder / file, filter);
    };
    if (!meshes.count(mesh)) meshes[mesh] = load_mesh(folder / mesh);
    if (!programs.count(name))
      programs[name] = make_program(scene, material, meshes[mesh].mode == GL_POINTS);
    const bool adds = material["blend"] == "add";
    draws.push_back({meshes[mesh], programs[name], texture(material, "diffuse_texture"),
                     texture(material, "specular_texture"),
                     texture(material["stage"][0], "texture"), world_matrix(object),
                     object["cull"] == "back", adds || material["opacity"].value_or(1.f) < 1, adds,
                     object["point_size"].value_or(1.f)});
  }
  return draws;
}

// Upside down, so that the rows come out top first and GL's fill rule is the top-left rule.
Matrix4f view_projection(Node camera, const Vector3f& eye, float aspect) {
  const Vector3f back = (eye - vec3(camera["target"], Vector3f::Zero())).normalized();
  const Vector3f right = vec3(camera["up"], Vector3f::UnitY()).cross(back).normalized();
  Matrix4f view = Matrix4f::Identity();
  view.topLeftCorner<3, 3>() << right.transpose(), back.cross(right).transpose(), back.transpose();
  view.topRightCorner<3, 1>() = -view.topLeftCorner<3, 3>() * eye;
  const float focal = 1 / std::tan(camera["fov"].value_or(45.f) * kDegree / 2);
  const float n = camera["near"].value_or(0.1f), f = camera["far"].value_or(100.f);
  Matrix4f projection;
  projection << focal / aspect, 0, 0, 0, 0, -focal, 0, 0, 0, 0, (f + n) / (n - f),
      2 * f * n / (n - f), 0, 0, -1, 0;
  return projection * view;
}

void draw_all(const std::vector<Draw>& draws, const Matrix4f& camera, const Vector3f& eye) {
  glDepthMask(GL_TRUE);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const Draw& draw : draws) {
    const Matrix4f clip = camera * draw.world;
    const Matrix3f normal = draw.world.topLeftCorner<3, 3>().inverse().transpose();
    glUseProgram(draw.program);
    glUniformMatrix4fv(glGetUniformLocation(draw.program, "world"), 1, GL_FALSE, draw.world.data());
    glUniformMatrix4fv(glGetUniformLocation(draw.program, "clip"), 1, GL_FALSE, clip.data());
    glUniformMatrix3fv(glGetUniformLocation(draw.program, "normal"), 1, GL_FALSE, normal.data());
    glUniform3fv(glGetUniformLocation(draw.program, "eye"), 1, eye.data());
    glActiveTexture(GL_TEXTURE2);
    glBindTexture(GL_TEXTURE_2D, draw.stage_texture);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, draw.specular_texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, draw.diffuse_texture);
    (draw.cull ? glEnable : glDisable)(GL_CULL_FACE);
    (draw.blend ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, draw.adds ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(!draw.blend);
    glPointSize(draw.point_size);
    glBindVertexArray(draw.mesh.vertex_array);
    glDrawElements(draw.mesh.mode, draw.mesh.index_count, GL_UNSIGNED_INT, nullptr);
  }
}

void run(const fs::path& scene_path, const char* output, int frames) {
  const toml::table table = toml::parse_file(scene_path.string());
  const Node scene{static_cast<const toml::node&>(table)};
  const int width = scene["image"]["width"].value_or(800),
            height = scene["image"]["height"].value_or(600);
  const int samples = scene["image"]["samples"].value_or(1);

  auto start = Clock::now();
  open_context();
  const double context_ms = ms_since(start);
  start = Clock::now();
  const std::vector<Draw> draws = load_draws(scene, scene_path.parent_path());
  const double load_ms = ms_since(start);

  const GLuint picture = make_target(width, height, 1);
  const GLuint target = samples > 1 ? make_target(width, height, samples) : picture;
  const Vector3f background = vec3(scene["image"]["background"], Vector3f::Zero());
  glViewport(0, 0, width, height);
  glClearColor(background.x(), background.y(), background.z(), 1);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glFrontFace(GL_CW);

  // The orbit ends on the scene's own camera, so the last frame is the one to keep.
  const Node camera = scene["camera"];
  const Vector3f centre = vec3(camera["target"], Vector3f::Zero()),
                 up = vec3(camera["up"], Vector3f::UnitY());
  std::vector<double> times;
  for (int frame = frames - 1; frame >= 0; --frame) {
    const Vector3f eye = centre + Eigen::AngleAxisf(frame * kOrbitPerFrame, up.normalized()) *
                                      (vec3(camera["position"], Vector3f::UnitZ()) - centre);
    start = Clock::now();
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    draw_all(draws, view_projection(camera, eye, float(width) / height), eye);
    if (target != picture) {
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture);
      glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
    times.push_back(ms_since(start));
  }
  std::sort(times.begin(), times.end());

  start = Clock::now();
  std::vector<unsigned char> pixels(size_t{3} * width * height);
  glBindFramebuffer(GL_FRAMEBUFFER, picture);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  if (!stbi_write_png(output, width, height, 3, pixels.data(), 0))
    throw std::runtime_error("cannot write the picture");
  std::printf(
      R"({"renderer": "%s, %s", "context_ms": %.2f, "load_ms": %.2f, "frame_ms": %.3f, "encode_ms": %.2f})"
      "\n",
      glGetString(GL_RENDERER), glGetString(GL_VERSION), context_ms, load_ms,
      times[times.size() / 2], ms_since(start));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: llvmpipe_peer SCENE.toml OUT.png [FRAMES]");
  run(argv[1], argv[2], argc > 3 ? std::max(1, std::stoi(argv[3])) : 1);
} catch (const std::exception& error) {
  std::fprintf(stderr, "llvmpipe_peer: %s\n", error.what());
  return 2;
}
