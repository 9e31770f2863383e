// Putting rows into a table's body, each with its pin and with the columns that are chosen.

import { button, icon } from "../shared/controls";
import { fill } from "../shared/dom";
import { at } from "../shared/lists";
import { setView } from "../shared/view";
import type { ColumnData, TableData } from "./shapes";
import { isShown, readState, settingName, type TableState } from "./state";

/** Where a table's rows come from: the page itself, or data that another component draws. */
export interface RowSource {
  data: TableData;
  keys: readonly string[];
  /** Asked once for a row, when it is first shown. Its cells are in the order of the columns. */
  row(place: number): HTMLTableRowElement;
  pageSize?: number;
}

export function makeBody(table: HTMLTableElement, source: RowSource) {
  const { data, keys } = source;
  const body = at(table.tBodies, 0);
  const drawn = data.columns.filter(({ undrawn }) => !undrawn);
  const made = new Map<number, HTMLTableRowElement>();

  function rowAt(place: number): HTMLTableRowElement {
    let row = made.get(place);
    if (!row) {
      row = source.row(place);
      if (data.pins) row.querySelector("th")?.prepend(pinButton(data, at(keys, place), row));
      made.set(place, row);
    }
    return row;
  }

  return (places: number[], state: TableState) => {
    const rows = places.map((place) => {
      const row = rowAt(place);
      const pinned = state.pins.includes(at(keys, place));
      row.classList.toggle("x-pinned", pinned);
      if (data.pins) row.querySelector(".x-pin")?.setAttribute("aria-pressed", `${pinned}`);
      for (const [number, column] of drawn.entries()) showCell(row.cells[number], column, state);
      return row;
    });
    const present = [...body.rows];
    if (rows.length === present.length && rows.every((row, place) => present[place] === row))
      return;
    const focused = document.activeElement;
    fill(body, rows);
    if (focused instanceof HTMLElement && body.contains(focused)) focused.focus();
  };
}

/** A column that the reader has switched on no longer gives way. */
export function showCell(cell: HTMLElement | undefined, column: ColumnData, state: TableState) {
  if (!cell) return;
  const chosen = state.switched.get(column.key) === true;
  cell.toggleAttribute("hidden", !isShown(column, state));
  cell.classList.toggle("chosen", chosen);
  if (chosen) cell.dataset.head = column.head;
}

function pinButton(data: TableData, key: string, row: HTMLTableRowElement) {
  const toggle = () => {
    const { pins } = readState(data);
    const next = pins.includes(key) ? pins.filter((pin) => pin !== key) : [...pins, key];
    setView({ [settingName(data, "pin")]: next.join(",") });
  };
  const label = `Pin ${row.querySelector("th a")?.textContent ?? "this row"}`;
  return button(icon("pin"), toggle, { class: "x-pin", "aria-label": label, title: label });
}
