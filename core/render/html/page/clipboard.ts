// A button that copies a text, and says whether that worked.
import { button } from "./dom";

const confirmationMs = 2000;

function copy(text: string): boolean {
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  // navigator.clipboard is missing on a plain HTTP server, and refuses in a notebook's frame.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

export function copyButton(label: string, text: () => string): HTMLElement {
  const element = button([label], () => {
    element.textContent = copy(text()) ? "Copied" : "The browser did not allow it";
    setTimeout(() => (element.textContent = label), confirmationMs);
  });
  element.setAttribute("aria-live", "polite");
  return element;
}
