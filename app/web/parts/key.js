// The API key. It lasts as long as the tab, and is sent only in the Authorization header.

const NAME = "spinet-key";
const dialog = document.getElementById("key");
const forget = document.getElementById("forget-key");
let asking = null;

export const storedKey = () => sessionStorage.getItem(NAME);

/** Resolves to whether there is a new key to try. Requests that fail together share one question. */
export async function askForKey(refused) {
  if (storedKey() !== refused) return true;
  asking ??= new Promise((resolve) => {
    const input = dialog.querySelector("input");
    dialog.querySelector(".error").textContent = refused
      ? "That key is not known. Check it, and try again."
      : "";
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
  sessionStorage.removeItem(NAME);
  location.reload();
};
