// A scan of the whole range, then steps that halve. Amounts are factors, so both go by logarithms.
#include "tools/diagnose/fitting.h"

#include <algorithm>
#include <cmath>

namespace gouraud::diagnosis {
namespace {

constexpr int kScanSteps = 20;
constexpr int kHalvings = 10;

/// The sum of the errors. Each is capped, so that a few pixels cannot decide it.
int total_error(const Probes& probes, const Drawing& drawing) {
  int sum = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    sum += std::min(probes.known[i].error(drawing[i].rgba), 64);
  }
  return sum;
}

class Fit {
 public:
  Fit(const Recipe& recipe, const FittedMistake& mistake, const Probes& probes)
      : recipe_(recipe),
        mistake_(mistake),
        probes_(probes),
        coverage_(find_coverage(recipe, probes.pixels)) {}

  Recipe with(double amount) const {
    Recipe changed = recipe_;
    mistake_.apply(changed, amount);
    return changed;
  }

  Drawing draw(double amount) const {
    const bool moves = mistake_.stage == PipelineStage::kGeometry;
    return moves ? probes_.draw(with(amount)) : probes_.draw(with(amount), coverage_);
  }

  void consider(double amount) {
    const int error = total_error(probes_, draw(amount));
    if (error >= least_error_) return;
    least_error_ = error;
    best_ = amount;
  }

  /// Looks within this ratio of the best amount so far.
  void refine(double ratio) {
    for (int i = 0; i < kHalvings; ++i) {
      ratio = std::sqrt(ratio);
      const double middle = best_;
      consider(middle * ratio);
      consider(middle / ratio);
    }
  }

  double best() const { return best_; }

 private:
  const Recipe& recipe_;
  const FittedMistake& mistake_;
  const Probes& probes_;
  Coverage coverage_;
  double best_ = 1;
  int least_error_ = std::numeric_limits<int>::max();
};

}  // namespace

std::optional<Mistake> fit(const Case& problem, const Guess& others, const Probes& probes,
                           const FittedMistake& mistake) {
  const Recipe recipe = problem.recipe(others);
  const double step = std::pow(mistake.most / mistake.least, 1.0 / kScanSteps);
  Fit rough(recipe, mistake, probes);
  for (int i = 0; i <= kScanSteps; ++i) rough.consider(mistake.least * std::pow(step, i));
  rough.refine(step);
  double amount = rough.best();
  const int off = measure(probes, rough.draw(amount)).off;
  if (4 * off >= measure(probes, probes.draw(recipe)).off) return std::nullopt;

  // If an end of the range does as well, the image shows no amount, only that something is gone.
  for (const double end : {mistake.least, mistake.most}) {
    if (measure(probes, rough.draw(end)).off <= off) return std::nullopt;
  }

  // The last digits show only at a few edges, which are among the pixels that are still off.
  const Probes close = problem.choose_probes(colors_of(problem.grid.draw(rough.with(amount))));
  Fit fine(recipe, mistake, close);
  fine.consider(amount);
  fine.refine(1.02);
  amount = fine.best();
  return Mistake{mistake.id, mistake.describe(amount), mistake.stage,
                 [apply = mistake.apply, amount](Recipe& r) { apply(r, amount); }};
}

}  // namespace gouraud::diagnosis
