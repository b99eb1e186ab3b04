export { compare } from "./compare.js";
export { referencedFiles } from "./document/referenced-files.js";
export { DocumentError } from "./document-error.js";
export { type FormatOptions, formatResult } from "./format/index.js";
export { parseDocument } from "./parse/parse-document.js";
export { PolicyError, readPolicy } from "./policy/policy.js";
export type { Change, CompareOptions, DiffResult, DocumentFiles, Policy, RuleInfo, Severity } from "./result.js";
export { passes } from "./result.js";
export { rules } from "./rules/index.js";
