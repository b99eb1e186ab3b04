import type { ReactNode } from "react";

/** What the server gives only once. It stays until it is dismissed. */
export function Secret(props: { title: string; onDismiss(): void; children: ReactNode }): ReactNode {
  return (
    <div className="box stack secret" tabIndex={-1} ref={takeFocus}>
      <div className="row top">
        <p className="grow" role="status">
          <strong>{props.title}</strong> Copy it now: it is shown only once.
        </p>
        <button type="button" className="button" onClick={props.onDismiss}>
          Done
        </button>
      </div>
      {props.children}
    </div>
  );
}

/** It takes the place of the form that had the focus. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}
