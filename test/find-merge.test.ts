import { describe, expect, it } from "vitest";
import { Git } from "../src/base/git.js";
import { findMerge } from "../src/cli/sync/find-merge.js";
import { newRepository } from "./harness/repository.js";

const TRAILER = "Work\n\nSpecyard-Ticket: #4";
const LONG_AGO = { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" };
const NOT_MERGED = { reason: "it is not merged" };
const list = (first, last) => `${first}\n1\n2\n3\n4\n${last}\n`;

function find({ folder }, commit, more = {}) {
  const now = new Date().toISOString();
  const rounds = { mergedCommits: [], earlierCommits: [], firstClaimedAt: now, lastClaimedAt: now };
  return findMerge(new Git(folder), { ticketNumber: 4, commit, ...rounds, ...more });
}

/** A branch of two commits, and a main that has since changed the other end of the same file. */
async function diverged(message?) {
  const repository = await newRepository({ list: list("a", "z") });
  const first = await repository.commitOn("work", { list: list("A", "z") }, message);
  const last = await repository.commitOn("work", { "ne*w ü": "x" }, message);
  await repository.commit({ list: list("a", "Z") });
  return { ...repository, first, last };
}

describe("a ticket's work in the default branch", () => {
  it("is found after a merge commit, by a short hash too", async () => {
    const repository = await diverged();
    expect(await find(repository, repository.last)).toEqual(NOT_MERGED);
    await repository.git("merge", "work");
    const commit = await repository.git("rev-parse", "HEAD");
    await repository.commit({ later: "x" });
    expect(await find(repository, repository.last.slice(0, 7).toUpperCase())).toEqual({ commit, by: "ancestry" });
  });

  it("is found after a fast-forward", async () => {
    const repository = await newRepository();
    const commit = await repository.commitOn("work", { a: "x" });
    await repository.git("merge", "--ff-only", "work");
    expect(await find(repository, commit)).toEqual({ commit, by: "ancestry" });
    await repository.commit({ later: "x" });
    expect(await find(repository, commit)).toEqual({ commit, by: "ancestry" });
  });

  it("is found after a squash, though its lines have changed again and its branch is gone", async () => {
    const repository = await diverged();
    const commit = await repository.squash("work");
    await repository.commit({ list: list("again", "Z") });
    // As a forge does, which keeps a pull request's commits.
    await repository.git("update-ref", "refs/pull/1/head", "work");
    await repository.git("branch", "-D", "work");
    expect(await find(await repository.clone(), repository.last)).toEqual({ commit, by: "change" });
  });

  it("is found after a rebase, once all its commits are there", async () => {
    const repository = await diverged();
    await repository.git("cherry-pick", repository.first);
    expect(await find(repository, repository.last)).toEqual(NOT_MERGED);
    await repository.git("cherry-pick", repository.last);
    const commit = await repository.git("rev-parse", "HEAD");
    expect(await find(repository, repository.last)).toEqual({ commit, by: "change" });
  });

  it("is found by its own trailer, where the change was edited or the commit is gone", async () => {
    const repository = await diverged();
    await repository.commit({}, "Other\n\nSpecyard-Ticket: #42\nSee Specyard-Ticket: #4");
    expect(await find(repository, repository.last)).toEqual(NOT_MERGED);
    const commit = await repository.commit({ list: "edited" }, "Squashed\n\n    specyard-ticket: #4\n\nMore text");
    for (const hash of [repository.last, "f".repeat(40)])
      expect(await find(repository, hash)).toEqual({ commit, by: "trailer" });
  });

  it("is not a name that git would resolve, an empty change, or the commit that the work began from", async () => {
    const repository = await newRepository({}, LONG_AGO);
    await repository.git("branch", "abcdef0");
    for (const name of ["HEAD", "main", "abcdef0", "--all"])
      expect((await find(repository, name)).reason).toMatch(/lacks its commit/);
    expect((await find(repository, await repository.git("rev-parse", "HEAD"))).reason).toMatch(/older than/);
    const empty = await repository.commitOn("work", {});
    await repository.commit({ later: "x" });
    expect(await find(repository, empty)).toEqual(NOT_MERGED);
  });
});

describe("an earlier round", () => {
  it.each(["merge", "squash"])("does not count after a %s, and the next round does", async (how) => {
    const repository = await diverged(TRAILER);
    const merge = () => (how === "merge" ? repository.git("merge", "work") : repository.squash("work", TRAILER));
    await merge();
    const rounds = { mergedCommits: [await repository.git("rev-parse", "HEAD")], earlierCommits: [repository.last] };
    await repository.commit({ list: list("A", "later") });
    expect(await find(repository, repository.last, rounds)).toHaveProperty("reason");
    const second = await repository.commitOn("work", { second: "x" }, TRAILER);
    expect(await find(repository, second, rounds)).toEqual(NOT_MERGED);
    // Nobody reported the first merge, or the ticket had come back before it.
    expect(await find(repository, second, { ...rounds, mergedCommits: [] })).toEqual(NOT_MERGED);
    await repository.git("merge", "--no-commit", "-Xours", ...(how === "squash" ? ["--squash"] : []), "work");
    const commit = await repository.commit({});
    expect(await find(repository, second, rounds)).toMatchObject({ commit });
  });

  it("does not count by an old trailer, where nothing else is known of it", async () => {
    const repository = await newRepository();
    await repository.commit({ a: "x" }, TRAILER, LONG_AGO);
    expect(await find(repository, "f".repeat(40), { earlierCommits: [undefined] })).toHaveProperty("reason");
  });
});
