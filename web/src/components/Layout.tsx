import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";

interface HeaderProps {
  title: string;
  trail?: { title: string; href: string }[];
  badge?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, trail, badge, children }: HeaderProps) {
  useEffect(() => {
    document.title = `${title} · Heliostat`;
  }, [title]);
  return (
    <div className="page-header">
      {trail && (
        <nav aria-label="Breadcrumbs" className="trail">
          {trail.map((step) => (
            <span key={step.href}>
              <Link href={step.href}>{step.title}</Link>
              <ChevronRight aria-hidden />
            </span>
          ))}
        </nav>
      )}
      <div className="title">
        <h1>{title}</h1>
        {badge}
      </div>
      {children && <div className="buttons">{children}</div>}
    </div>
  );
}

export function Card({ title, tools, children }: { title: string; tools?: ReactNode; children: ReactNode }) {
  return (
    <section className="card" aria-label={title}>
      <div className="card-header">
        <h2>{title}</h2>
        {tools}
      </div>
      {children}
    </section>
  );
}

/** Leaves out the facts that have no value. */
export function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value !== undefined && value !== null && value !== "" && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Meter({ value, max, label }: { value: number; max: number; label: string }) {
  return (
    <span className="meter" role="img" aria-label={label}>
      <span style={{ width: `${max > 0 ? Math.min(100, (100 * value) / max) : 0}%` }} />
    </span>
  );
}
