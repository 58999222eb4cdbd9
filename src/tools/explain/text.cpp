// A layout as plain text.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gouraud/teaching.h"
#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud {
namespace teaching {
namespace {

constexpr std::size_t kLineWidth = 100;

std::string symbol_text(const Term& term) {
  std::string text = term.symbol;
  std::erase(text, '_');
  return text;
}

std::string value_text(const Term& term, int precision = kUsualPrecision) {
  const std::vector<std::string> digits = term.digits(precision);
  return digits.size() == 1 ? digits[0] : fmt::format("({})", fmt::join(digits, ", "));
}

bool has_symbol(const Token& token) { return token.term != nullptr && !token.term->symbol.empty(); }

std::string sign_text(const std::string& sign) {
  return sign == "^" || sign == ")" || sign.ends_with('(') ? sign : " " + sign + " ";
}

/// "att Md Ld N.L"
std::string in_symbols(const std::vector<Token>& tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.term != nullptr) {
      text += has_symbol(token) ? symbol_text(*token.term) : value_text(*token.term);
    } else {
      const bool is_implied =
          token.sign == "x" && (has_symbol(tokens[i + 1]) || tokens[i + 1].sign == "(");
      text += is_implied ? " " : sign_text(token.sign);
    }
  }
  return text;
}

/// "0.5 x (1, 0.5, 0.25) x 1 x 0.8"
std::string in_numbers(const std::vector<Token>& tokens, int precision) {
  std::string text;
  for (const Token& token : tokens) {
    text += token.term != nullptr ? value_text(*token.term, precision) : sign_text(token.sign);
  }
  return text;
}

/// "c = a b = 2 x 3 = 6", without the steps that would say nothing, and broken where it is long.
std::string equation_text(const Equation& equation, const std::string& indent) {
  const std::vector<Token> tokens = equation.expression.tokens();
  std::vector<std::string> steps;
  if (std::any_of(tokens.begin(), tokens.end(), has_symbol)) steps.push_back(in_symbols(tokens));
  if (tokens.size() > 1) steps.push_back(in_numbers(tokens, equation.precision));
  steps.push_back((equation.exact ? "" : "about ") +
                  value_text(equation.result, equation.result_precision));

  std::string text;
  std::string line = indent + symbol_text(equation.result);
  const std::size_t margin = line.size();
  const auto make_room = [&](std::size_t size) {
    if (line.size() == margin || line.size() + size <= kLineWidth) return;
    text += std::exchange(line, std::string(margin, ' ')) + "\n";
  };
  for (const std::string& step : steps) {
    // A step that is too long for any line is broken before a plus sign, and the next one
    // then starts its own line.
    const std::string whole = " = " + step;
    make_room(line.compare(margin, 3, " + ") == 0 ? kLineWidth : whole.size());
    for (std::size_t start = 0, end = 0; start < whole.size(); start = end) {
      end = std::min(whole.find(" + ", start + 1), whole.size());
      make_room(end - start);
      line += whole.substr(start, end - start);
    }
  }
  return text + line + "\n";
}

std::string facts_text(const std::vector<Term>& terms) {
  std::string text;
  for (const Term& term : terms) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : "  ", symbol_text(term), value_text(term));
  }
  return text;
}

std::string blocks_text(const std::vector<Block>& blocks, const std::string& indent) {
  std::string text;
  for (const Block& block : blocks) {
    if (const auto* note = std::get_if<std::string>(&block.content)) {
      text += indent + *note + "\n";
    } else if (const auto* facts = std::get_if<std::vector<Term>>(&block.content)) {
      text += indent + facts_text(*facts) + "\n";
    } else if (const auto* equation = std::get_if<Equation>(&block.content)) {
      text += equation_text(*equation, indent);
    } else {
      const auto& section = std::get<Section>(block.content);
      text += fmt::format("{}{}{}{}\n", indent.empty() ? "\n" : indent, section.title,
                          section.detail.empty() ? "" : ", ", section.detail);
      text += blocks_text(section.blocks, indent + "  ");
    }
  }
  return text;
}

}  // namespace
}  // namespace teaching

std::string pixel_text(const Scene& scene, const PixelWorking& working) {
  using namespace teaching;
  const Rgba& rgba = working.rgba;
  const int channels = scene.image.background_alpha ? 4 : 3;
  return fmt::format("Pixel {},{} is {}\n", working.x, working.y,
                     fmt::join(rgba.begin(), rgba.begin() + channels, " ")) +
         blocks_text(lay_out_pixel(scene, working), "");
}

}  // namespace gouraud
