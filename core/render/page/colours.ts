// The colours are variables of style.css, so that a theme changes them all.
import type { Run } from "./data";

export const namedColours = 7;
/** The rest take turns in two greys, so that neighbours differ. */
export const colourCount = namedColours + 2;

/** `rank` counts from 0, and is negative for no group. */
export function colourNumber(rank: number): number {
  return rank >= 0 && rank < namedColours ? rank : namedColours + (rank & 1);
}

export function colourOf(rank: number): string {
  return `var(--colour-${colourNumber(rank)})`;
}

export function groupRanks(run: Run): Map<string | null, number> {
  return new Map(run.groups.map(([name], rank) => [name, rank]));
}

/** From the background at 0 to the whole colour at 1. */
export function shade(variable: string, strength: number): string {
  const part = Math.round(100 * Math.min(1, Math.max(0, strength)));
  return `color-mix(in oklab, var(${variable}) ${part}%, var(--neutral))`;
}

export type Rgb = [red: number, green: number, blue: number];

/** For a canvas, which knows no variables. Each is written as #rrggbb. */
export class Theme {
  private readonly style = getComputedStyle(document.documentElement);

  text(variable: string): string {
    return this.style.getPropertyValue(variable).trim();
  }

  rgb(variable: string): Rgb {
    const digits = this.text(variable).slice(1);
    // The build shortens #ffffff to #fff.
    const value = parseInt(digits.length === 3 ? digits.replace(/./g, "$&$&") : digits, 16);
    return [value >> 16, (value >> 8) & 255, value & 255];
  }

  /** A pixel of an image, with so much of the colour over the panel's. */
  pixel(variable: string, strength: number): number {
    const behind = this.rgb("--panel");
    const mixed = this.rgb(variable).map((part, i) => part * strength + behind[i] * (1 - strength));
    return new Uint32Array(Uint8ClampedArray.from([...mixed, 255]).buffer)[0];
  }

  inkOn(variable: string): string {
    const [red, green, blue] = this.rgb(variable);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 128 ? "#000" : "#fff";
  }
}

const systemTheme = matchMedia("(prefers-color-scheme: dark)");
let onChange: (() => void) | undefined;

function setTheme(isDark: boolean): void {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  onChange?.();
}

export function followSystemTheme(): void {
  setTheme(systemTheme.matches);
  systemTheme.addEventListener("change", () => {
    setTheme(systemTheme.matches);
  });
}

export function toggleTheme(): void {
  setTheme(document.documentElement.dataset.theme !== "dark");
}

/** It replaces the last listener, as the page shows one timeline at a time. */
export function onThemeChange(listener: () => void): void {
  onChange = listener;
}
