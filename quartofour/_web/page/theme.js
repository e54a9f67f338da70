// Light or dark. The page follows the system until the user chooses.

const root = document.documentElement;

export function restoreTheme() {
  try {
    root.dataset.theme = localStorage.getItem("theme") ?? "";
  } catch {
    // A browser may forbid storage.
  }
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = wanted === system ? "" : wanted;
  try {
    localStorage.setItem("theme", root.dataset.theme);
  } catch {
    // Then the choice lasts until a reload.
  }
}
