import type { Rule } from "./rule.js";

export const openapiRules = {
  "endpoint-removed": {
    severity: ["breaking", "breaking"],
    title: "Endpoint removed",
    description: "A method on a path, a webhook, a callback or an MCP tool is gone. Clients that use it fail.",
    remediation:
      "Restore the operation while clients still call it. One that is deprecated can go once its x-sunset date has passed, if the policy has `sunset`. To move it, serve both paths until the old one has no traffic.",
  },
  "endpoint-added": {
    severity: ["info", "info"],
    title: "Endpoint added",
    description: "There is a new method on a path, webhook, callback or MCP tool.",
    remediation:
      "Nothing; release it as a minor version. Check that a new literal path does not capture calls to a templated one.",
  },
  "operation-id-changed": {
    severity: ["warning", "warning"],
    when: { first: ["info", "info"] },
    title: "Operation ID changed",
    description: "An operationId was changed or removed. Calls still work, but generated clients rename their method.",
    remediation:
      "Restore the operationId and put the better name in the summary, or release the generated clients as a major version.",
  },
  "required-parameter-added": {
    severity: ["breaking", "breaking"],
    title: "Required parameter added",
    description: "An operation has a new parameter that must be sent. Existing calls lack it and are refused.",
    remediation: "Make the parameter optional, with a default that keeps today's behaviour.",
  },
  "parameter-added": {
    severity: ["info", "info"],
    title: "Parameter added",
    description: "An operation has a new parameter that existing clients need not send.",
    remediation: "Nothing, as long as calls without the parameter behave as before.",
  },
  "parameter-removed": {
    severity: ["warning", "warning"],
    when: { required: ["warning", "breaking"] },
    title: "Parameter removed",
    description:
      "An operation no longer declares a parameter, so it may be ignored or refused. It is breaking where a webhook or callback had to send it.",
    remediation:
      "Keep honouring the parameter while clients still send it. One that is deprecated can go once its x-sunset date has passed, if the policy has `sunset`. To rename it, accept both names.",
  },
  "serialization-changed": {
    severity: ["breaking", "breaking"],
    title: "Serialization changed",
    description:
      "A change of style, explode, allowEmptyValue, allowReserved or encoding alters how a value is written. It is information where the old form still works.",
    remediation: "Restore the old settings, and offer the new form under a new parameter or property name.",
  },
  "request-body-added": {
    severity: ["breaking", "info"],
    when: { optional: ["info", "info"] },
    title: "Request body added",
    description: "An operation now takes a body. It is information where the body is optional.",
    remediation: "Set `required: false` on the body, and treat a call without one as before.",
  },
  "request-body-removed": {
    severity: ["warning", "warning"],
    when: { required: ["warning", "breaking"] },
    title: "Request body removed",
    description:
      "An operation no longer takes a body, so what clients send may be ignored or refused. It is breaking where a webhook or callback had to send it.",
    remediation: "Keep the body as optional and keep reading it until clients have stopped sending it.",
  },
  "media-type-removed": {
    severity: ["breaking", "breaking"],
    title: "Media type removed",
    description:
      "A request or response no longer has a media type, and no range covers it. Clients that send or ask for it fail.",
    remediation: "Keep the old media type beside the new one, and choose between them by Content-Type and Accept.",
  },
  "media-type-added": {
    severity: ["info", "info"],
    title: "Media type added",
    description: "A request or response has a new media type.",
    remediation: "Nothing, as long as clients that send no Accept header get the same type as before.",
  },
  "response-removed": {
    severity: ["breaking", "breaking"],
    when: { errorStatus: ["warning", "warning"] },
    title: "Response removed",
    description:
      "An operation no longer has a status code, and no range or default covers it; or an MCP tool no longer has an outputSchema. It is a warning for an error status.",
    remediation:
      "Keep returning the old status for the same outcome: clients test for exact codes. If it is only undocumented now, document it again.",
  },
  "response-added": {
    severity: ["info", "info"],
    title: "Response added",
    description: "An operation has a new status code, or an MCP tool a new outputSchema.",
    remediation: "Nothing, as long as outcomes that already had a status keep it.",
  },
  "response-header-removed": {
    severity: ["warning", "breaking"],
    when: { optional: ["warning", "warning"] },
    title: "Response header removed",
    description: "A response no longer has a header. It is a warning where the header was optional.",
    remediation: "Keep sending the header while clients still read it. To rename it, send both.",
  },
  "response-header-added": {
    severity: ["info", "info"],
    when: { required: ["breaking", "info"] },
    title: "Response header added",
    description:
      "A response has a new header. It is breaking where the receiver of a webhook or callback must now send it.",
    remediation:
      "Nothing for your own responses, though browsers need it in Access-Control-Expose-Headers. In a webhook's response, make it optional.",
  },
  "security-tightened": {
    severity: ["breaking", "breaking"],
    title: "Security tightened",
    description:
      "Credentials that worked no longer do: an alternative is gone, another scheme or scope is needed, or a scheme's definition changed.",
    remediation:
      "Keep the old requirement as one alternative in `security` until every client has the new credentials or scopes.",
  },
  "security-relaxed": {
    severity: ["info", "info"],
    title: "Security relaxed",
    description: "An operation accepts credentials that it did not accept before, or needs none.",
    remediation: "Clients need nothing. Confirm that the wider access is intended.",
  },
  "server-removed": {
    severity: ["warning", "warning"],
    when: { moved: ["breaking", "breaking"] },
    title: "Server removed",
    description:
      "A server URL is no longer listed. Clients that are configured with it may lose the service. It is breaking where the path in the URL changed, which moves every operation.",
    remediation: "Keep the old URL listed and answering, or redirecting with 308, until it has no traffic.",
  },
} as const satisfies Record<string, Rule>;
