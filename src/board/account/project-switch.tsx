import "./account.css";
import { type ReactNode, useEffect } from "react";
import { useLocation, useSearch } from "wouter";
import { useAccount } from "../api/account.js";
import { inProject, setCurrentProject } from "../api/project.js";
import { useSession } from "../api/session.js";

/** The project's name. For a person it also switches projects, and keeps this one in the address for those who copy it. */
export function ProjectSwitch(): ReactNode {
  const { project } = useSession();
  const projects = useAccount().data?.person?.projects;
  const [path] = useLocation();
  const search = useSearch();
  const isPerson = projects !== undefined;
  useEffect(() => {
    if (!isPerson) return;
    setCurrentProject(project.id, true);
    if (!new URLSearchParams(location.search).has("project"))
      history.replaceState(history.state, "", inProject(location.href));
  }, [isPerson, project.id, path, search]);

  if (!projects || projects.length < 2) return <strong className="grow truncate">{project.name}</strong>;
  return (
    <select
      className="grow"
      aria-label="Switch project"
      value={project.id}
      onChange={(event) => location.assign(inProject("/", event.target.value))}
    >
      {projects.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}
