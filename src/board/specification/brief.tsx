// What a specification asks for, edited in place.
import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import type { Specification } from "../api/types.js";
import { changePlan, setOrClear } from "../ticket/calls.js";
import { EditableList } from "../ui/editable-list.js";
import { InPlace } from "../ui/in-place.js";
import { Prose } from "../ui/prose.js";
import { TitleAndDescription } from "../ui/title-and-description.js";

const LISTS = [
  { name: "goals", title: "Goals", noun: "Goal" },
  { name: "requirements", title: "Requirements", noun: "Requirement" },
  { name: "guardrails", title: "Guardrails", noun: "Guardrail" },
] as const;

export function Brief({ specification, editable }: { specification: Specification; editable: boolean }): ReactNode {
  const { id, repository } = specification;
  const read = (): Promise<Specification> => callTool("get", { type: "specification", id });
  const update = (name: string, value: unknown): Promise<unknown> =>
    changePlan(id, "update_spec", setOrClear(name, value));

  /** A list is stored whole, so the change is made to it as it is now. Made twice, it has the same result. */
  async function changeList(
    name: (typeof LISTS)[number]["name"],
    change: (points: string[]) => string[],
  ): Promise<unknown> {
    const points = [...new Set(change((await read())[name]))];
    return update(name, points.length > 0 ? points : undefined);
  }

  return (
    <>
      <div className="stack">
        <TitleAndDescription of={specification} editable={editable} save={update} read={read} />
        {(repository || editable) && (
          <InPlace
            name="repository"
            label="Repository"
            editable={editable}
            value={repository}
            save={(text) => update("repository", text)}
            readCurrent={async () => (await read()).repository}
            hint="Its tickets inherit it."
          >
            <p className="row top muted">
              <FolderGit2 /> {repository ?? "No repository"}
            </p>
          </InPlace>
        )}
      </div>
      {LISTS.map(({ name, title, noun }) => (
        <EditableList
          key={name}
          title={title}
          noun={noun}
          editable={editable}
          className="points"
          add={(text) => changeList(name, (points) => [...points, text])}
          rows={[...new Set(specification[name])].map((point) => ({
            key: point,
            text: point,
            shown: <Prose text={point} />,
            change: {
              save: (text) => changeList(name, (points) => points.map((each) => (each === point ? text : each))),
              remove: () => changeList(name, (points) => points.filter((each) => each !== point)),
            },
          }))}
        />
      ))}
    </>
  );
}
