// The sections that show the verdict and the findings.
import { paged } from "./controls";
import type { Fact, Finding, Verdict } from "./data";
import { definitions, html, onPlainClick, section, type Child, type Line } from "./dom";
import { bytes, figure, inWords } from "./format";
import type { CardOf } from "./run_subjects";

const signs = { good: "✓", info: "i", warning: "!", critical: "✕" };

export function verdictSection(
  subject: Child[],
  verdict: Verdict,
  buttons: Child[] = [],
): HTMLElement {
  const cautions = verdict.cautions.map((text) => html("li", {}, [text]));
  return html("section", { id: "verdict", class: verdict.tone, "aria-label": "Verdict" }, [
    html("p", { class: "subject" }, subject),
    html("h1", {}, [
      html("span", { class: "sign", "aria-hidden": "true" }, [signs[verdict.tone]]),
      html("span", {}, [verdict.headline || "Its outcome is not recorded."]),
    ]),
    html("p", {}, [verdict.sentences.join(" "), " ", ...buttons]),
    cautions.length > 0 && html("ul", { class: "cautions" }, cautions),
  ]);
}

function factLine([name, value]: Fact): Line {
  const words = name.replace(/_ns$/, "").replaceAll("_", " ");
  if (typeof value !== "number") return [words, inWords(String(value))];
  if (name.startsWith("times_")) return [words.replace("times", "against"), figure(value, "times")];
  if (name.endsWith("bytes_per_s"))
    return [words.replace(/bytes per s$/, "speed"), `${bytes(value)}/s`];
  const unit = name.endsWith("_ns") ? "ns" : name.includes("bytes") ? "bytes" : "count";
  return [words, figure(value, name.endsWith("share") ? "ratio" : unit)];
}

/** A click anywhere on the card presses the first button. */
export function findingCard(finding: Finding, buttons: HTMLElement[]): HTMLElement {
  const isGone = finding.change === "vanished";
  const facts = finding.evidence.filter(([name]) => !name.endsWith("start_ns")).map(factLine);
  const card = html("article", { class: `finding ${isGone ? "good" : finding.severity}` }, [
    html("header", {}, [
      html("span", { class: "badge" }, [
        [finding.change, finding.severity].filter(Boolean).join(" · "),
      ]),
      html("h3", {}, [finding.subject]),
      html("span", { class: "stake" }, [finding.stake]),
      html("span", { class: "actions" }, buttons),
    ]),
    !isGone && html("p", {}, [finding.message]),
    !isGone && !!finding.advice && html("p", {}, [html("strong", {}, ["Fix: "]), finding.advice]),
    facts.length > 0 &&
      html("details", {}, [
        html("summary", {}, ["Figures"]),
        definitions([["kind", finding.kind], ...facts]),
      ]),
  ]);
  if (buttons.length === 0) return card;
  card.classList.add("leads");
  onPlainClick(card, () => {
    buttons[0].click();
  });
  return card;
}

export function findingsSection(findings: Finding[], cardOf: CardOf): HTMLElement | null {
  if (findings.length === 0) return null;
  const list = html("div", { class: "cards" });
  const more = paged("findings.cards", list, findings, 5, (_, number) => cardOf(number));
  return section("findings", "Findings", [list, more]);
}
