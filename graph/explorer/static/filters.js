// Keeps the filter bar and the address in step.

import { changed, state } from "./address.js";

const form = document.getElementById("filters");
const { relation, narrower, min_score: score, shown, where } = form.elements;

export function showFilters() {
  const chosen = state().getAll("relation");
  for (const box of relation) box.checked = !chosen.length || chosen.includes(box.value);
  narrower.checked = state().get("narrower") !== "false";
  score.value = state().get("min_score") ?? 0;
  shown.value = Number(state().get("min_score")).toFixed(2);
  where.value = state().get("where") ?? "";
}

function apply() {
  const chosen = [...relation].filter((box) => box.checked).map((box) => box.value);
  location.hash = changed({
    relation: chosen.length < relation.length && chosen,
    narrower: !narrower.checked && "false",
    min_score: Number(score.value),
    where: where.value.trim(),
    cause: null,
    effect: null,
  });
}

form.addEventListener("change", apply);
form.addEventListener("submit", (event) => event.preventDefault());
score.addEventListener("input", () => (shown.value = Number(score.value).toFixed(2)));
