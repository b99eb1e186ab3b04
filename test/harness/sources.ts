// Small sources in each format that `specyard import` reads, and a way to read them without a server.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadSource } from "../../src/cli/import/load.js";

/** Reads `path` in a folder of these files. By default that is the first of them. */
export function read(files, options = {}, path = Object.keys(files)[0]) {
  const folder = mkdtempSync(join(tmpdir(), "specyard-source-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    const loaded = loadSource(join(folder, path), { source: "test", ...options });
    const tickets = loaded.plan.epics.flatMap((epic) => epic.tickets);
    const by = (pick) => Object.fromEntries(tickets.map((ticket) => [ticket.key ?? ticket.title, pick(ticket)]));
    return {
      ...loaded,
      tickets,
      ticket: by((ticket) => ticket),
      waits: by(({ dependsOn = [] }) => dependsOn.toSorted()),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const bead = (id, more = {}) => ({
  id,
  title: `Issue ${id}`,
  status: "open",
  priority: 2,
  issue_type: "task",
  ...more,
});
export const linked = (type, ...ids) => ids.map((id) => ({ depends_on_id: id, type }));
export const jsonLines = (...records) => `${records.map((record) => JSON.stringify(record)).join("\n")}\n`;

export const SPEC_KIT = {
  "specs/004-loans/tasks.md": `---
description: "Tasks for loans"
---
# Tasks: Book loans

<!-- - [ ] T900 An example -->

## Phase 1: Setup

**Purpose**: A place to start

- [x] T001 Create the project
- [ ] T002 [P] Create the loan model in \`src/loan.ts\`
- [ ] T003 [P] Configure linting in biome.json for Node.js

## Phase 2: User Story 1 - Borrow (Priority: P1)

### Tests

- [ ] T004 [P] [US1] Test borrowing in test/borrow.test.ts

### Code

- [ ] **T005** [P] [US1] Add due dates to src/loan.ts, per docs/rules.md
  - [x] Pick a calendar
- [ ] T006 [US1] Wire it up (depends on T002)

## Before merging

- [ ] All tests pass
- [ ] T006 was reviewed

\`\`\`
- [ ] T901 Another example
\`\`\`
`,
  "specs/004-loans/spec.md": "# Book loans\n\nMembers borrow books.\n",
  "specs/004-loans/plan.md": "# Plan\n\nOne table.\n",
};

export const KIRO = {
  ".kiro/specs/loans/tasks.md": `# Implementation Plan

- [ ] 1. Set up the tables
  - Write the migration
  - _Requirements: 1.1_

- [ ] 2. Lend books
  - [-] 2.1 Record a loan
    - _Requirements: 1.1-1.2, 9.9_
  - [ ]* 2.2 Write more tests
    - **Validates: Requirements 2**

- [ ] 3. Remind
- [ ] 3.1 Send the mail
  - _Requirements: 2.1_
`,
  ".kiro/specs/loans/requirements.md": `# Requirements

### Requirement 1

**User Story:** As a member, I borrow.

#### Acceptance Criteria

1. WHEN a book is free THEN it SHALL be lent
2. WHEN it is out THEN the loan SHALL be refused

### Requirement 2: Reminders

#### Acceptance Criteria

1. WHEN a loan is late THEN a mail SHALL be sent
`,
  ".kiro/specs/loans/design.md": "# Design\n",
};

export const OPENSPEC = {
  "openspec/changes/add-fines/tasks.md":
    "## 1. Model\n\n- [ ] 1.1 Create `src/fine.ts`\n- [x] 1.2 Agree on rates\n\n## 2. Screens\n\n- [ ] 2.1 Show fines\n",
  "openspec/changes/add-fines/proposal.md": "## Why\n\nBooks come back late.\n",
  "openspec/changes/add-fines/design.md": "Cents, not floats.\n",
  "openspec/changes/add-fines/specs/fines/spec.md": "## ADDED Requirements\n",
};

export const CHECKLIST = `# Moving house

Before June.

## Packing

Start early.

- [ ] Pack the kitchen, which takes
  longer than one thinks
  - [x] Buy boxes
  - [ ] Wrap the glasses
    - [ ] Find paper
- [x] Sell the sofa
- [ ] ~~Hire a crane~~
- Upstairs
  - [ ] Pack the attic

## On hold

1. [ ] Paint the hall
`;
