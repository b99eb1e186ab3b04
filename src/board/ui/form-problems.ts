// Which field of a form each problem belongs beside.
import type { Problem } from "../api/explain.js";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Texts by the name of their field. Those of no field are under "". */
export type Placed = Record<string, string>;

export function controlsOf(form: HTMLFormElement): Control[] {
  return [...form.querySelectorAll<Control>("input[name], textarea[name], select[name]")];
}

/** What is wrong before anything is sent. To the browser, spaces fill a required field; here they do not. */
export function checkFields(form: HTMLFormElement): Problem[] {
  return controlsOf(form).flatMap(({ name, value, required, willValidate, validationMessage }) => {
    const text = willValidate && (required && !value.trim() ? "Fill this in." : validationMessage);
    return text ? [{ text, fields: [name] }] : [];
  });
}

function mentions(value: string, typed: string): boolean {
  const bare = (word: string): string => word.replace(/^#/, "");
  return value.split(/[\s,;]+/).some((word) => bare(word) === bare(typed));
}

/** `aliases` gives the field for an argument that has another name. */
export function place(problems: Problem[], form: HTMLFormElement, aliases: Record<string, string> = {}): Placed {
  // Only a field that has a place for a problem can show one.
  const controls = controlsOf(form).filter(({ name }) => form.querySelector(`[data-problem-of="${CSS.escape(name)}"]`));
  const placed: Placed = {};
  for (const { text, fields = [], typed } of problems) {
    const named = fields
      .map((field) => aliases[field] ?? field)
      .find((field) => controls.some(({ name }) => name === field));
    // The last, since a title or a description that mentions a ticket comes before the field that refers to it.
    const name = named ?? controls.findLast(({ value }) => typed && mentions(value, typed))?.name ?? "";
    if (!placed[name]?.includes(text)) placed[name] = placed[name] ? `${placed[name]} ${text}` : text;
  }
  return placed;
}
