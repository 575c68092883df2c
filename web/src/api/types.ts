/** What the console's server answers; see src/console/. */

export type Kind = "RayJob" | "Job" | "RayCluster" | "RayService" | "RayCronJob" | "RayClusterPool";

export type State =
  "running" | "waiting" | "stuck" | "suspended" | "succeeded" | "failed" | "stopped" | "ended";

export interface Named {
  kind: Kind;
  name: string;
}

/** A line of a list: a live object, which has a `uid`, or else a run of the history. */
export interface Row extends Named {
  namespace: string;
  uid?: string;
  run?: string;
  attempt?: number;
  state: State;
  reason?: string;
  cause?: string;
  owner?: string;
  createdAt: string;
  endedAt?: string;
  entrypoint?: string;
  parent?: Named;
  gpus?: number;
  pods?: { ready: number; total: number };
  schedule?: string;
  nextTick?: string;
  spares?: { ready: number; total: number };
}

export interface Page {
  items: Row[];
  hasMore: boolean;
  notes: string[];
}

export interface Session {
  user: string;
  context: string;
  namespace: string;
  isLocal: boolean;
  isShared: boolean;
}

export interface NamespaceOffer {
  maySubmit: boolean;
  templates: string[];
  pools: string[];
}

export interface Overview {
  sections: Record<
    "stuck" | "failed" | "waiting" | "running",
    { count: number; isCut: boolean; items: Row[] }
  >;
  notes: string[];
}

export interface GpuShare {
  name: string;
  held: number;
  waiting: number;
  used: number | null;
}

export interface GpusNow {
  namespace: GpuShare[];
  owner: GpuShare[];
  idle: (Row & { idleGpus: number; idleSince?: string })[];
  notes: string[];
}

export interface GpusOverTime {
  times: number[];
  series: { name: string; held: number[]; used: number[] }[];
  notes: string[];
}

/** What `helio why -o json` prints. */
export interface Report {
  outlook: "well" | "waiting" | "stuck" | "failed" | "ended";
  reason: string;
  cause: string;
  nextStep?: string;
  details?: Record<string, string[][]>;
}

export type ActionName = "stop" | "scale" | "suspend" | "resume" | "edit" | "delete" | "rerun" | "forget";

export interface Group {
  name: string;
  isHead: boolean;
  image: string;
  replicas: number;
  min: number;
  max: number | null;
  wanted: number;
  ready: number;
}

export interface Pod {
  name: string;
  group: string;
  state: string;
  node: string;
  restarts: number;
  createdAt: string;
  cpus: number;
  memory: number;
  gpus: number;
}

export interface ClusterView {
  name: string;
  isAutoscaled: boolean;
  groups: Group[];
  pods: Pod[];
  rollout?: string;
}

export interface Serving {
  role: "active" | "pending";
  cluster: string;
  traffic: number;
  applications: {
    name: string;
    status: string;
    message: string;
    deployments: { name: string; status: string; message: string }[];
  }[];
}

export interface ObjectDetails {
  row: Row;
  report: Report;
  runUid: string;
  actions: ActionName[];
  hasDashboard: boolean;
  /** Its cluster still has the files that the job wrote. */
  holdsOutputs: boolean;
  manifest: string;
  clusters: ClusterView[];
  events: { at: string; isWarning: boolean; reason: string; subject: string; message: string }[];
  serving?: Serving[];
  upgrade?: string;
  ticks?: string[];
  timeZone?: string;
}

export type Resource = "cpu" | "memory" | "gpus" | "gpuMemory";

export interface RunDetails {
  row: Row & { run: string };
  report: Report;
  actions: ActionName[];
  hasDashboard: boolean;
  manifest: string;
  exitCode?: number;
  submissionId: string;
  secretNames: string[];
  peakUsage: Partial<Record<Resource, { asked: number; used: number }>> | null;
  timeline: { at: string; event: string; subject?: string; detail?: string }[];
  attempts: Row[];
  failedTasks: {
    total: number;
    items: { task_id: string; name?: string; error_type?: string; error_message?: string }[];
  } | null;
  outputs: { files: { path: string; bytes: number }[]; troubles: string[] };
  gaps: string[];
}

export interface Usage {
  times: number[];
  resources: Partial<Record<Resource, { asked: number[]; used: number[] }>>;
}

export interface LogFile {
  id: string;
  node: string;
  name: string;
  group: "output" | "workers" | "ray";
}

export interface LogLines {
  /** Grows with the log, also while its last line is unfinished. */
  size: number;
  total: number;
  lines: string[];
}

export interface LogMatches {
  matches: { log: LogFile; line: number; text: string }[];
  isCut: boolean;
}

/** What `helio lint -o json` prints. */
export interface Finding {
  line: number;
  column: number;
  severity: "error" | "warning" | "note";
  rule: string;
  path: string;
  message: string;
  fix: string;
}

export interface ActionResult {
  command: string;
  output?: string;
  /** What the command has said besides its result. */
  notes?: string;
  created?: Named & { namespace: string };
}
