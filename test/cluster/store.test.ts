import { kubeconfigConnection } from "../../src/api-client/kubeconfig.ts";
import { KubernetesStore } from "../../src/api-client/store.ts";
import { storeContract } from "../store/contract.ts";

storeContract(async () => new KubernetesStore(await kubeconfigConnection(), { pageSize: 7 }));
