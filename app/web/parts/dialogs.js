// @ts-check
import { h } from "../dom.js";
import { button, primary } from "./controls.js";
import { form } from "./forms.js";

/**
 * Ask before doing `work`. A failure shows in the dialog. Resolves to whether it was done.
 * @param {{title: string, label: string, work: (values: Fields) => Promise<unknown>}} question
 * @param {...Child} children
 * @returns {Promise<boolean>}
 */
export function ask({ title, label, work }, ...children) {
  /** @param {Fields} values */
  const submit = async (values) => {
    await work(values);
    dialog.close("done");
  };
  const buttons = [button("Cancel", () => dialog.close()), primary(label)];
  const { element } = form({ submit }, h("h2", title), children, h("div.row.tight", buttons));
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { ariaLabel: title }, element);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}
