export const MIB = 1024 * 1024;

export const LIMITS = {
  callBytes: 16 * MIB,
  /** Checking them holds the event loop, which every project shares. */
  callItems: 100_000,
  resultBytes: 48_000,
  documentBytes: 32 * MIB,
  uploadBytes: 64 * MIB,
  comparisonSeconds: 30,
  comparisonMebibytes: 1024,
  workspaceFiles: 10_000,
  workspaceBytes: 2048 * MIB,
  ticketsPerImport: 1000,
  ticketsPerSpecification: 10_000,
  dependenciesPerSpecification: 50_000,
  titleCharacters: 500,
  textCharacters: 32_000,
  pathCharacters: 500,
  /** Tags, criteria, steps, files, notes and every other list inside one entity. */
  listItems: 1000,
} as const;
