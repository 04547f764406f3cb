import type { SurveyForm } from "../../../kinds/drafts/form.ts";
import { TextField } from "../parts/fields.tsx";
import { focusOn, Problems, Tool } from "./fields.tsx";
import { useDraft } from "./session.ts";

export function Prices() {
  const { form, edit, problemsAt } = useDraft<SurveyForm>();
  const at = `ladder.${form.priceName}`;
  function add(): void {
    edit(({ prices }) => prices.push(""));
    focusOn(`${at}.${form.prices.length}`);
  }
  function remove(i: number): void {
    edit(({ prices }) => prices.splice(i, 1));
    focusOn("add-price");
  }
  return (
    <fieldset class="box">
      <legend class="unseen">Prices</legend>
      <strong aria-hidden="true">Prices</strong>
      <p class="hint">From low to high. Every card is asked at each one, so leave the price out of the pitch.</p>
      <div class="prices">
        {form.prices.map((price, i) => (
          <div class="line" key={i}>
            <TextField
              isBare
              name={`${at}.${i}`}
              label={`Price ${i + 1}`}
              placeholder={`$${19 + 10 * i}`}
              value={price}
              problems={problemsAt([`${at}.${i}`], !price)}
              onEnter={add}
              onChange={(text) => edit(({ prices }) => prices.splice(i, 1, text))}
            />
            <Tool label={`Remove price ${i + 1}`} onClick={() => remove(i)}>
              ✕
            </Tool>
          </div>
        ))}
      </div>
      <Problems messages={problemsAt([at], form.prices.includes(""))} />
      <Tool name="add-price" onClick={add}>
        + Add a price
      </Tool>
    </fieldset>
  );
}
