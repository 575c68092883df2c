import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useState } from "react";

export interface Column<T> {
  title: string;
  cell: (item: T) => ReactNode;
  /** `main` takes the room that is left, and `wide` is left out on a phone. */
  className?: "main" | "wide" | "wide number" | "number" | "pick";
  /** The name by which the server sorts on this column. */
  sort?: string;
}

export interface Sorting {
  by: string;
  isAscending: boolean;
  onSort: (by: string) => void;
}

interface Props<T> {
  label: string;
  columns: Column<T>[];
  items: T[];
  keyOf: (item: T, index: number) => string | number;
  sorting?: Sorting;
}

/** More rows than this are shown only on request, since a cluster may have thousands of Pods. */
const ROWS_AT_ONCE = 100;

function Heading<T>({ column, sorting }: { column: Column<T>; sorting?: Sorting }) {
  const { title, sort, className } = column;
  if (!sort || !sorting) {
    return (
      <th scope="col" className={className}>
        {className === "pick" ? <span className="hidden">{title}</span> : title}
      </th>
    );
  }
  const isChosen = sorting.by === sort;
  const Arrow = sorting.isAscending ? ArrowUp : ArrowDown;
  const order = sorting.isAscending ? "ascending" : "descending";
  return (
    <th scope="col" className={className} aria-sort={isChosen ? order : undefined}>
      <button onClick={() => sorting.onSort(sort)}>
        {title}
        {isChosen && <Arrow aria-hidden />}
      </button>
    </th>
  );
}

export function Table<T>({ label, columns, items, keyOf, sorting }: Props<T>) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  return (
    <>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <Heading key={column.title} column={column} sorting={sorting} />
            ))}
          </tr>
        </thead>
        <tbody>
          {items.slice(0, shown).map((item, index) => (
            <tr key={keyOf(item, index)}>
              {columns.map((column) => (
                <td key={column.title} className={column.className}>
                  {column.cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {items.length > shown && (
        <div className="pager">
          {shown} of {items.length}
          <button onClick={() => setShown(shown * 5)}>Show more</button>
        </div>
      )}
    </>
  );
}
