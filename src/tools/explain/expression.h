// Arithmetic that can be written out, and checked from the digits that are written.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "gouraud/vector.h"

namespace gouraud::teaching {

/// A value under its symbol. In "M_d", what follows the underscore is a subscript.
struct Term {
  enum class Kind {
    kComputed,  ///< One number or a vector.
    kGiven,     ///< A number from the scene, which is written in full however small it is.
    kColor,     ///< With 1 as full. A grey is written as one number.
    kBytes,     ///< The same with 255 as full.
  };

  std::string symbol;
  std::vector<double> values;
  Kind kind = Kind::kComputed;

  /// Each value, rounded as `number` does.
  std::vector<std::string> digits(int precision) const;
};

inline Term scalar(std::string symbol, double value) { return {std::move(symbol), {value}}; }
inline Term given(std::string symbol, double value) {
  return {std::move(symbol), {value}, Term::Kind::kGiven};
}
inline Term constant(double value) { return given("", value); }

template <std::size_t N>
Term vector(std::string symbol, const std::array<double, N>& value) {
  return {std::move(symbol), {value.begin(), value.end()}};
}

inline Term rgb(std::string symbol, const Color& value, Term::Kind kind = Term::Kind::kColor) {
  return {std::move(symbol), {value.begin(), value.end()}, kind};
}

enum class Operation { kNone, kAdd, kSubtract, kMultiply, kDivide, kPower, kClamp, kRound, kExp };

/// One piece of a written expression: a term, or else a sign such as "+" or "clamp(".
struct Token {
  const Term* term = nullptr;
  std::string sign{};
};

/// It works on each channel alone, and one number stands for all three.
class Expression {
 public:
  /// Nothing yet: adding to it or multiplying it gives the other operand.
  Expression() = default;
  Expression(Term term) : term_(std::move(term)) {}
  Expression(Operation operation, std::vector<Expression> operands);

  bool empty() const { return operands_.empty() && term_.values.empty(); }

  /// What a calculator gives from the terms as they are written at this precision.
  Color value(int precision) const;

  /// From left to right, with the brackets that are needed. They point into this expression.
  std::vector<Token> tokens() const;

 private:
  void append_tokens(int least_precedence, std::vector<Token>& tokens) const;

  Operation operation_ = Operation::kNone;
  Term term_{};
  std::vector<Expression> operands_{};
};

Expression operator+(const Expression& a, const Expression& b);
Expression operator-(const Expression& a, const Expression& b);
Expression operator*(const Expression& a, const Expression& b);
Expression operator/(const Expression& a, const Expression& b);
Expression raised(const Expression& base, const Term& exponent);
Expression clamped(const Expression& a);  ///< To 0..1.
Expression rounded(const Expression& a);
Expression exponential(const Expression& a);

/// A float has no more digits than this.
inline constexpr int kFullPrecision = 9;

/// A result as the renderer computed it, and the expression that explains it.
struct Equation {
  /// Takes the least precision at which the expression comes to within 1 of the result's last
  /// digit, or for bytes to exactly the result. The result loses a digit where the renderer's
  /// fixed-point arithmetic does not have it.
  Equation(Term result_term, Expression formula);

  Term result;
  Expression expression;
  int result_precision = 0;
  int precision = 0;  ///< Of the expression's terms.
  bool exact = true;  ///< False if no precision is enough.
};

}  // namespace gouraud::teaching
