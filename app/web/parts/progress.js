import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { action } from "./forms.js";

/** Show the job's progress in `place`, with a way to cancel it. Resolves to the job at its end. */
export async function showProgress(place, job, signal) {
  const bar = h("progress", { max: 1, ariaLabel: "Progress" });
  const text = h("span.hint");
  const cancel = action("Cancel", () => api.post(`/v1/jobs/${job.id}/cancel`));
  fill(place, h("div.row.tight", bar, text, cancel));
  const update = ({ state, progress: { done, total } }, trouble) => {
    if (done) bar.value = done / total;
    const share = `${Math.floor((100 * done) / total)}% done`;
    text.textContent = trouble
      ? "Waiting for the server to return…"
      : state === "queued"
        ? "Waiting for a worker…"
        : share;
  };
  try {
    return await api.followJob(job, update, signal);
  } finally {
    fill(place);
  }
}
