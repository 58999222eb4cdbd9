// Marks in words, as JSON, as CSV and as a page.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/json_text.h"
#include "base/strings.h"
#include "gouraud/marking.h"
#include "tools/golden/digest.h"
#include "tools/golden/page.h"

namespace gouraud {
namespace embedded {
extern const std::string_view marks_css, marks_js, report_dom_js;
}  // namespace embedded

namespace {

constexpr std::array kVerdicts = {Verdict::kPassed, Verdict::kDifferent, Verdict::kMissing,
                                  Verdict::kUnreadable};

/// One field of each cause. Capitals stand out from the causes' own words: "a OR b AND c".
std::string list_causes(const Diagnosis& diagnosis, std::string Cause::*field) {
  std::string list;
  for (std::size_t i = 0; i < diagnosis.causes.size(); ++i) {
    const Cause& cause = diagnosis.causes[i];
    if (i > 0) {
      const Cause& last = diagnosis.causes[i - 1];
      if (last.group == cause.group && last.*field == cause.*field) continue;  // Forms of one id.
      list += last.group == cause.group ? " OR " : " AND ";
    }
    list += cause.*field;
  }
  return list;
}

const Diagnosis* diagnosis_of(const Submission& submission) {
  const bool has_one = submission.findings && submission.findings->diagnosis;
  return has_one ? &*submission.findings->diagnosis : nullptr;
}

/// The first cause of each group. Without one, what is known instead.
std::vector<Cause> leading_causes(const Submission& submission) {
  if (submission.verdict != Verdict::kDifferent || !submission.findings) return {};
  const Comparison& comparison = submission.findings->comparison;
  if (comparison.expected_size != comparison.actual_size)
    return {{"size", "the image has the wrong size"}};
  const Diagnosis* diagnosis = diagnosis_of(submission);
  if (diagnosis == nullptr || !diagnosis->stage) return {};
  std::vector<Cause> causes;
  for (const Cause& cause : diagnosis->causes) {
    if (causes.empty() || causes.back().group != cause.group) causes.push_back(cause);
  }
  const std::string stage = stage_name(*diagnosis->stage);
  if (causes.empty())
    causes.push_back({stage, "a mistake in " + stage + " that is not a known one"});
  return causes;
}

Json feedback_json(const Diagnosis& diagnosis) {
  Json causes = Json::array();
  for (std::size_t i = 0; i < diagnosis.causes.size(); ++i) {
    const Cause& cause = diagnosis.causes[i];
    const bool is_alternative = i > 0 && diagnosis.causes[i - 1].group == cause.group;
    causes.push_back({{"joint", i == 0           ? "Cause:"
                                : is_alternative ? "Or:"
                                                 : "And:"},
                      {"text", cause.description}});
  }
  return {{"stage", diagnosis.stage ? Json(stage_name(*diagnosis.stage)) : Json()},
          {"causes", causes},
          {"notes", diagnosis.notes}};
}

/// The marking page's own style and script. The text of the module that it imports takes the place
/// of that line.
std::string marking_head() {
  std::string script(embedded::marks_js);
  const std::size_t import = script.find("\nimport ") + 1;
  script.replace(import, script.find('\n', import) - import, embedded::report_dom_js);
  return fmt::format("<style>{}</style><script type=\"module\">{}</script>", embedded::marks_css,
                     script);
}

Json warning_lines(const Marks& marks) {
  Json lines = Json::array();
  for (const Diagnostic& warning : marks.warnings)
    lines.push_back(printable(warning.text("warning")));
  return lines;
}

std::string csv_row(const Submission& submission) {
  std::string figures = ",,";
  if (submission.findings) {
    const Comparison& c = submission.findings->comparison;
    if (c.expected_size == c.actual_size) {
      figures = fmt::format("{},{},{:.4f}", c.differing_pixels, c.worst ? c.worst->delta : 0,
                            c.mean_error);
    }
  }
  const Diagnosis* found = diagnosis_of(submission);
  const Diagnosis diagnosis = found != nullptr ? *found : Diagnosis{};
  std::string feedback = list_causes(diagnosis, &Cause::description);
  if (feedback.empty() && !diagnosis.notes.empty()) feedback = diagnosis.notes.front();
  if (feedback.empty()) feedback = submission.summary();
  return fmt::format(
      "{},{},{},{},{},{},{},{}\n", csv_string(printable(submission.name)),
      csv_string(printable(submission.file.string())), verdict_name(submission.verdict), figures,
      diagnosis.stage ? stage_name(*diagnosis.stage) : "",
      csv_string(list_causes(diagnosis, &Cause::id)), csv_string(feedback), golden::kBlankSeal);
}

}  // namespace

std::string verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::kPassed: return "passed";
    case Verdict::kDifferent: return "different";
    case Verdict::kMissing: return "missing";
    case Verdict::kUnreadable: break;
  }
  return "unreadable";
}

