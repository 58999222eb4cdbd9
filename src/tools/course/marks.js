// What the marking page adds to the report page: the class's most common mistakes, each student's
// feedback at the top of their card, and a page of that card alone to hand to them.
import { find, make, SUITE } from "../golden/report/dom.js";

/**
 * @typedef {object} Feedback
 * @property {string | null} stage
 * @property {{joint: string, text: string}[]} causes
 * @property {string[]} notes
 *
 * @typedef {import("../golden/report/dom.js").View & {feedback?: Feedback}} Submission
 */

/** @type {typeof SUITE & {warnings: string[], mistakes: {description: string, submissions: number[]}[]}} */
const MARKS = Object(SUITE);
const isOneStudent = MARKS.scenes.length === 1;

/** The page as it was written, but for its data. The report's own script has not run yet. */
const blankPage = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
find(blankPage, "#data").textContent = "";

/** @param {Submission} submission */
function saveFeedback(submission) {
  const own = {
    ...MARKS,
    verdict: `Feedback for ${submission.label}`,
    passed: submission.outcome === "passed",
    warnings: [],
    mistakes: [],
    scenes: [submission],
  };
  const page = /** @type {HTMLElement} */ (blankPage.cloneNode(true));
  find(page, "#data").textContent = JSON.stringify(own).replaceAll("<", "\\u003c");
  const href = URL.createObjectURL(new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" }));
  make("a", { href, download: `${submission.label}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Feedback} feedback */
const feedbackBox = ({ stage, causes, notes }) =>
  make(
    "div",
    { className: "feedback" },
    ...causes.map(({ joint, text }) => make("p", { className: "cause" }, make("b", {}, `${joint} `), text)),
    ...(stage ? [make("p", {}, make("b", {}, "First wrong stage: "), stage)] : []),
    ...notes.map((note) => make("p", {}, note)),
  );

/** @param {HTMLElement} card @param {Submission} submission */
function addToCard(card, submission) {
  const { feedback, pictures, comparison } = submission;
  if (feedback) {
    find(card, ".summary").before(feedbackBox(feedback));
    find(card, ".summary").textContent = Object(comparison).summary;
  }
  find(card, ".stage").after(find(card, ".legend"));
  if (pictures.actual && !pictures.actual.crop) card.querySelector(".picture")?.remove();
  if (isOneStudent) return;
  const save = make("button", { type: "button", className: "save" }, "Save this student's feedback");
  save.onclick = () => saveFeedback(submission);
  find(card, "h3").after(save);
}

/** @param {number} index */
function studentButton(index) {
  const button = make("button", { type: "button" }, MARKS.scenes[index].label);
  button.onclick = () => {
    /** @type {HTMLElement} */ (document.querySelectorAll("nav .row")[index]).click();
    find(document, "main").scrollIntoView();
  };
  return button;
}

function showMistakes() {
  const items = MARKS.mistakes.map(({ description, submissions }) => {
    const title = make("summary", {}, make("b", {}, `${submissions.length}`), description);
    return make("details", {}, title, make("p", {}, ...submissions.map(studentButton)));
  });
  const list = make("div", {}, ...items);
  const title = make("summary", {}, "The most common mistakes");
  find(document, "header").append(make("details", { className: "mistakes", open: true }, title, list));
}

document.body.classList.toggle("one-student", isOneStudent);
find(document, "header").append(...MARKS.warnings.map((text) => make("p", { className: "warning" }, text)));
if (!isOneStudent && MARKS.mistakes.length > 0) showMistakes();
addEventListener("cardshown", (event) => addToCard(Object(event.target), Object(event).detail));
// On a phone the card is below the list.
find(document, "nav").addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && Object(target).closest(".row")) find(document, "main").scrollIntoView();
});
