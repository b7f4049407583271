// What PageData.java writes. Times are seconds of running time: the launches laid end to end.

type Value = number | string | boolean;
type State = "complete" | "pruned" | "failed" | "running" | "interrupted";

interface Span {
  block: number;
  start: number;
  seconds: number;
}

interface Trial extends Span {
  id: number;
  state: State;
  /** Null too where it cannot be compared with the others; `cause` then says why. */
  value: number | null;
  /** In the order of `Sweep.parameters`. */
  params: (Value | null)[];
  /** In the order of `Sweep.metrics`. */
  metrics: (number | null)[];
  cause: string | null;
  hosts: string[];
  earlier: Span[];
}

interface Parameter {
  name: string;
  low: number;
  high: number;
  log: boolean;
  whole: boolean;
  /** Empty for a range of numbers. */
  choices: Value[];
}

interface Launch {
  start: number;
  seconds: number;
  /** Their ids, ascending. There may be gaps. */
  blocks: number[];
  /** The wait since the launch before. */
  pause: number;
}

interface Sweep {
  label: string;
  metric: string;
  goal: "minimize" | "maximize";
  state: "running" | "finished" | "stopped" | "crashed";
  headline: string;
  budget: number | null;
  best: number | null;
  /** The best trial's value, or its point's mean over several runs. */
  best_value: number | null;
  notes: string[];
  command: string | null;
  utilization: number;
  launches: Launch[];
  parameters: Parameter[];
  metrics: string[];
  importance: { note: string; shares: { name: string; share: number }[] };
  advice: { kind: string; text: string }[];
  failures: { cause: string; trials: number[]; example: string }[];
  curves: { total: number; shown: { id: number; points: [number, number | null][] }[] };
  trials: Trial[];
}

/** What the dashboard answers for a trial's log. */
interface Log {
  ranks: number[];
  rank: number | null;
  text: string;
  skipped: number;
}

type Option = import("echarts").EChartsOption;
type Series = import("echarts").SeriesOption;
type Chart = import("echarts").ECharts;

/** A point of a chart: its two coordinates, then its trial's id. */
type Mark = [number, number, number];
