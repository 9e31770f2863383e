// The rows that the page does not hold, drawn as templates/leaderboard/grid.html draws them.

import { gapText } from "../comparison/numbers";
import { rowsOf } from "../data/columns";
import { siteLink } from "../data/loading";
import { small } from "../shared/controls";
import { element } from "../shared/dom";
import { at } from "../shared/lists";
import type { ColumnData } from "../table/shapes";
import type { GridCell, GridColumn, GridData, GridName } from "./shapes";

export const DASH = "–";

export interface Column extends GridColumn {
  declared: ColumnData;
  cell(place: number): GridCell & { text: string };
  /** A score or another number. */
  number(place: number): number | null;
}

export interface Name extends GridName {
  whole: string;
  owner?: string;
  name: string;
  traits?: string;
}

export interface Grid {
  id: string;
  keys: string[];
  names: Name[];
  columns: Column[];
  subjectLink(place: number): string;
}

export function readGrid(data: GridData): Grid {
  const columns = data.columns.map((column, order): Column => {
    const declared = at(data.table.columns, order);
    const fields = Object.entries<unknown[]>(column.cells);
    return {
      ...column,
      declared,
      cell(place) {
        // Only the cells in view are put together, since all of them would slow the first sort.
        const cell: GridCell = Object.fromEntries(
          fields.map(([name, values]) => [name, values[place] ?? undefined]),
        );
        return { ...cell, text: cell.text ?? plainText(column, declared.values?.[place]) };
      },
      number(place) {
        const value = declared.values?.[place];
        return typeof value === "number" ? value : null;
      },
    };
  });
  const subjects = columns.find(({ role }) => role === "subject")?.declared.values;
  return {
    id: data.table.id,
    keys: data.keys,
    names: rowsOf(data.names).map((name, place) => cutName(name, `${subjects?.[place]}`)),
    columns,
    subjectLink: (place) => siteLink(data.subjectPrefix + data.keys[place] + data.subjectSuffix),
  };
}

export function scoreText(score: number, format: { percent: boolean }): string {
  return (score < 0 ? "−" : "") + gapText(score, format) + (format.percent ? "%" : "");
}

function plainText(column: GridColumn, value: unknown): string {
  if (value === null || value === undefined) return DASH;
  return column.better && typeof value === "number" ? scoreText(value, column) : `${value}`;
}

function cutName(parts: GridName, whole: string): Name {
  const start = parts.hasOwner ? whole.indexOf("/") + 1 : 0;
  const end = parts.hasTraits ? whole.indexOf(" [") : whole.length;
  return {
    ...parts,
    whole,
    owner: parts.hasOwner ? whole.slice(0, start - 1) : undefined,
    name: whole.slice(start, end),
    traits: parts.hasTraits ? whole.slice(end + 1) : undefined,
  };
}

export function rowDrawer(grid: Grid) {
  return (place: number) =>
    element(
      "tr",
      { "data-key": grid.keys[place], class: grid.names[place]?.contender && "contender" },
      grid.columns.map((column) =>
        column.role === "subject" ? nameCell(grid, column, place) : figureCell(column, place),
      ),
    );
}

function nameCell(grid: Grid, column: Column, place: number) {
  const { owner, name, traits, initial, hue, flags = [] } = at(grid.names, place);
  return element(
    "th",
    { class: column.classes, scope: "row" },
    element(
      "a",
      { href: grid.subjectLink(place), "data-initial": initial, style: initial && `--hue:${hue}` },
      owner && element("span", {}, owner, element("i", {}, "/")),
      element("b", {}, name),
      small(traits),
    ),
    flags.map(({ text, tone }) => [" ", element("span", { class: `flag ${tone}` }, text)]),
  );
}

function figureCell(column: Column, place: number) {
  const { text, detail, marks, source: number, below, above } = column.cell(place);
  const source = column.sources[number ?? -1];
  const classes = [column.classes, marks, below !== undefined && "barred"]
    .filter(Boolean)
    .join(" ");
  const figure = [text !== "" && element("b", {}, text), small(detail)];
  const bar =
    below !== undefined &&
    element("i", {
      class: "lb-bar",
      style: `--score:${column.number(place)};--below:${below};--above:${above}`,
    });
  if (!source)
    return column.role === "score"
      ? element("td", { class: classes, "data-state": "missing" }, text)
      : element("td", { class: classes }, element("span", {}, figure), bar);

  // The claim's own row is looked up on a click: all of their ids would double the data.
  const link = { href: siteLink(source.href), "data-claim-prefix": source.claimPrefix };
  const why = { class: "lb-why", href: `#${source.obstacle}` };
  return element(
    "td",
    { class: classes, "data-state": source.state, "data-relation": source.relation },
    source.state === "incomparable"
      ? element("span", {}, element("a", link, detail), " ", element("a", why, text))
      : element("a", link, figure),
    bar,
  );
}
