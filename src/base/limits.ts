export const MIB = 1024 * 1024;

export const LIMITS = {
  callBytes: 16 * MIB,
  /** Checking them holds the event loop, which every project shares. */
  callItems: 100_000,
  resultBytes: 48_000,
  documentBytes: 32 * MIB,
  uploadBytes: 64 * MIB,
  referencesPerUpload: 200_000,
  comparisonResultBytes: 16 * MIB,
  comparisonSeconds: 30,
  comparisonMebibytes: 1024,
  workspaceFiles: 10_000,
  workspaceBytes: 2048 * MIB,
  ticketsPerImport: 1000,
  ticketsPerSpecification: 10_000,
  dependenciesPerSpecification: 50_000,
  /** How often the tickets of a specification name a file that another of them names too. */
  sharedFilesPerSpecification: 100_000,
  partsPerSplit: 50,
  /** How many dependencies one change may have to follow, across specifications. */
  dependenciesFollowed: 100_000,
  /** All the text of one ticket, work session or specification. */
  entityBytes: 16 * MIB,
  /** A page ends early rather than weigh more. */
  pageBytes: 8 * MIB,
  /** The compressed files that one comparison reads. */
  comparisonBytes: 64 * MIB,
  policyBytes: 100_000,
  wildcardsPerGlob: 20,
  waitSeconds: 25,
  webhooks: 10,
  forges: 20,
  deliveryBytes: 25 * MIB,
  /** The older ones are forgotten. */
  forgeDeliveries: 2000,
  ticketsPerDelivery: 100,
  titleCharacters: 500,
  textCharacters: 32_000,
  /** Of a notice that repeats a reason to other tickets. */
  noticeCharacters: 2000,
  pathCharacters: 500,
  /** Tags, criteria, steps, files, notes and every other list inside one entity. */
  listItems: 1000,
} as const;
