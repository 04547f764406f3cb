import type { ItemRow, JurorSaid } from "../../../kinds/items/listing.ts";
import { capitalized, spokenName } from "../../../text/words.ts";
import { cardParts, href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import type { ResultProps } from "../read/props.ts";
import { List } from "./list.tsx";

function Juror({
  said: { juror, vote, differs, reason, failure },
  isSettled,
}: {
  said: JurorSaid;
  isSettled: boolean;
}) {
  const silence = isSettled && !failure ? "not needed" : "no vote";
  return (
    <li>
      {capitalized(spokenName(juror))}:{" "}
      {vote === undefined ? <i>{silence}</i> : <b class={differs ? "differs" : ""}>{vote}</b>}
      {(reason || failure) && <p class={failure ? "problem" : "hint"}>{reason ?? failure}</p>}
    </li>
  );
}

function ItemView({ run, item }: { run: string; item: ItemRow }) {
  const { id, cells, verdict, gold, isSplit, isSettled, isWrong, jurors } = item;
  const undecided = isSettled ? "No majority" : "Short of votes";
  return (
    <>
      <div class="row">
        <h2>{verdict === undefined ? undecided : `Verdict: ${verdict}`}</h2>
        {isSplit && <span class="tag">Disputed</span>}
        {gold !== undefined && <span class={`tag gold ${isWrong ? "bad" : ""}`}>Known answer: {gold}</span>}
        <a class="aside last" href={href(cardParts(run, id))}>
          Item {id}
        </a>
      </div>
      <div class="beside">
        <dl class="item-text">
          {cells.map(({ column, text }) => (
            <div key={column}>
              <dt class={cells.length > 1 ? "" : "unseen"}>{capitalized(spokenName(column))}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
        <ul class="bare jurors">
          {jurors.map((said) => (
            <Juror key={said.juror} said={said} isSettled={isSettled} />
          ))}
        </ul>
      </div>
    </>
  );
}

export const Items = (props: ResultProps) => (
  <List {...props} noun="items" none="This jury has no items." load={(input) => call("items", input)}>
    {(item) => <ItemView run={props.run.run} item={item} />}
  </List>
);
