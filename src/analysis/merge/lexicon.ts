/**
 * The few words that merging must know, in the languages most written. A final `*` stands for any ending.
 * Statements in other languages still merge; only their opposites go unseen.
 */

/** Words that any risk or question might hold. */
export const FILLER = `
  a an the and or but of to in on at for from by with as is are was were be been being it its this that these those
  could would should may might can will do does did has have had if than then so we you your our their they them
  who which when while into about there get gets what how why too risk risks
  der die das den dem ein eine und oder ist sind von mit für auf wird werden kann können könnte könnten
  le la les des une est sont pour par dans que qui peut peuvent pourrait pourraient trop
  el los las del una con por para puede pueden podría podrían demasiado pode podem uma gli che può potrebbe
  для что это как при или после может могут будет будут слишком риск
  可能性 可能 恐れ リスク 风险 导致 的 会 了 是 和 在 太 있다 있습니다 것이다 위험`;

export const NEGATORS = `
  no not never none nobody nothing neither nor cannot without hardly lack* missing absent fail fails refuse refuses
  nicht kein* nie niemals niemand ohne pas jamais aucun* sans personne nunca nadie ningún ninguna sin não sem ninguém
  non mai senza nessun* niet geen nooit inte ikke ei eivät nem değil tidak bukan không δεν
  не нет ни никогда никто без нельзя ні немає لا لن لم ليس غير לא אין नहीं ไม่
  ない なく なかっ ません 不 没 沒 未 无 無 非 않 없 못`;

/** Prefixes that turn a word into its opposite. */
export const NEGATING_PREFIX = /^(?:un|in|im|ir|il|non|dis|des|de|не|без|бес)(?=.{4})/u;

/** Scales, each as its two ends. */
export const SCALES: [string, string][] = [
  [
    `high* more most many much increas* rise rises rising rose rais* grow* boost* gain* up upward* above over* larg* big*
     long* broad* wide* expand* exceed* maxim* expensive costly dear surg* improv*
     hoch hoh* höher* mehr steig* erhöh* teuer haut* élevé* plus augment* cher chère alto alta altos altas más mais più
     aument* sube suben subir* caro cara высок* выше больш* много раст* выраст* вырос* рост* увелич* повыс* повыш* дорог* завыш*
     高 増 增 多 上 涨 贵 大 長 长 높 증가 늘 많 비싸 مرتفع* زياد* يزيد बढ़* ज़्यादा अधिक สูง เพิ่ม`,
    `low* less least few* little decreas* fall* fell drop* reduc* shrink* declin* cut cuts lose loses down downward* below
     under* small* short* narrow* minim* cheap* hurt*
     niedrig* wenig* sink* senk* billig* bas basse moins baiss* diminu* rédui* bajo baja* menos meno disminu* reduc*
     barat* baix* низк* ниже меньш* мало пад* упад* упас* сниз* сниж* уменьш* сократ* дешев* заниж*
     低 安 減 减 少 下 降 跌 便宜 小 短 낮 감소 줄 منخفض* يقل घट* कम ต่ำ ลด`,
  ],
  [
    "fast* quick* rapid* speed* accelerat* schnell* rapide* rápid* быстр* ускор* 速 快 빠",
    "slow* sluggish langsam* lent lente lento lenta медлен* замедл* 遅 慢 느",
  ],
  ["early earlier soon* before früh* tôt temprano рано ранн* 早", "late later after spät* tard tarde поздн* 遅 晚"],
  [
    "easy easi* simpl* clear einfach* facil* fácil* прост* легк* 簡単 简单 容易 쉽",
    "hard harder difficult complex complicat* confusing schwer* schwierig* difficil* difícil* сложн* трудн* 難 难 複雑 复杂 어렵",
  ],
  [
    "good better best improv* help* benefit* strong* strength* safe* succe* win wins besser* mieux mejor* лучш* улучш* 良 好 強 强 改善",
    "bad wors* harm* hurt* damag* degrad* weak* danger* fail* lose loses losing schlecht* pire peor* empeor* хуж* ухудш* 悪 差 弱 恶",
  ],
  [
    "accept* allow* approv* admit* permit* lenient loose* lax permissive enabl* includ* add adds adding open*",
    "reject* deny denies denied block* refus* forbid* prevent* strict* tight* restrictive disabl* exclud* remov* clos*",
  ],
  ["stay* keep* retain* attract* join* love* like upgrad*", "leav* churn* quit* repel* deter deters hate* downgrad*"],
  ["positive* true always", "negative* false rarely seldom"],
];

/** Each stands at the index of its value. */
export const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

/** What makes the same digits another amount. */
export const UNITS = "ms second minute hour day week month year kb mb gb tb k m thousand million billion".split(" ");
