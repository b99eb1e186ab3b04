// The board's sign-ins. Each is a secret of its own, so that the browser keeps neither a token nor the provider's.
import { and, eq, gt } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { sha256 } from "../../base/ids.js";
import type { Database } from "../../db/database.js";
import { fromNow, NOW, personSignIns, signIns } from "../../db/schema/index.js";
import type { Caller } from "../core/caller.js";
import { membershipsOf, type Person } from "./people.js";
import { newSecret, SECRET_PREFIXES } from "./tokens.js";

export const SIGN_IN_SECONDS = 30 * 24 * 3600;

export const isPersonsSignIn = (secret: string): boolean => secret.startsWith(SECRET_PREFIXES.personSignIn);

const person = { issuer: personSignIns.issuer, subject: personSignIns.subject, email: personSignIns.email };

export async function signInWithToken(database: Database, { projectId, principal }: Caller): Promise<string> {
  if (principal.kind === "person")
    throw new Refusal("invalid_arguments", "Send a project token as Authorization: Bearer.");
  const secret = newSecret();
  const row = { hash: sha256(secret), projectId, tokenId: principal.id, expiresAt: fromNow(SIGN_IN_SECONDS) };
  await database.asOwner((db) => db.insert(signIns).values(row));
  return secret;
}

/** For someone whose email the identity provider has verified. */
export async function signInPerson(database: Database, verified: Person): Promise<string> {
  const secret = newSecret("personSignIn");
  await database.asOwner(async (db) => {
    await db.insert(personSignIns).values({ ...verified, hash: sha256(secret), expiresAt: fromNow(SIGN_IN_SECONDS) });
    await membershipsOf(db, verified);
  });
  return secret;
}

export async function personSignedIn(database: Database, secret: string): Promise<Person | undefined> {
  const isLive = and(eq(personSignIns.hash, sha256(secret)), gt(personSignIns.expiresAt, NOW));
  return (await database.asOwner((db) => db.select(person).from(personSignIns).where(isLive)))[0];
}

export async function signOut(database: Database, secret: string): Promise<void> {
  const hash = sha256(secret);
  const projects = await database.asOwner(async (db) => {
    if (!isPersonsSignIn(secret))
      return db.delete(signIns).where(eq(signIns.hash, hash)).returning({ id: signIns.projectId });
    const [leaving] = await db.delete(personSignIns).where(eq(personSignIns.hash, hash)).returning(person);
    return leaving ? membershipsOf(db, leaving) : [];
  });
  // So that the sign-in's open streams look again, and end.
  for (const { id } of projects) database.changes.announce(id);
}
