// The groups' colours, which are CSS variables in themes.css.
import type { Run } from "./data";

export const namedColours = 7;
/** Further groups reuse the named colours in a lighter shade. The last colour is for no group. */
export const colourCount = 2 * namedColours + 1;
const lighter = 0.5;

/** `rank` is the group's index in `Run.groups`, or negative for no group. */
export function colourNumber(rank: number): number {
  if (rank < 0) return colourCount - 1;
  return rank < namedColours ? rank : namedColours + (rank % namedColours);
}

export function colourOf(rank: number): string {
  if (rank < 0) return "var(--grey)";
  const whole = `var(--colour-${rank % namedColours})`;
  return rank < namedColours
    ? whole
    : `color-mix(in srgb, ${whole} ${100 * lighter}%, var(--panel))`;
}

export function groupRanks(run: Run): Map<string | null, number> {
  return new Map(run.groups.map(([name], rank) => [name, rank]));
}

/** Blends from the neutral background at strength 0 to the full colour at 1. */
export function shade(variable: string, strength: number): string {
  const part = Math.round(100 * Math.min(1, Math.max(0, strength)));
  return `color-mix(in oklab, var(${variable}) ${part}%, var(--neutral))`;
}

export type Rgb = [red: number, green: number, blue: number];

/** Resolves colour variables for a canvas, which cannot use them. Each must be a hex colour. */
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

  /** Blends a colour into the panel's background. Strength 1 is the full colour. */
  faded(colour: Rgb, strength: number): Rgb {
    const behind = this.rgb("--panel");
    return colour.map((part, i) => part * strength + behind[i] * (1 - strength)) as Rgb;
  }

  /** Returns the colours indexed by colourNumber(). */
  groupColours(): Rgb[] {
    const named = Array.from({ length: namedColours }, (_, i) => this.rgb(`--colour-${i}`));
    return [...named, ...named.map((each) => this.faded(each, lighter)), this.rgb("--grey")];
  }
}

export function cssOf(colour: Rgb): string {
  return `rgb(${colour.join(" ")})`;
}

export function textColourOn([red, green, blue]: Rgb): string {
  return 0.3 * red + 0.59 * green + 0.11 * blue > 128 ? "#000" : "#fff";
}
