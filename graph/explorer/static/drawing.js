// A concept with its causes on the left and its effects on the right.
// The browser lays the cards out, and the curves are drawn to wherever they land.

import { changed, moved, state } from "./address.js";
import { ask } from "./api.js";
import { h } from "./dom.js";
import { RELATIONS, SIGNS, conceptLink, counted, evidenceLink, notesOf, number, statusTag } from "./parts.js";

const PER_SIDE = 10;
const ARROW = 7;

export async function conceptView(signal) {
  const limit = Number(state().get("limit")) || PER_SIDE;
  const asked = { concept: state().get("concept"), limit };
  const [causes, effects] = await Promise.all(["causes", "effects"].map((side) => ask(side, asked, signal)));
  const [concept] = causes.concepts;
  const centre = h(
    "div",
    { class: "centre" },
    h("h1", {}, concept),
    h("a", { href: moved({ view: "paths", from: concept }) }, "paths from here"),
  );
  const links = [];
  const column = (answer, side, title) => {
    const cards = answer.rows.map((edge) => {
      links.push({ edge, side, card: card(edge, side, concept), curve: curve(edge) });
      return links.at(-1).card;
    });
    const more = answer.total > cards.length && changed({ limit: limit * 2 });
    return h(
      "section",
      { class: side },
      h("h2", {}, title, " ", h("span", {}, number(answer.total))),
      cards.length ? h("ol", {}, cards) : h("p", { class: "none" }, "none found"),
      more && h("a", { class: "more", href: more }, "show more"),
    );
  };
  const drawing = h(
    "div",
    { class: "drawing" },
    column(causes, "cause", "Causes"),
    centre,
    column(effects, "effect", "Effects"),
  );
  drawing.prepend(
    h(
      "svg",
      { "aria-hidden": "true" },
      links.map((link) => link.curve),
    ),
  );
  for (const { card, curve } of links) {
    card.addEventListener("pointerenter", () => curve.classList.add("lit"));
    card.addEventListener("pointerleave", () => curve.classList.remove("lit"));
  }
  const resized = new ResizeObserver(() => draw(drawing, centre, links));
  resized.observe(drawing);
  signal.addEventListener("abort", () => resized.disconnect());

  const key = h(
    "p",
    { class: "note" },
    "A thicker line has a higher score. A dashed one is hedged or disputed. Choose a line or its number to read the sentences.",
  );
  const best = links.map((link) => link.edge).sort((a, b) => b.score - a.score)[0];
  return { title: concept, content: [drawing, h("footer", {}, notesOf(causes, effects), key)], pair: best };
}

function card(edge, side, concept) {
  const near = edge[side === "cause" ? "effect" : "cause"];
  const about = `${edge.cause} ${RELATIONS[edge.relation]} ${edge.effect}: ${counted(edge.sentences, "sentence")}, score ${edge.score.toFixed(2)}`;
  const details = [statusTag(edge.status), near !== concept && `${side === "cause" ? "of" : "from"} ${near}`].filter(
    Boolean,
  );
  return h(
    "li",
    { class: `card ${edge.relation}` },
    h("div", {}, conceptLink(edge[side]), details.length > 0 && h("small", {}, details)),
    evidenceLink(
      edge,
      { class: "support", title: about, "aria-label": about },
      h("i", {}, SIGNS[edge.relation]),
      number(edge.sentences),
    ),
  );
}

function curve(edge) {
  const { cause, effect } = edge;
  return h(
    "g",
    {
      class: `curve ${edge.relation} ${edge.status}`,
      "data-cause": cause,
      "data-effect": effect,
      onclick: () => (location.hash = changed({ cause, effect })),
    },
    h("path", { class: "reach" }),
    h("path", { class: "line", "stroke-width": 1 + 8 * edge.score ** 2 }),
    h("path", { class: "head" }),
  );
}

function draw(drawing, centre, links) {
  const frame = drawing.getBoundingClientRect();
  const hub = centre.querySelector("h1").getBoundingClientRect();
  for (const side of ["cause", "effect"]) {
    const own = links.filter((link) => link.side === side);
    const gap = Math.min(10, (hub.height - 24) / own.length);
    own.forEach(({ card, curve }, place) => {
      const box = card.getBoundingClientRect();
      const y = box.top + box.height / 2 - frame.top;
      const port = hub.top + hub.height / 2 - frame.top + gap * (place - (own.length - 1) / 2);
      const [from, y1, to, y2] = side === "cause" ? [box.right, y, hub.left, port] : [hub.right, port, box.left, y];
      const [x1, x2] = [from - frame.left, to - frame.left - ARROW];
      const bend = (x1 + x2) / 2;
      const [reach, line, head] = curve.children;
      for (const path of [reach, line]) path.setAttribute("d", `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}`);
      head.setAttribute("d", `M${x2} ${y2 - 5}l${ARROW} 5l${-ARROW} 5z`);
    });
  }
}
