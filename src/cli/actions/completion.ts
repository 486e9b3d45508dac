import type { Command } from "commander";
import { print } from "../terminal.ts";

/** With no candidates, each falls back on the names of files. */
const SCRIPTS = {
  bash: `_regatta() {
  local IFS=$'\\n' line
  COMPREPLY=()
  while read -r line; do COMPREPLY+=("$line"); done < <(
    regatta completion bash "--words=\${COMP_WORDS[*]:0:COMP_CWORD+1}" 2>/dev/null
  )
}
complete -o default -F _regatta regatta`,
  zsh: `_regatta() {
  local -a found
  found=(\${(f)"$(regatta completion zsh "--words=\${(pj:\\n:)words[1,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _regatta regatta`,
  fish: `function __regatta_complete
    set -l words (commandline -opc) (commandline -ct | string collect -a)
    set -l found (regatta completion fish --words=(string join \\n -- $words | string collect -N) 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path $words[-1]
    end
end
complete -c regatta -f -a '(__regatta_complete)'`,
};

/** A shell puts a candidate on the command line as it is. */
const SAFE_WORD = /^[\w./-]+$/;

export async function completion(
  program: Command,
  shell: keyof typeof SCRIPTS,
  { words }: { words?: string },
) {
  if (words === undefined) return print(SCRIPTS[shell]);
  // fish ends its last line too, and bash makes three words of `--option=value`.
  const [, ...typed] = (shell === "fish" ? words.slice(0, -1) : words)
    .split("\n")
    .filter((word) => word !== "=");
  const partial = typed.pop() ?? "";
  for (const word of await candidates(program, typed, partial)) {
    if (word.startsWith(partial) && SAFE_WORD.test(word)) print(word);
  }
}

async function candidates(parent: Command, typed: string[], partial: string): Promise<readonly string[]> {
  const [first, ...rest] = typed;
  const child = parent.commands.find((command) => command.name() === first);
  if (child) return candidates(child, rest, partial);

  const help = parent.createHelp();
  const options = help.visibleOptions(parent);
  const pending = options.find(
    ({ short, long, required }) => required && [short, long].some((flag) => flag && flag === typed.at(-1)),
  );
  if (pending && pending.name() !== "namespace") return pending.argChoices ?? [];
  if (partial.startsWith("-")) return options.flatMap(({ long }) => long ?? []);
  if (parent.commands.length > 0) return help.visibleCommands(parent).map((command) => command.name());
  const choices = parent.registeredArguments[0]?.argChoices;
  if (choices) return choices;

  const { operands } = parent.parseOptions(pending ? typed.slice(0, -1) : typed);
  const { objectNames } = await import("../object-names.ts");
  return objectNames(
    pending ? "namespace" : (parent.registeredArguments[0]?.name() ?? ""),
    operands,
    partial,
    parent.opts(),
  );
}
