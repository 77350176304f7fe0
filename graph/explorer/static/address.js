// All of the page's state stands in the address, so that every view can be bookmarked.

const FILTERS = ["relation", "min_score", "where", "narrower"];

export const state = () => new URLSearchParams(location.hash.slice(1));

export const filters = () => new URLSearchParams([...state()].filter(([name]) => FILTERS.includes(name)));

/** The address with some values changed. An empty value is removed. */
export function changed(changes, base = state()) {
  for (const [name, value] of Object.entries(changes)) {
    base.delete(name);
    for (const each of [value].flat()) if (each) base.append(name, each);
  }
  return `#${base}`;
}

/** The address of another view under the same filters. */
export const moved = (values) => changed(values, filters());
