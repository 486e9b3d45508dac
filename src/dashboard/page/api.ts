import { useEffect, useState } from "preact/hooks";

type Query = Record<string, string | number>;

const POLL_MS = 1000;

export async function send(
  method: "GET" | "POST",
  path: string,
  query: Query = {},
  signal?: AbortSignal,
): Promise<Response> {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const headers = { authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const response = await fetch(`/api/${path}?${search.toString()}`, { method, headers, signal });
  if (!response.ok) throw new Error(((await response.json()) as { message: string }).message);
  return response;
}

/** Trades the link's code for a token that lives as long as the tab. */
export async function logIn(): Promise<void> {
  const code = location.hash.slice(1);
  if (!code) return;
  history.replaceState(null, "", "/");
  const response = await fetch("/api/login", {
    method: "POST",
    headers: { authorization: `Bearer ${code}` },
  });
  if (response.ok) sessionStorage.setItem("token", ((await response.json()) as { token: string }).token);
}

/** Asks again every second while the tab is visible. The last good value stays through a failure. */
export function usePolled<T>(path: string, query: Query = {}): { value?: T; error?: string } {
  const [state, setState] = useState<{ value?: T; error?: string }>({});
  useEffect(() => {
    const stop = new AbortController();
    let timer: number;
    const poll = async () => {
      try {
        if (!document.hidden)
          setState({ value: (await (await send("GET", path, query, stop.signal)).json()) as T });
      } catch (error) {
        if (!stop.signal.aborted) setState(({ value }) => ({ value, error: (error as Error).message }));
      }
      if (!stop.signal.aborted) timer = setTimeout(() => void poll(), POLL_MS);
    };
    void poll();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [path, JSON.stringify(query)]);
  return state;
}