std::string Submission::summary() const {
  if (error) return printable(error->message);
  if (!findings) return "there is no file " + printable(file.string());
  std::string figures = findings->comparison.summary();
  const Diagnosis* diagnosis = diagnosis_of(*this);
  if (diagnosis == nullptr || !diagnosis->stage) return figures;
  std::string line;
  for (const Cause& cause : leading_causes(*this))
    line += (line.empty() ? "" : " AND ") + cause.description;
  return fmt::format("{}. First wrong stage: {}. {}", line, stage_name(*diagnosis->stage), figures);
}

std::vector<SharedMistake> Marks::mistakes() const {
  // One mistake may have several descriptions, as when it has an amount.
  struct Tally {
    std::map<std::string, int> descriptions;
    std::vector<std::size_t> submissions;
  };
  std::map<std::string, Tally> tallies;
  for (std::size_t i = 0; i < submissions.size(); ++i) {
    for (const Cause& cause : leading_causes(submissions[i])) {
      ++tallies[cause.id].descriptions[cause.description];
      tallies[cause.id].submissions.push_back(i);
    }
  }
  std::vector<SharedMistake> shared;
  for (const auto& [id, tally] : tallies) {
    const auto usual =
        std::ranges::max_element(tally.descriptions, {}, [](auto& use) { return use.second; });
    shared.push_back({usual->first + (tally.descriptions.size() > 1 ? " (or the like)" : ""),
                      tally.submissions});
  }
  std::ranges::stable_sort(shared, std::greater(),
                           [](const SharedMistake& m) { return m.submissions.size(); });
  return shared;
}

std::string Marks::summary() const {
  std::string counts;
  for (const Verdict verdict : kVerdicts) {
    if (count(verdict) == 0) continue;
    counts +=
        fmt::format("{} {} {}", counts.empty() ? ":" : ",", count(verdict), verdict_name(verdict));
  }
  return fmt::format("{} submission{}{}", submissions.size(), submissions.size() == 1 ? "" : "s",
                     counts);
}

std::string Marks::text() const {
  std::string text;
  for (const Submission& submission : submissions) {
    text += fmt::format("{:<11}{}: {}\n", verdict_name(submission.verdict),
                        printable(submission.name), submission.summary());
  }
  constexpr std::size_t kListed = 5;
  const std::vector<SharedMistake> shared = mistakes();
  for (std::size_t i = 0; i < std::min(shared.size(), kListed) && shared[i].submissions.size() > 1;
       ++i) {
    text += fmt::format("{}{:>5}  {}\n", i == 0 ? "The most common mistakes:\n" : "",
                        shared[i].submissions.size(), shared[i].description);
  }
  return text + summary();
}

