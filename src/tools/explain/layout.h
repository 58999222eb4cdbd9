// The explanation of a pixel as a tree of sections, notes, facts and equations. It is laid out
// once: `explain` prints it as text, and the viewer's page draws it from JSON.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "gouraud/explain.h"
#include "tools/explain/expression.h"

namespace gouraud::teaching {

struct Block;

struct Section {
  explicit Section(std::string heading = {}, std::string aside = {});

  std::string title;
  std::string detail;         ///< Follows the title, and matters less.
  std::optional<int> vertex;  ///< Which of the fragment's three, if it is about one.
  bool minor = false;         ///< A page may fold it away.
  std::vector<Block> blocks;

  void note(std::string text);
  void facts(std::vector<Term> terms);
  void equation(Term result, Expression expression);
  void add(Section section);
};

/// A string is a note, and a list of terms is a line of facts.
struct Block {
  std::variant<std::string, std::vector<Term>, Equation, Section> content;
};

inline Section::Section(std::string heading, std::string aside)
    : title(std::move(heading)), detail(std::move(aside)) {}

inline void Section::note(std::string text) { blocks.push_back({std::move(text)}); }
inline void Section::facts(std::vector<Term> terms) { blocks.push_back({std::move(terms)}); }
inline void Section::add(Section section) { blocks.push_back({std::move(section)}); }
inline void Section::equation(Term result, Expression expression) {
  blocks.push_back({Equation(std::move(result), std::move(expression))});
}

/// The whole explanation, in the order of the work: vertices, pixel, samples, bytes.
std::vector<Block> lay_out_pixel(const Scene& scene, const PixelWorking& pixel);

// Its parts.

/// The vectors, the brightest lights' terms, the rest in sum, and then D and S. `painted` says
/// that a vertex colour has replaced the material's diffuse colour.
void add_lighting(Section& out, const Scene& scene, const LightingWorking& point, bool painted);

/// From the vertices' D and S to what is left of them in the shadows.
Section shadows_section(const Scene& scene, const FragmentWorking& fragment);

/// From the lights that a pixel of the ground sees to its alpha.
void add_ground(Section& out, const Scene& scene, const FragmentWorking& fragment);

/// From the texels to the colour `symbol`, and to its alpha if any texel's is under 1.
Section texture_section(const std::string& symbol, const std::string& title,
                        const TextureWorking& texture);

/// From the mesh's positions to the weights and the depth at the pixel.
Section projection_section(const PixelWorking& pixel, const FragmentWorking& fragment);

/// From the vertices to one fragment's colour and alpha.
void add_fragment(Section& out, const Scene& scene, const FragmentWorking& fragment);

/// From the fragments to the bytes.
Section samples_section(const Scene& scene, const PixelWorking& pixel);

}  // namespace gouraud::teaching
