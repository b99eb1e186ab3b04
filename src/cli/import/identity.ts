// How a source, and each task in it, is known again at the next import.

import { basename, join, relative, resolve, sep } from "node:path";
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { groupBy } from "../../base/lists.js";
import type { SourcedTicket } from "../../domain/tickets/sources.js";
import { repositoryTopOf } from "../files.js";

export type Source = SourcedTicket["source"];
export type Origin = Pick<Source, "format" | "name">;

export function fingerprintOf(title: string): string {
  return sha256(title.normalize().toLowerCase().replace(/\s+/g, " ").trim()).slice(0, 12);
}

/** Makes each id that it is given unique: the second "a" becomes "a~2". */
export function uniqueIds(): (id: string) => string {
  const seen = new Map<string, number>();
  return (id) => {
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    return count === 1 ? id : `${id}~${count}`;
  };
}

/** From the repository's folder on, so that it is the same from any working directory. */
export function nameOfPath(path: string): string {
  const whole = resolve(path);
  const top = repositoryTopOf(whole);
  const name = top === undefined ? whole : join(basename(top), relative(top, whole));
  return name.split(sep).join("/").slice(-LIMITS.titleCharacters);
}

/** What stays of such a name in another clone, or when the file is moved. A feature's folder is part of it. */
export function endingOf(name: string): string {
  return /(?<=\/(specs|changes))\/[^/]+\/[^/]+$|\/?[^/]*$/.exec(name)?.[0] ?? name;
}

const exactly = ({ id, fingerprint }: Source): string => `${id}\n${fingerprint}`;

/** The tickets that came from this source: those of its name, else those of a namesake that it mostly repeats. */
export function ticketsOfSource(name: string, sources: Source[], candidates: SourcedTicket[]): SourcedTicket[] {
  const byName = groupBy(candidates, ({ source }) => source.name);
  const here = new Set(sources.map(exactly));
  const isRepeated = (group: SourcedTicket[]): boolean =>
    group.filter(({ source }) => here.has(exactly(source))).length > group.length / 2;
  return byName.get(name) ?? [...byName.values()].find(isRepeated) ?? [];
}

/**
 * Pairs tasks with the tickets that they became. In a file that is written by hand, an id is only a place in a list, so
 * there a title counts for more.
 */
export function matchTickets(
  sources: Source[],
  stored: SourcedTicket[],
  idsAreStable: boolean,
): Map<Source, SourcedTicket> {
  const byId = ({ id }: Source): string => id;
  const byTitle = ({ fingerprint = "" }: Source): string => fingerprint;
  const matches = new Map<Source, SourcedTicket>();
  function pairBy(keyOf: (source: Source) => string): [Source, SourcedTicket][] {
    const taken = new Set(matches.values());
    const free = groupBy(stored.filter((ticket) => !taken.has(ticket)).reverse(), ({ source }) => keyOf(source));
    return sources.flatMap((source) => {
      const ticket = matches.has(source) ? undefined : free.get(keyOf(source))?.pop();
      return ticket ? [[source, ticket]] : [];
    });
  }
  if (idsAreStable) return new Map(pairBy(byId));
  for (const keyOf of [exactly, byTitle]) for (const pair of pairBy(keyOf)) matches.set(...pair);
  // Where most ids have another title, the file was written anew, and these are other tasks.
  const reworded = pairBy(byId);
  return reworded.length > matches.size ? matches : new Map([...matches, ...reworded]);
}
