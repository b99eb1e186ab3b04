import type { Rule } from "./rule.js";

export const schemaRules = {
  "type-changed": {
    severity: ["breaking", "breaking"],
    when: { sameText: ["warning", "warning"], wasText: ["info", "info"] },
    title: "Type changed",
    description:
      "A value has another type, and neither type contains the other. Senders of the old type are refused, and readers of the old type cannot parse the new one.",
    remediation:
      "Keep the old type and add a new property for the new one. Deprecate the old property, and remove it in a major version.",
  },
  "type-narrowed": {
    severity: ["breaking", "info"],
    title: "Type narrowed",
    description:
      "A value allows fewer types, such as integer in place of number. Requests that use a dropped type are refused.",
    remediation:
      "Keep accepting the dropped types and convert them on the server, or narrow the type in a new version of the operation.",
  },
  "type-widened": {
    severity: ["info", "breaking"],
    title: "Type widened",
    description:
      "A value allows more types, such as number in place of integer. Clients may get a type that they cannot parse.",
    remediation:
      "Keep returning the old type, and put values of the new type in a new property. If requests share the schema, give them a copy to widen.",
  },
  "nullable-removed": {
    severity: ["breaking", "info"],
    title: "Null no longer allowed",
    description: "A value may no longer be null. Requests that send null are refused.",
    remediation: "Keep accepting null, and treat it as an absent value or as the default.",
  },
  "nullable-added": {
    severity: ["info", "breaking"],
    title: "Null now allowed",
    description: "A value may now be null. Clients that use it without a check fail.",
    remediation:
      "Return a neutral value such as an empty list in place of null, or add a new nullable property beside this one.",
  },
  "required-property-added": {
    severity: ["breaking", "info"],
    when: { closed: ["breaking", "warning"] },
    title: "Required property added",
    description:
      "An object has a new property that must be present. Existing requests lack it and are refused. It is a warning in a response object that was closed.",
    remediation: "Make the property optional and give it a default. If only the server sets it, mark it readOnly.",
  },
  "property-added": {
    severity: ["info", "info"],
    when: { closed: ["info", "warning"], wasFree: ["warning", "info"] },
    title: "Property added",
    description:
      "An object has a new optional property. It is a warning in a response object that was closed, and in a standalone schema that took any value under that name.",
    remediation:
      "Usually nothing. For a closed response, check that clients do not reject unknown properties; for a standalone schema, check that no stored data uses the name differently.",
  },
  "property-removed": {
    severity: ["warning", "warning"],
    when: { closed: ["breaking", "warning"], required: ["warning", "breaking"] },
    title: "Property removed",
    description:
      "An object no longer declares a property. It is breaking where a request object now refuses the property, or where a response had to include it.",
    remediation:
      "Keep accepting and returning the property while clients still use it. One that is deprecated can go once its x-sunset date has passed, if the policy has `sunset`.",
  },
  "became-required": {
    severity: ["breaking", "info"],
    title: "Became required",
    description:
      "An optional property, parameter, body or header must now be present. Requests that leave it out are refused.",
    remediation:
      "Leave it optional and apply a default when it is absent, or require it only in a new version of the operation.",
  },
  "became-optional": {
    severity: ["info", "breaking"],
    title: "Became optional",
    description: "A required property, parameter, body or header may now be absent. Clients that rely on it fail.",
    remediation:
      "Keep it required and always send it. If it is optional only in requests, split the request schema from the response schema.",
  },
  "enum-value-removed": {
    severity: ["breaking", "info"],
    title: "Enum value removed",
    description: "An enumeration lost a value. Requests that send it are refused.",
    remediation:
      "Keep the value in the list, map it to its replacement on the server, and say in the description that it is deprecated.",
  },
  "enum-value-added": {
    severity: ["info", "warning"],
    title: "Enum value added",
    description:
      "An enumeration gained a value. Clients that handle every listed value, or parse into a closed type, may fail on it.",
    remediation:
      "Check that clients have a fallback for unknown values before you return the new one, and document the list as open to additions.",
  },
  "const-changed": {
    severity: ["breaking", "breaking"],
    title: "Constant changed",
    description: "The only allowed value is now another one. Every message that was valid is invalid.",
    remediation:
      "Restore the value. To move to a new one, accept both in an enum and return the old one until clients have moved.",
  },
  "constraint-tightened": {
    severity: ["breaking", "info"],
    title: "Constraint tightened",
    description:
      "A bound, length, count or multiple is stricter, or there is a new enum, const, pattern, not, contains, condition, dependency, or rule for names, positions or unevaluated members. Some valid requests are now refused.",
    remediation:
      "Restore the old limit. If the server must enforce the new one, measure which requests exceed it, tell their senders, and tighten it in a major version.",
  },
  "constraint-relaxed": {
    severity: ["info", "breaking"],
    title: "Constraint relaxed",
    description:
      "A bound, length, count or multiple is looser, or a constraint is gone. Responses may hold values that clients did not allow for.",
    remediation: "Keep the old limit on responses. If only requests need more room, give them a schema of their own.",
  },
  "pattern-changed": {
    severity: ["breaking", "breaking"],
    title: "Pattern changed",
    description:
      "A string must match another regular expression. It is information in a direction where the change is provably safe.",
    remediation:
      "For a request, make the new pattern match all that the old one did, for example as `old|new`. For a response, return only strings that the old pattern matches.",
  },
  "format-changed": {
    severity: ["breaking", "breaking"],
    when: { describesOnly: ["info", "info"], rarelyChecked: ["warning", "warning"] },
    title: "Format changed",
    description:
      "A value has another format. It is information in the safe direction: int32 is inside int64, float inside double, and any format inside none. Adding or removing `binary` is information too, and `int64`, `float`, `double` or a format that no standard defines is a warning.",
    remediation:
      "Keep the format, and add a new property for the new representation. A request may move to a wider format and a response to a narrower one.",
  },
  "additional-properties-restricted": {
    severity: ["breaking", "info"],
    title: "Additional properties restricted",
    description:
      "An object now refuses or constrains properties that it does not declare. Requests with extra properties are refused.",
    remediation:
      "Leave the object open and ignore unknown properties, or first declare every property that clients really send.",
  },
  "additional-properties-relaxed": {
    severity: ["info", "warning"],
    title: "Additional properties relaxed",
    description:
      "An object now allows undeclared properties that it refused or constrained. Clients that validate responses strictly may reject them.",
    remediation:
      "Declare the properties that you mean to add, and check that clients ignore unknown ones before you send any.",
  },
  "variant-removed": {
    severity: ["breaking", "info"],
    when: { overlaps: ["breaking", "warning"], mayOverlap: ["breaking", "warning"] },
    title: "Variant removed",
    description:
      "A oneOf or anyOf lost an alternative. Requests of that shape are refused. It is a warning in a response where values that matched a oneOf twice become valid.",
    remediation: "Keep the variant while clients still send it, and translate it to its successor on the server.",
  },
  "variant-added": {
    severity: ["info", "breaking"],
    when: { overlaps: ["breaking", "breaking"], mayOverlap: ["warning", "breaking"] },
    title: "Variant added",
    description:
      "A oneOf or anyOf gained an alternative, which clients cannot parse in a response. In a request it is breaking where a valid value now matches a oneOf twice, and a warning where one with undeclared properties may.",
    remediation:
      "Return the new variant only to clients that ask for it, by a parameter or a version. In a oneOf, give each variant a required property with a constant of its own.",
  },
  "discriminator-changed": {
    severity: ["warning", "warning"],
    when: { selectsNothing: ["breaking", "breaking"] },
    title: "Discriminator changed",
    description:
      "The property that selects a variant, or the schema that one of its values selects, is different. It is breaking where a value that is sent selects no schema for its reader, or one that it does not fit.",
    remediation:
      "Keep the property name and every existing mapping. Add new values to the mapping instead of renaming or reusing old ones.",
  },
  "default-changed": {
    severity: ["warning", "info"],
    title: "Default changed",
    description:
      "The default was added, removed or changed. Requests that leave the value out stay valid, but may behave differently.",
    remediation:
      "Restore the default and let clients ask for the new behaviour, or tell those that omit the value to send it.",
  },
  "marked-deprecated": {
    severity: ["info", "info"],
    when: { brokenPromise: ["breaking", "breaking"] },
    title: "Marked deprecated",
    description:
      "A schema, property, parameter, header or operation is now deprecated. It still works. Under a policy it is breaking where a sunset gives too little notice or is moved earlier, or x-stability-level is lowered.",
    remediation:
      "Name the replacement in the description and the date of removal in x-sunset, at least the policy's minimumDays ahead, and keep it working until then. Never take back a date or a stability level.",
  },
  "annotation-changed": {
    severity: ["info", "info"],
    when: { lessSafe: ["warning", "warning"] },
    title: "Annotation changed",
    description:
      "A title, summary, description, example or tag changed, or a deprecation was withdrawn. No message is affected. It is a warning where an MCP tool is no longer read-only or idempotent, or is now destructive.",
    remediation:
      "Nothing, unless the new text describes new behaviour: then state that in the schema, where it can be checked.",
  },
  "unverified-change": {
    severity: ["warning", "warning"],
    title: "Unverified change",
    description: "Something changed, and the engine cannot tell whether every valid message stays valid.",
    remediation:
      "Review the change by hand, or restate it in a form that can be checked: plain properties in place of conditions, and oneOf variants that a required constant tells apart.",
  },
  "unresolved-ref": {
    severity: ["warning", "warning"],
    when: { onBothSides: ["info", "info"] },
    title: "Unresolved reference",
    description:
      "A $ref is remote, missing, empty, circular or outside the workspace, so its target was not compared. It is information when both sides have the same one.",
    remediation:
      "Correct the reference, or put its target in the workspace and refer to it by a relative path. Nothing is ever fetched.",
  },
} as const satisfies Record<string, Rule>;
