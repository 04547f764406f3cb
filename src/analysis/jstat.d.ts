declare module "jstat" {
  const jStat: {
    normal: Record<"inv" | "cdf", (x: number, mean: number, sd: number) => number>;
    studentt: { inv(p: number, degrees: number): number };
    ibeta(x: number, a: number, b: number): number;
    gammaln(x: number): number;
  };
  export default jStat;
}
