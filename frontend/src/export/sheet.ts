// A table's sheet, as Python worked it out, and the part of it that a reader's view shows.

import { loadData } from "../data/loading";
import { cached } from "../shared/later";
import { at } from "../shared/lists";
import { wholeText } from "../shared/wording";
import { RowSelector } from "../table/selection";
import type { Field, Sheet, SheetColumn } from "../table/shapes";
import { isFiltered, isShown, readState, type TableState } from "../table/state";

export type Value = Field["values"][number];
export type PrintedColumn = SheetColumn & { texts: string[] };

export const loadSheet = cached((id) => loadData<Sheet>(`tables/${id}`));

/** Null if the reader has changed nothing. */
export function sheetAsViewed(sheet: Sheet): Sheet | null {
  const state = readState(sheet);
  if (!(isFiltered(state) || state.sort || state.switched.size || state.pins.length)) return null;
  const rows = new RowSelector(sheet, sheet.keys).select(state);
  const chosen = <Entry>(list: Entry[]) => rows.map((row) => at(list, row));
  const cut = `${wholeText(rows.length)} of its ${wholeText(sheet.keys.length)} rows are shown`;
  return {
    ...sheet,
    caption:
      rows.length < sheet.keys.length
        ? `${sheet.caption} ${cut}, with their places among all.`
        : sheet.caption,
    keys: chosen(sheet.keys),
    columns: sheet.columns.map((column) => ({
      ...column,
      hidden: !isShown(column, state),
      values: column.values && chosen(column.values),
      texts: column.texts && chosen(column.texts),
    })),
    fields: sheet.fields
      .filter((field) => isKept(field, state))
      .map((field) => ({ name: field.name, values: chosen(field.values) })),
  };
}

function isKept({ column }: Field, { switched }: TableState): boolean {
  return column === undefined || switched.get(column) !== false;
}

export function fieldValue({ values }: Field, row: number): Value {
  return at(values, row);
}

export function printedColumns({ columns }: Sheet): PrintedColumn[] {
  return columns.filter((column): column is PrintedColumn =>
    Boolean(column.texts && !column.hidden),
  );
}

export function printedRows(sheet: Sheet): string[][] {
  const columns = printedColumns(sheet);
  return sheet.keys.map((_, row) => columns.map(({ texts }) => at(texts, row)));
}

/** Words are set to the left, and figures to the right. */
export function holdsWords({ kind }: SheetColumn): boolean {
  return kind === "text" || kind === "choice";
}
