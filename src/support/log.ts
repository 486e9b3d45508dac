export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export type LogFields = Readonly<Record<string, unknown>>;
export type Log = Record<LogLevel, (message: string, fields?: LogFields) => void>;
export type LogSink = (level: LogLevel, message: string, fields: LogFields) => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function plain(_key: string, value: unknown): unknown {
  if (value instanceof Error) return value.message;
  return typeof value === "bigint" ? String(value) : value;
}

export function formatJsonLine(severity: LogLevel, message: string, fields: LogFields): string {
  return `${JSON.stringify({ time: new Date().toISOString(), severity, message, ...fields }, plain)}\n`;
}

const jsonLines: LogSink = (...entry) => process.stderr.write(formatJsonLine(...entry));

export function createLog(threshold: LogLevel, sink: LogSink = jsonLines): Log {
  const at = (level: LogLevel): Log[LogLevel] =>
    LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)
      ? () => {}
      : (message, fields = {}) => sink(level, message, fields);
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

/** Reads Agones' level names too, in any case. */
export function parseLogLevel(name: string | undefined): LogLevel {
  const aliases: Record<string, string> = { trace: "debug", warning: "warn", fatal: "error", panic: "error" };
  const lower = name?.toLowerCase() ?? "";
  return LOG_LEVELS.find((level) => level === (aliases[lower] ?? lower)) ?? "info";
}
