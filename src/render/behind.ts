/** The answers that a figure stands for, as `moot answers` takes them; or the one card that is quoted. */
export interface Behind {
  question?: string;
  option?: string[];
  theme?: string;
  variant?: string;
  price?: string;
  /** FIELD=VALUE. */
  group?: string;
  /** Only the cards that one model answered for every version, or also at every price. */
  paired?: "versions" | "prices";
  unit?: string;
}

export interface Traced {
  behind?: Behind;
}

/** Where such answers can be read. A renderer that is given none makes no links. */
export type Addresser = (behind: Behind) => string;

export const addressOf = ({ behind }: Traced, address?: Addresser): string | undefined => behind && address?.(behind);

/** Those of some answers that give one of these options. */
export const saying = (behind: Behind | undefined, ...option: string[]): Behind | undefined =>
  behind && { ...behind, option };
