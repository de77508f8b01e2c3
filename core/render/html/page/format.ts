// Formats numbers and names for people. Keep the units in step with core/base/human_units.cpp.
import type { Cell, Resource } from "./data";

function threeDigits(value: number): string {
  return value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

export function duration(ns: number): string {
  if (ns < 0) return `-${duration(-ns)}`;
  if (ns === 0) return "0 s";
  if (ns < 999.5) return `${ns.toFixed(0)} ns`;
  if (ns < 999.5e3) return `${threeDigits(ns / 1e3)} µs`;
  if (ns < 999.5e6) return `${threeDigits(ns / 1e6)} ms`;
  if (ns < 59.95e9) return `${threeDigits(ns / 1e9)} s`;
  const seconds = Math.round(ns / 1e9);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${twoDigits(seconds % 60)}s`;
  const minutes = Math.round(ns / 60e9);
  if (minutes < 6000) return `${Math.floor(minutes / 60)}h ${twoDigits(minutes % 60)}m`;
  return `${count(Math.round(ns / 3600e9))} h`;
}

/** Formats a time on an axis, with enough digits to tell it from the tick `step` later. */
export function axisTime(ns: number, step: number): string {
  const decimal = (value: number, unit: number): string =>
    (value / unit).toFixed(Math.max(0, Math.ceil(Math.log10(unit / step) - 1e-9)));
  if (ns <= 0) return "0";
  if (ns < 1e3) return `${decimal(ns, 1)} ns`;
  if (ns < 1e6) return `${decimal(ns, 1e3)} µs`;
  if (ns < 1e9) return `${decimal(ns, 1e6)} ms`;
  if (ns < 60e9) return `${decimal(ns, 1e9)} s`;
  const hours = ns >= 3600e9 ? `${Math.floor(ns / 3600e9)}h` : "";
  const minutes = step < 3600e9 ? `${Math.floor((ns % 3600e9) / 60e9)}m` : "";
  const seconds = step < 60e9 ? `${decimal(ns % 60e9, 1e9)}s` : "";
  return `${hours} ${minutes} ${seconds}`.trim();
}

export function bytes(value: number): string {
  if (value < 0) return `-${bytes(-value)}`;
  if (value < 1023.5) return `${value.toFixed(0)} B`;
  const units = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let unit = 0;
  for (value /= 1024; value >= 1023.5 && unit + 1 < units.length; value /= 1024) ++unit;
  return `${threeDigits(value)} ${units[unit]}`;
}

export function percent(ratio: number): string {
  const value = ratio * 100;
  if (value > 0 && value < 0.05) return "<0.1%";
  return `${value.toFixed(value > 0 && value < 0.95 ? 1 : 0)}%`;
}

export function date(ns: number): string {
  const time = new Date(ns / 1e6);
  if (Number.isNaN(time.getTime())) return String(ns);
  return time
    .toISOString()
    .replace("T", " ")
    .replace(/\.\d+Z/, " UTC");
}

/** Turns an identifier such as "lost_work" into words, and leaves any other text as it is. */
export function inWords(text: string): string {
  return /^[a-z_]+$/.test(text) ? text.replaceAll("_", " ") : text;
}

export function real(value: number): string {
  return String(Math.abs(value) < 0.1 ? Number(value.toPrecision(3)) : Number(value.toFixed(3)));
}

/** The units of times, sizes and dates, each with its scale and the function that words it. */
const ownUnits = new Map<string, [scale: number, words: (value: number) => string]>([
  ["ns", [1, duration]],
  ["us", [1e3, duration]],
  ["ms", [1e6, duration]],
  ["s", [1e9, duration]],
  ["core_s", [1e9, duration]],
  ["h", [3600e9, duration]],
  ["bytes", [1, bytes]],
  ["KiB", [2 ** 10, bytes]],
  ["MiB", [2 ** 20, bytes]],
  ["MB", [1e6, bytes]],
  ["epoch_ns", [1, date]],
  ["epoch_us", [1e3, date]],
  ["epoch_ms", [1e6, date]],
  ["epoch_s", [1e9, date]],
]);

/** Returns whether figure() chooses the unit that suits each value, so a heading needs none. */
export function hasOwnUnit(unit: string): boolean {
  return ownUnits.has(unit);
}

/** Formats a number, or a string of digits, in its unit. */
export function figure(cell: Cell, unit: string): string {
  if (cell === null) return "–";
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  const value = Number(cell);
  const own = ownUnits.get(unit);
  // Some logs hold 0 or -1 in place of an unknown date, which must not be shown as 1970.
  if (own) return own[1] === date && value <= 0 ? "–" : own[1](value * own[0]);
  if (unit === "%") return `${real(value)}%`;
  if (unit === "ratio") return percent(value);
  if (unit === "times") return `${value.toFixed(1)}×`;
  if (unit === "money" && value >= 0.1) {
    return value.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  }
  if (unit === "count" && typeof cell === "number") return count(value);
  const digits = typeof cell === "string" ? cell : real(value);
  const isBare = ["", "count", "cores", "money"].includes(unit);
  return isBare ? digits : `${digits} ${unit}`;
}

/** Cuts out the middle of a long text, since names tend to differ at either end. */
export function shortened(text: string, length: number): string {
  const letters = Array.from(text);
  if (letters.length <= length) return text;
  const head = Math.max(1, Math.ceil((length - 1) / 2));
  const tail = Math.max(0, length - 1 - head);
  return `${letters.slice(0, head).join("")}…${letters.slice(letters.length - tail).join("")}`;
}

export function resourceTitle([name, label]: Resource | [...Resource, ...unknown[]]): string {
  return label ?? name ?? "(no resource)";
}

/** Returns the smallest of 1, 2, 5, 10, 20... that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** Like roundStep(), but for nanoseconds, with clock steps such as 15 s, 5 min and 6 h. */
export function timeStep(least: number): number {
  const seconds = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
  if (least <= 10e9) return roundStep(Math.max(least, 1));
  return 1e9 * (seconds.find((each) => each * 1e9 >= least) ?? roundStep(least / 86400e9) * 86400);
}
