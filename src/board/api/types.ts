// All that the board takes from the server: the types of its answers.
import type { Ticket } from "../../domain/tickets/ticket.js";

export type { ErrorCode } from "../../base/errors.js";
export type { Page } from "../../base/page.js";
export type {
  Complexity,
  Priority,
  Role,
  SessionStatus,
  SpecificationStatus,
  TicketStatus,
} from "../../base/vocabulary.js";
export type { ComparisonPage, ShownChange } from "../../comparison/types.js";
export type { Check, Criterion, Discovery, PullRequest, Settings } from "../../db/schema/shapes.js";
export type { Policy, RuleInfo, Severity, Summary } from "../../diff/result.js";
export type { WaitingProposal } from "../../domain/contracts/approvals.js";
export type { FileInfo } from "../../domain/documents/list-files.js";
export type { Uploaded } from "../../domain/documents/upload.js";
export type { Event, EventFeed } from "../../domain/events/read-events.js";
export type { Feedback } from "../../domain/feedback/feedback.js";
export type { ForgeInfo } from "../../domain/forges/forges.js";
export type { CriticalPath } from "../../domain/graph/critical-path.js";
export type { DependencyTree, TreeTicket } from "../../domain/graph/dependency-tree.js";
export type { ListedAccess } from "../../domain/oauth/access-list.js";
export type { ConnectionInfo } from "../../domain/oauth/connections.js";
export type { ConsentQuestion } from "../../domain/oauth/consent.js";
export type { PlanningStatus } from "../../domain/planning/planning-status.js";
export type { Member } from "../../domain/projects/members.js";
export type { IssuedToken, TokenInfo } from "../../domain/projects/tokens.js";
export type { AttentionItem } from "../../domain/reports/attention.js";
export type { ImplementationReport } from "../../domain/reports/implementation.js";
export type { Repository } from "../../domain/reports/repositories.js";
export type { LiveSession, SessionsReport } from "../../domain/reports/sessions.js";
export type { Dossier } from "../../domain/review/dossier.js";
export type { Blueprint } from "../../domain/specifications/blueprint.js";
export type { Epic } from "../../domain/specifications/epic.js";
export type { Specification } from "../../domain/specifications/specification.js";
export type { ContractReport } from "../../domain/tickets/contract-report.js";
export type { WorkSession } from "../../domain/tickets/session.js";
export type { Entry as ThreadEntry } from "../../domain/tickets/thread.js";
export type { Ticket, TicketBrief } from "../../domain/tickets/ticket.js";
export type { WebhookInfo } from "../../domain/webhooks/webhooks.js";
export type { Revision } from "../../domain/workspace/revisions.js";
export type { Account } from "../../http/people/account.js";
export type { SignInFailure } from "../../http/people/provider-routes.js";
export type { SignedIn } from "../../http/routes/sign-in.js";

export type TicketWith<Fields extends readonly (keyof Ticket)[]> = Pick<Ticket, "id" | Fields[number]>;
