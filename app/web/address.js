// @ts-check
// Every view lives at `#/collection/id/tab?state`, so a reload or a link brings it back.

export function here() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [collection, id = "", tab = ""] = path.split("/");
  return { collection, id: encodeURIComponent(id), tab, query: new URLSearchParams(query) };
}

/**
 * The view of an object, from its address in the API, which may have a proxy's prefix.
 * @param {string} url
 */
export const viewOf = (url) => url.replace(/^.*\/v1\//, "#/");

/** @param {string} address */
export function go(address) {
  location.hash = address;
}

/** Show the view again, after a change to what it shows. */
export const refresh = () => void dispatchEvent(new Event("hashchange"));
