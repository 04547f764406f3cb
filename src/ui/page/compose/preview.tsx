import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Dialog } from "../parts/controls.tsx";
import { SelectField } from "../parts/fields.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";

export function Preview({ id }: { id: string }) {
  const { query } = route.value;
  const [card = 1, version = 1] = ["card", "version"].map((name) => Number(query.get(name)) || 1);
  const ask = () => call("previewDraft", { id, card: card - 1, variant: version - 1 });
  const loading = useLoad(ask, [id], { version: `${card} ${version}` });
  const show = (change: object): void => go(href(["studies", id], { card, version, ...change }), { replace: true });
  return (
    <Dialog title="What one card will be told" onClose={() => go(href(["studies", id]), { replace: true })}>
      <Loaded from={loading} waiting="Dealing a card…">
        {({ shared, own, images, cards, variants }) => (
          <>
            <div class="row">
              <p class="hint grow">{`Card ${card} of ${cards.toLocaleString("en-US")}. The same audience gets the same cards in every run.`}</p>
              <button type="button" onClick={() => show({ card: (card % cards) + 1 })}>
                Another card
              </button>
            </div>
            {variants.length > 1 && (
              <SelectField
                label="Version"
                hint="Every card sees each one, separately, and is never told its name."
                value={String(version)}
                choices={variants.map((name, i) => [String(i + 1), name])}
                onChange={(chosen) => show({ version: chosen })}
              />
            )}
            <h3>This card alone</h3>
            <pre class="told">{own}</pre>
            <h3>Every card, before that</h3>
            <div class="row">
              {images.map((image, i) => (
                <img key={i} class="thumbnail" src={image} alt={`Shown as number ${i + 1}`} />
              ))}
            </div>
            <pre class="told">{shared}</pre>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
