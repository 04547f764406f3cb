import { MootError } from "../../error.ts";
import type { Adapter } from "../contract.ts";

export const agents: Adapter = {
  async open(target) {
    throw new MootError("backend", `The ${target.backend} backend is not built yet.`);
  },
  probe: async (target) => ({ ready: false, detail: `The ${target.backend} backend is not built yet.` }),
};
