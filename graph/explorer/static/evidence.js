// The sentences for and against a pair, with their spans marked.

import { changed, state } from "./address.js";
import { ask } from "./api.js";
import { h } from "./dom.js";
import { RELATIONS, conceptLink, notesOf, statusTag } from "./parts.js";

const PER_GROUP = 10;

export async function evidencePanel({ cause, effect }, signal) {
  const limit = Number(state().get("sentences")) || PER_GROUP;
  const answer = await ask("evidence", { cause, effect, limit }, signal);
  const groups = new Map();
  for (const claim of answer.rows) {
    const key = `${claim.stance} ${claim.edge_relation}`;
    groups.set(key, [...(groups.get(key) ?? []), claim]);
  }
  const sections = [...groups].map(([key, claims]) => {
    const { stance, edge_relation: relation } = claims[0];
    const heading = [stance === "for" ? "Stated: " : "Denied: ", h("b", {}, RELATIONS[relation])];
    return h("section", { class: key }, h("h3", {}, heading), claims.map(quotation));
  });
  return [
    h("h2", {}, conceptLink(cause), h("span", {}, " → "), conceptLink(effect)),
    sections.length ? sections : h("p", { class: "note" }, "No sentence passes the filters."),
    notesOf(answer),
    answer.total > answer.rows.length &&
      h("a", { class: "more", href: changed({ cause, effect, sentences: limit * 2 }) }, "show more"),
  ];
}

function quotation(claim) {
  const name = claim.title || `${claim.source.split("/").at(-1)}, ${claim.doc_id}`;
  // Any other scheme, such as javascript:, would let a corpus act in the page.
  const linked = /^https?:\/\//i.test(claim.url ?? "");
  const kept = Object.entries(claim).filter(([column, value]) => column.startsWith("meta_") && value);
  const facts = [...kept.map(([, value]) => value), `confidence ${claim.confidence.toFixed(2)}`];
  if (claim.copies > 1) facts.push(`${claim.copies} times`);
  return h(
    "figure",
    {},
    h("blockquote", {}, marked(claim)),
    h(
      "figcaption",
      {},
      statusTag(claim.status),
      linked ? h("a", { href: claim.url, target: "_blank", rel: "noopener noreferrer" }, name) : name,
      facts.map((fact) => ` · ${fact}`),
    ),
  );
}

function marked(claim) {
  const points = Array.from(claim.sentence); // offsets count code points, and a string's own indices do not
  const spans = ["cause", "effect"]
    .map((side) => [claim[`${side}_start`] - claim.sentence_start, claim[`${side}_end`] - claim.sentence_start, side])
    .sort((a, b) => a[0] - b[0]);
  let done = 0;
  const upTo = (end) => points.slice(done, (done = Math.max(done, end))).join("");
  const pieces = spans.map(([start, end, side]) => [upTo(start), h("mark", { class: side, title: side }, upTo(end))]);
  return [pieces, upTo(points.length)];
}
