// One problem: its quantities, answer, steps and thought expansion. It imports nothing, so a saved page can hold it.

// Children are appended as nodes or text, never parsed, so that users' text stays text.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const typeset = (expression) =>
  expression.replaceAll(" * ", " × ").replaceAll(" / ", " ÷ ").replaceAll("-", "−");

export const percent = (chance) => `${Math.round((chance === 1 ? 1 : Math.min(chance, 0.99)) * 100)}%`;

export const stepList = (steps) =>
  element("ol", { className: "steps" }, steps.map((step) => element("li", {}, typeset(`${step.expression} = ${step.answer}`))));

export function showExplanation(container, { text, solution, picture }) {
  container.replaceChildren(
    element("section", { className: "card" }, markedText(text, solution.quantities), outcome(solution)),
  );
  if (picture) container.append(expansion(picture));
}

function markedText(text, quantities) {
  const characters = [...text]; // the spans count code points
  const pieces = [];
  let position = 0;
  for (const { start, end, value } of quantities) {
    pieces.push(characters.slice(position, start).join(""));
    pieces.push(element("mark", { title: `read as ${value}` }, characters.slice(start, end).join("")));
    position = end;
  }
  return element("p", { className: "problem" }, pieces, characters.slice(position).join(""));
}

function outcome(solution) {
  if (solution.status === "refused") return [element("p", { className: "reason" }, `No answer. ${solution.reason}`)];
  const solved = solution.status === "solved";
  const others = solution.alternatives.map((other) =>
    element("li", {}, `${typeset(`${other.expression} = ${other.answer}`)} (${percent(other.confidence)})`),
  );
  return [
    element("p", { className: "answer" },
      `${solved ? "Answer" : "Best guess"}: ${typeset(solution.answer)} `,
      element("span", { className: `badge ${solution.status}` }, `${solution.status}, ${percent(solution.confidence)} confidence`),
    ),
    stepList(solution.steps),
    solution.reason && element("p", { className: "reason" }, solution.reason),
    others.length > 0 &&
      element("details", { open: !solved }, element("summary", {}, "Other possible answers"), element("ul", {}, others)),
  ];
}

function expansion({ words, depths }) {
  const thoughts = depths.flatMap((level) => level.thoughts);
  const buttons = new Map(thoughts.map((thought) => [thought.id, thoughtButton(thought)]));
  const edges = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  edges.ariaHidden = "true";
  const graph = element("div", { className: "graph" }, edges, depths.map((level) => depthRow(level, buttons)));
  const detail = element("div", { className: "detail", ariaLive: "polite" });

  let chosen = thoughts.find((thought) => thought.is_answer);
  const redraw = () => drawEdges(edges, thoughts, buttons, chosen);
  function choose(thought) {
    chosen = thought;
    for (const [id, button] of buttons) {
      button.ariaPressed = String(id === thought.id);
      button.tabIndex = id === thought.id ? 0 : -1; // one tab stop for the graph; arrow keys move within it
    }
    detail.replaceChildren(...thoughtDetail(thought, words));
    redraw();
  }
  for (const thought of thoughts) buttons.get(thought.id).addEventListener("click", () => choose(thought));
  graph.addEventListener("keydown", (event) => {
    const next = neighbour(event.key, chosen, depths, thoughts);
    if (!next) return;
    event.preventDefault();
    choose(next);
    buttons.get(next.id).focus();
  });
  new ResizeObserver(redraw).observe(graph);
  choose(chosen);

  return element("section", { className: "card" },
    element("h2", {}, "How it got there"),
    element("p", { className: "quiet" },
      "Each box is a thought. Solid ones were kept, dashed ones rejected, and blue ones lead to the answer. " +
      "Choose one, by click or arrow keys, to see its scores and the words it attends to."),
    graph,
    detail,
  );
}

function neighbour(key, thought, depths, thoughts) {
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (across) return thoughts[thoughts.indexOf(thought) + across];
  const down = { ArrowUp: -1, ArrowDown: 1 }[key];
  return down && depths[depths.findIndex((level) => level.thoughts.includes(thought)) + down]?.thoughts[0];
}

function thoughtButton(thought) {
  const classes = ["thought", thought.kept ? "kept" : "rejected", thought.on_the_way && "way", thought.is_answer && "final"];
  const label = typeset(thought.expression);
  return element("button", {
    type: "button",
    className: classes.filter(Boolean).join(" "),
    ariaLabel: `${label}, ${thought.is_answer ? "the answer" : thought.kept ? "kept" : "rejected"}`,
  }, label);
}

function depthRow({ depth, thoughts, not_shown: hidden }, buttons) {
  const doing = depth === 0 ? "numbers" : depth % 2 ? "transform" : "merge";
  return element("div", { className: "depth", role: "group", ariaLabel: `Depth ${depth}, ${doing}` },
    element("span", { className: "level" }, element("b", {}, depth), ` ${doing}`),
    element("div", { className: "thoughts" },
      thoughts.map((thought) => buttons.get(thought.id)),
      hidden > 0 && element("span", { className: "quiet" }, `+${hidden} rejected`),
    ),
  );
}

function drawEdges(svg, thoughts, buttons, chosen) {
  const origin = svg.getBoundingClientRect();
  const point = (id, side) => {
    const box = buttons.get(id).getBoundingClientRect();
    return [box.left + box.width / 2 - origin.left, box[side] - origin.top];
  };
  const linked = thoughts.filter((thought) => thought.kept || thought.is_answer || thought === chosen);
  svg.replaceChildren(...linked.flatMap((thought) => thought.parents.map((parent) => {
    const [[x1, y1], [x2, y2]] = [point(parent, "bottom"), point(thought.id, "top")];
    const path = document.createElementNS(svg.namespaceURI, "path");
    path.setAttribute("d", `M${x1} ${y1} C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`);
    path.setAttribute("class", thought === chosen ? "chosen" : thought.on_the_way ? "way" : "");
    return path;
  })));
}

function thoughtDetail(thought, words) {
  const scores = [`reasonable ${percent(thought.reason_score)}`];
  if (thought.answer_score !== null) scores.push(`the answer ${percent(thought.answer_score)}`);
  const worked = thought.expression === thought.value ? thought.value : `${thought.expression} = ${thought.value}`;
  const heading = element("p", {}, element("b", {}, typeset(worked)), ` · rated ${scores.join(", ")}`);
  if (!thought.attention) return [heading];
  const [least, most] = [Math.min(...thought.attention), Math.max(...thought.attention)];
  const shaded = words.flatMap((word, position) => {
    const span = element("span", { title: `${(thought.attention[position] * 100).toFixed(1)}%` }, word);
    span.style.setProperty("--weight", (thought.attention[position] - least) / (most - least || 1));
    return [span, " "];
  });
  return [
    heading,
    element("p", { className: "words" }, shaded),
    element("p", { className: "quiet" }, "Darker words get more attention. This illustrates the model; it is no proof of its reasons."),
  ];
}
