// The two parts of a policy that are lists of rows.

import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { serverNow } from "../api/clock.js";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { Page, RuleInfo, Severity } from "../api/types.js";
import { Options, TextField } from "../ui/fields.js";
import { keyed } from "../ui/keyed.js";
import { Empty, Failure } from "../ui/loaded.js";
import { Section } from "../ui/page.js";
import type { Draft } from "./policy-draft.js";
import { Setting } from "./setting.js";

interface Rows<Part extends keyof Draft> {
  rows: Draft[Part];
  onEdit(rows: Draft[Part]): void;
}

const SEVERITIES: Record<Severity, string> = { breaking: "Breaking", warning: "A warning", info: "Safe" };

function RemoveButton({ what, onClick }: { what: string; onClick(): void }): ReactNode {
  if (!useMay("admin")) return null;
  return (
    <button type="button" className="button quiet" aria-label={`Remove ${what}`} title="Remove" onClick={onClick}>
      <X />
    </button>
  );
}

export function Severities({ rows, onEdit }: Rows<"severities">): ReactNode {
  const catalogue = useQuery({
    queryKey: ["specdiff_list_rules"],
    queryFn: () => callTool<Page<RuleInfo>>("specdiff_list_rules", {}),
    staleTime: "static",
  });
  const rules = new Map(catalogue.data?.items.map((rule) => [rule.code, rule]));
  const unset = [...rules.keys()].filter((code) => !rows.some(([rule]) => rule === code)).sort();
  const add = useMay("admin") && (
    <select
      aria-label="Add a rule"
      value=""
      onChange={({ target: { value } }) => onEdit([...rows, [value, rules.get(value)?.defaultSeverity ?? "info"]])}
    >
      <option value="">Add a rule…</option>
      <Options of={Object.fromEntries(unset.map((code) => [code, code]))} />
    </select>
  );
  return (
    <Section title="Severities" count={rows.length} action={add}>
      <Failure error={catalogue.error} retry={catalogue.refetch} />
      {rows.length === 0 ? (
        <Empty>Each rule has its usual severity.</Empty>
      ) : (
        <div className="settings severities">
          {rows.map(([code, severity], index) => (
            <Setting key={code} name={code} title={code} hint={rules.get(code)?.description ?? ""}>
              {(control) => (
                <>
                  <select
                    {...control}
                    value={severity}
                    onChange={({ target }) => onEdit(rows.with(index, [code, target.value as Severity]))}
                  >
                    <Options of={SEVERITIES} />
                  </select>
                  <RemoveButton what={code} onClick={() => onEdit(rows.toSpliced(index, 1))} />
                </>
              )}
            </Setting>
          ))}
        </div>
      )}
    </Section>
  );
}

export function AcceptedChanges({ rows, onEdit }: Rows<"accept">): ReactNode {
  const today = new Date(serverNow()).toISOString().slice(0, 10);
  const add = useMay("admin") && (
    <button
      type="button"
      className="button"
      onClick={() => onEdit([...rows, { fingerprint: "", reason: "", until: "" }])}
    >
      <Plus /> Add a change
    </button>
  );
  return (
    <Section title="Accepted changes" count={rows.length} action={add}>
      {rows.length === 0 ? (
        <Empty>None. An admin can accept a single change where a comparison shows it.</Empty>
      ) : (
        <ul className="rows">
          {keyed(rows).map(([key, row], index) => {
            const bound = (field: keyof typeof row) => ({
              name: `${field}-${index}`,
              value: row[field],
              onChange: ({ target }: { target: { value: string } }) =>
                onEdit(rows.with(index, { ...row, [field]: target.value })),
            });
            return (
              <li key={key} className="field-row accepted">
                <TextField label="Fingerprint" required spellCheck={false} {...bound("fingerprint")} />
                <TextField label="Reason" required {...bound("reason")} />
                <TextField
                  label="Until"
                  type="date"
                  hint={row.until && row.until < today ? "It has run out." : undefined}
                  {...bound("until")}
                />
                <div className="row">
                  <RemoveButton what={`change ${index + 1}`} onClick={() => onEdit(rows.toSpliced(index, 1))} />
                </div>
              </li>
            );
          })}
        </ul>
      )}
    </Section>
  );
}
