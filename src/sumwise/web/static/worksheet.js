// A worksheet's rows, the doubtful ones first, and its downloads.

import { element, percent, stepList, typeset } from "./explanation.js";

const REVIEW_ORDER = ["disagrees", "refused", "unsure", "solved", "agrees"];
const DOWNLOADS = { ".xlsx": "Excel", ".csv": "CSV", ".html": "Printable answer key" };

const standing = (row) => (REVIEW_ORDER.includes(row.verdict) ? row.verdict : row.status);
const doubtfulFirst = (a, b) =>
  REVIEW_ORDER.indexOf(standing(a)) - REVIEW_ORDER.indexOf(standing(b)) ||
  (standing(a) === "unsure" ? a.confidence - b.confidence : 0);

export function showWorksheet(container, name, { rows, files }, explain) {
  for (const link of container.querySelectorAll("a[download]")) URL.revokeObjectURL(link.href);
  const counts = REVIEW_ORDER.map((kind) => [rows.filter((row) => standing(row) === kind).length, kind]);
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
  const remarks = new Set([row.note, row.verdict !== "agrees" && row.reason].filter(Boolean));
  return element("li", {},
    element("p", { className: "problem" },
      element("span", { className: `badge ${standing(row)}` }, standing(row)), " ",
      element("span", { className: "quiet" }, `[${row.id}] `), row.text),
    working && element("p", {},
      `${row.status === "solved" ? "Answer" : "Best guess"}: `, element("b", {}, working), ` (${percent(row.confidence)})`),
    row.given && element("p", {}, "Given: ", element("b", {}, row.given)),
    [...remarks].map((remark) => element("p", { className: "quiet" }, remark)),
    row.given_expression && row.given_expression !== row.expression && stepList(row.given_steps),
    working && element("button", { type: "button", onclick: () => explain(row.text) }, "Show the working"),
  );
}
