/** A revision's, a line's or a ticket's number in an address. Anything else counts as not given. */
export function wholeNumber(text: string | undefined): number | undefined {
  const [, digits] = /^#?(\d{1,9})$/.exec(text ?? "") ?? [];
  return digits === undefined ? undefined : Number(digits);
}
