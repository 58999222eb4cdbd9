// Every equation of an explanation is worked out again from its digits, as with a calculator.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "explain/wall.h"
#include "gouraud/teaching.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Evaluates text such as "clamp(0.5 x (1, 0.5, 0.25) + 0.9^2)" in one channel.
class Calculator {
 public:
  Calculator(std::string text, int channel) : text_(std::move(text)), channel_(channel) {}

  double value() {
    const double result = sum();
    EXPECT_EQ(at_, text_.size()) << text_;
    return result;
  }

 private:
  bool take(std::string_view sign) {
    if (text_.compare(at_, sign.size(), sign) != 0) return false;
    at_ += sign.size();
    return true;
  }

  double sum() {
    for (double total = product();;) {
      if (take(" + ")) {
        total += product();
      } else if (take(" - ")) {
        total -= product();
      } else {
        return total;
      }
    }
  }

  double product() {
    for (double total = power();;) {
      if (take(" x ")) {
        total *= power();
      } else if (take(" / ")) {
        total /= power();
      } else {
        return total;
      }
    }
  }

  double power() {
    const double base = atom();
    return take("^") ? std::pow(base, atom()) : base;
  }

  double bracket() {
    std::vector<double> channels = {sum()};
    while (take(", ")) channels.push_back(sum());
    EXPECT_TRUE(take(")")) << text_;
    return channels[channel_ % channels.size()];
  }

  double atom() {
    if (take("clamp(")) return std::clamp(bracket(), 0., 1.);
    if (take("round(")) return std::round(bracket());
    if (take("exp(")) return std::exp(bracket());
    if (take("(")) return bracket();
    std::size_t length = 0;
    const double number = std::stod(text_.substr(at_), &length);
    at_ += length;
    return number;
  }

  std::string text_;
  int channel_;
  std::size_t at_ = 0;
};

/// How far the calculator is from the result, in units of the result's last digit. That is its
/// fourth, or its third if no channel shows a fourth.
double misfit(const std::string& expression, const std::string& result) {
  static const std::regex fourth_digit(R"(\.\d{4}|[1-9]\.\d{3})");
  const bool has_four = std::regex_search(result, fourth_digit);
  const double last = has_four || expression.starts_with("round(") ? 1e-4 : 1e-3;
  double worst = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const double shown = Calculator(result, channel).value();
    const double size = std::abs(shown);
    const bool is_absolute = size < 1 || expression.starts_with("round(");
    const double unit = is_absolute ? last : last * std::pow(10, std::floor(std::log10(size)) + 1);
    const double off = std::abs(Calculator(expression, channel).value() - shown) / unit;
    worst = std::isnan(off) ? HUGE_VAL : std::max(worst, off);
  }
  return worst;
}

std::string written(const Json& part) {
  if (part.contains("sign")) {
    const std::string sign = part["sign"];
    if (sign == "\u00D7") return " x ";
    if (sign == "\u2212") return " - ";
    return sign == "+" || sign == "/" ? " " + sign + " " : sign;
  }
  std::string text;
  for (const Json& digits : part["digits"]) {
    text += (text.empty() ? "" : ", ") + digits.get<std::string>();
  }
  return part["digits"].size() > 1 ? "(" + text + ")" : text;
}

struct Tally {
  int exact = 0;
  int approximate = 0;
};

/// `text` is the same explanation as `explain` prints it, on one line.
void check(const Json& blocks, const std::string& text, Tally& tally) {
  for (const Json& block : blocks) {
    if (block.contains("blocks")) check(block["blocks"], text, tally);
    if (!block.contains("parts") || block["parts"].empty()) continue;
    std::string expression;
    for (const Json& part : block["parts"]) expression += written(part);
    const std::string result = written(block["result"]);
    const bool exact = block["relation"] == "=";
    ++(exact ? tally.exact : tally.approximate);

    // Where the renderer's own rounding shows, it is still under half a level.
    std::string line = expression;
    line.append(exact ? " = " : " = about ").append(result);
    const double allowed = exact ? 1 : expression.starts_with("round(") ? 1.001e4 : 1.9;
    EXPECT_LE(misfit(expression, result), allowed) << line;
    if (block["parts"].size() > 1) {
      EXPECT_THAT(text, testing::HasSubstr(line));
    }
  }
}

void check_pixel(const Scene& scene, const PixelWorking& pixel, Tally& tally) {
  std::string text;
  std::istringstream words(pixel_text(scene, pixel));
  for (std::string word; words >> word;) text += word + " ";
  check(Json::parse(pixel_json(scene, pixel))["blocks"], text, tally);
}

TEST(Equations, TheCalculatorNoticesTooFewDigits) {
  EXPECT_GT(misfit("0.999^150", "0.909"), 40);
  EXPECT_GT(misfit("round(255 x (0.5, 0.1, 0.1))", "(128, 26, 25)"), 1);
  EXPECT_LT(misfit("1 / (2 - 3 x (1, 2, 3)^2)", "(-1, -0.1, -0.04)"), 1e-6);
}

TEST(Equations, AHighPowerGetsMoreDigits) {
  const Scene scene = wall({"material.paint.power=150", "light.0.position=[0.29, 0, 4]"});
  EXPECT_THAT(pixel_text(scene, Explainer(scene).pixel(6, 8)),
              testing::ContainsRegex(R"(= 0\.9993[0-9]+\^150 = 0\.906)"));
}

TEST(Equations, HoldInEveryFeatureScene) {
  Tally tally;
  for (const auto& entry : fs::directory_iterator(GOURAUD_SOURCE_DIR "/scenes/features")) {
    if (entry.path().extension() != ".toml") continue;
    const Scene scene = load_scene(entry.path()).scene;
    const Explainer explainer(scene);
    for (int i = 0; i < 6; ++i) {
      const int x = scene.image.width * (2 * i + 3) / 16;
      const int y = scene.image.height * (std::array{3, 5, 2, 6, 4, 5}[i]) / 8;
      SCOPED_TRACE(testing::Message() << entry.path().filename() << " at " << x << "," << y);
      check_pixel(scene, explainer.pixel(x, y), tally);
    }
  }
  EXPECT_GT(tally.exact, 4000);
  EXPECT_LT(tally.approximate, tally.exact / 100);
}

}  // namespace
}  // namespace gouraud
