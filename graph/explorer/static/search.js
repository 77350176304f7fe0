// A text box that suggests concepts as its user types.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { counted } from "./parts.js";

const PAUSE_MS = 120;

export function searchBox({ name, label, value = "", onChoose }) {
  const list = h("ul", {
    id: `${name}-options`,
    role: "listbox",
    "aria-label": "Concepts",
    tabindex: -1,
    hidden: true,
  });
  const input = h("input", {
    name,
    value,
    placeholder: label,
    role: "combobox",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": label,
    "aria-controls": list.id,
    "aria-autocomplete": "list",
    "aria-expanded": "false",
  });
  let rows = [];
  let active = -1;
  let timer, request;

  function show(found, remark) {
    rows = found;
    const options = rows.map((row, place) =>
      h(
        "li",
        { id: `${name}-${place}`, role: "option", onclick: () => choose(row.concept) },
        h("span", {}, row.concept),
        h("small", {}, `${counted(row.in_degree, "cause")} · ${counted(row.out_degree, "effect")}`),
      ),
    );
    list.replaceChildren(...(remark ? [h("li", { class: "note" }, remark)] : options));
    list.hidden = !list.children.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function activate(place) {
    active = place;
    [...list.children].forEach((option, each) => option.setAttribute("aria-selected", each === place));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  function choose(concept) {
    close();
    input.value = concept;
    onChoose(concept, input);
  }

  async function suggest() {
    const { signal } = (request = new AbortController());
    try {
      const answer = await ask("search", { words: input.value, limit: 8 }, signal);
      show(answer.rows, !answer.rows.length && ["No concept found.", ...answer.remarks].join(" "));
    } catch (error) {
      if (!signal.aborted) show([], error.message);
    }
  }

  input.addEventListener("input", () => {
    cancel();
    activate(-1);
    if (input.value.trim()) timer = setTimeout(suggest, PAUSE_MS);
    else show([]);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" && rows.length) activate((active + 1) % rows.length);
    else if (event.key === "ArrowUp" && rows.length) activate((active < 1 ? rows.length : active) - 1);
    else if (event.key === "Enter" && input.value.trim()) choose(rows[active]?.concept ?? input.value);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  // Otherwise the box would lose its focus, and the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return h("div", { class: "search" }, input, list);
}
