import type { Severity } from "../result.js";

export interface Rule {
  /** The usual severity in a request, and in a response. */
  severity: readonly [request: Severity, response: Severity];
  title: string;
  description: string;
  remediation: string;
}
