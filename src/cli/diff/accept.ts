import { writeFileSync } from "node:fs";
import type { Accepted } from "../../diff/result.js";
import { parseRepositoryFile, type RepositoryFile, yaml } from "../repository-file.js";

/** Writes entries into the policy's `accept`, in place of any with their fingerprints. The file keeps its comments. */
export function writeAccepted(file: RepositoryFile, entries: readonly Accepted[]): RepositoryFile {
  const { isCollection, isMap, isNode, isSeq } = yaml();
  const document = file.document.clone();
  for (const [keys, empty] of [
    [["policy"], {}],
    [["policy", "accept"], []],
  ] as const) {
    const old = document.getIn(keys, true);
    if (isCollection(old) && old.items.length > 0) continue;
    if (yaml().isAlias(old))
      throw file.faultAt(keys, "It is an alias, so --accept cannot write there. Add the entry by hand.");
    const comments = isNode(old) ? { commentBefore: [old.commentBefore, old.comment].filter(Boolean).join("\n") } : {};
    document.setIn(keys, Object.assign(document.createNode(empty), comments));
  }
  const list = document.getIn(["policy", "accept"]);
  for (const entry of entries) {
    const old = isSeq(list) && list.items.find((item) => isMap(item) && item.get("fingerprint") === entry.fingerprint);
    if (isMap(old)) {
      old.set("reason", entry.reason);
      if (entry.until) old.set("until", entry.until);
      else old.delete("until");
    } else document.addIn(["policy", "accept"], document.createNode(entry));
  }
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: /[{[] \w/.test(file.text) });
  const bytes = Buffer.from(file.text.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text);
  // Read back first, so that nothing is written which the next run would refuse.
  const written = parseRepositoryFile(bytes, file.name);
  writeFileSync(file.name, bytes);
  return written;
}
