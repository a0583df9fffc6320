// @ts-check
/** @param {HTMLButtonElement} button */
export function offerThemes(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const theme = localStorage.getItem("spinet-theme") ?? (system.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    button.value = theme === "dark" ? "light" : "dark";
    button.textContent = theme === "dark" ? "Light theme" : "Dark theme";
    dispatchEvent(new Event("themechange"));
  };
  button.onclick = () => {
    localStorage.setItem("spinet-theme", button.value);
    apply();
  };
  system.onchange = apply;
  apply();
}
