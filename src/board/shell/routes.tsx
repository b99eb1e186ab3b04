import { lazy, type ReactNode, Suspense } from "react";
import { Route, Switch } from "wouter";
import { ProjectsPage } from "../account/projects-page.js";
import { ActivityPage } from "../activity/activity-page.js";
import { ConnectPage } from "../connect/connect-page.js";
import { FeedbackPage } from "../feedback/feedback-page.js";
import { OverviewPage } from "../overview/overview-page.js";
import { SearchPage } from "../search/search-page.js";
import { SpecificationPage } from "../specification/specification-page.js";
import { TicketPage } from "../ticket/ticket-page.js";
import { Loading } from "../ui/loaded.js";
import { NotFound } from "../ui/page.js";

const WorkspacePage = lazy(() => import("../workspace/workspace-page.js"));
const SettingsPage = lazy(() => import("../settings/settings-page.js"));
const FilePage = lazy(() => import("../workspace/file-page.js"));
const ComparisonPage = lazy(() => import("../workspace/comparison-page.js"));

export function Routes(): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Switch>
        <Route path="/" component={OverviewPage} />
        <Route path="/specifications/:id/:tab?">
          {({ id, tab }) => <SpecificationPage key={id} id={id} tab={tab} />}
        </Route>
        <Route path="/tickets/:reference">
          {({ reference }) => <TicketPage key={reference} reference={reference} />}
        </Route>
        <Route path="/search" component={SearchPage} />
        <Route path="/activity" component={ActivityPage} />
        <Route path="/feedback" component={FeedbackPage} />
        <Route path="/workspace" component={WorkspacePage} />
        <Route path="/workspace/file" component={FilePage} />
        <Route path="/workspace/compare" component={ComparisonPage} />
        <Route path="/connect/:client?">{({ client }) => <ConnectPage client={client} />}</Route>
        <Route path="/projects" component={ProjectsPage} />
        <Route path="/settings/:tab?" component={SettingsPage} />
        <Route>
          <NotFound what="page" />
        </Route>
      </Switch>
    </Suspense>
  );
}
