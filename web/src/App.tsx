import { lazy, Suspense, useEffect } from "react";
import { Link, Route, Switch } from "wouter";
import { checkSession, hasStatus, useApi } from "./api/client";
import { SessionContext } from "./api/session";
import type { Session } from "./api/types";
import { Empty, Failure, Loading } from "./components/Placeholders";
import { Shell } from "./components/Shell";
import { SECTIONS } from "./routes";
import { Compare } from "./screens/compare/Compare";
import { ObjectPage, RunPage } from "./screens/details/DetailsPage";
import { ListPage } from "./screens/lists/ListPage";
import { Login } from "./screens/login/Login";
import { Overview } from "./screens/overview/Overview";

// The editor is a third of the script, so these two are fetched when they are needed.
const Submit = lazy(() => import("./screens/actions/Submit"));
const Edit = lazy(() => import("./screens/actions/Edit"));

function Screens() {
  return (
    <Switch>
      <Route path="/" component={Overview} />
      <Route path="/submit" component={Submit} />
      <Route path="/compare" component={Compare} />
      <Route path="/runs/:namespace/:id/:tab?">{(at) => <RunPage key={at.id} {...at} />}</Route>
      {SECTIONS.flatMap((section) => [
        <Route key={section.path} path={`/${section.path}`}>
          <ListPage section={section} />
        </Route>,
        <Route key={`${section.path}/edit`} path={`/${section.path}/:namespace/:name/edit`}>
          {(at) => <Edit kind={section.kind} {...at} />}
        </Route>,
        <Route key={`${section.path}/one`} path={`/${section.path}/:namespace/:name/:tab?`}>
          {(at) => <ObjectPage key={`${at.namespace}/${at.name}`} kind={section.kind} {...at} />}
        </Route>,
      ])}
      <Route>
        <Empty title="There is no such page" isPage>
          <Link href="/">Go to the overview</Link>
        </Empty>
      </Route>
    </Switch>
  );
}

/** `refusal` says why the login that brought the user here has failed. */
export function App({ refusal }: { refusal: string }) {
  const session = useApi<Session>("/session", {}, { every: 30_000 });
  useEffect(() => {
    // Another tab has logged in or out.
    const check = () => void checkSession();
    addEventListener("storage", check);
    return () => removeEventListener("storage", check);
  }, []);
  if (hasStatus(session.error, 401))
    return <Login refusal={refusal} hasExpired={session.data !== undefined} />;
  if (!session.data) return <main>{session.error ? <Failure query={session} /> : <Loading />}</main>;
  return (
    <SessionContext value={session.data}>
      <Shell>
        <Suspense fallback={<Loading />}>
          <Screens />
        </Suspense>
      </Shell>
    </SessionContext>
  );
}
