const DAY = 86_400_000;

/** The number of the day that a date or a timestamp names; undefined where it is neither. */
export function dayOf(text: string | undefined): number | undefined {
  const date = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:)/i.exec(text ?? "")?.[0];
  // JavaScript takes February 30 for a day in March.
  return date && new Date(date).toJSON()?.startsWith(date) ? Date.parse(date) / DAY : undefined;
}

/** Whether it is a real day, as YYYY-MM-DD. */
export function isDate(value: unknown): boolean {
  return typeof value === "string" && value.length === 10 && dayOf(value) !== undefined;
}

/** The day of a moment in UTC, as YYYY-MM-DD. */
export function dateOf(moment: Date): string {
  return moment.toISOString().slice(0, 10);
}
