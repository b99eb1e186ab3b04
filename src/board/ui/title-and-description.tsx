import type { ReactNode } from "react";
import { InPlace } from "./in-place.js";
import { Prose } from "./prose.js";

interface Described {
  title: string;
  description?: string;
}

interface Props {
  of: Described;
  editable: boolean;
  save(name: keyof Described, text: string | undefined): Promise<unknown>;
  /** What the server has now. */
  read(): Promise<Described>;
}

/** The head of a ticket or a specification, edited in place. */
export function TitleAndDescription({ of, editable, save, read }: Props): ReactNode {
  const field = (name: keyof Described) => ({
    name,
    editable,
    value: of[name],
    save: (text: string | undefined) => save(name, text),
    readCurrent: async () => (await read())[name],
  });
  return (
    <>
      <InPlace {...field("title")} label="Title" required>
        <h2 className="headline">{of.title}</h2>
      </InPlace>
      <InPlace {...field("description")} label="Description" type="textarea" hint="Markdown. Ctrl+Enter saves.">
        {of.description ? <Prose text={of.description} /> : <p className="muted">No description.</p>}
      </InPlace>
    </>
  );
}
