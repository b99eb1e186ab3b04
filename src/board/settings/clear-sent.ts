/** Empties a field for the next entry, unless that has been typed there already. */
export function clearSent(form: HTMLFormElement, name: string, sent: string | undefined): void {
  const field = form.elements.namedItem(name);
  if (field instanceof HTMLInputElement && field.value.trim() === sent) field.value = "";
}
