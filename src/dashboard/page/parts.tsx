// Small pieces that several sections use.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { formatAge } from "../../support/duration.ts";

export const number = (value: number) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
export const count = (value: number, one: string, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;
export const age = (time: string) => formatAge(Date.now() - Date.parse(time));

export type Tone = "allocated" | "reserved" | "ready" | "starting" | "failed" | "leaving";

const TONES: Record<string, Tone> = {
  Allocated: "allocated",
  Reserved: "reserved",
  Ready: "ready",
  Unhealthy: "failed",
  Error: "failed",
  Shutdown: "leaving",
};

export function State({ state }: { state: string }) {
  return <span class={`dotted ${TONES[state] ?? "starting"}`}>{state}</span>;
}

/** Shares of `whole`. The same figures always stand beside it in words. */
export function Bar({ parts, whole }: { parts: Partial<Record<Tone, number>>; whole: number }) {
  return (
    <div class="bar" aria-hidden="true">
      {Object.entries(parts).map(
        ([tone, value]) =>
          value > 0 && <i key={tone} class={tone} style={{ width: `${(100 * value) / whole}%` }} />,
      )}
    </div>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section aria-label={title}>
      <div class="heading">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** The browser's own modal, which keeps the focus inside, closes on Escape and gives the focus back. */
export function Dialog(props: {
  title: string;
  kind?: string;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={props.kind} aria-label={props.title} onClose={props.onClose}>
      <h2>{props.title}</h2>
      {props.children}
      <form method="dialog">
        <button class="close" aria-label="Close">
          ×
        </button>
      </form>
    </dialog>
  );
}
