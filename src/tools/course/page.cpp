// Marks as one page with no script. It is built as a tree, so a name can only ever be text.
#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "gouraud/marking.h"
#include "tools/golden/page_data.h"
#include "tools/golden/seal.h"

namespace gouraud {
namespace {

constexpr std::size_t kImageBudget = 48'000'000;

constexpr const char* kStyle = R"(
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: 0.3rem 1rem 0.3rem 0; border-bottom: 1px solid #8884 }
td, h2 { overflow-wrap: anywhere }
.passed, .different, .missing, .unreadable { font-weight: 600; white-space: nowrap; color: #d33 }
.passed { color: #292 }
.images { display: flex; gap: 1rem }
figure { flex: 0 1 20rem; margin: 0 }
img { width: 100%; image-rendering: pixelated; background: #8884 }
pre { white-space: pre-wrap; font-size: 0.85rem }
)";

using Node = pugi::xml_node;

Node add(Node parent, const char* tag, const std::string& text = "",
         std::initializer_list<std::pair<const char*, std::string>> attributes = {}) {
  Node node = parent.append_child(tag);
  for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
  if (!text.empty()) node.text() = text.c_str();
  return node;
}

/// Adds images until the page has had its share of them.
class Gallery {
 public:
  void add_figure(Node parent, const char* caption, const Image& image) {
    const Node figure = add(parent, "figure");
    const std::string url = golden::data_url(image);
    spent_ += url.size();
    add(figure, "img", "", {{"src", url}, {"alt", caption}});
    add(figure, "figcaption", caption);
  }

  void add_comparison(Node parent, const Image& reference, const std::filesystem::path& file,
                      const Tolerance& tolerance) {
    try {
      if (spent_ > kImageBudget) throw Error({"the page is full"});
      const Image image = load_image(file);
      const Node row = add(parent, "div", "", {{"class", "images"}});
      add_figure(row, "Reference", reference);
      add_figure(row, "Submission", image);
      add_figure(row, "Differences", diff_image(reference, image, tolerance));
    } catch (const Error& error) {
      add(parent, "p", "The images are left out: " + printable(error.diagnostic().message));
    }
  }

 private:
  std::size_t spent_ = 0;
};

void add_table(Node body, const Marks& marks) {
  const Node table = add(body, "table");
  const Node titles = add(table, "tr");
  for (const char* title : {"Submission", "Verdict", "Details"}) add(titles, "th", title);
  for (std::size_t i = 0; i < marks.submissions.size(); ++i) {
    const Submission& submission = marks.submissions[i];
    const Node row = add(table, "tr");
    const std::string name = printable(submission.name);
    if (submission.verdict == Verdict::kDifferent) {
      add(add(row, "td"), "a", name, {{"href", fmt::format("#s{}", i)}});
    } else {
      add(row, "td", name);
    }
    const std::string verdict = verdict_name(submission.verdict);
    add(row, "td", verdict, {{"class", verdict}});
    add(row, "td", submission.summary());
  }
}

}  // namespace

std::string to_html(const Marks& marks) {
  pugi::xml_document document;
  document.append_child(pugi::node_doctype).set_value("html");
  document.append_child(pugi::node_comment).set_value(golden::kBlankSeal);
  const Node html = add(document, "html", "", {{"lang", "en"}});
  const Node head = add(html, "head");
  add(head, "meta", "", {{"charset", "utf-8"}});
  add(head, "meta", "", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
  add(head, "meta", "",
      {{"http-equiv", "Content-Security-Policy"},
       {"content", "default-src 'none'; img-src data:; style-src 'unsafe-inline'"}});
  add(head, "title", "Marks");
  add(head, "style", kStyle);

  const Node body = add(html, "body");
  add(body, "h1", marks.summary());
  add(body, "p",
      fmt::format("The reference is {}. A submission passes if at most {} pixels are off by more "
                  "than {} levels.",
                  printable(marks.reference.string()), marks.tolerance.max_pixels,
                  marks.tolerance.max_delta));
  add_table(body, marks);

  const Image reference = load_image(marks.reference);
  Gallery gallery;
  for (std::size_t i = 0; i < marks.submissions.size(); ++i) {
    const Submission& submission = marks.submissions[i];
    if (submission.verdict != Verdict::kDifferent || !submission.findings) continue;
    add(body, "h2", printable(submission.name), {{"id", fmt::format("s{}", i)}});
    gallery.add_comparison(body, reference, submission.file, marks.tolerance);
    add(body, "pre", submission.findings->text());
  }

  std::ostringstream page;
  document.save(page, "", pugi::format_no_declaration | pugi::format_indent);
  return golden::seal(page.str());
}

}  // namespace gouraud
