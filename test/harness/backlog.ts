import { ticket } from "./plans.js";

export const change = (client, operation, args) => client.call("ticket", { operation, ...args });
export const refuse = (client, operation, args) => client.refusal("ticket", { operation, ...args });
export const threadOf = async (client, ticketId) => (await client.call("list", { type: "comments", ticketId })).items;
export const review = (client, specificationId, action, more = {}) =>
  client.attempt("review_specification", { specificationId, action, ...more });
export const chain = () => [ticket("a"), ticket("b", { dependsOn: ["a"] }), ticket("c", { dependsOn: ["b"] })];
