// A ticket is deferred to the start of a day, where the person is.

/** As a date field holds it. */
export function dayOf(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function startOf(day: string): string {
  const start = new Date(`${day}T00:00`);
  if (Number.isNaN(start.getTime())) throw new Error("Give a day with a year of four digits.");
  return start.toISOString();
}
