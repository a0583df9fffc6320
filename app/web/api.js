// All that the page knows of the server. Another front-end can start from this file.

import { askForKey, storedKey } from "./parts/key.js";

/** An RFC 9457 problem. `pointers` locate the fields of the request that were at fault. */
export class Problem extends Error {
  constructor({ detail, status = 0, errors = [] }) {
    super(detail);
    this.status = status;
    this.pointers = errors.map((error) => error.pointer);
  }
}

/** Paths are taken as relative, so the page also works behind a proxy that adds a prefix. */
export async function request(path, { headers = {}, ...options } = {}) {
  const key = storedKey();
  const authorization = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(`.${path}`, {
    ...options,
    headers: { ...headers, ...authorization },
  }).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Problem({ detail: "The server does not answer. Check that it runs, and try again." });
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForKey(key)))
    return request(path, { headers, ...options });
  const detail = `The server answered with status ${response.status}. Try again.`;
  throw new Problem({
    detail,
    status: response.status,
    ...(await response.json().catch(() => ({}))),
  });
}

export const withJson = (body, headers = {}) => ({
  method: "POST",
  headers: { "Content-Type": "application/json", ...headers },
  body: JSON.stringify(body),
});

export const get = async (path, options) => (await request(path, options)).json();
export const post = (path, body, headers) => get(path, withJson(body, headers));
export const remove = (path) => request(path, { method: "DELETE" });

/** Null if it was deleted. */
export const getIfAny = (path) =>
  get(path).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

export function upload(file, options = {}) {
  const body = new FormData();
  body.append("file", file);
  if (options.labels_file) body.append("labels_file", options.labels_file);
  const query = Object.entries(options).filter(([, value]) => value && typeof value === "string");
  return get(`/v1/datasets?${new URLSearchParams(query)}`, { method: "POST", body });
}

/** Quick jobs come back finished, which spares the user a flash of progress. */
export const startJob = (path, body) => post(path, body, { Prefer: "wait=0.4" });

/** Poll until the job ends, also through a restart of the server. */
export async function followJob(job, onChange, signal) {
  let trouble = null;
  while (!job.finished_at) {
    onChange(job, trouble);
    try {
      job = await get(`/v1/jobs/${job.id}`, { headers: { Prefer: "wait=0.4" }, signal });
      trouble = null;
    } catch (error) {
      if (!(error.status === 0 || error.status >= 500)) throw error;
      trouble = error;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
  return job;
}

/** The newest result of an analysis of this network, or null. */
export async function newest(collection, networkId) {
  const { items } = await get(`/v1/${collection}?limit=1&network_id=${networkId}`);
  return items.length ? get(`/v1/${collection}/${items[0].id}`) : null;
}
