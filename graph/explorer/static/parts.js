// Wording and small pieces that the views share.

import { changed, moved } from "./address.js";
import { h } from "./dom.js";

export const RELATIONS = { causes: "causes or increases", reduces: "reduces or prevents", affects: "affects" };
export const SIGNS = { causes: "+", reduces: "−", affects: "~" };

export const number = (value) => value.toLocaleString("en");
export const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;

export const conceptLink = (concept) => h("a", { class: "concept", href: moved({ concept }) }, concept);

export const statusTag = (status) => status !== "asserted" && h("span", { class: `tag ${status}` }, status);

export const notesOf = (...answers) =>
  [...new Set(answers.flatMap((answer) => answer.remarks))].map((note) => h("p", { class: "note" }, note));

/** A link that shows a pair's sentences beside the view. */
export function evidenceLink({ cause, effect }, attributes, ...children) {
  const pair = { "data-cause": cause, "data-effect": effect };
  return h("a", { href: changed({ cause, effect }), ...pair, ...attributes }, children);
}

/** Concepts joined by their relations, each of which links to its sentences. */
export function chain(concepts, relations) {
  const steps = relations.map((relation, place) => [
    evidenceLink(
      { cause: concepts[place], effect: concepts[place + 1] },
      { class: `step ${relation}` },
      RELATIONS[relation],
      " →",
    ),
    conceptLink(concepts[place + 1]),
  ]);
  return h("div", { class: "chain" }, conceptLink(concepts[0]), steps);
}

export function failure(error) {
  const near = error.suggestions ?? [];
  const message = near.length ? `${error.message.split(": did you mean")[0]}. Did you mean:` : error.message;
  return h(
    "div",
    { class: "failure", role: "alert" },
    h("p", {}, message[0].toUpperCase() + message.slice(1)),
    h("div", { class: "chain" }, near.map(conceptLink)),
  );
}
