// The form, the file input and the requests behind them.

import { showExplanation } from "./explanation.js";
import { showWorksheet } from "./worksheet.js";

const [form, problem, file, status, result, worksheet] =
  ["ask", "problem", "file", "status", "result", "worksheet"].map((id) => document.getElementById(id));
// For each route, its latest request. A slow reply must not replace a newer one.
const latest = new Map();

function report(message, isError = false) {
  status.textContent = message;
  status.className = isError ? "error" : "";
}

async function post(route, query, body, type) {
  const ticket = Symbol();
  latest.set(route, ticket);
  try {
    const response = await fetch(`page/${route}${query}`, { method: "POST", body, headers: { "Content-Type": type } });
    const reply = await response.json();
    if (latest.get(route) !== ticket) return null;
    report(response.ok ? "" : reply.detail, !response.ok);
    return response.ok ? reply : null;
  } catch {
    report("The server did not answer. Is sumwise serve still running?", true);
    return null;
  }
}

async function explain(text) {
  problem.value = text;
  report("Solving…");
  const reply = await post("explain", "", JSON.stringify({ text }), "application/json");
  if (!reply) return;
  showExplanation(result, reply);
  result.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

async function review(chosen, ...others) {
  if (!chosen) return;
  report(`Working through ${chosen.name}…`);
  const reply = await post("worksheet", `?name=${encodeURIComponent(chosen.name)}`, chosen, "application/octet-stream");
  file.value = ""; // so that the same file can be chosen again after an edit
  if (!reply) return;
  result.replaceChildren();
  showWorksheet(worksheet, chosen.name, reply, explain, others);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  explain(problem.value);
});
problem.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});
file.addEventListener("change", () => review(file.files[0]));
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  review(...event.dataTransfer.files);
});
