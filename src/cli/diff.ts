import { Command, Option } from "commander";
import { loadDiff } from "./diff/load.js";
import type { DiffFlags } from "./diff/run.js";

const HELP = `
A side is a JSON or YAML file, or <git-ref>:<path> for that file as git has it.
Exits 0 when the check passes, 1 when it fails, and 2 on an error.

Examples:
  specyard diff old.yaml new.yaml --examples
  specyard diff origin/main:openapi.yaml openapi.yaml --format github --fail-on warning
  specyard diff old.yaml new.yaml --accept 3f9a1c0b7e --reason "No client ever sent it"`;

const FORMATS = ["text", "markdown", "changelog", "json", "github", "sarif", "junit", "gitlab"];

export function diffCommand(): Command {
  const choice = (flags: string, description: string, choices: string[]) =>
    new Option(flags, description).choices(choices).default(choices[0]);

  return new Command("diff")
    .description("Find breaking changes between two OpenAPI documents, JSON Schemas or MCP tool lists; needs no server")
    .argument("<before>", "the earlier document")
    .argument("<after>", "the later document")
    .addOption(choice("--format <format>", "how to print the result", FORMATS))
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .addOption(choice("--fail-on <severity>", "the least severity that fails", ["breaking", "warning", "info", "none"]))
    .addOption(choice("--min-severity <severity>", "the least severity that is shown", ["info", "warning", "breaking"]))
    .option("--ignore <codes>", "rule codes to leave out, with commas between; may be repeated", collect)
    .option("--examples", "show a payload that proves each breaking change")
    .addOption(choice("--direction <direction>", "how a JSON Schema is judged", ["request", "response", "both"]))
    .addOption(choice("--kind <kind>", "what the documents are", ["auto", "openapi", "json-schema", "mcp-tools"]))
    .option("--config <file>", "the file with the policy, or <git-ref>:<path> (default: the nearest specyard.yaml)")
    .option("--today <date>", "the day that sunsets are judged on, as YYYY-MM-DD (default: today in UTC)")
    .option("--accept <fingerprints>", "write these changes into the policy as accepted, with commas between", collect)
    .option("--reason <text>", "with --accept: why no client is harmed")
    .option("--until <date>", "with --accept: the last day on which it holds")
    .addHelpText("after", HELP)
    .action((before: string, after: string, flags: DiffFlags) => {
      const { report, passed } = loadDiff().runDiff(before, after, flags);
      process.stdout.on("error", ignoreClosedPipe).write(report);
      if (!passed) process.exitCode = 1;
    });
}

/** A reader such as `head` may stop early. The exit code still gives the verdict. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}

function collect(codes: string, earlier: string[] = []): string[] {
  return [...earlier, ...codes.split(/[\s,]+/).filter(Boolean)];
}
