#include "tools/explain/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <locale>
#include <sstream>

#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

struct Notation {
  const char* sign;
  int precedence;  ///< The higher binds tighter.
};

constexpr int kAtom = 4;

/// In the order of Operation.
constexpr Notation kNotations[] = {{"", kAtom},       {"+", 1},          {"-", 1},
                                   {"x", 2},          {"/", 2},          {"^", 3},
                                   {"clamp(", kAtom}, {"round(", kAtom}, {"exp(", kAtom}};

double apply(Operation operation, double a, double b) {
  switch (operation) {
    case Operation::kAdd: return a + b;
    case Operation::kSubtract: return a - b;
    case Operation::kMultiply: return a * b;
    case Operation::kDivide: return a / b;
    case Operation::kPower: return std::pow(a, b);
    case Operation::kClamp: return std::clamp(a, 0., 1.);
    case Operation::kRound: return std::round(a);
    case Operation::kExp: return std::exp(a);
    case Operation::kNone: break;
  }
  return a;
}

Color as_written(const Term& term, int precision) {
  const std::vector<std::string> digits = term.digits(precision);
  assert(digits.size() == 1 || digits.size() == 3);
  Color value{};
  for (std::size_t i = 0; i < 3; ++i) {
    std::istringstream text(digits[i % digits.size()]);
    text.imbue(std::locale::classic());
    text >> value[i];
  }
  return value;
}

/// What 1 in the last digit of `number(value, precision)` is worth.
double last_digit(double value, int precision) {
  const double size = std::abs(value);
  const double unit = std::pow(10, (size < 1 ? 0 : std::floor(std::log10(size)) + 1) - precision);
  return size < 1e9 ? std::min(unit, 1.) : unit;
}

bool agrees(const Term& result, int precision, const Color& calculated) {
  const Color written = as_written(result, precision);
  for (int i = 0; i < 3; ++i) {
    const double slack =
        result.kind == Term::Kind::kBytes ? 0 : 0.999 * last_digit(written[i], precision);
    if (!(std::abs(calculated[i] - written[i]) <= slack)) return false;
  }
  return true;
}

}  // namespace

std::vector<std::string> Term::digits(int precision) const {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const double value : values) {
    texts.push_back(kind == Kind::kGiven ? fmt::format("{:.{}g}", value, std::max(precision, 6))
                                         : number(value, precision));
  }
  const bool is_color = kind == Kind::kColor || kind == Kind::kBytes;
  if (is_color && texts[0] == texts[1] && texts[0] == texts[2]) texts.resize(1);
  return texts;
}

Expression::Expression(Operation operation, std::vector<Expression> operands)
    : operation_(operation), operands_(std::move(operands)) {
  assert(!operands_.front().empty() && !operands_.back().empty());
}

Color Expression::value(int precision) const {
  if (operation_ == Operation::kNone) return as_written(term_, precision);
  const Color a = operands_[0].value(precision);
  const Color b = operands_.size() > 1 ? operands_[1].value(precision) : Color{};
  return {apply(operation_, a[0], b[0]), apply(operation_, a[1], b[1]),
          apply(operation_, a[2], b[2])};
}

std::vector<Token> Expression::tokens() const {
  std::vector<Token> tokens;
  if (!empty()) append_tokens(0, tokens);
  return tokens;
}

void Expression::append_tokens(int least_precedence, std::vector<Token>& tokens) const {
  const auto [sign, precedence] = kNotations[static_cast<int>(operation_)];
  if (precedence < least_precedence) tokens.push_back({.sign = "("});
  if (operands_.empty()) {
    tokens.push_back({.term = &term_});
  } else if (operands_.size() == 1) {
    tokens.push_back({.sign = sign});
    operands_[0].append_tokens(0, tokens);
    tokens.push_back({.sign = ")"});
  } else {
    operands_[0].append_tokens(precedence, tokens);
    tokens.push_back({.sign = sign});
    operands_[1].append_tokens(precedence + 1, tokens);
  }
  if (precedence < least_precedence) tokens.push_back({.sign = ")"});
}

Expression operator+(const Expression& a, const Expression& b) {
  return a.empty() ? b : b.empty() ? a : Expression(Operation::kAdd, {a, b});
}

Expression operator*(const Expression& a, const Expression& b) {
  return a.empty() ? b : b.empty() ? a : Expression(Operation::kMultiply, {a, b});
}

Expression operator-(const Expression& a, const Expression& b) {
  return {Operation::kSubtract, {a, b}};
}

Expression operator/(const Expression& a, const Expression& b) {
  return {Operation::kDivide, {a, b}};
}

Expression raised(const Expression& base, const Term& exponent) {
  return {Operation::kPower, {base, exponent}};
}

Expression clamped(const Expression& a) { return {Operation::kClamp, {a}}; }
Expression rounded(const Expression& a) { return {Operation::kRound, {a}}; }
Expression exponential(const Expression& a) { return {Operation::kExp, {a}}; }

Equation::Equation(Term result_term, Expression formula)
    : result(std::move(result_term)), expression(std::move(formula)) {
  for (const int digits : {kUsualPrecision, kUsualPrecision - 1}) {
    result_precision = digits;
    for (precision = kUsualPrecision; precision <= kFullPrecision; ++precision) {
      if (expression.empty() || agrees(result, digits, expression.value(precision))) return;
    }
  }
  precision = kUsualPrecision + 2;
  exact = false;
}

}  // namespace gouraud::teaching
