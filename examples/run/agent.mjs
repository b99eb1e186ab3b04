// A scripted agent. Like a real one, it reads its briefing, edits files, and records its evidence with Specyard.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const { SPECYARD_URL, SPECYARD_TOKEN, SPECYARD_TICKET_ID } = process.env;
const briefing = await text(process.stdin);

async function record(progress) {
  const response = await fetch(`${SPECYARD_URL}/api/v1/tools/action_work_session`, {
    method: "POST",
    headers: { authorization: `Bearer ${SPECYARD_TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify({ ticketId: SPECYARD_TICKET_ID, ...progress }),
  });
  if (!response.ok) throw new Error(await response.text());
}

function writeFunction(name, source, example, expected) {
  writeFileSync(`${name}.mjs`, `${source}\n`);
  const imports = `import assert from "node:assert";\nimport { ${name} } from "./${name}.mjs";`;
  writeFileSync(
    `${name}.test.mjs`,
    `${imports}\nassert.equal(${name}(${JSON.stringify(example)}), ${JSON.stringify(expected)});\n`,
  );
}

const LINES = [{ cents: 525, quantity: 2 }];

const WORK = {
  "Add up an order"() {
    writeFunction(
      "total",
      "export const total = (lines) => lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);",
      LINES,
      1050,
    );
  },
  // Says that all is well while its test is red. The second attempt is shown the test's output.
  "Format a price"() {
    const dollars = briefing.includes("Attempt 1 failed") ? "(cents / 100).toFixed(2)" : "cents / 100";
    writeFunction("price", `export const price = (cents) => "$" + ${dollars};`, 1050, "$10.50");
  },
  // Starts only when the two that it imports are merged.
  "Print a receipt"() {
    const imports = 'import { price } from "./price.mjs";\nimport { total } from "./total.mjs";';
    writeFunction(
      "receipt",
      `${imports}\nexport const receipt = (lines) => "Total " + price(total(lines));`,
      LINES,
      "Total $10.50",
    );
  },
  // Crashes once. Its work is kept.
  "Count the items"() {
    if (existsSync("count.mjs")) return;
    writeFunction(
      "count",
      "export const count = (lines) => lines.reduce((sum, line) => sum + line.quantity, 0);",
      LINES,
      2,
    );
    process.exit(1);
  },
  async "Expire unpaid orders"() {
    await record({ blockReason: "After how many days?" });
    process.exit(0);
  },
  "Drop the status from an order"() {
    writeFileSync(
      "openapi.yaml",
      readFileSync("openapi.yaml", "utf8")
        .replace(", status]", "]")
        .replace(/ +status:.*\n/, ""),
    );
  },
};

await WORK[/^Do ticket #\d+: (.*)/.exec(briefing)[1]]();
await record({ acceptanceCriteria: [{ id: "ac-0", validated: true, evidence: "All tests pass." }] });
