// Everything on the page but the canvas.

import type { Control, Exhibit, Readout } from "./scene.ts";

const HAND_KEYS = { "← ↑ ↓ →": "Move a cursor", Space: "Grab, or let go" };
const PAD_KEYS = { "← →": "Run", "↑ Space": "Jump", "↓": "Drop through" };
const PAGE_KEYS = { "1 2 3 4": "Choose a scene", "R P": "Restart, pause" };

export function find(selector: string): HTMLElement {
  const element = document.querySelector<HTMLElement>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

export function hashOf(exhibit: Exhibit): string {
  return `#${exhibit.name.toLowerCase()}`;
}

export function showTabs(exhibits: readonly Exhibit[]): void {
  find("nav").append(...exhibits.map((exhibit) => Object.assign(make("a", exhibit.name), { href: hashOf(exhibit) })));
}

export function showExhibit(exhibit: Exhibit, onChange: () => void): void {
  for (const tab of find("nav").querySelectorAll("a")) {
    if (tab.hash === hashOf(exhibit)) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  find("#title").textContent = exhibit.title;
  find("#hint").textContent = exhibit.hint;
  find("#about").textContent = exhibit.about;
  find("#controls").replaceChildren(...(exhibit.controls ?? []).map((control) => makeControl(control, onChange)));
}

function makeControl(control: Control, onChange: () => void): HTMLElement {
  const input = make("input");
  if (control.kind === "switch") {
    Object.assign(input, { type: "checkbox", checked: control.value });
    input.addEventListener("input", () => (control.value = input.checked));
  } else {
    Object.assign(input, { type: "range", max: control.stops.length - 1, value: control.stops.indexOf(control.value) });
    input.ariaValueText = String(control.value);
    input.addEventListener("input", () => {
      control.value = control.stops[input.valueAsNumber]!;
      input.ariaValueText = String(control.value);
    });
  }
  input.addEventListener("input", onChange);
  return control.kind === "switch" ? make("label", input, control.label) : make("label", control.label, input);
}

export function showKeys(hasHand: boolean): void {
  find("#pad").hidden = hasHand;
  find("canvas").style.cursor = hasHand ? "grab" : "";
  const rows = Object.entries({ ...(hasHand ? HAND_KEYS : PAD_KEYS), ...PAGE_KEYS }).flatMap(([keys, effect]) => [
    make("dt", ...keys.split(" ").map((key) => make("kbd", key))),
    make("dd", effect),
  ]);
  find("#keys").replaceChildren(...rows);
}

export function showReadouts(readouts: readonly Readout[]): void {
  const cards = readouts.map(([label, value, tone = ""]) =>
    make("div", make("dt", label), Object.assign(make("dd", value), { className: tone })),
  );
  const list = find("#readouts");
  if (list.textContent !== cards.map((card) => card.textContent).join("")) list.replaceChildren(...cards);
}

export function showNotice(text: string): void {
  const notice = find("#notice");
  if (notice.textContent !== text) notice.textContent = text;
}

export function showSource(title: string, source: string): void {
  find("#source-title").textContent = title;
  find("pre").textContent = source;
  (find("dialog") as HTMLDialogElement).showModal();
  find("pre").scrollTo(0, 0);
}
