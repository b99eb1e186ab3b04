import { figure } from "../words.js";

const NAMED = 20;

/** The first of these names, and how many more there are. */
export function named(names: string[]): string {
  return names.slice(0, NAMED).join(", ") + (names.length > NAMED ? ` and ${figure(names.length - NAMED)} more` : "");
}
