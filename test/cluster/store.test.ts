import { kubeconfigConnection } from "../../src/kubernetes/client/kubeconfig.ts";
import { KubernetesStore } from "../../src/kubernetes/client/store.ts";
import { storeContract } from "../store/contract.ts";

storeContract(async () => new KubernetesStore(await kubeconfigConnection(), { pageSize: 7 }));
