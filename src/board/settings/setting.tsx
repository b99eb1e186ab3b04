import "./settings.css";
import type { ReactNode } from "react";

export function Setting({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the child is the control
    <label className="row setting">
      <span className="grow">
        {title}
        <small>{hint}</small>
      </span>
      {children}
    </label>
  );
}
