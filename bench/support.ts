// What the benchmark borrows from the tests on real components. Those have no types, so theirs are declared here.

interface AgentClis {
  installAgentClis(): Promise<string>;
  loopbackNamespace(socket: string): Promise<{ enter: string[]; close(): void }>;
  mockLogins(): { files: Record<string, unknown>; env: Record<string, string> };
}

export interface AgentMock {
  requests: unknown[];
  play(request: { schema?: object }): { delayMs: number; answer?: object; text?: string };
  close(): void;
}

export const agentClis = (): Promise<AgentClis> => load("agent-clis");
export const agentMock = (): Promise<{ startAgentMock(socket: string): Promise<AgentMock> }> => load("agent-mock");

const load = <T>(name: string): Promise<T> => import(new URL(`../tests/real/support/${name}.ts`, import.meta.url).href);
