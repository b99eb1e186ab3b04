// Filters live in the address, so that every state of a view can be linked to.
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import { Options } from "./fields.js";
import { useTypingPause } from "./typing-pause.js";

type Changes = Record<string, string | undefined>;

export function useQueryString(): [(name: string) => string | undefined, (changes: Changes) => void] {
  const [params, setParams] = useSearchParams();
  function change(changes: Changes): void {
    const all = Object.entries({ ...Object.fromEntries(new URLSearchParams(location.search)), ...changes });
    setParams(new URLSearchParams(all.flatMap(([name, value]) => (value ? [[name, value]] : []))), {
      replace: true,
    });
  }
  return [(name) => params.get(name)?.trim() || undefined, change];
}

export function FilterSelect(props: {
  name: string;
  label: string;
  any: string;
  of: Record<string, string>;
}): ReactNode {
  const [get, change] = useQueryString();
  return (
    <select
      aria-label={props.label}
      value={get(props.name) ?? ""}
      onChange={(event) => change({ [props.name]: event.target.value })}
    >
      <option value="">{props.any}</option>
      <Options of={props.of} />
    </select>
  );
}

export function FilterInput({ name, label }: { name: string; label: string }): ReactNode {
  const [get, change] = useQueryString();
  const [draft, setDraft] = useState<string>();
  useTypingPause(draft, (text) => change({ [name]: text }));

  function leave(): void {
    if (draft !== undefined) change({ [name]: draft });
    setDraft(undefined);
  }

  return (
    <input
      type="search"
      name={name}
      aria-label={label}
      placeholder={label}
      autoComplete="off"
      value={draft ?? get(name) ?? ""}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={leave}
    />
  );
}
