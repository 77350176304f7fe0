// Ranked chains between two concepts.

import { changed, state } from "./address.js";
import { ask } from "./api.js";
import { h } from "./dom.js";
import { RELATIONS, chain, counted, failure, notesOf } from "./parts.js";
import { searchBox } from "./search.js";

export async function pathsView(signal) {
  const asked = Object.fromEntries(["from", "to", "max_steps", "tentative"].map((name) => [name, state().get(name)]));
  const view = { title: "Paths", content: [h("h1", {}, "Paths"), form(asked)] };
  if (!asked.from || !asked.to) {
    view.content.push(h("p", { class: "note" }, "Choose two concepts to see how one may lead to the other."));
    return view;
  }
  try {
    const answer = await ask("paths", asked, signal);
    const none = h("p", { class: "note" }, "No chain found. More steps, or hedged edges, widen the search.");
    view.content.push(answer.rows.length ? h("ol", { class: "rows" }, answer.rows.map(row)) : none, notesOf(answer));
    return { ...view, title: `${asked.from} → ${asked.to}`, pair: answer.rows[0]?.edges[0] };
  } catch (error) {
    view.content.push(failure(error));
    return view;
  }
}

function form({ from, to, max_steps, tentative }) {
  const submit = () => {
    const values = new FormData(element);
    const chosen = ["from", "to", "max_steps", "tentative"].map((name) => [name, values.get(name)]);
    location.hash = changed({ ...Object.fromEntries(chosen), cause: null, effect: null });
  };
  const onChoose = () => {
    const empty = [element.elements.from, element.elements.to].find((input) => !input.value.trim());
    if (empty) empty.focus();
    else submit();
  };
  const steps = [1, 2, 3, 4, 5, 6].map((count) =>
    h("option", { value: count, selected: count === Number(max_steps ?? 3) }, `up to ${counted(count, "step")}`),
  );
  const element = h(
    "form",
    { class: "ends", onsubmit: (event) => event.preventDefault() },
    searchBox({ name: "from", label: "From", value: from ?? "", onChoose }),
    h("span", { "aria-hidden": "true" }, "→"),
    searchBox({ name: "to", label: "To", value: to ?? "", onChoose }),
    h("select", { name: "max_steps", "aria-label": "Longest chain", onchange: submit }, steps),
    h(
      "label",
      {},
      h("input", {
        type: "checkbox",
        name: "tentative",
        value: "true",
        checked: tentative === "true",
        onchange: submit,
      }),
      "hedged and refuted edges too",
    ),
    h("button", { onclick: submit }, "Find"),
  );
  return element;
}

function row(path) {
  const overall = h("b", { class: path.sign }, RELATIONS[path.sign]);
  return h(
    "li",
    {},
    chain(path.concepts, path.relations),
    h("small", {}, "overall ", overall, ` · score ${path.score.toFixed(2)}`),
  );
}
