export { fromNow, NOW } from "./columns.js";
export * from "./contracts.js";
export * from "./history.js";
export * from "./projects.js";
export type * from "./shapes.js";
export * from "./specifications.js";
export * from "./tickets.js";
export * from "./webhooks.js";
export * from "./workspace.js";
