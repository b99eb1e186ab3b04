// A person's projects, and what needs them in any of those. Links are plain, since another project is another page load.
import { useMutation, useQueries } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { type Person, useAccount } from "../api/account.js";
import { inProject } from "../api/project.js";
import { request } from "../api/request.js";
import type { AttentionItem, Page as Paged } from "../api/types.js";
import { Empty, Failure, Loaded, Loading } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { NotFound, Page, Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { Standalone } from "./standalone.js";

/** This tab hears only its own project's events. */
const REFRESH_MS = 30_000;
const NEEDS_PER_PROJECT = 50;

/** Oldest first. */
export function useNeedsEverywhere(projects: Person["projects"]) {
  const body = { type: "attention", limit: NEEDS_PER_PROJECT };
  const reports = useQueries({
    queries: projects.map((project) => ({
      queryKey: ["needs", project.id],
      queryFn: () => request<Paged<AttentionItem>>("POST", "tools/get_report", { body, project: project.id }),
      refetchInterval: REFRESH_MS,
      refetchOnWindowFocus: "always" as const,
      refetchOnMount: "always" as const,
      meta: { isOfAnotherProject: true },
    })),
  });
  const items = projects.flatMap((project, n) => reports[n]?.data?.items.map((item) => ({ ...item, project })) ?? []);
  return {
    items: items.sort((a, b) => a.since.localeCompare(b.since)),
    total: reports.reduce((sum, { data }) => sum + (data?.total ?? 0), 0),
    isPending: reports.some(({ isPending }) => isPending),
    error: reports.find(({ error }) => error)?.error ?? null,
  };
}

function NeedsYouEverywhere({ projects }: Pick<Person, "projects">): ReactNode {
  const { items, total, isPending, error } = useNeedsEverywhere(projects);
  return (
    <Section title="Needs you" count={total}>
      <Failure error={error} />
      {items.length === 0 ? (
        !error && (isPending ? <Loading /> : <Empty>Nothing waits for you in any project.</Empty>)
      ) : (
        <ul className="rows">
          {items.map(({ project, summary, since, url }) => (
            <li key={`${url} ${since} ${summary}`} className="row">
              <div className="grow">
                <a className="plain clamp" href={inProject(url, project.id)}>
                  {summary}
                </a>
                <small>
                  {project.name} · <Ago at={since} />
                </small>
              </div>
            </li>
          ))}
        </ul>
      )}
      {total > items.length && <p className="muted">Each project's overview has the rest.</p>}
    </Section>
  );
}

/** A client that waits for consent goes on waiting, now with a project to choose. */
const entranceOf = (id: string): string => inProject(location.pathname.startsWith("/oauth/") ? location.href : "/", id);

function NewProject(): ReactNode {
  const [name, setName] = useState("");
  const create = useMutation({
    mutationFn: () => request<{ id: string }>("POST", "account/projects", { body: { name } }),
    onSuccess: ({ id }) => location.assign(entranceOf(id)),
  });

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    if (!create.isPending && !create.isSuccess) create.mutate();
  }

  return (
    <>
      <form className="row" onSubmit={onSubmit}>
        <input
          className="grow"
          aria-label="Project name"
          placeholder="A new project's name"
          required
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <button type="submit" className="button" aria-busy={create.isPending}>
          Create project
        </button>
      </form>
      <Failure error={create.error} />
    </>
  );
}

function ProjectList({ person }: { person: Person }): ReactNode {
  return (
    <div className="stack">
      {person.projects.length > 0 && (
        <ul className="rows">
          {person.projects.map(({ id, name, role }) => (
            <li key={id} className="row">
              <a className="plain grow truncate" href={entranceOf(id)}>
                {name}
              </a>
              <Badge tone={role === "admin" ? "accent" : "neutral"}>{role}</Badge>
            </li>
          ))}
        </ul>
      )}
      {person.mayCreateProjects && <NewProject />}
    </div>
  );
}

export function ProjectsPage(): ReactNode {
  return (
    <Loaded query={useAccount()}>
      {({ person }) =>
        person ? (
          <Page title="All projects">
            <div className="content">
              <NeedsYouEverywhere projects={person.projects} />
              <Section title="Your projects" count={person.projects.length}>
                <ProjectList person={person} />
              </Section>
            </div>
          </Page>
        ) : (
          <NotFound what="page" />
        )
      }
    </Loaded>
  );
}

export function NoProject({ person }: { person: Person }): ReactNode {
  return (
    <Standalone
      title={person.projects.length > 0 ? "You are not a member of this project" : "You have no project"}
      who={person.email}
    >
      <p className="muted">Ask a project's admin to add {person.email} as a member, and then reload this page.</p>
      <ProjectList person={person} />
    </Standalone>
  );
}
