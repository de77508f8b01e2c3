// The section with the suggested settings, in the syntax of the job's own system.
import { copyButton } from "./clipboard";
import { foldable } from "./controls";
import type { Run } from "./data";
import { html, note, section } from "./dom";

/** The space matters, since Slurm's "#SBATCH" is a setting. */
const comment = /^\s*(#|\/\/)( |$)/;

function drawLines(text: string): HTMLElement {
  const lines = text
    .split("\n")
    .map((line) => html(comment.test(line) ? "span" : "strong", {}, [`${line}\n`]));
  return html("pre", { class: "settings", tabindex: 0 }, lines);
}

export function suggestionsSection({ settingsFile }: Run): HTMLElement | null {
  if (settingsFile === null) {
    const why =
      "There are too many for this page. The command analyzer tune writes them to a file.";
    return section("suggestions", "Suggested settings", [note([why])]);
  }
  // The paragraphs that hold only comments would push the settings out of sight.
  const paragraphs = settingsFile
    .trimEnd()
    .split("\n\n")
    .filter((each) => each.split("\n").some((line) => line !== "" && !comment.test(line)));
  if (paragraphs.length === 0) return null;
  const summary = html("summary", {}, ["The whole file, with how to apply it"]);
  return section("suggestions", "Suggested settings", [
    html("div", { class: "tools" }, [
      copyButton("Copy the settings", () => settingsFile),
      html("small", {}, [
        "This copies the file that ",
        html("code", {}, ["analyzer tune"]),
        " writes.",
      ]),
    ]),
    drawLines(paragraphs.join("\n\n")),
    foldable("suggestions.file", summary, () => [drawLines(settingsFile.trimEnd())]),
  ]);
}
