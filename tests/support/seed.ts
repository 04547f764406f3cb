import fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.MOOT_TEST_SEED ?? 20270102) });
