// Parents and children, in the trackers that have them.
import { groupBy } from "../../../base/lists.js";

const DEEPEST = 50;

export class Family<Member extends { id: string }> {
  readonly byId: Map<string, Member>;
  private readonly children: Map<string | undefined, Member[]>;

  constructor(
    members: Member[],
    private readonly parentIdOf: (member: Member) => string | undefined,
  ) {
    this.byId = new Map(members.map((member) => [member.id, member]));
    this.children = groupBy(members, parentIdOf);
  }

  childrenOf({ id }: Member): Member[] {
    return (this.children.get(id) ?? []).filter((child) => child.id !== id);
  }

  /** Nearest first. */
  ancestorsOf(member: Member): Member[] {
    const line = new Set([member]);
    for (const each of line) {
      const parent = this.byId.get(this.parentIdOf(each) ?? "");
      if (parent && line.size <= DEEPEST) line.add(parent);
    }
    return [...line].slice(1);
  }

  descendantsOf(member: Member): Member[] {
    const found = new Set([member]);
    for (const each of found) for (const child of this.childrenOf(each)) found.add(child);
    return [...found].slice(1);
  }
}
