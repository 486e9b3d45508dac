// Everything that a command prints goes through here, as labels, events and logs are written by others.
import { stripVTControlCharacters } from "node:util";
import { type LogSink, messageOf } from "../support/log.ts";

/** Control characters other than tab and newline, and the marks that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(UNPRINTABLE, "");
}

/** For JSON and YAML, in which an escape keeps the value exact. */
export function escapeUnprintable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A command's result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress, warnings and errors, on standard error. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export const readableLog: LogSink = (level, message, fields) => {
  const details = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}=${messageOf(value)}`);
  tell(
    `${new Date().toTimeString().slice(0, 8)} ${level === "info" ? "" : `${level}: `}${message}${details.join("")}`,
  );
};

/** For a command that the user is meant to copy. */
export function shellWord(text: string): string {
  return /^[\w./:@=-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
