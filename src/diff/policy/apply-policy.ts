import { memo } from "../memo.js";
import type { Entry, Operation } from "../report/changes.js";
import { retirementOf } from "../report/promises.js";
import { listed } from "../report/wording.js";
import type { Accepted, Change, DiffResult, Policy } from "../result.js";
import { dayOf } from "./dates.js";
import { matchesGlob } from "./glob.js";

/** From the least stable. */
const STABILITY_LEVELS = ["draft", "alpha", "beta", "stable"];

/** The last stage: a team's policy, applied to changes that the engine has already classified. */
export class PolicyStage {
  readonly #today: number | undefined;
  readonly #unstable: ReadonlySet<string>;
  readonly #accepted: ReadonlyMap<string, Accepted>;
  readonly #excuses = new Map<string, string | undefined>();

  constructor(
    private readonly policy: Policy,
    today: string | undefined,
    private readonly operations: ReadonlyMap<string, Operation>,
  ) {
    this.#today = dayOf(today);
    this.#unstable = new Set(policy.unstable?.map((level) => level.toLowerCase()));
    this.#accepted = new Map(policy.accept?.filter((one) => this.#holds(one)).map((one) => [one.fingerprint, one]));
  }

  /** Sets each change's final severity, and leaves out the promises that the policy does not mind. */
  apply(entries: readonly Entry[]): Entry[] {
    const kept = entries.filter((entry) => !entry.finding.promise || this.#reportsPromise(entry));
    for (const entry of kept) {
      const { change } = entry;
      const severity = this.policy.severities?.[change.code] ?? change.severity;
      const excuse = severity === "info" ? undefined : this.#excuse(entry);
      if (excuse) change.excusedBy = excuse;
      else if (severity === "info" && change.severity !== "info")
        change.excusedBy = `severities: ${change.code} is info`;
      change.severity = excuse ? "info" : severity;
    }
    return kept;
  }

  /** The entries of `accept` that did nothing, so that a team can remove or renew them. */
  idleAccepts(changes: readonly Change[]): Pick<DiffResult, "unmatchedAccepts" | "expiredAccepts"> {
    const present = new Set(changes.map(({ fingerprint }) => fingerprint));
    const names = [...new Set(this.policy.accept?.map(({ fingerprint }) => fingerprint))];
    const unmatchedAccepts = names.filter((name) => !present.has(name));
    const expiredAccepts = names.filter((name) => present.has(name) && !this.#accepted.has(name));
    return { ...(unmatchedAccepts[0] && { unmatchedAccepts }), ...(expiredAccepts[0] && { expiredAccepts }) };
  }

  #holds({ until }: Accepted): boolean {
    return until === undefined || (this.#today !== undefined && this.#today <= (dayOf(until) ?? 0));
  }

  #excuse({ change, finding }: Entry): string | undefined {
    const accepted = this.#accepted.get(change.fingerprint);
    if (accepted) return `accept: ${accepted.reason}${accepted.until ? ` (until ${accepted.until})` : ""}`;
    if (this.policy.sunset && finding.removed && this.#today !== undefined) {
      const { isDeprecated, sunset } = retirementOf(finding.removed);
      if (isDeprecated && (dayOf(sunset) ?? Number.POSITIVE_INFINITY) <= this.#today)
        return `sunset: ${sunset} has passed`;
    }
    const excuses = new Set<string>();
    for (const label of change.operations ?? []) {
      const excuse = memo(this.#excuses, label, () => this.#excuseOfOperation(label));
      if (!excuse || (finding.promise === "stability" && excuse.startsWith("unstable"))) return undefined;
      excuses.add(excuse);
    }
    return excuses.size > 0 ? listed([...excuses], "and", 3) : undefined;
  }

  #excuseOfOperation(label: string): string | undefined {
    const operation = this.operations.get(label);
    if (!operation) return undefined;
    const pattern = this.policy.exclude?.find((one) => matchesGlob(one, operation.path));
    if (pattern) return `exclude: ${pattern}`;
    return this.#unstable.has(operation.stability ?? "") ? `unstable: ${operation.stability}` : undefined;
  }

  #reportsPromise({ change, finding }: Entry): boolean {
    const before = finding.before as string | undefined;
    const after = String(finding.after);
    if (finding.promise === "stability")
      return this.policy.unstable !== undefined && this.#isLowered(`${before}`, after);
    const fault = this.policy.sunset && this.#faultOfSunset(before, after, this.policy.sunset.minimumDays ?? 0);
    if (fault) change.message = `${change.message.slice(0, -1)}, which ${fault}.`;
    return Boolean(fault);
  }

  #isLowered(before: string, after: string): boolean {
    const was = STABILITY_LEVELS.indexOf(before);
    const is = STABILITY_LEVELS.indexOf(after);
    return (this.#unstable.has(after) && !this.#unstable.has(before)) || (is >= 0 && is < was);
  }

  #faultOfSunset(before: string | undefined, after: string, minimumDays: number): string | undefined {
    const was = dayOf(before);
    const is = dayOf(after);
    if (is === undefined) return "is no date such as 2027-03-01";
    if (was !== undefined) return is < was ? "is earlier than clients were told" : undefined;
    if (this.#today === undefined) return undefined;
    const notice = is - this.#today;
    if (notice <= 0) return "has already passed";
    return notice < minimumDays
      ? `gives ${notice} of the ${minimumDays} days of notice that the policy asks for`
      : undefined;
  }
}
