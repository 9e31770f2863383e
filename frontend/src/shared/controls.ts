// Small pieces of interface that several components use.

import { type Attributes, type Content, element, fill, isGiven, svgElement } from "./dom";

export function button(label: Content, click: () => unknown, attributes: Attributes = {}) {
  return element("button", { type: "button", click, ...attributes }, label);
}

export function link(href: string, ...content: Content[]) {
  return element("a", { href }, content);
}

export function quiet(...content: Content[]) {
  return element("span", { class: "x-quiet" }, content);
}

/** Small print after what stands before it, or nothing where there is none. */
export function small(content: Content, style?: string): Content {
  return content && [" ", element("small", { class: style }, content)];
}

export function aside(...content: Content[]) {
  return element("p", { class: "x-aside" }, content);
}

export function actions(...controls: Content[]) {
  return element("p", { class: "x-actions" }, controls);
}

/** A term and its description. One with no description is left out. */
export type Fact = readonly [term: Content, description: Content];

export function facts(list: readonly Fact[]) {
  const given = list.filter(([, description]) => isGiven(description));
  const entry = ([term, text]: Fact) => [element("dt", {}, term), element("dd", {}, text)];
  return element("dl", { class: "x-facts" }, given.map(entry));
}

export type Choice = readonly [value: string, text: string];

export function selector(
  label: string,
  choices: readonly Choice[],
  chosen: string | null,
  choose: (value: string) => void,
) {
  const option = ([value, text]: Choice) =>
    element("option", { value, selected: value === chosen }, text);
  const select = element("select", {}, choices.map(option));
  select.addEventListener("change", () => choose(select.value));
  return element("label", { class: "x-field" }, element("span", {}, label), select);
}

/** A row of buttons, of which the pressed one fills the space below. */
export function tabs(label: string, choices: readonly (readonly [string, () => Content])[]) {
  const body = element("div");
  const buttons = choices.map(([name], number) => button(name, () => choose(number)));
  function choose(chosen: number) {
    for (const [number, each] of buttons.entries())
      each.setAttribute("aria-pressed", `${number === chosen}`);
    fill(body, choices[chosen]?.[1]());
  }
  choose(0);
  return [element("div", { class: "x-tabs", role: "group", "aria-label": label }, buttons), body];
}

const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3L14 14",
  baseline: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM8 1v4.5M8 10.5V15M1 8h4.5M10.5 8H15",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  pin: "M6 2h4l-.5 4.5L12 9H4l2.5-2.5zM8 9v5",
  swap: "M2 5h11M10 2l3 3-3 3M14 11H3M6 8l-3 3 3 3",
  light:
    "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1",
  dark: "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7z",
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName) {
  const attributes = { class: "x-icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svgElement("svg", attributes, svgElement("path", { d: ICONS[name] }));
}

export function iconButton(name: IconName, label: string, click: () => unknown) {
  return button(icon(name), click, { class: "x-icon-button", "aria-label": label, title: label });
}
