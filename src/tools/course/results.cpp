// Marks in words, as JSON, as CSV and as a page.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "base/strings.h"
#include "gouraud/marking.h"
#include "tools/golden/digest.h"
#include "tools/golden/page.h"

namespace gouraud {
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
  std::string line = findings->comparison.summary();
  if (const Diagnosis* diagnosis = diagnosis_of(*this); diagnosis != nullptr && diagnosis->stage) {
    line += "; " + stage_name(*diagnosis->stage);
    if (!diagnosis->causes.empty()) line += ": " + list_causes(*diagnosis, &Cause::id);
  }
  return line;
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
  const Json json = {{"passed", marks.count(Verdict::kPassed) == marks.submissions.size()},
                     {"summary", marks.summary()},
                     {"reference", marks.reference.string()},
                     {"counts", counts},
                     {"submissions", submissions}};
  return json_text(json, kIndented) + '\n';
}

std::string to_csv(const Marks& marks) {
  std::string csv =
      "name,file,verdict,differing_pixels,worst_delta,mean_error,stage,causes,feedback,checksum\n";
  for (const Submission& submission : marks.submissions) csv += csv_row(submission);
  return golden::seal(csv);
}

std::string to_html(const Marks& marks) {
  Json data = {
      {"title", "Marks"},
      {"verdict", marks.summary()},
      {"passed", marks.count(Verdict::kPassed) == marks.submissions.size()},
      {"summary",
       fmt::format("A submission passes if at most {} pixels are off by more than {} levels.",
                   marks.tolerance.max_pixels, marks.tolerance.max_delta)},
      {"kinds",
       {{"different", "Different"},
        {"unreadable", "Unreadable"},
        {"missing", "Missing"},
        {"passed", "Passed"}}},
      {"groups", Json::array()},
      {"scenes", Json::array()}};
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
    if (submission.verdict == Verdict::kPassed) exhibit = {.thumbnail = submission.file, .rank = 1};
    if (submission.verdict == Verdict::kDifferent && submission.findings) {
      const Findings& findings = *submission.findings;
      exhibit = {.expected = marks.reference,
                 .actual = submission.file,
                 .comparison = findings.comparison};
      const Json figures = Json::parse(to_json(findings));
      view["actual"] = file;
      view["comparison"] = figures;
      view["objects"] = figures["objects"];
      if (findings.diagnosis) view["diagnosis"] = findings.diagnosis->text();
    }
    data["scenes"].push_back(std::move(view));
  }
  return golden::report_page(std::move(data), exhibits);
}

}  // namespace gouraud
