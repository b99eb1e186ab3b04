// The only reader of the environment.
import { resolve } from "node:path";
import { z } from "zod";

const wholeNumber = (most: number, least = 0) =>
  z
    .string()
    .regex(/^\d+$/, `must be a whole number from ${least} to ${most}`)
    .transform(Number)
    .refine((number) => number >= least && number <= most, `must be a whole number from ${least} to ${most}`);

const httpUrl = z
  .url({ protocol: /^https?$/, error: "must be an http(s) address, such as https://specyard.example.com" })
  .transform((url) => url.replace(/\/+$/, ""));

/** Items between commas or spaces, in lower case. */
const listOf = (item: RegExp, error: string) =>
  z
    .string()
    .transform((list) =>
      list
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    )
    .refine((items) => items.every((each) => item.test(each)), error);

const dataDir = z.string().prefault(".specyard").describe("The embedded database's folder.");

export const serverVariables = z.object({
  PORT: wholeNumber(65_535).prefault("4747").describe("The port to listen on. 0 takes a free one."),
  HOST: z.string().prefault("127.0.0.1").describe("The address to listen on."),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must look like postgres://user:password@host:5432/database")
    .optional()
    .describe("Postgres 15 or later. Unset means the embedded database."),
  SPECYARD_DATABASE_CONNECTIONS: wholeNumber(1000, 7)
    .prefault("16")
    .describe("The most connections that one replica opens to Postgres. At least 7."),
  SPECYARD_DATA_DIR: dataDir,
  SPECYARD_ADMIN_TOKEN: z
    .string()
    .regex(/^\S{16,}$/, "must have at least 16 characters and no spaces")
    .optional()
    .describe("The operator's token. Required with Postgres; otherwise generated into the data folder."),
  SPECYARD_PUBLIC_URL: httpUrl
    .optional()
    .describe("The address that clients use, where that is not the host and port. Its host and origin are allowed."),
  SPECYARD_RATE_LIMIT: wholeNumber(1_000_000_000)
    .prefault("12000")
    .describe("Requests a minute, per project and replica. 0 turns the limit off."),
  SPECYARD_TRUST_PROXY: z
    .stringbool({ error: "must be true or false" })
    .prefault("false")
    .describe("Take the client's address and protocol from the reverse proxy in front."),
  SPECYARD_OIDC_ISSUER: z
    .url({ error: "must be an address, such as https://accounts.example.com" })
    .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/, "must be https, or http on loopback")
    .optional()
    .describe("The OpenID Connect provider that members sign in through. It needs the next two."),
  SPECYARD_OIDC_CLIENT_ID: z.string().optional().describe("This server's id at the provider."),
  SPECYARD_OIDC_CLIENT_SECRET: z.string().optional().describe("This server's secret at the provider."),
  SPECYARD_PROJECT_CREATORS: listOf(
    /^[^@]*@[\w.-]+$/,
    "must list addresses or domains, such as ana@example.com,@example.org",
  )
    .optional()
    .describe("Who may create projects on the board: addresses, or `@domain`, between commas."),
  SPECYARD_OUTBOUND_ALLOW: listOf(
    /^([\w.-]+|\[[\da-f:]+\])$/,
    "must list hosts without a port, such as chat.internal,10.0.4.7,[fd00::7]",
  )
    .optional()
    .describe("Hosts that webhooks and clients' metadata may be at although they are not public, between commas."),
  LOG_LEVEL: z
    .enum(["trace", "debug", "info", "warn", "error", "fatal", "silent"], {
      error: "must be trace, debug, info, warn, error, fatal or silent",
    })
    .prefault("info")
    .describe("`debug` adds a line for each request."),
});

export const clientVariables = z.object({
  SPECYARD_URL: httpUrl.optional().describe("The server that commands talk to."),
  SPECYARD_TOKEN: z.string().optional().describe("A project token."),
  SPECYARD_ADMIN_TOKEN: serverVariables.shape.SPECYARD_ADMIN_TOKEN,
  SPECYARD_DATA_DIR: dataDir,
});

export interface OidcConfig {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

export interface ServerConfig {
  port: number;
  host: string;
  databaseUrl?: string;
  databaseConnections: number;
  dataDir: string;
  operatorToken?: string;
  publicUrl?: string;
  rateLimit: number;
  trustProxy: boolean;
  oidc?: OidcConfig;
  projectCreators: string[];
  outboundAllow: string[];
  logLevel: string;
}

export interface ClientConfig {
  url?: string;
  token?: string;
  operatorToken?: string;
  dataDir: string;
}

/** A message never repeats the value, which may be a secret. */
function read<Schema extends z.ZodObject>(schema: Schema, environment: NodeJS.ProcessEnv): z.output<Schema> {
  // Compose files and shells pass an unset variable on as an empty one.
  const given = Object.entries(environment).map(([name, value]) => [name, value?.trim() || undefined]);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join(".")} ${message}.`).join(" "));
}

function oidcIn(variables: z.output<typeof serverVariables>): OidcConfig | undefined {
  const {
    SPECYARD_OIDC_ISSUER: issuer,
    SPECYARD_OIDC_CLIENT_ID: clientId,
    SPECYARD_OIDC_CLIENT_SECRET: clientSecret,
  } = variables;
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret };
  if (!(issuer || clientId || clientSecret)) return undefined;
  throw new Error("Set all of SPECYARD_OIDC_ISSUER, SPECYARD_OIDC_CLIENT_ID and SPECYARD_OIDC_CLIENT_SECRET, or none.");
}

export function readServerConfig(environment: NodeJS.ProcessEnv = process.env): ServerConfig {
  const variables = read(serverVariables, environment);
  if (variables.DATABASE_URL && !variables.SPECYARD_ADMIN_TOKEN) {
    throw new Error("SPECYARD_ADMIN_TOKEN is required with DATABASE_URL. Make one with: openssl rand -hex 24");
  }
  return {
    port: variables.PORT,
    host: variables.HOST,
    databaseUrl: variables.DATABASE_URL,
    databaseConnections: variables.SPECYARD_DATABASE_CONNECTIONS,
    dataDir: resolve(variables.SPECYARD_DATA_DIR),
    operatorToken: variables.SPECYARD_ADMIN_TOKEN,
    publicUrl: variables.SPECYARD_PUBLIC_URL,
    rateLimit: variables.SPECYARD_RATE_LIMIT,
    trustProxy: variables.SPECYARD_TRUST_PROXY,
    oidc: oidcIn(variables),
    projectCreators: variables.SPECYARD_PROJECT_CREATORS ?? [],
    outboundAllow: variables.SPECYARD_OUTBOUND_ALLOW ?? [],
    logLevel: variables.LOG_LEVEL,
  };
}

export function readClientConfig(environment: NodeJS.ProcessEnv = process.env): ClientConfig {
  const variables = read(clientVariables, environment);
  return {
    url: variables.SPECYARD_URL,
    token: variables.SPECYARD_TOKEN,
    operatorToken: variables.SPECYARD_ADMIN_TOKEN,
    dataDir: resolve(variables.SPECYARD_DATA_DIR),
  };
}
