import type { PlanEpicInput, TicketInput } from "../../src/domain/tickets/input.js";
import { API_PATH } from "./orders-api.js";

export interface Plan {
  specification: { title: string; description: string; repository?: string } & Partial<
    Record<"goals" | "requirements" | "guardrails", string[]>
  >;
  epics: PlanEpicInput[];
  blueprint?: { title: string; category: string; content: string; forKey: string };
}

/** A key, a title, what must hold, the keys that it waits for, and whatever is unusual. */
type Row = [key: string, title: string, criterion: string, dependsOn?: string[], more?: Partial<TicketInput>];

function epic(title: string, folder: string, rows: Row[]): PlanEpicInput {
  const tickets = rows.map(([key, title, criterion, dependsOn, more]): TicketInput => {
    const source = `src/${folder}/${key}.ts`;
    const test = `src/${folder}/${key}.test.ts`;
    return {
      key,
      title,
      dependsOn,
      tags: [folder],
      description: `${title}, in \`${source}\`. Keep the change small enough to review in one sitting.`,
      acceptanceCriteria: [criterion, "The existing tests pass unchanged"],
      steps: [
        { title: "Write a failing test", files: [{ path: test, action: "create" }] },
        { title: "Make it pass", files: [{ path: source, action: "create" }] },
        { title: "Run the suite and tidy up" },
      ],
      testCommands: [`npm test -- ${key}`],
      ...more,
    };
  });
  return { title, description: `All the work in src/${folder}.`, tickets };
}

const small = { complexity: "small" } as const;
const large = { complexity: "large", priority: "high" } as const;
const changesApi: Partial<TicketInput> = { priority: "critical", contracts: [{ path: API_PATH, role: "changes" }] };
const usesApi: Partial<TicketInput> = { contracts: [{ path: API_PATH, role: "uses", operations: ["POST /orders"] }] };

export const CURRENCIES: Plan = {
  specification: {
    title: "Multi-currency checkout",
    repository: "shop/storefront",
    description: "Shoppers in the UK and the US see prices, pay and get refunds **in their own currency**.",
    goals: ["No shopper pays a conversion fee", "Finance still closes the books in euros"],
    requirements: ["A quoted price holds for 30 minutes", "A refund uses the rate of its order"],
    guardrails: ["Never store money as a float", "Do not touch the legacy invoice tables"],
  },
  blueprint: {
    title: "How money is stored",
    category: "decision",
    forKey: "money",
    content: `An amount is a whole number of **minor units** with an ISO 4217 code.

| Column | Type | Example |
|---|---|---|
| \`amount\` | bigint | 1999 |
| \`currency\` | char(3) | GBP |

Rounding happens once, on the order's total:

\`\`\`ts
const total = convert(sum(lines), quote.rate, "half-even");
\`\`\``,
  },
  epics: [
    epic("Money and rates", "money", [
      ["money", "Add a Money type in minor units", "Adding two currencies throws", [], large],
      ["rates", "Fetch daily exchange rates", "A failed fetch keeps yesterday's rates"],
      ["columns", "Add currency columns to orders", "Old orders read as EUR", ["money"]],
      ["format", "Format prices by locale", "1999 GBP shows as £19.99", ["money"], small],
      ["convert", "Convert with banker's rounding", "Halves round to even", ["money", "rates"], small],
      ["alerts", "Alert when rates go stale", "Rates older than a day page on-call", ["rates"], { priority: "low" }],
      ["quotes", "Lock a quote for 30 minutes", "An expired quote is priced again", ["convert"], large],
    ]),
    epic("Checkout", "checkout", [
      ["orders", "Take a currency on POST /orders", "An unknown currency gives 422", ["columns"], changesApi],
      ["picker", "Add a currency picker to the header", "The choice survives a reload", ["format"]],
      ["catalog", "Show local prices in the catalogue", "Lists and details agree", ["format", "convert"]],
      ["tax", "Work out VAT and sales tax", "Totals match the tax fixtures", ["convert"], large],
      ["cart", "Price the cart from the quote", "The total never changes at payment", ["quotes", "picker"], large],
      ["coupons", "Convert fixed-amount coupons", "A coupon never exceeds the total", ["cart"], small],
      ["mobile", "Send the currency from the app", "The app orders in GBP", ["orders"], usesApi],
    ]),
    epic("Payments and reporting", "payments", [
      ["accounts", "Route charges to regional accounts", "GBP settles in the UK account", ["columns"], large],
      ["charge", "Charge in the order's currency", "The charge equals the quoted total", ["cart", "accounts"], large],
      ["refunds", "Refund at the original rate", "A full refund nets to zero", ["charge"]],
      ["receipts", "Show the currency on receipts", "A receipt names the rate used", ["charge", "tax"], small],
      ["ledger", "Book conversions in the ledger", "The ledger balances in EUR", ["charge"], { priority: "high" }],
      ["export", "Add currencies to the finance export", "Each row has both amounts", ["columns"], { priority: "low" }],
      ["flag", "Put the rollout behind a flag", "The flag is off by default", [], small],
    ]),
  ],
};

export const PASSKEYS: Plan = {
  specification: {
    title: "Passkey sign-in",
    repository: "shop/storefront",
    description: "Shoppers sign in with a passkey instead of a password.",
  },
  epics: [
    epic("WebAuthn", "auth", [
      ["store", "Store credentials per account", "An account can have several passkeys"],
      ["register", "Register a passkey", "A challenge works only once", ["store"], large],
      ["verify", "Sign in with a passkey", "A wrong origin is refused", ["register"], large],
      ["manage", "List and remove passkeys", "The last way to sign in cannot be removed", ["register"], small],
    ]),
  ],
};

const EVENTS = ["order.created", "order.paid", "order.shipped", "order.cancelled", "refund.created", "refund.failed"];

export const WEBHOOKS: Plan = {
  specification: {
    title: "Webhooks for partners",
    repository: "shop/partners",
    description: "Partners hear of an order's changes within seconds.",
  },
  epics: [
    epic("Delivery", "webhooks", [
      ["outbox", "Write events to an outbox table", "An event commits with its order", [], large],
      ["sign", "Sign each payload with HMAC", "A changed body fails verification", [], small],
      ["deliver", "Deliver events from the outbox", "Each event arrives at least once", ["outbox", "sign"], large],
      ["retry", "Retry with exponential backoff", "The eighth failure is the last", ["deliver"]],
      ["replay", "Let partners replay a delivery", "A replay keeps the event's id", ["deliver"], { priority: "low" }],
    ]),
    epic(
      "Events",
      "events",
      EVENTS.map(
        (name): Row => [name.replace(".", "-"), `Publish ${name}`, "The payload matches its schema", ["outbox"], small],
      ),
    ),
  ],
};

/** Still being planned, with faults for the gate to find. */
export const SEARCH: Plan = {
  specification: { title: "Typo-tolerant product search", description: "A search for *snekers* finds sneakers." },
  epics: [
    epic("Index", "search", [
      ["trigrams", "Index titles by trigram", "One typo still matches", [], { complexity: "xlarge" }],
      ["synonyms", "Manage synonyms", "Trainers finds sneakers", ["trigrams"], { testCommands: [] }],
      ["ranking", "Rank by sales and stock", "", ["trigrams"], { acceptanceCriteria: [] }],
    ]),
    { title: "Suggestions", description: "Complete a query while it is typed." },
  ],
};
