import { useMutation } from "@tanstack/react-query";
import { Boxes, CalendarClock, Gauge, Globe, Layers, LogOut, Moon, Play, Sun, WifiOff } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";
import { useChanges } from "../api/changes";
import { post, proof, withQuery } from "../api/client";
import { useSession } from "../api/session";
import logo from "../logo.svg";
import { SECTIONS, useAddress } from "../routes";
import { ActionNotes } from "./ActionNotes";
import { Boundary } from "./Placeholders";
import { toggleTheme, useTheme } from "./theme";

const ICONS = [Gauge, Play, Boxes, Globe, CalendarClock, Layers];

function Navigation() {
  const { isLocal } = useSession();
  const [location] = useLocation();
  const [parameter] = useAddress();
  const here = location.split("/")[1];
  // Schedules and pools exist only on Kubernetes.
  const entries = [{ path: "", title: "Overview" }, ...SECTIONS.slice(0, isLocal ? 3 : undefined)];
  return (
    <nav aria-label="Sections">
      {entries.map(({ path, title }, index) => {
        const Icon = ICONS[index]!;
        return (
          <Link
            key={path}
            href={withQuery(`/${path}`, { namespace: parameter("namespace") })}
            aria-current={path === here ? "page" : undefined}
          >
            <Icon aria-hidden />
            {title}
          </Link>
        );
      })}
    </nav>
  );
}

function Account() {
  const { user, context, isShared } = useSession();
  const isDark = useTheme() === "dark";
  const logOut = useMutation({
    mutationFn: () => post("/logout"),
    onSuccess: () => {
      proof.set("none");
      location.assign("/");
    },
  });
  const themeLabel = isDark ? "Use the light theme" : "Use the dark theme";
  return (
    <div className="account">
      <div className="who">
        <strong title={user}>{user.replace(/^system:serviceaccount:.*:/, "")}</strong>
        <span title={context}>{context}</span>
      </div>
      <button className="icon" onClick={toggleTheme} aria-label={themeLabel} title={themeLabel}>
        {isDark ? <Sun aria-hidden /> : <Moon aria-hidden />}
      </button>
      {isShared && (
        <button className="icon" onClick={() => logOut.mutate()} aria-label="Log out" title="Log out">
          <LogOut aria-hidden />
        </button>
      )}
    </div>
  );
}

export function Shell({ children }: { children: ReactNode }) {
  const trouble = useChanges();
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  // A change of tab stays on the page, and keeps the focus.
  const page = location.split("/").slice(0, 4).join("/");
  const firstPage = useRef(page);
  useEffect(() => {
    if (firstPage.current === page) return;
    firstPage.current = "";
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);
  return (
    <div className="shell">
      <header className="sidebar">
        <a className="skip" href="#content">
          Skip to the content
        </a>
        <Link href="/" className="brand">
          <img src={logo} alt="" />
          Heliostat
        </Link>
        <Navigation />
        <Account />
      </header>
      <main id="content" tabIndex={-1} ref={main}>
        <div role="status" className="connection">
          {trouble && (
            <p>
              <WifiOff aria-hidden />
              {trouble}
            </p>
          )}
        </div>
        <ActionNotes page={page} />
        <Boundary key={page}>{children}</Boundary>
      </main>
    </div>
  );
}
