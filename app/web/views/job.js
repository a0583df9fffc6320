import { viewOf } from "../address.js";
import * as api from "../api.js";
import { fill, h, moment, words } from "../dom.js";
import { showProgress } from "../parts/progress.js";
import { heading, hint } from "../parts/results.js";

export async function jobView({ id, signal }) {
  const job = await api.get(`/v1/jobs/${id}`);
  const place = h("section.card");
  const back = h("div", h("button", { onclick: () => history.back() }, "Go back"));
  const fail = (message) => fill(place, h("p.error", { role: "alert" }, message), back);
  const end = ({ result, error }) => {
    if (signal.aborted) return;
    if (result) location.replace(viewOf(result.url));
    else if (error) fail(error.detail);
    else
      fill(place, h("p", { role: "status" }, "This job was canceled, and stored nothing."), back);
  };
  showProgress(place, job, signal).then(end, (error) => fail(error.message));
  return [
    heading(`${words(job.kind)} job`, `Sent on ${moment(job.created_at)}`),
    place,
    hint("A job goes on when you leave this page. You find it again under Jobs."),
  ];
}
