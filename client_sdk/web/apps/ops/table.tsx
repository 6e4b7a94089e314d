/** The table of the operations page. On a narrow screen, the stylesheet shows each row as a card. */
import type { ComponentChildren } from "preact";
import type { State } from "./diagnosis.ts";

export const MAX_ROW_COUNT = 200;

export interface Column<Row> {
  title: string;
  renderCell(row: Row): ComponentChildren;
  /** True if the cell takes a card's whole width, without its title. */
  isWide?: boolean;
}

interface Props<Row> {
  /** The id of the table's body. */
  id: string;
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  emptyText: string;
  getRowKey(row: Row): string;
}

export function Table<Row>({ id, label, columns, rows, emptyText, getRowKey }: Props<Row>) {
  return (
    <div class="card table" role="group" aria-label={label} tabIndex={0}>
      <table hidden={!rows.length}>
        <thead>
          <tr>
            {columns.map(({ title }) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody id={id}>
          {rows.slice(0, MAX_ROW_COUNT).map((row) => (
            <tr key={getRowKey(row)}>
              {columns.map(({ title, renderCell, isWide }) => (
                <td data-title={title} class={isWide ? "wide" : undefined}>
                  {renderCell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {!rows.length && <p class="empty muted">{emptyText}</p>}
    </div>
  );
}

/** A state that may be out of date is shown in the past tense, and without its color. */
export function StateBadge({ state, isStale }: { state: State; isStale: boolean }) {
  if (isStale) return <span class="badge">Was: {state.label.toLowerCase()}</span>;
  return <span class={`badge ${state.severity}`}>{state.label}</span>;
}

/** Untrusted text in a cell, in its own writing direction, with a second line. */
export function TwoLineText({ primary, secondary }: { primary: string; secondary: string }) {
  return (
    <div class="two-lines">
      <bdi>{primary}</bdi>
      <bdi class="caption">{secondary}</bdi>
    </div>
  );
}
