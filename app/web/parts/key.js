// @ts-check
// The API key. It lasts as long as the tab, and is sent only in the Authorization header.

const NAME = "spinet-key";
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("key"));
const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
const error = /** @type {HTMLElement} */ (dialog.querySelector(".error"));
const forget = /** @type {HTMLElement} */ (document.getElementById("forget-key"));

/** @type {Promise<boolean> | null} */
let asking = null;

export const storedKey = () => sessionStorage.getItem(NAME);

/**
 * Resolves to whether there is a new key to try. Requests that fail together share one question.
 * @param {string | null} refused
 */
export async function askForKey(refused) {
  if (storedKey() !== refused) return true;
  asking ??= new Promise((resolve) => {
    error.textContent = refused ? "That key is not known. Check it, and try again." : "";
    dialog.returnValue = input.value = "";
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem(NAME, input.value.trim());
      forget.hidden = !storedKey();
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}

forget.hidden = !storedKey();
forget.onclick = () => {
  sessionStorage.clear(); // the drafts too, as they are that key's owner's
  location.reload();
};
