// A Pod's containers, as arguments of `run`.
import type { Container, Pod } from "../../../resources/core.ts";
import { parseQuantity } from "../../../resources/quantity.ts";

const POD_LABEL = "regatta.pod";

export const labelOf = ({ metadata }: Pod) => `${POD_LABEL}=${metadata.uid}`;
export const sandboxName = ({ metadata }: Pod) => `regatta-${metadata.uid}`;

export function pullPolicy({ imagePullPolicy }: Container): string {
  return `--pull=${imagePullPolicy === "Always" || imagePullPolicy === "Never" ? imagePullPolicy.toLowerCase() : "missing"}`;
}

export function publishedPorts({ spec }: Pod): string[] {
  return [...spec.containers, ...(spec.initContainers ?? [])]
    .flatMap(({ ports = [] }) => ports.filter(({ hostPort }) => hostPort))
    .map(
      ({ hostPort, containerPort, protocol = "TCP" }) =>
        `--publish=${hostPort}:${containerPort}/${protocol.toLowerCase()}`,
    );
}

interface SecurityContext {
  runAsUser?: number;
  runAsGroup?: number;
  runAsNonRoot?: boolean;
  readOnlyRootFilesystem?: boolean;
  capabilities?: { add?: string[]; drop?: string[] };
}

export function securityContextOf(pod: Pod, container: Container): SecurityContext {
  return { ...pod.spec.securityContext, ...container.securityContext } as SecurityContext;
}

/** `argv` is the container's command followed by its arguments, with variables already expanded. */
export function runArguments(pod: Pod, container: Container, argv: string[]): string[] {
  const { image = "", command = [], workingDir, resources } = container;
  const [memory, cpus] = [resources?.limits?.memory, resources?.limits?.cpu].map((limit) =>
    limit === undefined ? undefined : parseQuantity(limit),
  );
  const context = securityContextOf(pod, container);
  const user = [context.runAsUser, context.runAsGroup].filter((id) => typeof id === "number").join(":");
  const options = [
    `--label=${labelOf(pod)}`,
    `--network=container:${sandboxName(pod)}`,
    pullPolicy(container),
    "--security-opt=no-new-privileges",
    // The output goes to our own log, which is bounded. The engine's copy would not be.
    "--log-driver=none",
    ...(context.capabilities?.drop ?? []).map((name) => `--cap-drop=${name}`),
    ...(context.capabilities?.add ?? []).map((name) => `--cap-add=${name}`),
    memory && `--memory=${Math.ceil(memory)}`,
    memory && `--memory-swap=${Math.ceil(memory)}`,
    cpus && `--cpus=${cpus}`,
    workingDir && `--workdir=${workingDir}`,
    context.runAsUser !== undefined && `--user=${user}`,
    context.readOnlyRootFilesystem === true && "--read-only",
    command.length > 0 && `--entrypoint=${argv[0]}`,
  ];
  // After `--`, not even an image's name can pass for an option.
  return [
    ...options.filter((option) => typeof option === "string" && option !== ""),
    "--",
    image,
    ...argv.slice(command.length > 0 ? 1 : 0),
  ] as string[];
}
