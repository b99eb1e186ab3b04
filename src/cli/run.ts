import type { Command } from "commander";
import { defineCommand, print } from "./output.js";

export function runCommand(): Command {
  return defineCommand(
    "run [agent-arguments...]",
    "Work through the backlog with coding agents: claim, test and merge. Run it in a clone, with a ci token",
    'specyard run --agent claude --test "npm test" --merge push --until-empty -- --permission-mode acceptEdits',
    'specyard run --command ./agent.sh --workers 4 --test "make check" --pull-request "gh pr create --fill"',
  )
    .option("--agent <name>", "claude, codex or gemini; what follows -- is passed to it")
    .option("--command <shell>", "any other agent: it reads its briefing on standard input")
    .option("--workers <number>", "how many tickets at once (default: 1)")
    .option("--setup <shell>", "what a fresh worktree needs, such as npm ci")
    .option("--test <shell>", "what must pass")
    .option("--merge <how>", "pull-request (the default), or push to the default branch")
    .option("--pull-request <shell>", "what opens a pull request, such as gh pr create --fill")
    .option("--until-empty", "stop when nothing is left that it can do")
    .option("--max-tickets <number>", "stop after this many attempts")
    .option("--max-minutes <number>", "stop after this long, and give the tickets back")
    .option("--ticket-minutes <number>", "the time for an agent, and for each test command (default: 60)")
    .option("--specification <id>", "only this specification's tickets")
    .option("--tags <tags...>", "only tickets with one of these tags")
    .option("--named-only", "only tickets that name this repository, and not those that name none")
    .option("--lease-seconds <number>", "how soon a dead runner's tickets are free (default: 90)")
    .option("--pause-seconds <number>", "the first pause when the agent fails on every ticket (default: 60)")
    .option("--remote <name>", "the git remote", "origin")
    .option("--folder <path>", "for worktrees and logs (default: under ~/.local/state/specyard)")
    .action((args: string[], flags) => print(flags, async () => (await import("./run/run.js")).run(args, flags)));
}