std::string to_json(const Marks& marks) {
  Json counts;
  for (const Verdict verdict : kVerdicts) counts[verdict_name(verdict)] = marks.count(verdict);
  Json submissions = Json::array();
  for (const Submission& submission : marks.submissions) {
    submissions.push_back(
        {{"name", submission.name},
         {"file", submission.file.string()},
         {"verdict", verdict_name(submission.verdict)},
         {"summary", submission.summary()},
         {"comparison",
          submission.findings ? Json::parse(to_json(*submission.findings)) : Json()}});
  }
  Json mistakes = Json::array();
  for (const SharedMistake& mistake : marks.mistakes()) {
    Json names = Json::array();
    for (const std::size_t i : mistake.submissions) names.push_back(marks.submissions[i].name);
    mistakes.push_back({{"description", mistake.description}, {"names", names}});
  }
  const Json json = {{"passed", marks.count(Verdict::kPassed) == marks.submissions.size()},
                     {"summary", marks.summary()},
                     {"reference", marks.reference.string()},
                     {"counts", counts},
                     {"mistakes", mistakes},
                     {"warnings", warning_lines(marks)},
                     {"submissions", submissions}};
  return json_text(json, kIndented) + '\n';
}

std::string to_csv(const Marks& marks) {
  std::string csv =
      "name,file,verdict,differing_pixels,worst_delta,mean_error,stage,causes,feedback,checksum\n";
  for (const Submission& submission : marks.submissions) csv += csv_row(submission);
  const bool is_ascii = std::ranges::all_of(csv, [](unsigned char byte) { return byte < 128; });
  return golden::seal(std::string(is_ascii ? "" : kByteOrderMark) + csv);
}

std::string to_html(const Marks& marks) {
  Json data = {
      {"title", "Marks"},
      {"verdict", marks.submissions.size() == 1
                      ? "Feedback for " + printable(marks.submissions[0].name)
                      : marks.summary()},
      {"passed", marks.count(Verdict::kPassed) == marks.submissions.size()},
      {"summary",
       fmt::format("A submission passes if at most {} pixels are off by more than {} levels.",
                   marks.tolerance.max_pixels, marks.tolerance.max_delta)},
      {"kinds",
       {{"different", "Different"},
        {"unreadable", "Unreadable"},
        {"missing", "Missing"},
        {"passed", "Passed"}}},
      {"only_heading", "Students"},
      {"warnings", warning_lines(marks)},
      {"mistakes", Json::array()},
      {"groups", Json::array()},
      {"scenes", Json::array()}};
  for (const SharedMistake& mistake : marks.mistakes()) {
    data["mistakes"].push_back(
        {{"description", mistake.description}, {"submissions", mistake.submissions}});
  }
  std::vector<golden::Exhibit> exhibits;
  for (const Submission& submission : marks.submissions) {
    const std::string file = printable(submission.file.string());
    Json view = {{"name", std::to_string(exhibits.size())},
                 {"label", printable(submission.name)},
                 {"outcome", verdict_name(submission.verdict)},
                 {"summary", submission.summary()},
                 {"scene", file},
                 {"reference", printable(marks.reference.string())}};
    golden::Exhibit& exhibit = exhibits.emplace_back();
    if (submission.findings) exhibit.thumbnail = submission.file;
    exhibit.keeps_thumbnail = true;
    exhibit.rank = submission.verdict == Verdict::kPassed ? 1 : 0;
    if (submission.verdict == Verdict::kDifferent && submission.findings) {
      const Findings& findings = *submission.findings;
      exhibit.expected = marks.reference;
      exhibit.actual = submission.file;
      exhibit.comparison = findings.comparison;
      const Json figures = Json::parse(to_json(findings));
      view["actual"] = file;
      view["comparison"] = figures;
      view["comparison"]["summary"] = findings.comparison.summary();
      view["objects"] = figures["objects"];
      if (findings.diagnosis) view["feedback"] = feedback_json(*findings.diagnosis);
    }
    data["scenes"].push_back(std::move(view));
  }
  return golden::report_page(std::move(data), exhibits, marking_head());
}

}  // namespace gouraud
