export const THEMES = { system: "System", light: "Light", dark: "Dark" };

const KEY = "specyard-theme";

export function savedTheme(): string {
  return localStorage.getItem(KEY) ?? "system";
}

export function applyTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(KEY, theme);
}
