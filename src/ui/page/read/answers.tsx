import { useEffect, useRef } from "preact/hooks";
import type { ListedAnswer } from "../../../kinds/reading.ts";
import type { Behind } from "../../../render/behind.ts";
import { clip, wholePercent } from "../../../text/words.ts";
import { cardParts, href } from "../parts/address.ts";
import { Dialog, Empty, Pager } from "../parts/controls.tsx";
import { Pick } from "../parts/fields.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";
import { CutFilters, fitsNobody, Nobody } from "./cut.tsx";
import { cutHere, hereAlone, hereWith, type ReadingProps, valueHere } from "./place.ts";
import type { ResultProps } from "./props.ts";
import { callOnce } from "./recent.ts";
import { SaidList, traitLabel, traitsOf, traitText } from "./said.tsx";

const PAGE_SIZE = 20;
/** Pages are fetched several at a time, as finding them costs far more than sending them. */
const FETCHED = 10 * PAGE_SIZE;
const TRAITS_MAX = 180;

const queryHere = () => ({
  ...cutHere(),
  question: valueHere("question"),
  option: route.value.query.getAll("option"),
  theme: valueHere("theme"),
  variant: valueHere("variant"),
  price: valueHere("price"),
  group: valueHere("group"),
  paired: valueHere("paired") as Behind["paired"],
  offset: PAGE_SIZE * Math.max(0, Math.floor(Number(valueHere("offset")) / PAGE_SIZE)) || 0,
});

async function loadPage(run: string, query: ReturnType<typeof queryHere>, version: string) {
  const skipped = query.offset % FETCHED;
  const block = await callOnce("answers", { run, ...query, offset: query.offset - skipped, limit: FETCHED }, version);
  return { ...block, offset: query.offset, listed: block.listed.slice(skipped, skipped + PAGE_SIZE) };
}

function AnswerItem({ run, answer: { card, variant, share, told } }: { run: string; answer: ListedAnswer }) {
  const traits = traitsOf(card).map(([name, value]) => `${traitLabel(name)}: ${traitText(value)}`);
  return (
    <li>
      <div class="row">
        <a href={href(cardParts(run, card.id))}>{card.id}</a>
        {variant && <span class="tag">{variant}</span>}
        {share !== undefined && <strong class="share">{wholePercent(share)}</strong>}
      </div>
      <p class="hint">{clip(traits.join(" · "), TRAITS_MAX)}</p>
      <SaidList told={told} />
    </li>
  );
}

function AnswerList({ run: { run }, version, isTitled }: ResultProps & { isTitled?: boolean }) {
  const query = queryHere();
  const { offset, ...which } = query;
  // The earlier page stays until the next has come, so that the pager keeps its place and the focus.
  const loading = useLoad(() => loadPage(run, query, version), [run, which], { version });
  const asked = useRef(offset);
  useEffect(() => {
    if (asked.current !== offset) loading.reload();
    asked.current = offset;
  }, [offset]);
  const top = useRef<HTMLDivElement>(null);
  const shownFrom = loading.data?.offset;
  const earlier = useRef(shownFrom);
  useEffect(() => {
    if (earlier.current !== undefined && shownFrom !== undefined) top.current?.focus();
    earlier.current = shownFrom;
  }, [shownFrom]);
  if (fitsNobody(loading)) return <Nobody />;
  return (
    <Loaded from={loading} waiting="Finding the answers…">
      {({ ask, about, of, total, offset: from, listed }) => (
        <>
          <div ref={top} tabIndex={-1} class="about">
            {isTitled && ask && <p class="lead">{ask}</p>}
            {of > 0 && <p>{about}</p>}
          </div>
          {listed.length === 0 && <Empty title={of ? "No answer is here." : "No answers yet."} />}
          <ol class="bare answers">
            {listed.map((answer) => (
              <AnswerItem key={`${answer.card.id} ${answer.variant}`} run={run} answer={answer} />
            ))}
          </ol>
          <Pager offset={from} size={PAGE_SIZE} total={total} hrefAt={(at) => hereWith({ offset: at || undefined })} />
        </>
      )}
    </Loaded>
  );
}

/** What a click on a figure opens. */
export const AnswersDialog = ({ run, version }: ResultProps) => (
  <Dialog title="The answers behind it" onClose={() => go(hereAlone())}>
    <AnswerList run={run} version={version} isTitled />
    <p class="hint">{run.disclosure}</p>
  </Dialog>
);

function AnswerPickers({ choices }: Pick<ReadingProps, "choices">) {
  const { questions = [], variants = [], variantsAre, prices, comparedPrice } = choices;
  const query = queryHere();
  const { options = [], themes = [] } = questions.find(({ id }) => id === query.question) ?? {};
  const show = (changes: Record<string, string | undefined>): void => go(hereWith({ ...changes, offset: undefined }));
  return (
    <div class="choosers no-print">
      <Pick
        label="Question"
        none="All questions"
        value={query.question}
        options={questions.map(({ id, label }) => [id, label])}
        onPick={(question) => show({ question, option: undefined, theme: undefined })}
      />
      {options.length > 0 && (
        <Pick
          label="Answer"
          none="Any"
          value={query.option[0]}
          options={options}
          onPick={(option) => show({ option })}
        />
      )}
      {themes.length > 0 && (
        <Pick
          label="Theme"
          none="Any"
          value={query.theme}
          options={themes.map(({ name, label }) => [name, label])}
          onPick={(theme) => show({ theme })}
        />
      )}
      {variants.length > 0 && (
        <Pick
          label={variantsAre === "prices" ? "Price" : "Version"}
          none="All"
          value={query.variant}
          options={variants}
          onPick={(variant) => show({ variant })}
        />
      )}
      {prices && (
        <Pick label="Price" value={query.price ?? comparedPrice} options={prices} onPick={(price) => show({ price })} />
      )}
      <CutFilters choices={choices} />
    </div>
  );
}

export function AnswersView({ run, version, choices }: ResultProps & Partial<ReadingProps>) {
  return (
    <>
      {choices && <AnswerPickers choices={choices} />}
      <p class="notice">{run.disclosure}</p>
      <AnswerList run={run} version={version} />
    </>
  );
}
