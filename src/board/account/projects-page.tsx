// A person's projects, and what needs them in any of those. Links are plain, since another project is another page load.
import "../settings/settings.css";
import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type Person, useAccount } from "../api/account.js";
import { inProject } from "../api/project.js";
import { request } from "../api/request.js";
import type { AttentionItem, Page as Paged } from "../api/types.js";
import { TextField } from "../ui/fields.js";
import { ActionForm, FormFailure, SubmitButton } from "../ui/form.js";
import { Empty, Failure, Loaded, Loading } from "../ui/loaded.js";
import { RoleBadge } from "../ui/marks.js";
import { NotFound, Page, Section } from "../ui/page.js";
import { Ago } from "../ui/time.js";
import { Standalone } from "./standalone.js";

/** This tab hears only its own project's events, so the page that lists the others asks. */
const REFRESH_MS = 30_000;
const NEEDS_PER_PROJECT = 50;

/** Oldest first. */
export function useNeedsEverywhere(projects: Person["projects"], refetchInterval?: number) {
  const body = { type: "attention", limit: NEEDS_PER_PROJECT };
  const reports = useQueries({
    queries: projects.map((project) => ({
      queryKey: ["needs", project.id],
      queryFn: () => request<Paged<AttentionItem>>("POST", "tools/get_report", { body, project: project.id }),
      refetchInterval,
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
  const { items, total, isPending, error } = useNeedsEverywhere(projects, REFRESH_MS);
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
  const create = (name?: string) => request<{ id: string }>("POST", "account/projects", { body: { name } });
  return (
    <ActionForm
      className="add-form"
      run={(typed) => create(typed("name"))}
      onDone={({ id }, form) => {
        form.reset();
        location.assign(entranceOf(id));
      }}
    >
      <TextField label="Project name" name="name" placeholder="For a new project" required />
      <SubmitButton look="plain">Create project</SubmitButton>
      <FormFailure />
    </ActionForm>
  );
}

function ProjectList({ person }: { person: Person }): ReactNode {
  return (
    <div className="stack">
      {person.projects.length > 0 && (
        <ul className="rows">
          {person.projects.map(({ id, name, role }) => (
            <li key={id} className="row">
              <a className="plain grow" href={entranceOf(id)}>
                {name}
              </a>
              <RoleBadge of={role} />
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
      <p className="muted">
        Ask a project's admin to add {person.email} as a member, and then reload this page.
        {person.mayCreateProjects && " Or start a project of your own."}
      </p>
      <ProjectList person={person} />
    </Standalone>
  );
}
