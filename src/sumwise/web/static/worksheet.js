// A worksheet's rows, the doubtful ones first, and its downloads.

import { element, percent, stepList, typeset } from "./explanation.js";

const REVIEW_ORDER = ["disagrees", "refused", "unsure", "no answer given", "solved", "agrees"];
const DOWNLOADS = { ".xlsx": "Excel", ".csv": "CSV", ".html": "Printable answer key" };

const standing = (row) => (row.marks.length ? REVIEW_ORDER.find((kind) => row.marks.some((mark) => mark.verdict === kind)) : row.status);
const doubtfulFirst = (a, b) =>
  b.has_doubtful_key - a.has_doubtful_key ||
  REVIEW_ORDER.indexOf(standing(a)) - REVIEW_ORDER.indexOf(standing(b)) ||
  (standing(a) === "unsure" ? a.confidence - b.confidence : 0);
const badge = (kind, words = kind) => element("span", { className: `badge ${kind === "no answer given" ? "blank" : kind}` }, words);

export function showWorksheet(container, name, { rows, files, notices }, explain, otherFiles) {
  for (const link of container.querySelectorAll("a[download]")) URL.revokeObjectURL(link.href);
  const outcomes = rows.flatMap((row) => (row.marks.length ? row.marks.map((mark) => mark.verdict) : row.status));
  const counts = REVIEW_ORDER.map((kind) => [outcomes.filter((outcome) => outcome === kind).length, kind]);
  const unread = otherFiles.map((other) => other.name).join(", ");
  const list = element("ul", { className: "rows" });
  const sorting = element("input", { type: "checkbox", checked: true });
  const fill = () =>
    list.replaceChildren(...(sorting.checked ? rows.toSorted(doubtfulFirst) : rows).map((row) => rowItem(row, explain)));
  sorting.addEventListener("change", fill);
  fill();
  container.replaceChildren(
    element("section", { className: "card" },
      element("h2", {}, name),
      element("p", {}, counts.filter(([count]) => count).map((pair) => pair.join(" ")).join(", ")),
      unread && element("p", { className: "error" }, `One file is read at a time. Skipped ${unread}.`),
      notices.map((notice) => element("p", { className: "quiet notice" }, notice)),
      element("p", { className: "actions" }, "Download:", Object.keys(DOWNLOADS).map((suffix) => download(name, suffix, files[suffix]))),
      element("label", {}, sorting, " Doubtful rows first"),
      list,
    ),
  );
}

function download(name, suffix, base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return element("a", {
    href: URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" })),
    download: `${name.replace(/\.[^.]*$/, "")}-results${suffix}`,
  }, DOWNLOADS[suffix]);
}

function rowItem(row, explain) {
  const working = row.answer && typeset(`${row.expression} = ${row.answer}`);
  const isClass = row.marks.length > 1;
  return element("li", {},
    element("p", { className: "problem" },
      row.has_doubtful_key && [badge("disagrees", "check the key"), " "],
      !isClass && [badge(standing(row)), " "],
      element("span", { className: "quiet" }, `[${row.id}] `), row.text),
    working && element("p", {},
      `${row.status === "solved" ? "Answer" : "Best guess"}: `, element("b", {}, working), ` (${percent(row.confidence)})`),
    row.reason && standing(row) !== "agrees" && element("p", { className: "quiet" }, row.reason),
    row.key && element("p", {}, "Key: ", element("b", {}, row.key)),
    row.marks.map((mark) => markLines(row, mark, isClass)),
    working && element("button", { type: "button", onclick: () => explain(row.text) }, "Show the working"),
  );
}

function markLines(row, mark, isClass) {
  return element("div", {},
    (mark.given || mark.pupil) && element("p", {},
      isClass && [badge(mark.verdict), " "], `${mark.pupil ?? "Given"}${mark.given ? ": " : ""}`, element("b", {}, mark.given ?? "")),
    mark.note && mark.note !== row.reason && element("p", { className: "quiet" }, mark.note),
    mark.given_expression && mark.given_expression !== row.expression && stepList(mark.given_steps),
  );
}
