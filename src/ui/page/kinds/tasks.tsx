import type { TaskRow } from "../../../kinds/fanout/listing.ts";
import { count, some } from "../../../text/words.ts";
import { cardParts, href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import type { ResultProps } from "../read/props.ts";
import { List } from "./list.tsx";

const TONES: Partial<Record<TaskRow["standing"], string>> = { done: "good", failed: "bad", working: "busy" };

function changesText({ standing, changed }: TaskRow): string | undefined {
  if (changed?.length) return `${standing === "done" ? "Changed" : "Its attempt changed"} ${some(changed, 20)}`;
  return changed && standing === "done" ? "Changed no file" : undefined;
}

function TaskView({ run, task }: { run: string; task: TaskRow }) {
  const { id, scope, standing, label, attempts = 0, summary, problems } = task;
  const facts = [changesText(task), attempts > 1 && count(attempts, "attempt")].filter(Boolean);
  return (
    <>
      <div class="row">
        <h2>{some(scope, 3)}</h2>
        <span class={`tag ${TONES[standing] ?? ""}`}>{label}</span>
        <a class="aside last" href={href(cardParts(run, id))}>
          Task {id}
        </a>
      </div>
      {summary && <p>{summary}</p>}
      {facts.length > 0 && <p class="hint">{facts.join(" · ")}</p>}
      {problems.map(({ message, output }, i) => (
        <div key={i}>
          <p class="problem">{message}</p>
          {output && (
            <details open>
              <summary>What the check printed</summary>
              <pre>
                <code>{output}</code>
              </pre>
            </details>
          )}
        </div>
      ))}
    </>
  );
}

/** A task moves on without the run's journal gaining a line, so the list is read again on a timer. */
export const Tasks = (props: ResultProps) => (
  <List {...props} noun="tasks" none="This fan-out has no tasks." everyMs={1000} load={(input) => call("tasks", input)}>
    {(task) => <TaskView run={props.run.run} task={task} />}
  </List>
);
