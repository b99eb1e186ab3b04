export { NOW } from "./columns.js";
export * from "./projects.js";
export type * from "./shapes.js";
export * from "./specifications.js";
export * from "./tickets.js";
export * from "./workspace.js";
