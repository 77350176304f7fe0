import { filters } from "./address.js";

/** Asks the server under the present filters. A refusal is thrown, with any suggested concepts. */
export async function ask(question, values = {}, signal = undefined) {
  const query = filters();
  for (const [name, value] of Object.entries(values)) if (value != null) query.set(name, value);
  const response = await fetch(`api/${question}?${query}`, { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("the explorer's server has stopped: start `causemine explore` again");
  });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { suggestions: body.suggestions });
  return body;
}
