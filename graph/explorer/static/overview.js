// The first page: the graph's size, and good places to start.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { RELATIONS, chain, conceptLink, counted, evidenceLink, notesOf, number } from "./parts.js";

const SIZES = ["documents", "sentences", "claims", "concepts", "edges"];
const LOOPS = { causes: "reinforcing", reduces: "balancing", affects: "of unknown sign" };

export async function overview(signal) {
  const answer = await ask("stats", { limit: 8 }, signal);
  const rows = (kind) => answer.rows.filter((row) => row.kind === kind);
  const sizes = rows("count")
    .filter((row) => SIZES.includes(row.name))
    .map((row) => h("div", {}, h("dt", {}, row.name), h("dd", {}, number(row.count))));
  const section = (title, kind, describe) =>
    h(
      "section",
      { class: kind },
      h("h2", {}, title),
      rows(kind).length
        ? h(
            "ol",
            { class: "rows" },
            rows(kind).map((row) => h("li", {}, describe(row))),
          )
        : h("p", { class: "none" }, "none found"),
    );
  const content = [
    h("h1", {}, "What causes what, and who says so"),
    h("dl", { class: "sizes" }, sizes),
    h(
      "div",
      { class: "sections" },
      section("Hubs", "hub", hub),
      section("Contested pairs", "contested", contested),
      section("Feedback loops", "loop", loop),
    ),
    notesOf(answer),
  ];
  return { title: "Overview", content };
}

function hub(row) {
  return [
    conceptLink(row.name),
    h("small", {}, `${counted(row.in_degree, "cause")} · ${counted(row.out_degree, "effect")}`),
  ];
}

function contested({ concepts: [cause, effect], relations, denied }) {
  const sides = [...relations.map((relation) => RELATIONS[relation]), ...(denied ? [counted(denied, "denial")] : [])];
  return [
    evidenceLink({ cause, effect }, { class: "concept" }, `${cause} → ${effect}`),
    h("small", {}, sides.join(" vs ")),
  ];
}

function loop(row) {
  return [chain(row.concepts, row.relations), h("small", {}, LOOPS[row.sign])];
}
