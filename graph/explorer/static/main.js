// Shows whatever the address asks for.

import { changed, moved, state } from "./address.js";
import { ask } from "./api.js";
import { h } from "./dom.js";
import { conceptView } from "./drawing.js";
import { evidencePanel } from "./evidence.js";
import { showFilters } from "./filters.js";
import { overview } from "./overview.js";
import { failure } from "./parts.js";
import { pathsView } from "./paths.js";
import { searchBox } from "./search.js";

const [main, aside] = ["view", "evidence"].map((id) => document.getElementById(id));
const fill = (element, content) => element.replaceChildren(...h("div", {}, content).childNodes);
let shown = { address: null };
let evidenceRequest;

async function showView(address) {
  shown.request?.abort();
  const view = (shown = { address, request: new AbortController() });
  const { signal } = view.request;
  const make = state().get("view") === "paths" ? pathsView : state().has("concept") ? conceptView : overview;
  for (const [id, own, values] of [
    ["to-overview", overview, {}],
    ["to-paths", pathsView, { view: "paths" }],
  ]) {
    document.getElementById(id).href = moved(values);
    document.getElementById(id).ariaCurrent = make === own ? "page" : null;
  }
  main.ariaBusy = "true";
  const { title, content, pair } = await make(signal).catch((error) => ({
    title: "Not found",
    content: failure(error),
  }));
  if (signal.aborted) return;
  // The keyboard's place would otherwise go with the old view.
  const focused = main.contains(document.activeElement) && document.activeElement;
  fill(main, content);
  if (focused) (main.querySelector(`[name="${focused.name}"]`) ?? main).focus({ preventScroll: true });
  document.title = `${title} · causemine`;
  main.ariaBusy = "false";
  view.pair = pair;
  await showEvidence();
}

async function showEvidence() {
  evidenceRequest?.abort();
  const { signal } = (evidenceRequest = new AbortController());
  const [cause, effect] = ["cause", "effect"].map((side) => state().get(side));
  const pair = cause && effect ? { cause, effect } : shown.pair;
  for (const link of main.querySelectorAll("[data-cause]")) {
    link.classList.toggle("chosen", link.dataset.cause === pair?.cause && link.dataset.effect === pair?.effect);
  }
  aside.hidden = !pair;
  if (!pair) return;
  aside.ariaBusy = "true";
  const content = await evidencePanel(pair, signal).catch(failure);
  if (signal.aborted) return;
  fill(aside, content);
  aside.ariaBusy = "false";
  if (!state().has("sentences")) aside.scrollTop = 0;
  if (cause) aside.scrollIntoView({ block: "nearest" });
}

function show() {
  showFilters();
  const address = changed({ cause: null, effect: null, sentences: null });
  if (address === shown.address) showEvidence();
  else showView(address);
}

const search = searchBox({
  name: "search",
  label: "Search concepts (press /)",
  onChoose(concept, input) {
    input.value = "";
    location.hash = moved({ concept });
    main.focus();
  },
});
document.getElementById("search").append(search);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type]), select")) return;
  event.preventDefault();
  search.firstChild.focus();
});
addEventListener("hashchange", show);
show();
ask("run").then(({ name }) => (document.getElementById("run").textContent = name));
