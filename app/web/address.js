// Every view lives at `#/collection/id/tab?state`, so a reload or a link brings it back.

export function here() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [collection, id, tab] = path.split("/");
  return { collection, id: id && encodeURIComponent(id), tab, query: new URLSearchParams(query) };
}

/** The view of an object, from its path in the API. */
export const viewOf = (path) => path.replace("/v1", "#");

export function go(address) {
  location.hash = address;
}

/** To a job's result, or to its progress while there is none. */
export const goToJob = (job) => go(viewOf(job.result?.url ?? `/v1/jobs/${job.id}`));

/** Note a view's state in its address, without a new entry in the history. */
export function remember(name, ...values) {
  const { query } = here();
  query.delete(name);
  for (const value of values) query.append(name, value);
  history.replaceState(null, "", location.hash.split("?")[0] + (query.size ? `?${query}` : ""));
}
