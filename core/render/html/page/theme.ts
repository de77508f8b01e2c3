// Switches between the light and the dark theme. The reader's choice is kept in the browser and not
// in the address, so that a link does not impose it on others.
const storageKey = "analyzer-theme";
const systemTheme = matchMedia("(prefers-color-scheme: dark)");
let chosen: string | null = null;
let onChange: (() => void) | undefined;

function applyTheme(): void {
  document.documentElement.dataset.theme = chosen ?? (systemTheme.matches ? "dark" : "light");
  onChange?.();
}

function useStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // A notebook's frame has no storage, so there the choice lasts until the page is closed.
  }
}

/** Follows the system's theme, until the reader chooses one. */
export function startTheme(): void {
  useStorage((storage) => (chosen = storage.getItem(storageKey)));
  systemTheme.addEventListener("change", applyTheme);
  applyTheme();
}

export function toggleTheme(): void {
  const theme = (chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  useStorage((storage) => {
    storage.setItem(storageKey, theme);
  });
  applyTheme();
}

/** Replaces the previous listener, since the page shows only one view at a time. */
export function onThemeChange(listener: () => void): void {
  onChange = listener;
}
