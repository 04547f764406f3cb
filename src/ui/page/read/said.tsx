import type { Told } from "../../../kinds/told.ts";
import type { Card, CardValue } from "../../../spec/card.ts";
import { capitalized, spokenName } from "../../../text/words.ts";

export const traitLabel = (name: string): string => capitalized(spokenName(name));

export const traitText = (value: CardValue): string => [value].flat().join(", ");

export const traitsOf = ({ id: _, ...traits }: Card): [string, CardValue][] => Object.entries(traits);

/** Questions, each with what was said to it. */
export const SaidList = ({ told }: { told: Told[] }) => (
  <dl class="said">
    {told.map(({ ask, said, themes = [] }) => (
      <div key={ask}>
        <dt>{ask}</dt>
        <dd>
          {said.map((line) => (
            <div key={line}>{line}</div>
          ))}
        </dd>
        {themes.length > 0 && (
          <dd class="row themes">
            {themes.map((theme) => (
              <span key={theme} class="tag">
                {theme}
              </span>
            ))}
          </dd>
        )}
      </div>
    ))}
  </dl>
);
